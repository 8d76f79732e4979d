"""The ways in which a line of a pasted chat names its speaker."""

import re
from dataclasses import dataclass

STAMPED = "stamped"
SENTENCE_ENDS = tuple(".!?。！？")
_LONGEST_HEAD = 160
_CLOCK = r"(?:[^\W\d]{2} ?)??\d{1,2}:\d\d(?::\d\d(?:[.,]\d{1,6})?)?(?:\s?[AaPp]\.?\s?[Mm]\b\.?)?(?:Z|[+-]\d\d:?\d\d)?"
_DATE = (
    r"(?:[^\W\d]{2,9},? )??(?:\d{1,4}[-/.年] ?\d\d?[-/.月] ?\d{1,4}日?"
    r"|\d\d?[ -][^\W\d]{3,9}\.?,?[ -]\d{4}|[^\W\d]{3,9}\.? \d\d?,? \d{4})"
)
_STAMP = rf"(?P<ts>{_DATE}(?:,?\s(?:[^\W\d]{{1,2}}\s)?|T){_CLOCK}|{_CLOCK}(?:,?\s{_DATE})?|{_DATE})"
_WHO = r"(?P<who>[^\s:：\[\]][^:：\[\]]{0,79}?)"
_COLON = r"\s?(?:\*\*|__)?(?::(?:\*\*|__)?(?:\s+|$|(?=[^\W\d]))|：(?:\*\*)?\s*)"
_MARKUP = r"(?P<style>(?:[-*•] )?(?:\*\*|__)?)"
# WhatsApp spells a stamp as the phone's language does: 14.3.2026 klo 21.05, or 14/3/26 9:05 da noite.
_EXPORT_STAMP = (
    r"(?P<ts>\d{1,4}[-/.] ?\d\d?[-/.] ?\d{1,4}[^\d\[\]:：]{1,12}"
    r"\d\d?(?:[:.]| h )\d\d(?:[:.]\d\d| min \d\d)?[^\d\[\]:：–-]{0,16}?)"
)
_EXPORTED = rf"(?P<open>\[)?{_EXPORT_STAMP}(?(open)\]| [-–]) "
_WITH_STAMP = (
    re.compile(rf"(?P<style>){_EXPORTED}{_WHO}{_COLON}"),
    re.compile(rf"{_MARKUP}[\[(]?{_STAMP}[\])]?\s{{0,3}}(?:[-–—|]\s)?(?:\*\*)?{_WHO}{_COLON}"),
    re.compile(rf"{_MARKUP}{_WHO}(?:\*\*)?,?\s{{1,3}}[\[(]{_STAMP}[\])](?:{_COLON}|(?:\*\*)?\s*$)"),
    re.compile(rf"{_MARKUP}{_WHO}(?:\*\*)?(?:\s[—–-]\s|\s{{2,4}}|\t){_STAMP}\s*$"),
)
_NOTICE = re.compile(rf"(?:\[{_DATE},?\s{_CLOCK}\]|{_DATE},?\s{_CLOCK} -) |{_EXPORTED}")
_NAMED = re.compile(rf"(?P<style>(?:[-*•] |#{{1,6}} )?(?:\*\*|__)?){_WHO}{_COLON}")
_HEADING = re.compile(r"(?P<style>#{1,6} |\*\*)(?P<who>[^:：*#]{1,40}?)(?:\*\*)?\s*$")
_ADDRESSED = re.compile(r"(.+?)\s?(?:->|→|=>|\(to |\sto\s)\s?(.+?)\)?")
_HAS_STAMP = re.compile(r"\d[-/.:年]\d|\d{4}")
INVISIBLE = dict.fromkeys(map(ord, "\u200e\u200f\u202a\u202b\u202c\u2068\u2069\ufeff"))


@dataclass(frozen=True, slots=True)
class Head:
    """A line that may start a message."""

    who: str
    to: tuple[str, ...]
    style: str  # STAMPED, or the Markdown around the name
    ts: str | None
    text: str


def parse_head(line: str) -> Head | None:
    start = _start(line)
    patterns = (*_WITH_STAMP, _NAMED, _HEADING) if _HAS_STAMP.search(start) else (_NAMED, _HEADING)
    for pattern in patterns:
        if found := pattern.match(start):
            who, to = found["who"].strip("*_ ~\xa0\u202f"), ""
            if addressed := _ADDRESSED.fullmatch(who):
                who, to = addressed[1].strip("*_ "), addressed[2]
            ts = found.groupdict().get("ts")
            style = STAMPED if ts else found["style"] + ("" if pattern is _NAMED else "heading")
            names = tuple(filter(None, (name.strip("*_ ") for name in to.split(","))))
            return Head(who, names, style, ts, line[found.end() :].lstrip()) if who else None
    return None


def _start(line: str) -> str:
    return line[:_LONGEST_HEAD].replace("\xa0", " ")


def is_notice(line: str) -> bool:
    """A stamped line with no speaker, such as WhatsApp's word on encryption."""
    return bool(_NOTICE.match(_start(line)))
