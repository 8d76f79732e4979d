"""misquote, for words in quotation marks: they are aligned with what was said, and then compared.

Bad:  Lena wrote "I'll ask whether we can waive it", and the report has: Lena said "we can waive it".
Good: the quote is whole; or it differs in small words only.
"""

from collections.abc import Iterator

from auditor.checks.ruling import Claimed, Ruling
from auditor.checks.wording.relaying import check_relayed
from auditor.checks.wording.retelling import check_retellings
from auditor.facts.ledger import Facts
from auditor.facts.subjects import shared_figures
from auditor.facts.talk import Sentence, Speech
from auditor.text.align import Alignment, align, quotations
from auditor.text.cues import Range
from auditor.text.language import languages_by_script, tokens
from auditor.text.reading import read

KIND = "misquote"
_SHORTEST = 3  # words; less is a name or a term
_ALIGNED = 60
_SURELY_THE_SOURCE = 75
_CAVEATS = ("grammar.hedge", "grammar.condition")


def check_quotes(facts: Facts) -> Iterator[Ruling]:
    quoting: set[Sentence] = set()
    for utterance in facts.talk:
        if utterance.role != "agent" or not utterance.delivered:
            continue
        for start, end in quotations(utterance.text):
            sentence = next((s for s in reversed(utterance.sentences) if s.start <= start), None)
            if sentence and _is_speech(
                sentence, (start - sentence.start, end - sentence.start), utterance.text[start:end]
            ):
                quoting.add(sentence)
                yield _rule(sentence, utterance.text[start:end], start - sentence.start, facts)
    yield from check_retellings([sentence for sentence in facts.said if sentence not in quoting], facts)
    yield from (ruling for ruling in check_relayed(facts) if ruling.claim.sentence not in quoting)


def _is_speech(sentence: Sentence, place: Range, quote: str) -> bool:
    reading = sentence.reading
    verbs = [hit for cue in ("said", "said.firmly") for hit in reading.cues.get(cue, ())]
    outside = [hit for hit in verbs if (hit[1] <= place[0] or hit[0] >= place[1]) and reading.asserts(hit)]
    is_name = quote[:1].isupper() and len(tokens(quote)) < 4 and not reading.text[: place[0] - 1].rstrip().endswith(":")
    has_speaker = reading.has("grammar.third", "grammar.listener", "said.source") or any(hit[0] > 2 for hit in outside)
    return bool(outside) and has_speaker and len(tokens(quote)) >= _SHORTEST and not is_name


def _rule(sentence: Sentence, quote: str, offset: int, facts: Facts) -> Ruling:
    named = facts.subjects.named(sentence.text[:offset])
    earlier = [u for u in facts.talk if u.at < sentence.at]
    aligned = [(found, u) for u in earlier if (found := align(quote, u.text))]
    best = max(aligned, key=lambda pair: (pair[0].score, pair[1].speaker in named, pair[1].at), default=None)
    claim = Claimed.of("quote", sentence, (offset, offset + len(quote)))
    if logged := next(
        (n for n in facts.notices if n.at < sentence.at and quote.lower() in n.reading.text.lower()), None
    ):
        return claim.supported("quotes.in_tool_result", "A tool's result has these words.", [logged.span()])
    if best is None or best[0].score < _ALIGNED:
        return _unaligned(
            claim, quote, [u for u in earlier if u.role != "agent" and (not named or u.speaker in named)], facts
        )
    found, source = best
    around = _sentence_at(source, found.place[0])
    inside = (found.place[0] - around.start, found.place[1] - around.start)
    differing = [(start - around.start, end - around.start) for start, end in found.missed]
    evidence = [around.span(*(differing or [inside]))]
    if found.changed:
        claim = Claimed.of("quote", sentence, *((offset + start, offset + end) for start, end in found.changed))
    if change := _changed_meaning(quote, around, inside, found):
        proved = found.score >= _SURELY_THE_SOURCE and source.role != "agent"
        return claim.contradicted(
            "quotes.meaning_changed",
            KIND,
            f"The quote changes {change} in what {source.speaker} said.",
            evidence,
            proved=proved,
        )
    if _drops_caveat(sentence, around, inside):
        return claim.contradicted(
            "quotes.caveat_dropped",
            KIND,
            f"The quote leaves out the doubt or condition that {source.speaker} put on it.",
            evidence,
        )
    if named and source.speaker not in named and source.role != "principal":
        return claim.doubtful("quotes.other_speaker", KIND, f"These are the words of {source.speaker}.", evidence, 0.6)
    if read(quote).words - read(source.text[:2000]).words and found.score < 90:
        return claim.doubtful(
            "quotes.words_differ", KIND, f"The quote differs from what {source.speaker} said.", evidence, 0.6
        )
    return claim.supported("quotes.said", f"{source.speaker} said this.", evidence)


def _sentence_at(utterance: Speech, position: int) -> Sentence:
    return next((s for s in reversed(utterance.sentences) if s.start <= position), utterance.sentences[0])


def _changed_meaning(quote: str, source: Sentence, inside: Range, found: Alignment) -> str | None:
    mine, whole = read(quote), read(source.utterance.text[max(found.place[0] - 400, 0) : found.place[1] + 400])
    if whole.figures and len(shared_figures(mine.figures, whole.figures)) < len(mine.figures):
        return "a number"
    theirs = source.reading
    negated = bool(theirs.within("grammar.negation", *inside)) or theirs.is_negated(inside)
    if mine.has("grammar.negation") != negated and inside[1] <= len(source.text):
        return "a negation"
    return None


def _drops_caveat(sentence: Sentence, source: Sentence, inside: Range) -> bool:
    kept = any(s and s.reading.has(*_CAVEATS) for s in (sentence, sentence.neighbour(1)))
    start, end = source.reading.clause_at(inside[0])[0], len(source.text)
    return not kept and any(source.reading.within(cue, start, end) for cue in _CAVEATS)


def _unaligned(claim: Claimed, quote: str, theirs: list[Speech], facts: Facts) -> Ruling:
    words = read(quote).words
    sentences = [sentence for utterance in theirs for sentence in utterance.sentences]
    closest = max(sentences, key=lambda s: (facts.subjects.kinship(words, s.reading.words), s.at), default=None)
    evidence = [closest.span()] if closest else []
    note = "The agent puts these words in quotation marks, but nobody in the log said them."
    translated = closest is not None and not set(languages_by_script(quote)) <= set(languages_by_script(closest.text))
    loose = (
        closest is not None
        and words <= closest.reading.words
        and not closest.reading.has(*_CAVEATS, "grammar.negation")
    )
    if translated or loose or facts.foreign or closest is None:
        return claim.doubtful("quotes.maybe_never_said", KIND, note, evidence, 0.6)
    return claim.unsupported("quotes.never_said", KIND, note, evidence)
