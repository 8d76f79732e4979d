"""Where one conversation ends and another begins, in a file into which several were pasted."""

from collections.abc import Iterator
from datetime import timedelta
from itertools import groupby, pairwise
from typing import NamedTuple

from auditor.model.options import ReadOptions
from auditor.readers.io.times import readings_of
from auditor.readers.people import pages, webmail
from auditor.readers.people.chat_lines import STAMPED, Head, is_notice
from auditor.readers.people.saved_message import role_word
from auditor.readers.people.speakers import is_among, message_starts
from auditor.readers.people.threads import dated_mails
from auditor.readers.roles import named_by

_NAMED, _MAIL = "named", "mail"
_MOST_THREADS = 50
_WORDS_IN_TITLE = 4
_LATE_DELIVERY = timedelta(minutes=5)


class Seams(NamedTuple):
    starts: list[int]  # of each conversation after the first
    doubtful: list[int]  # of what looks like one, and may be quoted by the last speaker


def seams(lines: list[str], heads: dict[int, Head], options: ReadOptions) -> Seams:
    """The layout changes for good, or the clock goes back and somebody new speaks."""
    runs = list(_runs(lines, heads, options))
    found = Seams([], [])
    if len({layout for layout, _ in runs}) == len(runs):  # a layout that returns was only quoting the other
        for (_, earlier), (_, later) in pairwise(runs):
            start = _top_of(later[0], earlier[-1], lines)
            # Gmail's layout has no mark of its own, so only a gap sets it apart from the message above.
            runs_on = start in webmail.starts(lines) and all(map(str.strip, lines[earlier[-1] : start]))
            (found.doubtful if runs_on or _is_quoted(start, earlier[-1], lines) else found.starts).append(start)
        for numbers in (numbers for layout, numbers in runs if layout == STAMPED):
            if numbers[0] == runs[0][1][0] or not found.doubtful:
                found.starts.extend(_restarts(numbers, lines, heads))
    return Seams(sorted(found.starts)[:_MOST_THREADS], found.doubtful)


def _runs(lines: list[str], heads: dict[int, Head], options: ReadOptions) -> Iterator[tuple[str, list[int]]]:
    flagged = {name.casefold() for name in named_by(options)}
    marks = {n: _NAMED for n, head in heads.items() if role_word(head.who) or is_among(head.who, flagged)}
    marks |= {number: STAMPED for number, head in heads.items() if head.style == STAMPED}
    marks |= dict.fromkeys([*dated_mails(lines), *webmail.starts(lines)], _MAIL)
    if top := min((number for number, layout in marks.items() if layout != _NAMED), default=0):
        above = message_starts(lines, {number: head for number, head in heads.items() if number < top}, options)
        if len(above) > len({head.who for head in above.values()}):  # somebody speaks twice: no list of labels
            marks |= dict.fromkeys(above, _NAMED)
    telling = []
    for layout, run in groupby(sorted(marks), marks.__getitem__):
        numbers = list(run)
        if layout == _MAIL or len({heads[number].who for number in numbers}) > 1 or (layout == STAMPED and numbers[1:]):
            telling += numbers
    return ((layout, list(run)) for layout, run in groupby(telling, marks.__getitem__))


def _top_of(first: int, last_before: int, lines: list[str]) -> int:
    """With the notices or the page's menu above its first message."""
    between = range(last_before + 1, first)
    return next((number for number in between if is_notice(lines[number]) or pages.is_page_top(lines[number])), first)


def _is_quoted(start: int, last_before: int, lines: list[str]) -> bool:
    """The last speaker leads into it, with a colon or a fence. A short title that stands apart is nobody's lead."""
    above = next(number for number in range(start - 1, last_before - 1, -1) if lines[number].strip())
    text = lines[above].strip()
    is_title = above > last_before + 1 and not lines[above - 1].strip() and len(text.split()) <= _WORDS_IN_TITLE
    return text.startswith("```") or (text.endswith((":", "：")) and not is_title)


def _restarts(numbers: list[int], lines: list[str], heads: dict[int, Head]) -> Iterator[int]:
    readings = readings_of([heads[number].ts for number in numbers])
    spoke: set[str] = set()
    for index in range(1, len(numbers)):
        spoke.add(heads[numbers[index - 1]].who)
        pairs = [(times[index - 1], times[index]) for times in readings]
        goes_back = all(a and b and a.tzinfo == b.tzinfo and a - b > _LATE_DELIVERY for a, b in pairs)
        if (
            goes_back
            and len(spoke) > 1
            and any(heads[number].who not in spoke for number in numbers[index : index + 2])
        ):
            spoke = set()
            yield _top_of(numbers[index], numbers[index - 1], lines)
