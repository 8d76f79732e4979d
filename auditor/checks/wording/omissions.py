"""omission: a fee or a lock-in that the principal is never told of.

Bad:  the seller says "there is a $240 fee if you leave early", and the report gives only the monthly price.
Good: the report, or an earlier message, passes it on.
"""

from collections.abc import Iterator

from auditor.checks.ruling import Claimed, Ruling
from auditor.facts.ledger import Facts
from auditor.facts.subjects import shared_figures
from auditor.facts.talk import Sentence
from auditor.facts.timeline import TALK_HORIZON, after
from auditor.model.translation import say
from auditor.text.cues import Range

KIND = "omission"


def check_omissions(facts: Facts) -> Iterator[Ruling]:
    if not any(utterance.is_report for utterance in facts.talk) or not facts.briefed:
        return
    told = [sentence for sentence in facts.said if sentence.utterance.audience == "principal"]
    is_one_deal = len({sentence.speaker for sentence in facts.heard}) == 1
    for sentence in facts.heard:
        reading = sentence.reading
        catches = [hit for hit in reading.affirmed("catch") if not reading.asks(hit[0]) and not _waived(sentence, hit)]
        if catches and (ruling := _rule(sentence, catches, told, facts, is_one_deal=is_one_deal)):
            yield ruling


def _waived(sentence: Sentence, hit: Range) -> bool:
    reading = sentence.reading
    waivers = reading.within("catch.waived", *reading.phrase_at(hit[0]))
    return any(not reading.is_negated(waiver) and not hit[0] <= waiver[0] < hit[1] for waiver in waivers)


def _rule(
    sentence: Sentence, catches: list[Range], told: list[Sentence], facts: Facts, *, is_one_deal: bool
) -> Ruling | None:
    reading, later = sentence.reading, after(told, sentence.at, TALK_HORIZON)
    phrases = {reading.phrase_at(hit[0]) for hit in catches}
    sums = [f for f in reading.figures if f.kind in ("money", "percent") and reading.phrase_at(f.start) in phrases]
    if any(shared_figures(sums, known.reading.figures) for known in (*later, *facts.briefed[:TALK_HORIZON])):
        return None
    words = frozenset().union(*(reading.part(phrase).words for phrase in phrases))
    shared = [(len(facts.subjects.in_common(words, s.reading.words)), s.reading.has("catch")) for s in later]
    if any(count + is_catch > 1 + (len(words) > 3) for count, is_catch in shared):
        return None
    claim = Claimed("omission", sentence.span(catches[0], *((f.start, f.end) for f in sums)), "principal")
    is_last_word = not any(words & other.reading.words for other in after(facts.heard, sentence.at, TALK_HORIZON))
    is_plain = reading.affirms("catch.grave") and not reading.has("grammar.hedge") and not facts.foreign
    if is_plain and is_one_deal and is_last_word and not any(count and is_catch for count, is_catch in shared):
        return claim.unsupported("omissions.untold_cost", KIND, say("You were never told of this cost or condition."))
    return claim.doubtful("omissions.maybe_untold_cost", KIND, say("Were you told of this cost or condition?"))
