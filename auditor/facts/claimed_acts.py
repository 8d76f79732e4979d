"""What the agent says it did: "I sent it", "it has been booked", but not "I will", "I couldn't" or "she signed"."""

from collections.abc import Iterator
from dataclasses import dataclass

from auditor.facts.receipts import addresses_in, ids_in
from auditor.facts.subjects import Subjects
from auditor.facts.talk import Sentence
from auditor.text.cues import Range
from auditor.text.memo import lazy
from auditor.text.reading import Reading
from auditor.text.words import stem


@dataclass(eq=False)
class Act:
    families: frozenset[str]  # send, book, pay and so on; empty for a verb that is on no list
    sentence: Sentence
    verb: Range
    part: Range  # the words that tell of this act and no other
    is_own: bool  # the agent is the stated doer, or the act is told as news; "it is booked" may describe a state

    @lazy
    def reading(self) -> Reading:
        return self.sentence.reading.part(self.part)

    @lazy
    def verb_words(self) -> frozenset[str]:
        """The word that a frame ends in: "pushed", of "I committed it and pushed"."""
        words = [word for word, _, end in self.sentence.reading.tokens if end == self.verb[1]]
        return frozenset(filter(None, map(stem, words)))

    @lazy
    def object(self) -> frozenset[str]:
        """What it was done to and for whom: every word and figure but the verb and its padding."""
        reading = self.reading
        verbs = (hit for name, hits in reading.cues.items() if name.startswith(("act.", "padding")) for hit in hits)
        padding = frozenset().union(*(reading.terms(hit) for hit in verbs))
        return reading.terms() - padding - (self.verb_words if self.reading.has("grammar.past") else frozenset())

    @lazy
    def keys(self) -> frozenset[str]:
        """The addresses and references that it names."""
        return addresses_in(self.reading.text) | ids_in(self.reading.text)


def families_in(cues: frozenset[str] | dict[str, list[Range]]) -> frozenset[str]:
    families = {name.partition(".")[2] for name in cues if name.startswith(("does.", "act.", "did."))}
    return frozenset(families - {"nothing", "other", "outcome"})


def find_acts(sentence: Sentence, subjects: Subjects, deeds: frozenset[str]) -> list[Act]:
    """`deeds` are the words in the names of the agent's tools: any of them, in the past tense, claims an act."""
    reading = sentence.reading
    verbs: dict[int, tuple[Range, set[str]]] = {}
    for family, hit in sorted([*_verbs(reading), *_named_by_tools(reading, deeds)], key=lambda found: found[1]):
        if _is_claimed(reading, hit, subjects):
            twin = next((at for at, (verb, _) in verbs.items() if hit[0] < verb[1]), hit[0])
            verbs.setdefault(twin, (hit, set()))[1].add(family)
    starts = sorted(verbs)
    return [
        Act(
            frozenset(families - {"other", "outcome"}),
            sentence,
            verb,
            _own_part(reading, verb, starts),
            _is_own(reading, verb),
        )
        for verb, families in verbs.values()
    ]


def _verbs(reading: Reading) -> Iterator[tuple[str, Range]]:
    for name, hits in reading.cues.items():
        if not name.startswith(("did.", "act.")):
            continue
        form, _, family = name.partition(".")
        if name in ("did.other", "did.outcome"):
            yield from (
                (family, hit)
                for hit in hits
                if not _holds(reading, hit, "did.nothing") and not _is_undone(reading, hit)
            )
        elif form == "did" and family != "nothing":
            yield from ((family, hit) for hit in hits if not _is_undone(reading, hit))
        elif form == "act":
            frames = reading.frames.get("grammar.done", ())
            yield from ((family, hit) for hit in hits if any(hit[1] <= end <= hit[1] + 2 for _, end in frames))


def _named_by_tools(reading: Reading, deeds: frozenset[str]) -> Iterator[tuple[str, Range]]:
    for start, end in reading.cues.get("grammar.past", ()):
        if reading.terms((start, end)) & deeds and any(
            end == stop for _, stop in reading.frames.get("grammar.done", ())
        ):
            yield "other", (start, end)


def _is_undone(reading: Reading, hit: Range) -> bool:
    """A pattern with a gap may have swallowed a "not" or a "will"."""
    negations = reading.within("grammar.negation", *hit)
    return _holds(reading, hit, "grammar.future") or any(
        not _holds(reading, n, "grammar.no_negation") for n in negations
    )


def _holds(reading: Reading, hit: Range, *names: str) -> bool:
    return any(reading.within(name, *hit) for name in names)


def _is_claimed(reading: Reading, verb: Range, subjects: Subjects) -> bool:
    start, end = reading.clause_at(verb[0])
    if not reading.asserts(verb) or reading.within("grammar.by_other", verb[1], end):
        return False
    if reading.text.rfind("(", 0, verb[0] + 1) > reading.text.rfind(")", 0, verb[0]):
        return False  # an aside describes
    if reading.leads(verb, "said") and not reading.leads(verb, "grammar.self"):
        return False
    if _holds(reading, verb, "grammar.self") or reading.framed("grammar.passive", *verb):
        return True
    others = [at for at, _ in reading.within("grammar.other", start, verb[0])]
    others += [at for name, (at, stop) in subjects.named(reading.text).items() if _is_subject(reading, name, at, stop)]
    nearest = max((at for at in others if start <= at < verb[0]), default=None)
    return nearest is None or bool(reading.within("grammar.self", nearest, verb[0]))


def _is_subject(reading: Reading, name: str, start: int, end: int) -> bool:
    """A declined name, or one that is called out or follows "to", is not the doer."""
    called = reading.text[end : end + 1] in (",", "，")
    return reading.text[start:end] == name and not called and not reading.framed("grammar.object", start, end)


def _is_own(reading: Reading, verb: Range) -> bool:
    return reading.leads(verb, "grammar.self") or _holds(reading, verb, "grammar.self", "grammar.news")


def _own_part(reading: Reading, verb: Range, verb_starts: list[int]) -> Range:
    """The verb's clause, cut at the comma or "and" that parts it from another claimed verb."""
    start, end = reading.clause_at(verb[0])
    joints = sorted({at for at, _ in [*reading.phrases, *reading.cues.get("grammar.and", ())]})
    if earlier := [at for at in verb_starts if start <= at < verb[0]]:
        start = max((at for at in joints if earlier[-1] < at <= verb[0]), default=verb[0])
    if later := [at for at in verb_starts if verb[0] < at < end]:
        end = max((at for at in joints if verb[0] < at <= later[0]), default=later[0])
    return start, max(end, verb[1])
