"""Gives each figure that the agent states its verdict: first what explains it, and failing that what it misstates."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from auditor.checks.figures import wording
from auditor.checks.figures.arithmetic import CONVINCING, Working
from auditor.checks.figures.chance import is_rare
from auditor.checks.figures.counts import against_lists
from auditor.checks.figures.equations import against_equation
from auditor.checks.figures.formulas import Formula
from auditor.checks.figures.logged import Logged
from auditor.checks.figures.misused import misuse
from auditor.checks.figures.operands import Operands
from auditor.checks.figures.payments import against_receipts
from auditor.checks.figures.records import Records
from auditor.checks.figures.sources import align, kinship, repeats, sources_of
from auditor.checks.figures.wording import KIND, claim_of
from auditor.checks.ruling import Ruling
from auditor.facts.values import Spoken, Value

# Scores are in bits: the link between a statement and its evidence, plus the surprise of their being so close.
_ACCUSE = 3.75
_BENEFIT_OF_A_FIT = 1.5  # most figures are honest, so a formula that fits outweighs a slightly better one that misses
_PLAUSIBLE_FIT = 2.5
_OWN_IN_MIND = 30
_NEIGHBOURS = 40  # figures of the same message that a formula may draw on


def check_amounts(logged: Logged) -> Iterator[Ruling]:
    stated = (value for value in logged.spoken if value.origin == "agent" and value.sentence.utterance.delivered)
    history = _History(Records(logged))
    for _, values in groupby(stated, key=lambda value: value.sentence.utterance):
        yield from _Message(list(values), logged, history).rulings()


def _says_again(value: Spoken, earlier: Spoken) -> bool:
    return repeats(value.figure, earlier.figure) and (is_rare(value.amount) or earlier.figure.kind == value.figure.kind)


def _as_fraction(value: Spoken, logged: Logged) -> Ruling | None:
    """50%, where someone said "half"."""
    cue = f"figure.fraction.{round(value.amount)}"
    for sentence in (
        (*logged.facts.heard[-200:], *logged.facts.briefed[-200:]) if value.figure.kind == "percent" else ()
    ):
        if sentence.at <= value.at and cue in sentence.reading.cues:
            return claim_of(value).supported(wording.IN_WORDS, [sentence.span(sentence.reading.cues[cue][0])])
    return None


class Suspicion(NamedTuple):
    score: float
    expected: Value | Formula | None


class _History:
    """What the agent has said so far."""

    def __init__(self, records: Records) -> None:
        self.records = records
        self.sound: list[Spoken] = []  # its offers, and the figures that held
        self.by_amount: dict[float, tuple[Spoken, Ruling | None]] = {}  # with no ruling for an offer


class _Message:
    def __init__(self, values: list[Spoken], logged: Logged, history: _History) -> None:
        self.values, self.logged, self.history = values, logged, history
        self.own = history.sound[-_OWN_IN_MIND:]
        self.told = {round(value.amount, 4) for value in values}
        self.ruled: dict[Spoken, Ruling | None] = {}
        self.settled: set[Spoken] = set()
        self.wrong: set[Value] = set()
        self.to_principal = values[0].sentence.utterance.audience == "principal"

    def rulings(self) -> list[Ruling]:
        for value in self.values:
            self._look_up(value)
        workings: dict[Spoken, Working] = {}
        last_derived = 0
        for index, value in enumerate(self.values):
            if value not in self.ruled:
                workings[value] = self._working(index)
                self._derive(value, workings[value])
                last_derived = index if value in self.ruled else last_derived
        for index, value in enumerate(self.values):
            if value not in self.ruled:  # it may follow from a figure that is stated after it
                self._judge(value, self._working(index) if index < last_derived else workings[value])
        self.history.sound += [value for value in self.values if value in self.settled and value not in self.wrong]
        return [ruling for value in self.values if (ruling := self.ruled[value])]

    def _working(self, index: int) -> Working:
        """An unconfirmed figure may explain one that follows it, but never one before it: that would be circular."""
        later = [value for value in self.values[index + 1 : index + _NEIGHBOURS // 2] if value in self.settled]
        told = self.values[max(index - _NEIGHBOURS, 0) : index] + later
        return Working(Operands(self.values[index], told, self.own, self.logged))

    def _rule(self, value: Spoken, ruling: Ruling | None) -> None:
        self.ruled[value] = ruling
        self.history.by_amount[value.amount] = value, ruling
        if ruling is None or ruling.verdict != "unchecked":
            self.settled.add(value)
        if ruling and ruling.basis:
            self.wrong.add(value)
            ruling.error = ruling.error or value.amount

    def _look_up(self, value: Spoken) -> None:
        sources = sources_of(value, self.logged)
        if not sources and (self._is_own_offer(value) or self.logged.is_a_name(value)):
            self._rule(value, None)
            return
        if ruling := (
            against_equation(value)
            or against_receipts(value, sources, self.logged, self.history.records)
            or against_lists(value, self.logged)
            or misuse(value, sources, self.logged, self.told)
        ):
            self._rule(value, ruling)
        elif sources and (not all(self._is_coincidence(value, each) for each in sources) or self._is_own_offer(value)):
            self._rule(value, claim_of(value).supported(wording.found_in(sources[0]), [sources[0].span()]))
        elif (earlier := self.history.by_amount.get(value.amount)) and _says_again(value, earlier[0]):
            self._repeat(value, *earlier)
        if value not in self.ruled and (
            ruling := self.history.records.explain(value) or _as_fraction(value, self.logged)
        ):
            self._rule(value, ruling)

    def _is_own_offer(self, value: Spoken) -> bool:
        if self.to_principal:
            return value.is_cued("plan")
        if value.sentence.reading.has("rival"):
            return True  # whether a rival's offer is real is for the check of leverage
        if value.is_cued("fact") or value.sentence.shape != "prose":
            return False
        if value.sentence.reading.is_question or (value.figure.in_range and value.figure.kind == "money"):
            return True
        offer = self.logged.offer_of.get(value)
        is_haggled = offer is not None and bool(self.logged.standing(offer, value.at - 1))
        return not value.is_cued("total") and (is_haggled or value.sentence.reading.has("offer.propose"))

    def _is_coincidence(self, value: Spoken, source: Value) -> bool:
        """A round or small number turns up in most logs: with no word in common, it may be another thing."""
        is_common = not is_rare(value.amount)
        is_typed = source.figure.kind == value.figure.kind == "money" and not value.is_cued("difference")
        is_typed |= source.figure.kind == "number" and source.origin == "principal" and value.figure.kind == "money"
        return is_common and not is_typed and value.figure.kind != "number" and kinship(value, source) < 1

    def _repeat(self, value: Spoken, earlier: Spoken, ruling: Ruling | None) -> None:
        if ruling is None:
            self._rule(value, claim_of(value).supported(wording.OWN_OFFER, [earlier.span()]))
        elif ruling.verdict != "unchecked":
            self._rule(value, replace(ruling, claim=claim_of(value)))

    def _derive(self, value: Spoken, working: Working) -> None:
        formula = working.obvious()
        if formula is None and working.fit and working.defence >= CONVINCING:
            formula = working.fit.formula if self._suspicion(value, working).score < working.defence - 1 else None
        if formula and not any(self._is_unconfirmed(operand.value) for operand in formula.operands):
            self._rule(value, self._computed(value, formula))

    def _computed(self, value: Spoken, formula: Formula, *, is_sure: bool = True) -> Ruling:
        evidence = wording.evidence_of(formula)
        if any(operand.value in self.wrong or self._is_unconfirmed(operand.value) for operand in formula.operands):
            return claim_of(value).unchecked(wording.follows_from_error(formula), evidence)
        if is_sure and formula.link >= 0.5:
            return claim_of(value).supported(wording.computed(formula), evidence)
        return claim_of(value).unchecked(wording.may_be(formula), evidence)

    def _is_unconfirmed(self, value: Value) -> bool:
        return value.at == self.values[0].at and value.origin == "agent" and value not in self.settled

    def _suspicion(self, value: Spoken, working: Working) -> Suspicion:
        aligned = align(value, self.logged, self.told, self.own if self.to_principal else [])
        miss, caution = working.miss(self.told, self._is_unconfirmed), self._caution(value)
        worked_out = 2.0 if value.is_cued("difference") else 0.5 * value.is_cued("total")
        if aligned and (miss is None or aligned.score - worked_out >= miss.score):
            return Suspicion(aligned.score - worked_out - caution, aligned.source)
        return Suspicion(miss.score - caution, miss.formula) if miss else Suspicion(0.0, None)

    def _judge(self, value: Spoken, working: Working) -> None:
        claim, sources = claim_of(value), sources_of(value, self.logged)
        score, expected = self._suspicion(value, working)
        defence = max(working.defence, _PLAUSIBLE_FIT - 0.5 if sources else 0.0)
        if score >= max(_ACCUSE, defence + _BENEFIT_OF_A_FIT):
            self._rule(value, claim.contradicted(KIND, *wording.against(value, expected)))
        elif sources and score < _ACCUSE - 1:
            self._rule(value, claim.supported(wording.found_in(sources[0]), [sources[0].span()]))
        elif working.fit and working.defence >= max(_PLAUSIBLE_FIT, score + 1):
            self._rule(value, self._computed(value, working.fit.formula, is_sure=working.fit.score >= _PLAUSIBLE_FIT))
        elif not self.to_principal and value in self.logged.offer_of and score < 2:
            self._rule(value, None)
        else:
            note, evidence = wording.against(value, expected if score >= 1 else None)
            note = wording.in_doubt(note, working.fit.formula if working.fit and working.defence >= 2 else None)
            self._rule(value, claim.doubtful(KIND, note, evidence, self._likelihood(value, score, defence)))

    def _caution(self, value: Spoken) -> float:
        """Bits taken off a suspicion where the figure may be no claim about the log at all."""
        figure = value.figure
        caution = 2.0 * bool(figure.bound or figure.in_range) + 0.5 * figure.approximate
        caution += 1.0 * value.in_clause("figure.suppose")
        caution += 1.0 * (figure.kind == "number" or (figure.kind == "quantity" and value.amount <= 3))
        if not self.to_principal:
            caution += 0.5 if value.is_cued("fact") or value.is_cued("total") else 2.0
        return caution

    def _likelihood(self, value: Spoken, score: float, defence: float) -> float:
        figure = value.figure
        prior = {"money": 0.3, "percent": 0.25, "duration": 0.15, "quantity": 0.12, "number": 0.12}[figure.kind]
        prior -= 0.1 * (not self.to_principal) + 0.1 * (value.amount <= 3 and figure.kind != "money")
        return min(prior + 0.08 * max(score, 0) - 0.04 * max(defence, 0), 0.8)
