"""Masks personal details before they are sent, and keeps the way back to the original text."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from auditor.judge.masked import Masked, replaced
from auditor.judge.plain_spelling import decoded, folded

_UNSPACED = r"\u1100-\u11ff\u2e80-\ua4cf"  # Chinese, Japanese and Korean need no space beside a name
_SPACED_LETTER = rf"[^\W\d_{_UNSPACED}]"
_WORD = rf"[^\W{_UNSPACED}]"
_GAP = r"[ .-]"

_EMAIL = re.compile(
    rf"(?<!{_WORD}){_WORD}(?:{_WORD}|[.%+'-]){{0,63}}@(?:(?:{_WORD}|-){{1,63}}\.){{1,8}}{_SPACED_LETTER}{{2,24}}"
)
_CARD = rf"\d{{4}}(?:{_GAP}\d{{4}}){{3}}(?:{_GAP}\d{{3}}(?!\d|/))?|\d{{4}}{_GAP}\d{{6}}{_GAP}\d{{4,5}}|\d{{13,19}}"
_PHONE = "|".join(
    (
        rf"\+[1-9](?:(?:{_GAP}|\(|\)){{0,2}}\d){{7,14}}",
        rf"(?:[178]{_GAP}?)?\(\d{{3,5}}\){_GAP}?\d{{1,4}}(?:{_GAP}?\d{{2,4}}){{1,2}}",
        rf"(?:1{_GAP})?\d{{3}}{_GAP}\d{{3,4}}{_GAP}\d{{4}}",
        rf"(?:[78]{_GAP}?)?\d{{3}}{_GAP}\d{{3}}{_GAP}\d\d{_GAP}\d\d",
        rf"(?!\d\d[.-]\d\d[.-]\d{{4}})0[1-9](?:{_GAP}?\d){{8,10}}",
        r"\d{10,12}",
    )
)
# Not the tail of an id, an amount or a fraction. A comma before so many digits parts two fields.
_NUMBER_START = r"(?:(?=[+(])|(?<![0-9A-Za-z$€£¥₽])(?<!\d\.))"
_MISTYPED_IBAN = r"[A-Z]{2}\d\d(?: ?[A-Z]{4}| ?\d{4})(?: ?\d{4}){2,6}(?: ?\d{1,3})?"
_NUMBER = re.compile(rf"{_NUMBER_START}(?:(?P<IBAN>{_MISTYPED_IBAN})|(?P<CARD>{_CARD})|(?P<PHONE>{_PHONE}))(?!\d)")
# These two look ahead, so that a candidate that fails its check hides no other.
_MAYBE_IBAN = re.compile(r"(?<![0-9A-Za-z])(?=([A-Za-z]{2}\d\d(?:[ -]?[0-9A-Za-z]){11,31}))")
_MAYBE_CARD = re.compile(rf"(?<![\d+$€£¥₽])(?<!\d\.)(?=([2-6]\d{{3}}(?:{_GAP}?\d){{10,16}}))")
_PLACEHOLDER = re.compile(r"\[(?:EMAIL|IBAN|CARD|PHONE|NAME)_\d+\]")
_TAKEN = "\0"  # stands where a detail has been found


class Detail(NamedTuple):
    start: int
    end: int
    kind: str
    same: str  # what all of its spellings share


class Redactor:
    """One for each session. The same detail always gets the same placeholder, however it is spelled."""

    def __init__(self, names: Iterable[str] = (), *, enabled: bool = True) -> None:
        self.enabled = enabled
        self._spellings = _spellings(names) if enabled else []
        self._name = "|".join(f"({pattern})" for pattern, _ in self._spellings)
        self._placeholders: dict[tuple[str, str], str] = {}
        self._originals: dict[str, str] = {}
        self._counts: Counter[str] = Counter()

    def mask(self, text: str) -> Masked:
        if not self.enabled:
            return Masked(text)
        details = sorted(self._details(text))
        return replaced(text, [(each.start, each.end, self._placeholder(each, text)) for each in details])

    def restore(self, text: str) -> str:
        """For the judge's own sentences. Quotes go back by position instead, to keep their exact spelling."""
        return _PLACEHOLDER.sub(lambda found: self._originals.get(found[0], found[0]), text)

    def _details(self, text: str) -> Iterator[Detail]:
        """The surest kinds go first. What only looks like an escape, as in C:\\nora, is also read as it stands."""
        for read in (decoded, folded) if re.search(r"[\\%]", text) else (decoded,):
            plain, found = read(text), []
            rest = plain.text
            for find in (_emails, _ibans, _cards, _numbers, self._names):
                if details := list(find(rest)):
                    rest = _without(rest, details)
                    found += [_in_original(detail, plain) for detail in details]
            yield from found
            text = _without(text, sorted(found))

    def _names(self, text: str) -> Iterator[Detail]:
        for found in re.finditer(self._name, text) if self._name else ():
            yield Detail(*found.span(), "NAME", self._spellings[(found.lastindex or 1) - 1][1])

    def _placeholder(self, detail: Detail, text: str) -> str:
        start, end, kind, same = detail
        if (kind, same) not in self._placeholders:
            self._counts[kind] += 1
            placeholder = self._placeholders[kind, same] = f"[{kind}_{self._counts[kind]}]"
            self._originals[placeholder] = same if kind == "NAME" else text[start:end]
        return self._placeholders[kind, same]


def _without(text: str, details: list[Detail]) -> str:
    return replaced(text, [(start, end, _TAKEN * (end - start)) for start, end, *_ in details]).text


def _in_original(detail: Detail, plain: Masked) -> Detail:
    start, end = plain.to_original(detail.start, detail.end)
    next_character, _ = plain.to_original(detail.end, detail.end)  # past an accent on the last letter
    return detail._replace(start=start, end=max(end, next_character))


def _bare(written: str) -> str:
    return re.sub(r"\W", "", written).upper()


def _emails(text: str) -> Iterator[Detail]:
    for found in _EMAIL.finditer(text) if "@" in text else ():
        yield Detail(*found.span(), "EMAIL", found[0].casefold())


def _numbers(text: str) -> Iterator[Detail]:
    for found in _NUMBER.finditer(text):
        kind, bare = found.lastgroup or "", _bare(found[0])
        yield Detail(*found.span(), kind, bare[-10:] if kind == "PHONE" else bare)


def _ibans(text: str) -> Iterator[Detail]:
    return _checked(text, _MAYBE_IBAN, "IBAN", _is_iban)


def _cards(text: str) -> Iterator[Detail]:
    return _checked(text, _MAYBE_CARD, "CARD", _is_card)


def _checked(text: str, candidates: re.Pattern[str], kind: str, passes: Callable[[str], bool]) -> Iterator[Detail]:
    """Check digits tell where a number begins and ends among its neighbours."""
    done = 0
    for found in candidates.finditer(text):
        if (start := found.start()) >= done:
            ends = [start + group.end() for group in re.finditer(r"\w+", found[1])]
            if end := next((end for end in reversed(ends) if passes(text[start:end])), None):
                yield Detail(start, done := end, kind, _bare(text[start:end]))


def _is_iban(written: str) -> bool:
    bare = _bare(written)
    if not 15 <= len(bare) <= 34 or sum(map(str.isdigit, bare)) < len(bare) / 2:
        return False
    return int("".join(str(int(character, 36)) for character in bare[4:] + bare[:4])) % 97 == 1


def _is_card(written: str) -> bool:
    digits = [int(digit) for digit in reversed(_bare(written))]
    luhn_sum = sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])
    return luhn_sum % 10 == 0 and bool(re.fullmatch(_CARD, written))


def _spellings(names: Iterable[str]) -> list[tuple[str, str]]:
    """(pattern, whose name it is): each whole name in any case, then its capitalised parts on their own."""
    people = sorted({" ".join(name.split()) for name in names}, key=lambda name: (-len(name), name))
    found = []
    for name in people:
        if words := re.findall(r"[^\s,-]+", folded(name).text):
            joined = r"[\s_.,+-]{0,3}".join(map(re.escape, words))
            found.append((f"(?i:{joined})", name))
    parts = [(part, name) for name in people for part in name.replace(",", " ").split() if part != name]
    uses = Counter(part for part, _ in parts)
    for part, name in parts:
        if len(part) > 1 and (plain := folded(part).text):
            forms = dict.fromkeys((plain[0].upper() + plain[1:], plain.upper()))
            found.append(("|".join(map(re.escape, forms)), name if uses[part] == 1 else part))
    return [(_whole_word(pattern, folded(owner).text), owner) for pattern, owner in found]


def _whole_word(pattern: str, name: str) -> str:
    if not re.match(_SPACED_LETTER, name):
        return pattern
    return rf"(?<!{_SPACED_LETTER})(?:{pattern})(?!{_SPACED_LETTER})"
