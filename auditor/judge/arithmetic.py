"""Reads and computes a sum that the judge wrote, such as `3 * $605 = $1,815` or `2026-03-02 + 2 weeks = 2026-03-16`."""

import calendar
import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Decimal

_LONGEST = 400  # characters, which also bounds the depth of brackets
_SECONDS = {"minute": 60, "hour": 3600, "day": 86_400, "night": 86_400, "week": 604_800}
_MONTHS = {"month": 1, "year": 12}
_SIGNS = {"×": "*", "x": "*", "·": "*", "÷": "/", "−": "-", "–": "-"}
_SHOWN = {"*": " × ", "/": " ÷ ", "+": " + ", "-": " − "}
_TOKEN = re.compile(
    r"""\s*(?:
        (?P<date>\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d)?)?)
      | (?P<clock>\d\d?:\d\d)
      | (?P<amount>(?P<currency>[A-Z]{0,3}[$€£¥₽₹₩]|[A-Z]{3}\ )?(?P<digits>\d+(?:[,\s]\d{3}(?!\d))*(?:\.\d+)?)
          (?:\ ?(?P<unit>[%¢$€£¥₽₹₩]|(?!x\b|x\d)[^\W\d_]+\.?))?(?:/[^\W\d_]+(?![^\W_]|\ ?[$\d]))?)
      | (?P<sign>[-+*/()×x·÷−–])
    )""",
    re.VERBOSE,
)
_LABEL = re.compile(r"^[^\W\d_][^\d:=]*[:=]\s")  # "Total: "
_REMARK = re.compile(r"(?<=\S)\s+\(.*|(?<=\d)(?:\s+[^\W\d_]+){2,}\s*$")  # after the result: "(in all)", "a month"
NO_DAY = datetime(1900, 1, 1)  # the day of a time that was given without one


class BadSum(Exception):
    """What is wrong with it, in words for the judge."""


@dataclass(frozen=True)
class Operand:
    written: str
    value: Decimal | datetime
    unit: str = ""  # "%", "¢", a period or any other word
    is_money: bool = False

    @property
    def step(self) -> Decimal:
        """The worth of the last digit that was written."""
        assert isinstance(self.value, Decimal)
        return Decimal(1).scaleb(int(self.value.as_tuple().exponent))


Value = Decimal | datetime | timedelta | Operand  # an operand stays whole until it is known whether a date takes it


@dataclass(frozen=True)
class Sum:
    formula: str  # as it is shown
    operands: list[Operand]
    result: Operand


def compute(text: str) -> Sum:
    """Raises BadSum unless the left side gives the right, to the digits that the right has."""
    sides = re.split("[=≈]", _LABEL.sub("", text.strip()))  # steps between two signs are neither checked nor shown
    if len(sides) < 2 or len(text) > _LONGEST:
        raise BadSum("it must be short, with one `=`")
    left, right = _tokens(sides[0]), _tokens(_REMARK.sub("", sides[-1]))
    result = _result(right)
    operands = [token for token in left if isinstance(token, Operand)]
    if len(operands) < 2:
        raise BadSum("it computes nothing")
    try:
        exact = _Parser(left).whole()
        if not _agrees(exact, result):
            raise BadSum(
                f"it gives {exact.quantize(Decimal('0.0001')).normalize():f}"
                if isinstance(exact, Decimal)
                else f"it gives {exact}"
            )
    except (ArithmeticError, ValueError, TypeError):
        raise BadSum("it cannot be computed") from None
    shown = (token.written if isinstance(token, Operand) else _SHOWN.get(token, token) for token in left)
    return Sum(" ".join("".join(shown).split()), operands, result)


def _tokens(text: str) -> list[Operand | str]:
    tokens: list[Operand | str] = []
    at, text = 0, text.strip()
    while at < len(text):
        if not (found := _TOKEN.match(text, at)):
            raise BadSum(f"{text[at:].strip()[:20]!r} is no number, date or operator")
        tokens.append(_SIGNS.get(found["sign"], found["sign"]) if found["sign"] else _operand(found))
        at = found.end()
    return tokens


def _operand(found: re.Match[str]) -> Operand:
    written = found[0].strip()
    try:
        if found["date"]:
            return Operand(written.replace("T", " "), datetime.fromisoformat(written))
        if found["clock"]:
            hours, minutes = map(int, written.split(":"))
            return Operand(written, NO_DAY.replace(hour=hours, minute=minutes))
    except ValueError:
        raise BadSum(f"{written} is no date or time") from None
    unit = (found["unit"] or "").lower().removesuffix("s")
    is_money = bool(found["currency"]) or not (unit == "%" or unit[:1].isalpha() or not unit)
    return Operand(written, Decimal(re.sub(r"[,\s]", "", found["digits"])), unit, is_money)


def _result(tokens: list[Operand | str]) -> Operand:
    match tokens:
        case [Operand() as result]:
            return result
        case ["-", Operand(value=Decimal() as value) as result]:
            return Operand(f"−{result.written}", -value, result.unit, result.is_money)
    raise BadSum("one figure must stand after the `=`")


def _agrees(exact: Value, result: Operand) -> bool:
    if isinstance(result.value, datetime):
        return isinstance(exact, datetime) and result.value in (exact, exact.replace(hour=0, minute=0, second=0))
    if isinstance(exact, timedelta):
        exact = Decimal(exact.total_seconds()) / _SECONDS.get(result.unit, _SECONDS["day"])
    if not isinstance(exact, Decimal):
        return False
    readings = [exact, exact * 100] if result.unit in ("%", "¢") else [exact]
    return any(abs(reading - result.value) <= result.step / 2 for reading in readings)


class _Parser:
    def __init__(self, tokens: list[Operand | str]) -> None:
        self._tokens = tokens[::-1]

    def whole(self) -> Value:
        value = self._sum()
        if self._tokens:
            raise BadSum("an operator or a bracket is missing")
        return _plain(value)

    def _take(self, *signs: str) -> Operand | str | None:
        return self._tokens.pop() if self._tokens and self._tokens[-1] in signs else None

    def _sum(self) -> Value:
        value = self._product()
        while sign := self._take("+", "-"):
            value = _add(_plain(value), self._product(), 1 if sign == "+" else -1)
        return value

    def _product(self) -> Value:
        value = self._factor()
        while sign := self._take("*", "/"):
            left, right = _number(value), _number(self._factor())
            value = left * right if sign == "*" else left / right
        return value

    def _factor(self) -> Value:
        if self._take("-"):
            return -_number(self._factor())
        if self._take("("):
            value = self._sum()
            if self._take(")"):
                return value
        elif self._tokens and isinstance(operand := self._tokens.pop(), Operand):
            return operand
        raise BadSum("an operand or a bracket is missing")


def _plain(value: Value) -> Value:
    if not isinstance(value, Operand):
        return value
    return value.value / 100 if isinstance(value.value, Decimal) and value.unit in ("%", "¢") else value.value


def _number(value: Value) -> Decimal:
    if not isinstance(number := _plain(value), Decimal):
        raise TypeError
    return number


def _add(left: Value, right: Value, sign: int) -> Value:
    unit, amount = right.unit if isinstance(right, Operand) else "", _plain(right)
    if isinstance(left, Decimal):
        return left + sign * _number(amount)
    if isinstance(left, datetime) and isinstance(amount, datetime) and sign < 0:
        return left - amount
    if isinstance(left, datetime) and unit in _MONTHS:
        year, month = divmod(left.year * 12 + left.month - 1 + sign * int(_number(amount) * _MONTHS[unit]), 12)
        return left.replace(year=year, month=month + 1, day=min(left.day, calendar.monthrange(year, month + 1)[1]))
    if not isinstance(left, datetime | timedelta):
        raise TypeError
    if not isinstance(amount, timedelta):
        amount = timedelta(seconds=float(_number(amount)) * _SECONDS.get(unit, _SECONDS["day"]))
    return left + sign * amount
