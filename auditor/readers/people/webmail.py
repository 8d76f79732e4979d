"""A thread copied from Gmail's page, where a mail's sender, time and recipients stand on three lines with no labels."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_LONGEST_LINE = 160
_MOST_BLANKS = 2
_MOST_TOP_LINES = 5
_TITLE = re.compile(r"(?i:(?:re|fwd?): )?[^:：]{0,100}[^:：.]")
_SENDER = re.compile(r"(?P<name>[^\s<>:,.!?]+(?: [^\s<>:!?]+){0,3})(?: ?<[^\s<>@]+@[^\s<>]+>)?")
_TIME = re.compile(r"(?P<stamp>(?:\w+,? ){0,5}\d?\d:\d\d(?:\s?[AP]M)?)(?: \([\w ]+\))?")
_RECIPIENTS = re.compile(r"to ([^,.!?: ]+(?:, [^,!?: ]+)*|\S+@\S+)")
_READER = "me"


class _Header(NamedTuple):
    first: int
    last: int
    sender: str  # as written
    name: str
    stamp: str
    to: list[str]


def labelled(lines: list[str]) -> list[str]:
    """The lines with each such header spelled as From, Date and To. The mails keep their lines' numbers."""
    headers = list(_headers(lines))
    if not headers or not _is_page_top(lines[: headers[0].first]):
        return lines
    # The page calls recipients by their first names, and the mailbox's owner "me".
    names = {header.name for header in headers}
    owners = names - {header.name for header in headers if _READER in header.to}
    full: dict[str, str] = {}
    for name in names:
        first = name.partition(" ")[0]
        full[first] = first if first in full else name
    full[_READER] = owners.pop() if len(owners) == 1 else ""
    lines = [""] * headers[0].first + lines[headers[0].first :]
    for header in headers:
        to = ", ".join(filter(None, (full.get(name, name) for name in header.to)))
        fields = [f"From: {header.sender}", f"Date: {header.stamp}", f"To: {to}"]
        lines[header.first : header.last + 1] = fields + [""] * (header.last - header.first - 2)
    return lines


def starts(lines: list[str]) -> list[int]:
    return [header.first for header in _headers(lines)]


def _is_page_top(lines: list[str]) -> bool:
    """The subject and its labels. Below anything else, the thread is a part of somebody's message."""
    written = [line.strip() for line in lines if line.strip()]
    return len(written) <= _MOST_TOP_LINES and all(map(_TITLE.fullmatch, written))


def _headers(lines: list[str]) -> Iterator[_Header]:
    for last, line in enumerate(lines):
        if not line.startswith("to ") or len(line) > _LONGEST_LINE or not (to := _RECIPIENTS.fullmatch(line.strip())):
            continue
        above = [at for at in range(max(last - 2 - _MOST_BLANKS, 0), last) if lines[at].strip()][-2:]
        if len(above) < 2 or any(len(lines[at]) > _LONGEST_LINE for at in above):
            continue
        sender, time = _SENDER.fullmatch(lines[above[0]].strip()), _TIME.fullmatch(lines[above[1]].strip())
        if sender and time and sender["name"][0].isupper():
            yield _Header(above[0], last, sender[0], sender["name"], time["stamp"], to[1].split(", "))
