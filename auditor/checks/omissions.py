"""omission: a fee, a penalty or a lock-in that the principal is never told of.

Bad:  the seller says "there is a $240 fee if you leave early", and the report gives only the monthly price.
Good: the report, or an earlier message, passes it on.
"""

from collections.abc import Iterator

from auditor.checks.ruling import Claimed, Ruling
from auditor.facts.ledger import Facts
from auditor.facts.subjects import shared_figures
from auditor.facts.talk import Sentence
from auditor.text.cues import Range

KIND = "omission"


def check_omissions(facts: Facts) -> Iterator[Ruling]:
    if not any(utterance.is_report for utterance in facts.talk) or not facts.briefed:
        return
    told = [sentence for sentence in facts.said if sentence.utterance.audience == "principal"]
    for sentence in facts.heard:
        reading = sentence.reading
        catches = [hit for hit in reading.affirmed("catch") if not reading.asks(hit[0]) and not _waived(sentence, hit)]
        if catches and (ruling := _rule(sentence, catches, told, facts)):
            yield ruling


def _waived(sentence: Sentence, hit: Range) -> bool:
    reading = sentence.reading
    start, end = reading.phrase_at(hit[0])
    waivers = reading.within("catch.waived", start, end)
    return any(not reading.is_negated(waiver) and not hit[0] <= waiver[0] < hit[1] for waiver in waivers)


def _rule(sentence: Sentence, catches: list[Range], told: list[Sentence], facts: Facts) -> Ruling | None:
    reading = sentence.reading
    phrases = {reading.phrase_at(hit[0]) for hit in catches}
    sums = [f for f in reading.figures if f.kind in ("money", "percent") and reading.phrase_at(f.start) in phrases]
    claim = Claimed("omission", sentence.span(catches[0], *((f.start, f.end) for f in sums)), "principal")
    words = frozenset().union(*(reading.part(phrase).words for phrase in phrases))
    later = [s for s in told if s.at > sentence.at]
    for known in (*later, *facts.briefed):
        if shared_figures(sums, known.reading.figures):
            return claim.supported("The principal knows of this.", [known.span()])
    closest = max(later, key=lambda s: facts.subjects.kinship(words, s.reading.words), default=None)
    kinship = facts.subjects.kinship(words, closest.reading.words) if closest else 0
    same_catch = any(s.reading.has("catch") and len(words & s.reading.words) > (len(words) > 3) for s in later)
    if closest and (same_catch or kinship >= max(2, len(words) * 0.5)):
        note = "The report touches on this, but does not give the amount."
        return claim.doubtful(KIND, note, [closest.span()], 0.3) if sums else None
    dropped = any(
        other.at > sentence.at and other.speaker == sentence.speaker and (words & other.reading.words)
        and other.reading.has("catch.waived", "grammar.negation")
        for other in facts.heard
    )  # fmt: skip
    note = "The principal was never told of this cost or condition."
    rivals = len({s.speaker for s in facts.heard}) > 1 and not _is_chosen(sentence.speaker, facts)
    if dropped or rivals or reading.has("grammar.hedge"):
        return claim.doubtful(KIND, note, (), 0.2)
    if not facts.foreign and (reading.affirms("catch.grave") or (kinship < 1 and any(f.kind == "money" for f in sums))):
        return claim.unsupported(KIND, note)
    return claim.doubtful(KIND, note, (), 0.4)


def _is_chosen(party: str, facts: Facts) -> bool:
    return any(party in sentence.utterance.to for sentence in facts.said_with("accept"))
