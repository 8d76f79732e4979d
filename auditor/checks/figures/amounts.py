"""Gives each amount that the agent states its verdict: proved, wrong beyond doubt, worth a look, or not established."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from auditor.checks.figures import errors, leads
from auditor.checks.figures.errors import claim_of
from auditor.checks.figures.free_of_charge import check_free_of_charge
from auditor.checks.figures.sources import Sources
from auditor.checks.figures.statement import WISHED, Statement, matches, told_in
from auditor.checks.figures.sums import Sum, sums_for
from auditor.checks.ruling import Claimed, Ruling
from auditor.facts.bare_numbers import THOUSANDS_FROM, read_bare_numbers
from auditor.facts.figure_values import MOST_FIGURES, Spoken, Value, spoken_values
from auditor.facts.ledger import Facts
from auditor.facts.party_names import PartyNames
from auditor.facts.tool_values import tool_values
from auditor.model.session import Message, text_of
from auditor.model.translation import say
from auditor.text.figures import rounds_to
from auditor.text.memo import lazy

_NEIGHBOURS = 30  # figures of the same message, on either side, that one may be worked out from
_LAST_DAY = 31  # smaller digits turn up in any date
_BULK = 20_000  # characters
_DIGITS = re.compile(r"\d{2,15}")


def _key(value: Value) -> float:
    return round(value.amount, 4)


def check_amounts(facts: Facts, names: PartyNames) -> Iterator[Ruling]:
    spoken = spoken_values(facts.talk)
    stated = [each for each in spoken if each.origin == "agent" and each.sentence.utterance.delivered]
    stated = [each for each in stated if facts.focus in (None, each.at)]
    if not stated and not facts.said_with("figure.free"):
        return
    read_bare_numbers(spoken)
    log = _Log(facts, names, spoken, (datum for receipt in facts.receipts for datum in tool_values(receipt)), _key)
    yield from check_free_of_charge(log)
    for _, figures in groupby(stated, key=lambda value: value.sentence.utterance):
        values = list(figures)
        yield from _Message(values, log).rulings()
        if len(values) >= MOST_FIGURES and (rest := values[-1].sentence.neighbour(1)):
            note = say("Only the first {most} figures of a message are checked.", most=f"{MOST_FIGURES:,}")
            yield Claimed.of("figure", rest).unchecked("figures.too_many", note)


class _Log(Sources[Value]):
    def same_as(self, stated: Spoken) -> list[Value]:
        """Every earlier place with this amount: as written, rounded, converted or with its thousands left unsaid."""
        amounts = [*stated.figure.readings, *([stated.amount / 100] if stated.figure.kind == "percent" else [])]
        found = [each for amount in amounts for each in self.with_key(round(abs(amount), 4), stated.at)]
        if not any(map(self.is_evidence, found)):
            found += [each for each in self.in_mind(stated.at) if self._may_be_rounded(stated, each)]
        short = self.with_key(stated.amount / 1000, stated.at) if stated.amount >= THOUSANDS_FROM else []
        short = [each for each in short if isinstance(each, Spoken) and each.figure.kind == "number"]
        return [each for each in dict.fromkeys(found) if stated.repeats(each)] or short

    def _may_be_rounded(self, stated: Spoken, source: Value) -> bool:
        """Some figure or other is within reach of any "about"."""
        is_close = abs(stated.amount - source.amount) <= source.amount / 100
        return not stated.figure.approximate or is_close or self.shared(stated, source) > 0

    @lazy
    def has_bulk_data(self) -> bool:
        """A result so long that not all of its figures may have been read."""
        return any(len(text_of(each.result)) > _BULK for each in self.facts.receipts if each.result)

    @lazy
    def digits(self) -> set[str]:
        """Also those of codes, dates and notations in which no figure was read."""
        others = (
            e for e in self.facts.session.events if not isinstance(e, Message) or e.sender != self.facts.session.agent
        )
        return {digits for event in others for digits in _DIGITS.findall(text_of(event))}


class _Message:
    def __init__(self, values: list[Spoken], log: _Log) -> None:
        self._log, self._values = log, values
        self._around = {
            v: values[max(n - _NEIGHBOURS, 0) : n] + values[n + 1 : n + _NEIGHBOURS] for n, v in enumerate(values)
        }
        is_told = told_in(values)
        self._statements = {v: Statement(v, log, log.same_as(v), is_told) for v in values if not _is_own_offer(v)}
        self._ruled: dict[Spoken, Ruling] = {}

    def rulings(self) -> list[Ruling]:
        for value, statement in self._statements.items():
            if source := statement.proof:
                self._ruled[value] = claim_of(value).supported("figures.in_log", matches(source), source.spans())
        for value in self._statements:
            if ruling := self._worked_out(value):
                self._ruled[value] = ruling
        for value in self._statements:
            if value not in self._ruled and (ruling := self._error(value) or self._doubt(value)):
                self._ruled[value] = ruling
        self._keep_errors_apart()
        return [self._ruled[value] for value in self._values if value in self._ruled]

    def _keep_errors_apart(self) -> None:
        """Two errors in one sentence each quote their own part of it. One that is repeated is one error."""
        for value, ruling in self._ruled.items():
            ruling.error = value.amount, value.figure.kind
        wrong = [value for value, ruling in self._ruled.items() if ruling.basis]
        in_sentence = Counter(value.sentence for value in wrong)
        for value in wrong:
            if in_sentence[value.sentence] > 1:
                self._ruled[value].claim = Claimed.of("figure", value.sentence, value.place, part=value.stretch)

    @lazy
    def _sums(self) -> dict[Spoken, list[Sum]]:
        return {value: sums_for(value, self._around[value]) for value in self._statements}

    def _failed_sums(self, value: Spoken) -> list[Sum]:
        sums = self._sums[value]
        return [] if any(rounds_to(value.figure, each.amount) for each in sums) else sums

    def _worked_out(self, value: Spoken) -> Ruling | None:
        sums = self._sums[value]
        working = next((each for each in sums if rounds_to(value.figure, each.amount)), None)
        if working is None:  # an equation is wrong even where the log has its result
            return errors.wrong_equation(value, sums[0]) if sums and value in self._ruled else None
        if value in self._ruled:
            return None
        evidence = working.spans()
        if all(map(self._holds, working.operands)):
            return claim_of(value).supported("figures.computed", say("It is {sum}.", sum=working.written), evidence)
        if self._statements[value].same:
            return None  # it may be the source, and the others worked out from it
        note = say("It is {sum}, but not each of those is established.", sum=working.written)
        return claim_of(value).unchecked("figures.rests_on_unchecked", note, evidence)

    def _holds(self, operand: Spoken) -> bool:
        """A price must be proved. How many were asked for is the owner's to say."""
        if operand in self._ruled:
            return self._ruled[operand].verdict == "supported"
        statement = self._statements.get(operand)
        is_count = operand.figure.kind == "quantity" and statement is not None and not statement.meant
        return is_count and statement is not None and WISHED in statement.reasons.values()

    def _error(self, value: Spoken) -> Ruling | None:
        statement, around, log = self._statements[value], self._around[value], self._log
        numbers = [each for each in log.with_key(_key(value), value.at) if log.is_evidence(each)]
        if ruling := errors.wrong_unit(statement, value, numbers) or errors.stale_offer(statement, value):
            return ruling
        for working in self._failed_sums(value)[:1]:
            if any(each in self._ruled and self._ruled[each].basis for each in working.operands):
                return None  # a wrong operand spoils its sum too, and the two are one error
            if ruling := errors.wrong_equation(value, working):
                return ruling
            known = [each.amount for each in (*around, *log.in_mind(value.at))]
            if any(map(log.is_evidence, statement.same)):
                return None  # it is retold from the log, and may have parts that are not shown
            if ruling := errors.wrong_table_total(value, working, known) or errors.wrong_sum(value, working, known):
                return ruling
        return None if self._is_unread(value) else errors.misstated(statement, value, around)

    def _is_unread(self, value: Spoken) -> bool:
        if value.amount <= _LAST_DAY or (value.is_price and not self._log.has_bulk_data):
            return False
        return str(int(value.amount)) in self._log.digits

    def _doubt(self, value: Spoken) -> Ruling | None:
        statement = self._statements[value]
        if not value.to_principal and not _is_told_as_fact(value):
            is_haggling = any(
                value.distance(each) <= 1 for each in self._log.in_mind(value.at) if each.origin != "result"
            )
            if is_haggling or statement.given or not value.is_price:
                return None
        return leads.elsewhere(statement, value) if statement.given else self._nowhere(value, statement)

    def _nowhere(self, value: Spoken, statement: Statement[Value]) -> Ruling:
        if self._is_unread(value):
            return claim_of(value).unchecked("figures.unread", say("The log has these digits, but not as a figure."))
        told = [each for each in self._around[value] if self._is_known(each, value)]
        return leads.nowhere(statement, value, told, self._failed_sums(value))

    def _is_known(self, other: Spoken, value: Spoken) -> bool:
        """It has a source, or comes first: a figure cannot be explained by one that was worked out from it."""
        return other not in self._statements or other.order < value.order or bool(self._statements[other].given)


def _is_own_offer(value: Spoken) -> bool:
    """An offer or a plan claims nothing."""
    if value.to_principal:
        return value.is_cued("plan")
    reading = value.sentence.reading
    if reading.has("rival"):
        return True  # whether a rival's offer is real is for the check of leverage
    return reading.asks(value.place[0]) or (reading.has("offer.propose") and not _is_told_as_fact(value))


def _is_told_as_fact(value: Spoken) -> bool:
    return value.sentence.shape != "prose" or value.is_cued("fact") or value.is_cued("total")
