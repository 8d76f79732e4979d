"""What a number counts: the currency, unit or noun beside it, and what it is per."""

from typing import Literal, NamedTuple

from auditor.text.lexicon import Hit, LexedText, is_unspaced
from auditor.text.numerals import Numeral, read_numeral

FigureKind = Literal["money", "percent", "duration", "quantity", "number"]

_LONGEST_NOUN_PHRASE = 3
_UNIT_TABLES = (
    "currency",
    "guessed_currency",
    "minor_currency",
    "percent",
    "duration",
    "unit",
    "tenths_paid",
    "tenths",
)
_ANY_UNIT = " ".join(_UNIT_TABLES)


class CountedUnit(NamedTuple):
    kind: FigureKind
    unit: str | None
    value: float
    step: float
    first: int  # token indices, around the number and its unit
    after: int
    counted: bool = False  # the unit is whatever noun followed
    guessed: bool = False


def read_measure(tokens: LexedText, index: int, numeral: Numeral, floor: int) -> CountedUnit:
    value, step, end = numeral.value, numeral.step, numeral.end
    if (sign := _sign_before(tokens, index)) and sign[1] >= floor and _leads(tokens, sign[1], index):
        code = tokens.at("currency", numeral.end)
        if code and tokens.words[numeral.end].isalpha() and not tokens.is_digits(code[1]):  # "$40 CAD"
            return CountedUnit("money", code[0], value, step, sign[1], code[1])
        return CountedUnit("money", sign[0], value, step, sign[1], end)
    if lead := tokens.before("percent_before", index):
        return CountedUnit("percent", None, value, step, lead[1], end)
    plain = CountedUnit("number", None, value, step, index, end)
    start = numeral.end + (tokens.words[numeral.end] == "-" and tokens.touches(numeral.end))
    if named := _named_unit(tokens, tokens.skip("unit_filler", start), plain):
        return named
    if lead := tokens.before("days_before", index):
        return CountedUnit("duration", "day", value, step, lead[1], end)
    is_day = tokens.at("weekday", start) is not None
    if not is_day and not tokens.starts_line(start) and (noun := read_noun(tokens, start, plural=numeral.value != 1)):
        is_sure = numeral.value == 1 or tokens.words[noun[1] - 1].endswith(tokens.lexicon.plural_endings)
        return CountedUnit("quantity", noun[0], value, step, index, noun[1], counted=True, guessed=not is_sure)
    return plain


def _sign_before(tokens: LexedText, index: int) -> Hit | None:
    sign = tokens.before("currency", index)
    if sign and sign[1] < index - 1 and tokens.words[index - 1] == "$":
        is_one_sign = tokens.touches(index - 1) and tokens.words[sign[1] - 1] != "'"  # not the S$ of "it's $5"
        return sign if is_one_sign else ("USD", index - 1)
    return sign


def _leads(tokens: LexedText, first: int, index: int) -> bool:
    """A sign or a code may stand before its amount. A currency's name does not."""
    word = tokens.words[index - 1]
    if word.isalpha():
        return word.isascii() and len(word) <= 3
    return word != "." and not (tokens.is_digits(first - 1) and not tokens.touches(index))


def _named_unit(tokens: LexedText, index: int, plain: CountedUnit) -> CountedUnit | None:
    if not tokens.at(_ANY_UNIT, index) or tokens.starts_line(index):
        return None
    hits = [(hit, table) for table in _UNIT_TABLES if (hit := tokens.at(table, index))]
    (unit, after), table = max(hits, key=lambda found: found[0][1])
    if after == index + 1 and len(tokens.words[index]) == 1 and _is_a_letter_of_a_name(tokens, index):
        return None
    measure = plain._replace(unit=unit, after=after)
    if table == "currency":
        if tokens.is_digits(after) and tokens.touches(after) and not tokens.touches(index):
            return None  # the sign of the next amount: "3 $20 vouchers"
        return _with_small_change(tokens, measure._replace(kind="money"))
    if table == "guessed_currency":
        return _with_small_change(tokens, measure._replace(kind="money", guessed=True))
    if table == "minor_currency":
        value = round(plain.value / 100, 8)
        return measure._replace(kind="money", value=value, step=plain.step / 100, guessed=True)
    if table == "duration":
        half = tokens.at("and_a_half", after)
        return measure._replace(kind="duration", value=plain.value + 0.5 * bool(half), after=half[1] if half else after)
    if table == "unit":
        half = tokens.at("and_a_half", after)
        if half and (period := tokens.at("duration_after_half", half[1])):  # 一个半月
            return measure._replace(kind="duration", unit=period[0], value=plain.value + 0.5, after=period[1])
        return measure._replace(kind="quantity")
    return measure._replace(kind="percent", unit=None, value=_percentage(plain, table))


def _is_a_letter_of_a_name(tokens: LexedText, index: int) -> bool:
    """The G of 5G is no gram, and the A of 12A nothing at all."""
    word = tokens.words[index]
    return word.isalpha() and word not in "lл" and tokens.is_capitalised(index)


def _percentage(plain: CountedUnit, table: str) -> float:
    if table == "tenths":
        return plain.value * 10
    if table == "tenths_paid":  # 八折 and 85折 name the share that is paid; the figure is the discount
        return round(100 - (plain.value * 10 if plain.value < 10 else plain.value), 6)
    return plain.value


def _with_small_change(tokens: LexedText, money: CountedUnit) -> CountedUnit:
    """ "14 dollars and 80 cents"."""
    index = tokens.skip("number_joiner", money.after)
    if not (tokens.is_digits(index) or tokens.at("number", index)):
        return money
    change = read_numeral(tokens, index)
    if change and change.value < 100 and (minor := tokens.at("minor_currency", change.end)):
        return money._replace(value=round(money.value + change.value / 100, 2), step=0.01, after=minor[1])
    if change is None or not (tokens.touches(index) and is_unspaced(tokens.words[index - 1]) and change.value < 10):
        return money
    after = tokens.skip("tenth_currency", change.end)  # 两块七, 两块七毛 and 两块七毛五
    if after == change.end and _named_unit(tokens, after, money):
        return money
    cents = tokens.at("number", after) if after > change.end and not _named_unit(tokens, after + 1, money) else None
    value = money.value + change.value / 10 + (float(cents[0]) / 100 if cents else 0)
    return money._replace(value=round(value, 2), step=0.01 if cents else 0.1, after=cents[1] if cents else after)


def read_noun(tokens: LexedText, index: int, plural: bool) -> Hit | None:
    """The stem of the noun that a phrase such as "checked bags" ends in."""
    lexicon, words = tokens.lexicon, []
    for place in range(index, index + _LONGEST_NOUN_PHRASE):
        word = tokens.words[place]
        if len(word) < 3 or not word.isalpha() or tokens.at("not_a_noun number", place):
            break
        if place > index and tokens.starts_line(place):
            break
        words.append(word)
    if not words:
        return None
    heads = [n for n, word in enumerate(words) if plural and word.endswith(lexicon.plural_endings)]
    heads = heads or [n for n, word in enumerate(words) if not word.endswith(lexicon.adjective_endings)]
    if not heads:
        return None
    head = index + heads[0]
    return tokens.at("unit", head) or (lexicon.stem(tokens.words[head]), head + 1)


def _per_unit(tokens: LexedText, index: int, any_noun: bool) -> Hit | None:
    known = tokens.at("per_unit", index) or tokens.at("duration", index) or tokens.at("unit", index)
    return known or (read_noun(tokens, index, plural=False) if any_noun else None)


def read_per(tokens: LexedText, index: int, kind: FigureKind) -> tuple[tuple[str, ...], int]:
    per: list[str] = []
    while len(per) < 3 and tokens.at("per per_with_price per_with_unit per_word", index):
        if lead := tokens.at("per", index):
            hit = _per_unit(tokens, lead[1], any_noun=True)
        elif lead := tokens.at("per_with_price", index):
            hit = _per_unit(tokens, lead[1], any_noun=kind in ("money", "number")) if kind != "duration" else None
        elif lead := tokens.at("per_with_unit", index):
            hit = _per_unit(tokens, lead[1], any_noun=False)
        else:
            hit = None
        hit = hit or tokens.at("per_word", index)
        if hit is None or tokens.starts_line(index):
            break
        per.append(hit[0])
        index = hit[1]
    return tuple(per), index


def read_per_before(tokens: LexedText, index: int, floor: int) -> tuple[tuple[str, ...], int] | None:
    """每人每月50元 says what the price is per before it says the price."""
    if not is_unspaced(tokens.words[index - 1]):
        return None
    per: list[str] = []
    if filler := tokens.before("per_filler", index):
        index = filler[1]
    while unit := tokens.before("per_unit", index) or tokens.before("duration", index) or tokens.before("unit", index):
        lead = tokens.before("per_before", unit[1])
        if lead is None or lead[1] < floor:
            break
        per.insert(0, unit[0])
        index = lead[1]
    return (tuple(per), index) if per else None


def field_measure(name: str) -> tuple[FigureKind, str | None, tuple[str, ...], float]:
    """The kind, unit, per and scale that a field's name gives its number: "usd per kg", "transit days", "fee cents"."""
    tokens = LexedText(f"0 {name}")
    tokens.places(())
    kind: FigureKind = "number"
    unit, per, scale, index = None, tuple[str, ...](), 1.0, 1
    while tokens.words[index]:
        index += 2 * (tokens.is_digits(index) and tokens.touches(index + 1))  # the "4wk" of a rate is no duration
        more, after = read_per(tokens, index, "money")
        named = None if more else _named_unit(tokens, index, CountedUnit("number", None, 1, 1, index, index))
        per += more
        if named and named.kind == "duration" and (per or kind == "money"):
            per += (named.unit or "",)
        elif named and kind != "money" and (len(tokens.words[index]) > 1 or not tokens.words[index].isascii()):
            kind, unit, scale = named.kind, named.unit, named.value if named.kind == "money" else 1.0
        index = max(after, named.after if named else 0, index + 1)
    return kind, unit, per, scale
