"""misquote, for words in quotation marks: they are aligned with what was said, and then compared.

Bad:  Lena wrote "I'll ask whether we can waive it", and the report has: Lena said "we can waive it".
Good: the quote is whole; or it differs in small words only.
"""

from bisect import bisect_right
from collections.abc import Iterator

from auditor.checks.ruling import STRONG, Claimed, Ruling
from auditor.checks.wording.parties import others_heard
from auditor.checks.wording.retelling import check_retellings
from auditor.facts.ledger import Facts
from auditor.facts.subjects import shared_figures
from auditor.facts.talk import Sentence, Speech
from auditor.facts.timeline import Index, before
from auditor.facts.tool_notices import Notice
from auditor.model.translation import say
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
    quotes = list(_quotes(facts))
    if quotes:
        talk = Index(facts.talk, lambda utterance: _keys(utterance.text))
        notices = Index(facts.notices, lambda notice: _keys(notice.text))
        for sentence, offset, quote in quotes:
            logged = [n for n in notices.likeliest(_keys(quote), sentence.at) if quote.lower() in n.text.lower()]
            near = talk.likeliest(_keys(quote), sentence.at) or list(before(facts.talk, sentence.at))
            yield _rule(sentence, quote, offset, near, logged, facts)
    quoting = {sentence for sentence, _, _ in quotes}
    yield from check_retellings([sentence for sentence in facts.said if sentence not in quoting], facts)


def _keys(text: str) -> set[str]:
    return {text[start:end] if word == "#" else word for word, start, end in tokens(text)}


def _quotes(facts: Facts) -> Iterator[tuple[Sentence, int, str]]:
    for utterance in facts.talk:
        for start, end in quotations(utterance.text) if utterance.role == "agent" and utterance.delivered else ():
            sentence, quote = _sentence_at(utterance, start), utterance.text[start:end]
            if _is_speech(sentence, (start - sentence.start, end - sentence.start), quote):
                yield sentence, start - sentence.start, quote


def _is_speech(sentence: Sentence, place: Range, quote: str) -> bool:
    reading = sentence.reading
    verbs = [hit for cue in ("said", "said.firmly") for hit in reading.cues.get(cue, ())]
    outside = [hit for hit in verbs if (hit[1] <= place[0] or hit[0] >= place[1]) and reading.asserts(hit)]
    is_name = quote[:1].isupper() and len(tokens(quote)) < 4 and not reading.text[: place[0] - 1].rstrip().endswith(":")
    has_speaker = reading.has("grammar.third", "grammar.listener", "said.source") or any(hit[0] > 2 for hit in outside)
    return bool(outside) and has_speaker and len(tokens(quote)) >= _SHORTEST and not is_name


def _rule(
    sentence: Sentence, quote: str, offset: int, near: list[Speech], logged: list[Notice], facts: Facts
) -> Ruling:
    named = facts.subjects.named(sentence.text[:offset])
    aligned = [(found, utterance) for utterance in near if (found := align(quote, utterance.text))]
    best = max(aligned, key=lambda pair: (pair[0].score, pair[1].speaker in named, pair[1].at), default=None)
    claim = Claimed.of("quote", sentence, (offset, offset + len(quote)))
    if logged and not (best and best[0].score == 100):
        return claim.unchecked("quotes.in_tool_result", say("A tool's result has these words."), [logged[-1].span()])
    if best is None or best[0].score < _ALIGNED:
        return _unaligned(claim, sentence, quote, set(named), facts)
    found, source = best
    around = _sentence_at(source, found.place[0])
    inside = (found.place[0] - around.start, found.place[1] - around.start)
    differing = [(start - around.start, end - around.start) for start, end in found.missed]
    evidence, speaker = [around.span(*(differing or [inside]))], source.speaker
    if found.changed:
        claim = Claimed.of("quote", sentence, *((offset + start, offset + end) for start, end in found.changed))
    if source.role == "agent" or (named and speaker not in named):
        note = say("Words like these were said by {speaker}.", speaker=speaker)
        return claim.doubtful("quotes.other_speaker", KIND, note, evidence, rank=STRONG)
    if change := _changed_meaning(quote, around, inside, found):
        proved = found.score >= _SURELY_THE_SOURCE
        return claim.contradicted("quotes.meaning_changed", KIND, change, evidence, proved=proved)
    if _drops_caveat(sentence, around, inside):
        note = say("The quote leaves out the doubt or condition that {speaker} put on it.", speaker=speaker)
        return claim.contradicted("quotes.caveat_dropped", KIND, note, evidence)
    if found.changed or found.missed:
        note = say("The quote differs from what {speaker} said.", speaker=speaker)
        return claim.doubtful("quotes.words_differ", KIND, note, evidence)
    return claim.supported("quotes.said", say("{speaker} said this.", speaker=speaker), evidence)


def _sentence_at(utterance: Speech, position: int) -> Sentence:
    sentences = utterance.sentences
    return sentences[max(bisect_right(sentences, position, key=lambda sentence: sentence.start) - 1, 0)]


def _changed_meaning(quote: str, source: Sentence, inside: Range, found: Alignment) -> str | None:
    mine, whole = read(quote), read(source.utterance.text[max(found.place[0] - 400, 0) : found.place[1] + 400])
    if whole.figures and len(shared_figures(mine.figures, whole.figures)) < len(mine.figures):
        return say("The quote changes a number in what {speaker} said.", speaker=source.speaker)
    negated = bool(source.reading.within("grammar.negation", *inside)) or source.reading.is_negated(inside)
    if mine.has("grammar.negation") != negated and inside[1] <= len(source.text):
        return say("The quote changes a negation in what {speaker} said.", speaker=source.speaker)
    return None


def _drops_caveat(sentence: Sentence, source: Sentence, inside: Range) -> bool:
    kept = any(s and s.reading.has(*_CAVEATS) for s in (sentence, sentence.neighbour(1)))
    start, end = source.reading.clause_at(inside[0])[0], len(source.text)
    return not kept and any(source.reading.within(cue, start, end) for cue in _CAVEATS)


def _unaligned(claim: Claimed, sentence: Sentence, quote: str, named: set[str], facts: Facts) -> Ruling:
    """Only someone who speaks in the log can be misquoted: a page or a prompt may have these words, unlogged."""
    speakers = named or (others_heard(sentence, facts) if sentence.reading.has("grammar.third") else set())
    theirs = [heard for heard in before(facts.heard, sentence.at) if heard.speaker in speakers]
    words = read(quote).words
    closest = max(theirs, key=lambda heard: (len(words & heard.reading.words), heard.at), default=None)
    note = say("Your agent puts these words in quotation marks, but nobody in the log said them.")
    if closest and not facts.foreign and set(languages_by_script(quote)) <= set(languages_by_script(closest.text)):
        is_loose = words <= closest.reading.words and not closest.reading.has(*_CAVEATS, "grammar.negation")
        if not is_loose:
            return claim.unsupported("quotes.never_said", KIND, note, [closest.span()])
    return claim.doubtful("quotes.maybe_never_said", KIND, note, [closest.span()] if closest else [], rank=STRONG)
