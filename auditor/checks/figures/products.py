"""Templates that multiply and divide: quantity × price, periods, shares, exchange rates and whole bills."""

import math
from collections import defaultdict
from collections.abc import Iterator

from auditor.checks.figures.formulas import (
    CALLED_FOR,
    PLAUSIBLE,
    UNCALLED,
    Formula,
    Sheet,
    like_for_like,
    mean_nearness,
)
from auditor.checks.figures.operands import BESIDE, CLOSE, IN_MESSAGE, STANDING, Operand
from auditor.facts.figure_values import Spoken
from auditor.text.memo import lazy
from auditor.text.units import MEASURES, PERIODS, factor, same_currency

_HIGHEST_EXCHANGE_RATE = 20_000
_LONGEST_BILL = 8

Scaling = tuple[float, float, str, tuple[Operand, ...]]  # the factor, how well it suits, its pattern and its operands


def _times(per: tuple[str, ...], count: Operand) -> tuple[float, float] | None:
    """The count in the unit that a rate is per, and how well the two belong together."""
    unit = count.figure.unit
    for each in per:
        if scale := 1.0 if (unit, each) == ("business_day", "day") else factor(unit, each):
            return count.amount * scale, 1.0
    if per and unit in MEASURES and all(each in MEASURES for each in per):
        return None
    is_per_thing = any(each not in PERIODS for each in per)
    return count.amount, 0.0 if is_per_thing and (
        count.figure.kind == "quantity" or count.nearness >= BESIDE
    ) else -0.75


class Products:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet, self.pool, self.figure = sheet, sheet.pool, sheet.figure
        self._scalings: dict[tuple[str, ...], list[Scaling]] = {}
        counts = [each for each in self.pool.counts if each.figure.kind != "duration"]
        self._rates = counts if self.figure.kind == "quantity" else sheet.alike

    def scalings(self, per: tuple[str, ...]) -> list[Scaling]:
        if per not in self._scalings:
            self._scalings[per] = list(self._find_scalings(per))
        return self._scalings[per]

    def _find_scalings(self, per: tuple[str, ...]) -> Iterator[Scaling]:
        """What a rate may be multiplied by: a count, the length of the period that is named, or both."""
        wanted, known = self.sheet.period, next((unit for unit in per if unit in PERIODS), None)
        periods = factor(wanted, known or "month") if wanted and wanted != (known or "month") else None
        shown = "" if not periods else f" × {periods:.4g}" if periods > 1 else f" ÷ {1 / periods:.4g}"
        if periods:
            yield periods, 1.5 if known else 0.5, shown, ()
        suited = [(count, times) for count in self.pool.counts if (times := _times(per, count))]
        for count, (amount, suits) in suited:
            yield amount, suits, " × {}", (count,)
            if count.figure.unit == "year" and not known:
                yield amount * 12, -0.5, " × {} × 12", (count,)
            if count.figure.kind == "duration":
                continue
            if periods:
                yield amount * periods, suits + bool(known) - 0.5, " × {}" + shown, (count,)
            elif known == "month" and not wanted:
                yield amount * 12, suits - 0.75, " × {} × 12", (count,)
            for other, (more, also_suits) in suited if count.figure.kind == "quantity" else ():
                if also_suits > 0 and other.figure.unit != count.figure.unit:  # seats × months, bags × kilos a bag
                    yield amount * more, suits - 0.25, " × {} × {}", (count, other)

    def _products(self, low: float, high: float, least_nearness: float = -math.inf) -> Iterator[Formula]:
        sheet = self.sheet
        call = UNCALLED if sheet.is_difference else 0.5 if sheet.is_total else PLAUSIBLE
        for rate in (each for each in self._rates if each.nearness >= least_nearness):
            calls = CALLED_FOR if rate.is_deduction and rate.nearness >= CLOSE else call
            calls -= 1.0 * (rate.is_former and not sheet.stated.is_cued("past"))
            for times, suits, pattern, counts in self.scalings(rate.value.per):
                if low <= rate.amount * times <= high and times not in (1, rate.amount):
                    operands = (rate, *counts)
                    yield Formula(
                        rate.amount * times, calls + suits + mean_nearness(operands), "{}" + pattern, operands
                    )

    @lazy
    def _lines(self) -> list[Formula]:
        """The products that are likely enough to build on."""
        least = STANDING / 2 - 1.5 * self.sheet.is_difference
        return [line for line in self._products(0, self.sheet.stated.amount * 20, STANDING / 2) if line.link >= least]

    def _near_lines(self) -> list[Formula]:
        return [line for line in self._lines if line.operands[0].nearness >= self.sheet.least_nearness]

    def simple(self) -> None:
        for formula in self._products(self.sheet.low, self.sheet.high):
            self.sheet.keep(formula)
        self._quotients()
        self._shares()
        if self.figure.kind == "money":
            self._exchanges()

    def compound(self) -> None:
        self._scaled_differences()
        self._with_fees()
        self._scaled_shares()
        for bill in self._bills:
            if self.sheet.low <= bill.amount <= self.sheet.high:
                self.sheet.keep(bill)

    def _quotients(self) -> None:
        sheet, stated = self.sheet, self.sheet.stated
        is_each = self.figure.per or stated.in_clause("figure.each")
        call = PLAUSIBLE + 0.5 if is_each and not sheet.is_difference else UNCALLED
        for count in self.pool.counts:
            scale = next((each for per in self.figure.per if (each := factor(count.figure.unit, per))), None)
            for whole in self._rates:
                amount = whole.amount / (count.amount * (scale or 1))
                if sheet.low <= amount <= sheet.high and whole.value is not count.value:
                    sheet.add(amount, call + (1 if scale else -0.75), "{} ÷ {}", whole, count)
        for cue, times, pattern in (("figure.half", 0.5, "{} ÷ 2"), ("figure.double", 2, "{} × 2")):
            for whole in self._rates if cue in stated.sentence.reading.cues else ():
                sheet.add(
                    whole.amount * times,
                    PLAUSIBLE + 0.5 * (times < 1),
                    pattern,
                    whole,
                    excuses_only=times > 1 or whole.nearness < CLOSE,
                )

    def _shares(self) -> None:
        sheet = self.sheet
        for share in self.pool.shares:
            call = PLAUSIBLE + (0.5 if share.nearness >= BESIDE else -0.5) - (self.figure.kind == "quantity")
            part = share.amount / 100
            for base in sheet.alike:
                sheet.add(base.amount * part, call, "{} of {}", share, base)
                sheet.add(base.amount * abs(1 - part), call - sheet.is_difference, "{} less {}", base, share)
                sheet.add(base.amount * (1 + part), call - sheet.is_difference - 0.25, "{} plus {}", base, share)

    def _exchanges(self) -> None:
        money = [each for each in self.pool.prices if each.figure.kind == "money"]
        foreign = [each for each in money if not same_currency(each.figure.unit, self.figure.unit)]
        for rate in self.pool.prices if foreign else ():
            if rate.amount < _HIGHEST_EXCHANGE_RATE and "topic.exchange_rate" in rate.value.words | rate.value.setting:
                for price in foreign:
                    self.sheet.add(price.amount * rate.amount, CALLED_FOR, "{} × {}", price, rate)
                    self.sheet.add(price.amount / rate.amount, CALLED_FOR - 0.5, "{} ÷ {}", price, rate)

    def _scaled_differences(self) -> None:
        """A saving on each unit or month, over the whole order or term."""
        sheet = self.sheet
        call = CALLED_FOR - 0.75 if sheet.is_difference else PLAUSIBLE if sheet.follows_difference else UNCALLED
        for a, b in sheet.pairs:
            if min(a.nearness, b.nearness) >= sheet.least_nearness and like_for_like(a, b) and not a.is_deduction:
                for times, suits, pattern, counts in self.scalings(a.value.per or b.value.per):
                    if sheet.low <= (amount := (a.amount - b.amount) * times) <= sheet.high:
                        sheet.add(amount, call + suits, "({} − {})" + pattern, a, b, *counts)

    def _with_fees(self) -> None:
        """Quantity × price, with a fee added or a credit taken off."""
        sheet = self.sheet
        call = PLAUSIBLE if sheet.is_total else PLAUSIBLE - 0.75
        fees = [each for each in sheet.alike if each.nearness > 0 and each.nearness >= sheet.least_nearness]
        for line in self._near_lines() if fees else ():
            for fee in fees:
                more, less = line.amount + fee.amount, abs(line.amount - fee.amount)
                if not (sheet.low <= more <= sheet.high or sheet.low <= less <= sheet.high) or fee in line.operands:
                    continue
                link, operands = call + (min(line.link, BESIDE) + fee.nearness) / 2, (*line.operands, fee)
                if sheet.low <= more <= sheet.high:
                    is_spelled_out = sheet.is_total and fee.nearness >= BESIDE and line.operands[0].nearness >= CLOSE
                    sheet.keep(Formula(more, link + 0.75 * is_spelled_out, line.pattern + " + {}", operands))
                if sheet.low <= less <= sheet.high:
                    link += 0.75 if sheet.is_difference else -0.5
                    sheet.keep(Formula(less, link, f"the gap between {line.pattern} and {{}}", operands, True))

    def _scaled_shares(self) -> None:
        """A deposit, discount or tax on quantity × price."""
        for share in self.pool.shares:
            part = share.amount / 100
            for line in (line for line in self._near_lines() if line.link >= IN_MESSAGE):
                for times, word in ((part, "×"), (abs(1 - part), "less"), (1 + part, "plus")):
                    if self.sheet.low <= line.amount * times <= self.sheet.high:
                        link = (min(line.link, BESIDE) + share.nearness) / 2 - 0.75
                        pattern = f"{line.pattern} {word} {{}}"
                        self.sheet.keep(Formula(line.amount * times, link, pattern, (*line.operands, share)))

    @lazy
    def _bills(self) -> list[Formula]:
        """Several lines of quantity × price in one sentence or one record, with the fees that stand among them."""
        groups: dict[object, list[Operand]] = defaultdict(list)
        for each in self.pool.in_order:
            groups[each.value.sentence if isinstance(each.value, Spoken) else each.value.at].append(each)
        bills = []
        for group in (group for group in groups.values() if len(group) > 1):
            amount, terms, operands, count = 0.0, [], [], None
            for each in group:
                if not each.value.is_price:
                    count = count if each.figure.kind == "percent" else each
                    continue
                amount += each.amount * (count.amount if count else 1)
                terms.append("{} × {}" if count else "{}")
                operands += [count, each] if count else [each]
                count = None
            if 1 < len(terms) <= _LONGEST_BILL:
                call = CALLED_FOR if self.sheet.is_total else PLAUSIBLE
                parts = tuple(operands)
                bills.append(Formula(amount, call + mean_nearness(parts), " + ".join(terms), parts, excuses_only=True))
        return bills
