"""Telling "Lena: fine" from "Delivery: Friday" within a message of a pasted chat."""

import re
from collections import Counter

from auditor.model.options import ReadOptions
from auditor.readers.io.vocabulary import words
from auditor.readers.people.chat_lines import SENTENCE_ENDS, STAMPED, Head
from auditor.readers.people.saved_message import role_word
from auditor.readers.people.threads import field_names
from auditor.readers.roles import named_by

_MOST_WORDS_IN_NAME = 4
_NEVER_IN_NAME = set(',!?"“«{}|=/`')
_BULLETS = ("- ", "* ", "• ")
_CONTACT = re.compile(r"[\w.+-]+@[\w.-]+|\+\d[\d ()-]{6,20}")  # one who is not in the address book


def message_starts(lines: list[str], candidates: dict[int, Head], options: ReadOptions) -> dict[int, Head]:
    """The candidates, by line, that start a message. Those that a flag or a role word names show the layout."""
    flagged = {name.casefold() for name in named_by(options)}
    labels = {*words()["labels"], *field_names()} - flagged
    heads = {number: head for number, head in candidates.items() if _may_be_speaker(head, labels)}
    if not heads:
        return {}
    sure = {number: head for number, head in heads.items() if role_word(head.who) or is_among(head.who, flagged)}
    style = _usual_style(heads, sure)
    if style == STAMPED:
        return {number: head for number, head in heads.items() if head.style == STAMPED}
    starts = {n: head for n, head in sure.items() if head.style == style or not head.style.startswith(_BULLETS)}
    if not style.endswith("heading"):
        starts |= _others(lines, {number: head for number, head in heads.items() if head.style == style}, sure)
    return dict(sorted(starts.items())) if sure or len({head.who for head in starts.values()}) > 1 else {}


def is_among(name: str, names: set[str]) -> bool:
    return name.casefold() in names or name.casefold().partition(" ")[0] in names


def _may_be_speaker(head: Head, labels: set[str]) -> bool:
    name = head.who.casefold()
    numbered, _, number = name.rpartition(" ")  # "Option B", "Step 2"
    if name in labels or (numbered in labels and len(number) <= 2):
        return False
    names = [head.who.partition("(")[0], *head.to]
    plain = all(len(each.split()) <= _MOST_WORDS_IN_NAME and not set(each) & _NEVER_IN_NAME for each in names)
    if head.style == STAMPED or _CONTACT.fullmatch(name):
        return True
    return plain and any(map(str.isalpha, name)) and not name[0].isdigit()


def _usual_style(heads: dict[int, Head], sure: dict[int, Head]) -> str:
    styles = [head.style for head in heads.values()]
    if styles[0] == STAMPED and styles.count(STAMPED) > 1:
        return STAMPED
    return Counter([head.style for head in sure.values()] or styles).most_common(1)[0][0]


def _others(lines: list[str], heads: dict[int, Head], sure: dict[int, Head]) -> dict[int, Head]:
    """Those that are laid out as the sure ones are, and that come back, are addressed, or look like a name."""
    counts = Counter(head.who.casefold() for head in heads.values())
    addressed = {name.casefold() for head in sure.values() for name in head.to}
    spaced = len(sure) > 1 and not any(lines[number - 1].strip() for number in list(sure)[1:])
    on_own_line = len(sure) > 1 and not any(head.text for head in sure.values())
    found = {}
    names = [None, *(head.who for head in heads.values()), None]
    for (number, head), earlier, later in zip(heads.items(), names, names[2:], strict=False):
        before = lines[number - 1].rstrip() if number else ""
        if (spaced and before) or (on_own_line and head.text) or lines[number][0].isspace():
            continue
        known = counts[head.who.casefold()] > 1 or head.who.casefold() in addressed
        opens = earlier is None and not any(map(str.strip, lines[:number])) and head.text.endswith(SENTENCE_ENDS)
        answers = before.endswith(("?", "？")) and later in (earlier, None)  # the one who asked is next, or nobody
        if known or (_looks_like_name(head, answers or opens) and head.text and not before.endswith(":")):
            found[number] = head
    return found


def _looks_like_name(head: Head, answers: bool) -> bool:
    """For one who speaks only once. A label is followed by a bare value; a speaker by words, or by an answer."""
    is_value = len(head.text) < 40 and len(head.text.split()) <= 3 and any(map(str.isdigit, head.text))
    parts = head.who.partition("(")[0].split()
    if _CONTACT.fullmatch(head.who):
        return head.text.endswith(SENTENCE_ENDS) and (answers or not is_value)
    if any(part[0].islower() for part in parts):
        return answers and len(parts) == 1 and head.text[:1].isupper() and head.text.endswith(SENTENCE_ENDS)
    return answers or not is_value
