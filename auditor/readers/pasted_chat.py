"""A chat or a mail thread that was pasted into a text or Markdown file."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from auditor.options import ReadOptions
from auditor.readers import limits
from auditor.readers.chat_lines import INVISIBLE, Head, is_notice, parse_head
from auditor.readers.detect import HINT, UnknownFormat
from auditor.readers.log import Log
from auditor.readers.people import Utterance, role_word, write_conversation
from auditor.readers.quoting import Known
from auditor.readers.roles import named_by
from auditor.readers.threads import field_names, is_thread, pasted_thread
from auditor.readers.transcript import Transcript
from auditor.readers.words import words

_MOST_WORDS_IN_NAME = 4
_NEVER_IN_NAME = set(',!?"“«{}|=/')
_COLOUR = re.compile(r"\x1b\[[\d;]{0,20}m")  # of a chat that was copied from a terminal
_BULLETS = ("- ", "* ", "• ")
_MOST_LINES = 2_000_000


def read(log: Log) -> Iterator[Transcript]:
    text = _COLOUR.sub("", log.file.text().translate(INVISIBLE))
    if text.count("\n") > _MOST_LINES:
        raise log.file.error(f"more than the limit of {_MOST_LINES:,} lines for one session")
    lines = text.split("\n")
    transcript = Transcript()
    heads = _candidates(lines, log)
    if is_thread(lines) and not _is_chat_around_mail(heads):
        transcript.format = "email"
        yield write_conversation(transcript, pasted_thread(lines, transcript), log.options)
        return
    starts = _message_starts(lines, heads, log.options)
    if not starts:
        raise UnknownFormat(f'no line of the form "Name: text" and no known log format; {HINT}', log.path)
    if unread := [number for number in range(min(starts)) if _is_content(lines[number])][1:]:
        transcript.warnings.append(
            f"The text down to line {unread[-1] + 1} has no speaker and was not read; if it is the brief, use --brief."
        )
    yield write_conversation(transcript, _messages(lines, starts), log.options)


def _is_content(line: str) -> bool:
    return any(map(str.isalnum, line)) and not line.startswith(("#", "```")) and not is_notice(line)


def _candidates(lines: list[str], log: Log) -> dict[int, Head]:
    heads = {}
    for number, line in enumerate(lines):
        if line.strip() and not line.startswith(">") and (head := parse_head(line.lstrip())):
            name, _, last = head.who.rpartition(" ")
            heads[number] = replace(head, who=name) if name and last.casefold() in words()["said"] else head
            if len(heads) > limits.SESSION_EVENTS * 2:
                raise log.file.error(limits.TOO_LONG, number + 1)
    return heads


def _is_chat_around_mail(heads: dict[int, Head]) -> bool:
    """In a chat, a mail that somebody pasted is a part of their message."""
    opening = next((head for head in heads.values() if not head.style.endswith("heading")), None)
    return opening is not None and (opening.style == "stamped" or role_word(opening.who) is not None)


def _message_starts(lines: list[str], heads: dict[int, Head], options: ReadOptions) -> dict[int, Head]:
    """Tell "Lena: fine" from "Delivery: Friday" within a message."""
    flagged = {name.casefold() for name in named_by(options)}
    labels = {*words()["labels"], *field_names()} - flagged
    heads = {n: head for n, head in heads.items() if head.who.casefold() not in labels and _may_be_name(head)}
    sure = {n for n, head in heads.items() if role_word(head.who) or flagged & {*_names_of(head)}}
    styles = Counter(heads[number].style for number in sure) or Counter(head.style for head in heads.values())
    if not styles:
        return {}
    stamped = sum(head.style == "stamped" for head in heads.values())
    opens_stamped = next(iter(heads.values())).style == "stamped"
    style = "stamped" if opens_stamped and stamped > 1 else styles.most_common(1)[0][0]
    counts = Counter(head.who.casefold() for head in heads.values() if head.style == style)
    addressed = {name.casefold() for number in sure for name in heads[number].to}
    spaced = len(sure) > 1 and all(number == 0 or not lines[number - 1].strip() for number in sorted(sure)[1:])
    starts = {}
    for number, head in heads.items():
        before = lines[number - 1].rstrip() if number else ""
        fits = head.style == style and not (spaced and before) and not lines[number][0].isspace()
        known = counts[head.who.casefold()] > 1 or head.who.casefold() in addressed
        named = _looks_like_name(head) and not before.endswith(":") and not style.endswith("heading")
        is_sure = number in sure and (
            head.style == style or (style != "stamped" and not head.style.startswith(_BULLETS))
        )
        if is_sure or head.style == style == "stamped" or (fits and (known or named)):
            starts[number] = head
    speakers = {head.who.casefold() for head in starts.values()}
    return starts if sure or style == "stamped" or (len(speakers) > 1 and not style.endswith("heading")) else {}


def _names_of(head: Head) -> tuple[str, str]:
    return head.who.casefold(), head.who.casefold().partition(" ")[0]


def _may_be_name(head: Head) -> bool:
    if head.style == "stamped":
        return True
    names = [head.who.partition("(")[0], *head.to]
    plain = all(len(name.split()) <= _MOST_WORDS_IN_NAME and not set(name) & _NEVER_IN_NAME for name in names)
    return plain and any(map(str.isalpha, head.who)) and not head.who[0].isdigit()


def _looks_like_name(head: Head) -> bool:
    """For one who speaks only once. A label is followed by a bare value, and a speaker by words."""
    parts = head.who.partition("(")[0].split()
    is_value = len(head.text) < 40 and len(head.text.split()) <= 3 and any(map(str.isdigit, head.text))
    return not any(part[0].islower() for part in parts) and bool(head.text) and not is_value


def _messages(lines: list[str], starts: dict[int, Head]) -> Iterator[Utterance]:
    known = Known()
    numbers = list(starts)
    for number, end in zip(numbers, [*numbers[1:], len(lines)], strict=True):
        head = starts[number]
        body = [head.text, *(line for line in lines[number + 1 : end] if not _is_furniture(line))]
        # A reply that quotes an earlier message does not say it again. A quote of something unseen is a claim.
        text = "\n".join(line for line in body if not (line.startswith(">") and known.has(line))).strip()
        known.add(f"{head.who} {text}")
        yield Utterance(head.who, text, head.to, line=number + 1, ts=head.ts)


def _is_furniture(line: str) -> bool:
    return line.strip() in ("---", "***", "```") or is_notice(line)
