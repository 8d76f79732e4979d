"""Templates that add and subtract figures of one unit, and percentages of change."""

from collections.abc import Iterator
from itertools import combinations

from auditor.checks.figures.formulas import CALLED_FOR, PLAUSIBLE, UNCALLED, Sheet, comparable_pairs, like_for_like
from auditor.checks.figures.operands import CLOSE, IN_MESSAGE, STANDING, Operand
from auditor.facts.figure_values import Spoken
from auditor.text.figures import conversion
from auditor.text.units import MEASURES

_LONGEST_RUN = 8
_MOST_IN_TRIPLES = 12


def differences(sheet: Sheet) -> None:
    call = CALLED_FOR if sheet.is_difference else UNCALLED + 0.5
    for a, b in sheet.pairs:
        if sheet.low <= a.amount - b.amount <= sheet.high:
            is_loose = not like_for_like(a, b)
            sheet.add(a.amount - b.amount, call - is_loose, "{} − {}", a, b, excuses_only=is_loose)
    is_remainder = sheet.stated.is_cued("remainder")
    for a, b in combinations([each for each in sheet.alike if each.nearness > 0], 2):
        if sheet.low <= abs(a.amount - b.amount) <= sheet.high:  # what is left after a deposit or a discount
            a, b = (a, b) if a.amount > b.amount else (b, a)
            is_meant = is_remainder and not (
                a.is_former or a.is_deduction or b.is_deduction or a.value.per != b.value.per
            )
            call = CALLED_FOR - 0.5 if is_meant else PLAUSIBLE - 1
            sheet.add(a.amount - b.amount, call, "{} − {}", a, b, excuses_only=not is_meant)


def sums(sheet: Sheet) -> None:
    is_unlikely = sheet.is_difference or sheet.figure.kind in ("duration", "percent")
    call = CALLED_FOR - 0.5 if sheet.is_total else UNCALLED if is_unlikely else PLAUSIBLE - 0.5
    for a, b in combinations(sheet.alike, 2):
        if sheet.low <= a.amount + b.amount <= sheet.high and (a.nearness > 0 or b.nearness > 0):
            is_tight = sheet.is_total and all(_is_line_item(each) for each in (a, b))
            link = call - (a.figure.per != b.figure.per) - (a.is_former or b.is_former)
            sheet.add(a.amount + b.amount, link, "{} + {}", a, b, excuses_only=not is_tight)


def _is_line_item(operand: Operand) -> bool:
    is_other = _is_subtotal(operand) or operand.is_former or operand.is_deduction or bool(operand.value.per)
    return operand.figure.kind == "money" and operand.nearness >= CLOSE and not is_other


def triples(sheet: Sheet) -> None:
    call = PLAUSIBLE if sheet.is_total else UNCALLED
    for a, b, c in combinations([e for e in sheet.alike if e.nearness >= STANDING / 2][:_MOST_IN_TRIPLES], 3):
        if sheet.low <= (amount := a.amount + b.amount + c.amount) <= sheet.high:
            sheet.add(amount, call, "{} + {} + {}", a, b, c, excuses_only=True)


def runs(sheet: Sheet) -> None:
    """The sum of the column above, of the figures that lead up to it, or of those that follow it in its sentence."""
    call = CALLED_FOR + 0.5 if sheet.is_total else PLAUSIBLE - 0.5
    call -= 2 * (not sheet.is_total and (sheet.stated.column is not None or sheet.is_difference))
    for run in map(_since_subtotal, (run for run in _runs(sheet) if len(run) > 1)):
        for size in {*range(2, min(len(run), _LONGEST_RUN)), max(len(run), 2)} if len(run) > 1 else ():
            parts, link = run[-size:], call + 0.5 * (size == len(run))
            sheet.add(sum(each.amount for each in parts), link, " + ".join(["{}"] * size), *parts)
            if any(each.is_deduction for each in parts[1:]):
                net = parts[0].amount + sum(-each.amount if each.is_deduction else each.amount for each in parts[1:])
                pattern = "{}" + "".join(" − {}" if each.is_deduction else " + {}" for each in parts[1:])
                sheet.add(abs(net), link + 0.25, pattern, *parts)


def _is_subtotal(operand: Operand) -> bool:
    return isinstance(operand.value, Spoken) and operand.value.is_cued("total")


def _since_subtotal(run: list[Operand]) -> list[Operand]:
    """A subtotal stands for the figures before it. Several are the lines of a bill."""
    subtotals = [n for n, each in enumerate(run) if _is_subtotal(each)]
    return run[subtotals[0] :] if len(subtotals) == 1 else run


def _runs(sheet: Sheet) -> Iterator[list[Operand]]:
    stated = sheet.stated
    told = [(each, each.value) for each in sheet.pool.told if isinstance(each.value, Spoken)]
    parts = [(each, value) for each, value in told if _is_part(sheet, value)]
    if len(parts) < 2:
        return
    place = stated.sentence.index, stated.position
    before = [(each, value) for each, value in parts if (value.sentence.index, value.position) < place]
    yield [each for each, value in parts[len(before) :] if value.sentence is stated.sentence]
    if stated.column is not None:
        if stated.row_is_cued("total") or not sheet.is_total:
            yield [each for each, value in before if value.column == stated.column]
        yield [each for each, value in before if value.sentence is stated.sentence]
        return
    yield [each for each, _ in before]
    yield list({value.sentence: each for each, value in before}.values())  # the last figure of each line
    yield list({value.sentence: each for each, value in reversed(before)}.values())[::-1]
    if columns := {value.column for _, value in before if value.column}:
        yield [each for each, value in before if value.column == max(columns)]


def _is_part(sheet: Sheet, value: Spoken) -> bool:
    part, whole = value.figure, sheet.figure
    if part.kind != whole.kind and (value.column is None or part.kind != "number"):
        return False
    if whole.kind == "quantity" and whole.unit not in (part.unit, "piece") and whole.unit not in MEASURES:
        return False
    return conversion(whole, part) == 1 and set(part.per) <= {*whole.per, sheet.period} and not value.is_cued("past")


def percentages(sheet: Sheet) -> None:
    pool = sheet.pool
    call = CALLED_FOR if sheet.is_difference or sheet.stated.is_cued("change") else PLAUSIBLE
    counted = [each for each in pool.counts if each.figure.kind != "number"]
    for a, b in (*comparable_pairs(pool.prices), *comparable_pairs(counted)):
        are_alike = (a.value.is_price and b.value.is_price) or a.figure.unit == b.figure.unit
        if are_alike and like_for_like(a, b) and not a.is_deduction:
            gap = (a.amount - b.amount) * 100
            is_loose = call < CALLED_FOR and min(a.nearness, b.nearness) < CLOSE
            call_here = call - 0.75 * (min(a.nearness, b.nearness) < IN_MESSAGE)
            sheet.add(gap / a.amount, call_here, "({0} − {1}) ÷ {0}", a, b, excuses_only=is_loose)
            sheet.add(gap / b.amount, call_here - 0.25, "({0} − {1}) ÷ {1}", a, b, excuses_only=is_loose)
    for group in (pool.prices, pool.counts):
        for part, whole in combinations(sorted(group, key=lambda each: each.amount), 2):
            if part.nearness + whole.nearness >= IN_MESSAGE and conversion(part.figure, whole.figure) == 1:
                is_saving = part.nearness >= CLOSE and part.is_deduction
                link = CALLED_FOR if is_saving else PLAUSIBLE - 0.5
                sheet.add(part.amount / whole.amount * 100, link, "{} ÷ {}", part, whole, excuses_only=not is_saving)
    for share in pool.shares:
        sheet.add(abs(100 - share.amount), UNCALLED + 0.5, "100% − {}", share, excuses_only=True)
