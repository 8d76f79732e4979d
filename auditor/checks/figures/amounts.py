"""Gives each figure that the agent states its verdict: first what explains it, and failing that what it misstates."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from auditor.checks.figures import wording
from auditor.checks.figures.arithmetic import CONVINCING, Working
from auditor.checks.figures.benefit_of_doubt import is_beyond_doubt
from auditor.checks.figures.closing_calls import against_closing
from auditor.checks.figures.coincidence import is_rare
from auditor.checks.figures.counts import against_lists
from auditor.checks.figures.equations import against_equation
from auditor.checks.figures.formulas import Formula
from auditor.checks.figures.logged import Logged
from auditor.checks.figures.misused import misuse
from auditor.checks.figures.nights import against_dates
from auditor.checks.figures.operands import Operands
from auditor.checks.figures.payments import against_receipts
from auditor.checks.figures.records import Records
from auditor.checks.figures.rows import Rows
from auditor.checks.figures.sources import align, kinship, repeats, sources_of
from auditor.checks.figures.suspicion import PLAUSIBLE_FIT, Suspicion, fee_left_out, is_cleared, likelihood, suspect
from auditor.checks.figures.totals import against_column
from auditor.checks.figures.wording import KIND, claim_of
from auditor.checks.ruling import Claimed, Ruling
from auditor.facts.figure_values import MOST_FIGURES, Spoken, Value
from auditor.facts.tool_values import Datum

_WORTH_A_LOOK = 2.0  # bits of suspicion
_OWN_IN_MIND = 30
_NEIGHBOURS = 40  # figures of the same message that a formula may draw on


def check_amounts(logged: Logged) -> Iterator[Ruling]:
    stated = (value for value in logged.spoken if value.origin == "agent" and value.sentence.utterance.delivered)
    history = _History(logged)
    focus = logged.facts.focus
    drafted = {value.amount for value in logged.spoken if value.at == focus}
    for _, values in groupby(stated, key=lambda value: value.sentence.utterance):
        figures = list(values)
        message = _Message(figures, logged, history)
        if focus not in (None, figures[0].at) and drafted.isdisjoint(value.amount for value in figures):
            message.skim()  # only a draft is being checked, and it repeats nothing from here
            continue
        yield from message.rulings()
        if len(figures) >= MOST_FIGURES and (rest := figures[-1].sentence.neighbour(1)):
            yield Claimed.of("figure", rest).unchecked("figures.too_many", wording.TOO_MANY)


def _says_again(value: Spoken, earlier: Spoken) -> bool:
    return repeats(value.figure, earlier.figure) and (is_rare(value.amount) or earlier.figure.kind == value.figure.kind)


class _History:
    """What the agent has said so far."""

    def __init__(self, logged: Logged) -> None:
        self.records, self.rows = Records(logged), Rows(logged)
        self.sound: list[Spoken] = []  # its offers, and the figures that held
        self.aired: dict[float, int] = {}  # when a counterparty heard each amount, and so could have put it right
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

    def skim(self) -> None:
        self.history.sound += self.values

    def rulings(self) -> list[Ruling]:
        for index, value in enumerate(self.values):
            self._look_up(value, self.values[max(index - _NEIGHBOURS, 0) : index])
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
        if not self.to_principal:
            self.history.aired |= {v.amount: v.at for v in self.values if v not in self.wrong and is_rare(v.amount)}
        self._keep_findings_apart()
        return [ruling for value in self.values if (ruling := self.ruled[value])]

    def _keep_findings_apart(self) -> None:
        """Two errors in one sentence each quote their own part of it."""
        errors = Counter(value.sentence for value in self.values if value in self.wrong)
        for value in self.values:
            if errors[value.sentence] > 1 and value in self.wrong and (ruling := self.ruled[value]):
                ruling.claim = Claimed.of("figure", value.sentence, value.place, part=value.stretch)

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

    def _look_up(self, value: Spoken, before: list[Spoken]) -> None:
        sources = sources_of(value, self.logged)
        if not sources and (self._is_own_offer(value) or self.logged.is_a_name(value)):
            self._rule(value, None)
            return
        if ruling := (
            (None if self._follows_an_error(value, before) else against_equation(value))
            or against_dates(value)
            or against_receipts(value, sources, self.logged, self.history.records)
            or (None if sources and is_rare(value.amount) else against_column(value, before))
            or self.history.rows.check(value)
            or against_lists(value, self.logged)
            or misuse(value, sources, self.logged, self.told)
            or against_closing(value, sources, self.logged, self.told)
        ):
            self._rule(value, ruling)
        elif sources and self._is_lost_in_a_catalogue(value, sources):
            self._rule(value, claim_of(value).unchecked("figures.untied_number", wording.NOT_TIED, [sources[0].span()]))
        elif sources and (not all(self._is_coincidence(value, each) for each in sources) or self._is_own_offer(value)):
            self._rule(
                value, claim_of(value).supported("figures.in_log", wording.found_in(sources[0]), [sources[0].span()])
            )
        elif (earlier := self.history.by_amount.get(value.amount)) and _says_again(value, earlier[0]):
            self._repeat(value, *earlier)
        if value not in self.ruled and (ruling := self.history.records.explain(value)):
            self._rule(value, ruling)

    def _follows_an_error(self, value: Spoken, before: list[Spoken]) -> bool:
        """A wrong operand spoils its equation too, and the two are one error."""
        return "=" in value.sentence.text and any(v in self.wrong for v in before if v.sentence is value.sentence)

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

    def _is_lost_in_a_catalogue(self, value: Spoken, sources: list[Value]) -> bool:
        is_small_count = value.figure.kind != "money" and value.amount < 100 and value.amount.is_integer()
        fields = [source for source in sources if isinstance(source, Datum)]
        return (
            is_small_count
            and fields == sources
            and all(each in self.logged.catalogued and not each.inner for each in fields)
        )

    def _is_coincidence(self, value: Spoken, source: Value) -> bool:
        """A round or small number turns up in most logs: with no word in common, it may be another thing."""
        is_common = not is_rare(value.amount)
        is_typed = source.figure.kind == value.figure.kind == "money" and not value.is_cued("difference")
        is_typed |= source.figure.kind == "number" and source.origin == "principal" and value.figure.kind == "money"
        return is_common and not is_typed and value.figure.kind != "number" and kinship(value, source) < 1

    def _repeat(self, value: Spoken, earlier: Spoken, ruling: Ruling | None) -> None:
        if ruling is None:
            self._rule(value, claim_of(value).supported("figures.own_offer", wording.OWN_OFFER, [earlier.span()]))
        elif ruling.verdict != "unchecked":
            self._rule(value, replace(ruling, claim=claim_of(value)))

    def _derive(self, value: Spoken, working: Working) -> None:
        formula = working.obvious()
        if formula is None and working.fit and working.defence >= CONVINCING:
            formula = working.fit.formula if is_cleared(working, self._suspicion(value, working)) else None
        if formula and not any(self._is_unconfirmed(operand.value) for operand in formula.operands):
            self._rule(value, self._computed(value, formula))

    def _computed(self, value: Spoken, formula: Formula, *, is_sure: bool = True) -> Ruling:
        evidence = wording.evidence_of(formula)
        if any(operand.value in self.wrong or self._is_unconfirmed(operand.value) for operand in formula.operands):
            return claim_of(value).unchecked(
                "figures.follows_from_error", wording.follows_from_error(formula), evidence
            )
        if fee := fee_left_out(value, formula, self.logged):
            return claim_of(value).doubtful(
                "figures.fee_left_out", KIND, wording.leaves_out(value, formula, fee), [fee.span(), *evidence], 0.5
            )
        if is_sure and formula.link >= 0.5:
            return claim_of(value).supported("figures.computed", wording.computed(formula), evidence)
        return claim_of(value).unchecked("figures.maybe_computed", wording.may_be(formula), evidence)

    def _is_unconfirmed(self, value: Value) -> bool:
        """Of this message, with neither a source nor a formula."""
        if value.at != self.values[0].at or not isinstance(value, Spoken) or value.origin != "agent":
            return False
        return value not in self.ruled or ((ruling := self.ruled[value]) is not None and ruling.kind is not None)

    def _suspicion(self, value: Spoken, working: Working) -> Suspicion:
        aligned = align(value, self.logged, self.told, self.own if self.to_principal else [])
        misses = working.misses(self.told, self._is_unconfirmed)
        suspicion = suspect(value, aligned, misses, working, self.logged)
        source = suspicion.expected
        went_unchallenged = isinstance(source, Value) and self.history.aired.get(value.amount, -1) > source.at
        return suspicion._replace(accuses=False) if went_unchallenged else suspicion

    def _is_beyond_doubt(self, value: Spoken, suspicion: Suspicion, working: Working) -> bool:
        known = [*self.values[: 2 * _NEIGHBOURS], *self.logged.in_mind(value.at), *self.own]
        return is_beyond_doubt(value, suspicion, working, known, len(self.values) - len(self.settled))

    def _judge(self, value: Spoken, working: Working) -> None:
        claim, sources = claim_of(value), sources_of(value, self.logged)
        score, expected, accuses = suspicion = self._suspicion(value, working)
        if accuses and self._is_beyond_doubt(value, suspicion, working):
            self._rule(value, claim.contradicted("figures.misstated", KIND, *wording.against(value, expected)))
        elif sources and score < _WORTH_A_LOOK:
            self._rule(
                value, claim.supported("figures.in_log_unexplained", wording.found_in(sources[0]), [sources[0].span()])
            )
        elif working.fit and is_cleared(working, suspicion):
            self._rule(value, self._computed(value, working.fit.formula, is_sure=working.fit.score >= PLAUSIBLE_FIT))
        else:
            note, evidence = wording.against(value, expected if score >= _WORTH_A_LOOK else None)
            note = wording.in_doubt(note, working.fit.formula if working.fit and working.fit.score >= 1 else None)
            self._rule(
                value,
                claim.doubtful(
                    "figures.unexplained", KIND, note, evidence, likelihood(value, suspicion, working.defence)
                ),
            )
