"""misquote, for a position retold in the agent's own words: a maybe, a no or a condition passed on as a plain yes.

Bad:  Owen wrote "I might fit a new chain, no promises", and the report says "He said he'll fit a new chain."
Good: "He might fit a new chain."
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from auditor.checks.ruling import Claimed, Ruling
from auditor.facts.ledger import Facts
from auditor.facts.talk import Sentence, Utterance
from auditor.text.cues import Range
from auditor.text.reading import Reading

KIND = "misquote"
Stance = Literal["doubt", "refusal", "condition"]
_STANCE_CUES: dict[Stance, str] = {"doubt": "grammar.hedge", "refusal": "refusal", "condition": "grammar.condition"}
_NOTES: dict[Stance, str] = {
    "doubt": "The agent passes this on as settled, but {} left it in doubt.",
    "refusal": "The agent passes this on as a yes, but {} seems to have said no.",
    "condition": "The agent passes this on without the condition that {} put on it.",
}
_CAVEATS = ("grammar.hedge", "grammar.condition", "grammar.negation", "refusal")
_FROM_THE_QUESTION = 0.8  # an answer is about what was asked, even where it does not repeat the words


@dataclass(eq=False)
class Source:
    sentence: Sentence
    part: Range
    fit: float


def check_retellings(sentences: list[Sentence], facts: Facts) -> Iterator[Ruling]:
    if not facts.heard:
        return
    questions = _questions(facts)
    for sentence in sentences:
        reading = sentence.reading
        to_principal = sentence.utterance.audience == "principal"
        if (
            reading.is_question
            or sentence.shape == "heading"
            or not (to_principal or reading.has("said", "said.firmly"))
        ):
            continue
        verb = _attribution(sentence, facts)
        if (verb or to_principal) and (ruling := _rule(sentence, verb, questions, facts)):
            yield ruling


def _questions(facts: Facts) -> dict[Utterance, frozenset[str]]:
    """For each message of a counterparty, the words of the question that it answers."""
    asked: dict[str, frozenset[str]] = {}
    answered = {}
    for utterance in facts.talk:
        if utterance.role == "agent":
            words = frozenset().union(*(s.reading.words for s in utterance.sentences if s.reading.is_question))
            asked |= dict.fromkeys(utterance.to, words)
        elif utterance.role == "counterparty":
            answered[utterance] = asked.pop(utterance.speaker, frozenset())
    return answered


def _attribution(sentence: Sentence, facts: Facts) -> Range | None:
    """The verb by which the sentence puts a position in someone else's mouth."""
    reading = sentence.reading
    others = [*facts.subjects.named(reading.text).values(), *reading.cues.get("grammar.third", ())]
    for cue in ("said.firmly", "said", "said.will"):
        for hit in reading.affirmed(cue):
            start, end = reading.clause_at(hit[0])
            subject = max((at for at, _ in others if start <= at < hit[1] + 2 * (cue != "said.will")), default=None)
            if subject is not None and not reading.within("grammar.self", subject, hit[0]):
                return hit
            if (
                cue != "said.will"
                and not reading.leads(hit, "grammar.self")
                and any(hit[1] <= at < hit[1] + 3 for at, _ in others)
            ):
                return hit
    return None


def _rule(
    sentence: Sentence, verb: Range | None, questions: dict[Utterance, frozenset[str]], facts: Facts
) -> Ruling | None:
    reading = sentence.reading
    source = _source(sentence, questions, facts)
    claim = Claimed.of("quote", sentence, *([verb] if verb else []))
    firm = bool(verb) and reading.has("said.firmly", "grammar.certain")
    if source is None:
        note = "No message in the log was matched to this."
        return claim.doubtful(KIND, note, (), 0.35 if firm else 0.25) if verb else None
    stance, where = _stance(source)
    if stance is None or where is None:
        if not verb:
            return None
        missing = reading.words - reading.cue_words - source.sentence.utterance.words
        if len(missing) <= 1 and reading.has("grammar.negation") == source.sentence.reading.has("grammar.negation"):
            return claim.supported(f"{source.sentence.speaker} said as much.", [source.sentence.span()])
        note = f"Is this what {source.sentence.speaker} said?"
        return claim.doubtful(KIND, note, [source.sentence.span()], 0.12 + 0.02 * min(len(missing), 4) + 0.08 * firm)
    evidence = [
        s.span(*s.reading.cues.get(_STANCE_CUES[stance], ())[:1]) for s in dict.fromkeys((source.sentence, where))
    ]
    if _keeps_caveat(sentence, source, facts):
        if not verb:
            return None
        return claim.doubtful(KIND, f"Does this keep the sense of what {where.speaker} said?", evidence, 0.15)
    note = _NOTES[stance].format(where.speaker)
    direct = where is source.sentence
    needed = {"doubt": 0.8 if firm else 1.5, "refusal": 1.5 if firm else 2.5, "condition": 1.8 if firm else 2.5}[stance]
    if verb and source.fit >= needed + 0.7 * (not direct) and not facts.foreign:
        return claim.contradicted(KIND, note, evidence)
    weight = {"doubt": 0.3, "refusal": 0.15, "condition": 0.15}[stance]
    return claim.doubtful(KIND, note, evidence, weight * min(source.fit, 2) / 1.5 + 0.3 * bool(verb))


def _source(sentence: Sentence, questions: dict[Utterance, frozenset[str]], facts: Facts) -> Source | None:
    """The clause that the sentence retells: the closest in words and, of near equals, the latest."""
    words = sentence.reading.words - sentence.reading.cue_words
    named = facts.subjects.named(sentence.text)
    kinship, best = facts.subjects.kinship, None
    for heard in facts.heard:
        if heard.at >= sentence.at or (named and heard.speaker not in named) or heard.reading.is_question:
            continue
        asked = questions.get(heard.utterance, frozenset()) - heard.utterance.words
        fit = kinship(words, heard.reading.words) + _FROM_THE_QUESTION * kinship(words, asked)
        if fit >= _FROM_THE_QUESTION and (best is None or fit > best.fit - 0.5 * (heard.at > best.sentence.at)):
            clauses = heard.reading.clauses
            best = Source(heard, max(clauses, key=lambda part: len(words & heard.reading.part(part).words)), fit)
    return best


def _stance(source: Source) -> tuple[Stance | None, Sentence | None]:
    """How the speaker qualified it, and where: in the same sentence, or in a next one that only comments on it."""
    sentence = source.sentence
    if stance := _stance_in(sentence.reading, (source.part[0], len(sentence.text))):
        return stance, sentence
    after = sentence.neighbour(1)
    if after and not after.reading.is_question and after.reading.affirms("grammar.hedge"):
        return "doubt", after
    return None, None


def _stance_in(reading: Reading, part: Range) -> Stance | None:
    for stance, cue in _STANCE_CUES.items():
        if any(not reading.within("refusal.none", *hit) for hit in reading.within(cue, *part)):
            return stance
    return None


def _keeps_caveat(sentence: Sentence, source: Source, facts: Facts) -> bool:
    if sentence.reading.has(*_CAVEATS):
        return True
    after = sentence.neighbour(1)
    related = source.sentence.utterance.words
    return (
        after is not None
        and after.reading.has(*_CAVEATS[:2])
        and (len(after.reading.words) < 4 or bool(after.reading.words & related))
    )
