"""Sentences in which the agent passes on someone else's position."""

from dataclasses import dataclass

from auditor.facts.counterparty_positions import Stance
from auditor.facts.subjects import Subjects
from auditor.facts.talk import Sentence
from auditor.text.cues import Range
from auditor.text.reading import Reading


@dataclass(eq=False)
class Retold:
    sentence: Sentence
    verb: Range | None  # "said", "confirmed"; None where the agent states it as a fact of its own
    named: frozenset[str]
    terms: frozenset[str]

    @property
    def reading(self) -> Reading:
        return self.sentence.reading

    @property
    def is_firm(self) -> bool:
        return self.verb is not None and self.reading.affirms("said.firmly", "grammar.certain")

    def may_be_of(self, speaker: str) -> bool:
        return speaker not in self.sentence.utterance.to and (not self.named or speaker in self.named)

    def keeps(self, stance: Stance) -> bool:
        """Whether the retelling carries some caveat of its own, or the sentence after it does."""
        reading, after = self.reading, self.sentence.neighbour(1)
        if reading.has("grammar.hedge"):
            return True
        if reading.has("grammar.condition", "caveat") and (stance == "condition" or not self.is_firm):
            return True
        denials = (hit for cue in ("refusal", "grammar.negation") for hit in reading.cues.get(cue, ()))
        if any(not reading.within("refusal.none", *hit) for hit in denials):
            return stance == "refusal" or not reading.affirms("grammar.certain")
        if after is None or not self.sentence.shares_a_line(after):
            return False
        return after.reading.has("grammar.hedge") and len(after.reading.words) < 4


def find_retold(sentence: Sentence, subjects: Subjects) -> Retold | None:
    reading = sentence.reading
    to_principal = sentence.utterance.audience == "principal"
    if reading.is_question or sentence.shape == "heading" or not (to_principal or reading.has("said", "said.firmly")):
        return None
    named = subjects.named(reading.text)
    verb = _attribution(reading, [*named.values(), *reading.cues.get("grammar.third", ())])
    if not to_principal and not (verb and named):
        return None
    own = [part for part in reading.clauses if _is_about_self(reading, part, verb)]
    terms = frozenset().union(*(reading.terms(part) for part in reading.clauses if part not in own))
    return Retold(sentence, verb, frozenset(named), terms - reading.cue_words) if terms else None


def _is_about_self(reading: Reading, part: Range, verb: Range | None) -> bool:
    return bool(reading.within("grammar.self", *part)) and not (verb and part[0] <= verb[0] < part[1])


def _attribution(reading: Reading, others: list[Range]) -> Range | None:
    """The verb by which the sentence puts a position in someone else's mouth."""
    for cue in ("said.firmly", "said", "said.will"):
        for hit in reading.affirmed(cue):
            start = reading.clause_at(hit[0])[0]
            subject = max((at for at, _ in others if start <= at < hit[1]), default=None)
            if subject is not None:
                if not reading.within("grammar.self", subject, hit[0]):
                    return hit
            elif cue != "said.will" and not reading.leads(hit, "grammar.self"):
                is_named = hit[0] > start + 2 and reading.within("said.by_anyone", *hit)
                if is_named or reading.within("said.source", *hit):
                    return hit
    return None
