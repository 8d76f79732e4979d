"""A chat or a mail thread that was pasted into a text or Markdown file."""

import re
from collections.abc import Iterator
from dataclasses import replace

from auditor.readers.detect import HINT, UnknownFormat
from auditor.readers.io import limits
from auditor.readers.io.vocabulary import words
from auditor.readers.log_input import LogInput
from auditor.readers.people import webmail
from auditor.readers.people.addressees import addressed
from auditor.readers.people.chat_lines import INVISIBLE, STAMPED, Head, is_notice, parse_head
from auditor.readers.people.conversation import SavedMessage, role_word, write_conversation
from auditor.readers.people.pasted_summary import RULES, add_summary, summary_line, unmarked_summary
from auditor.readers.people.quoting import EarlierWords
from auditor.readers.people.speakers import message_starts
from auditor.readers.people.threads import is_thread, pasted_thread
from auditor.readers.transcript import Transcript

_COLOUR = re.compile(r"\x1b\[[\d;]{0,20}m")  # of a chat that was copied from a terminal
_MOST_LINES = 2_000_000


def read(log: LogInput) -> Iterator[Transcript]:
    text = _COLOUR.sub("", log.file.text().translate(INVISIBLE))
    if text.count("\n") > _MOST_LINES:
        raise log.file.error(f"more than the limit of {_MOST_LINES:,} lines for one session")
    lines = webmail.labelled(text.split("\n"))
    transcript = Transcript()
    heads = _candidates(lines, log)
    if is_thread(lines) and not _is_chat_around_mail(heads):
        transcript.format = "email"
        end = None if log.has_report else summary_line(lines, {}, must_name_agent=True)
        write_conversation(transcript, pasted_thread(lines[:end], transcript), log.options)
    else:
        end = _write_chat(transcript, lines, heads, log)
    if end is not None:
        add_summary(transcript, lines, end, log.options)
    yield transcript


def _write_chat(transcript: Transcript, lines: list[str], heads: dict[int, Head], log: LogInput) -> int | None:
    """Add the messages, and return the line at which a summary follows them."""
    starts = message_starts(lines, heads, log.options)
    if not starts:
        raise UnknownFormat(f'no line of the form "Name: text" and no known log format; {HINT}', log.path)
    if unread := [number for number in range(min(starts)) if _is_content(lines[number])][1:]:
        transcript.warnings.append(
            f"The text down to line {unread[-1] + 1} has no speaker and was not read; if it is the brief, use --brief."
        )
    end = None if log.has_report else summary_line(lines, starts)
    if end is not None:
        lines, starts = lines[:end], {number: head for number, head in starts.items() if number < end}
    said = list(addressed([each for each in _messages(lines, starts) if each.text], log.options))
    if end is None and not log.has_report and (doubt := unmarked_summary(lines, starts, said)):
        transcript.warnings.append(doubt)
    write_conversation(transcript, said, log.options)
    return end


def _is_content(line: str) -> bool:
    return any(map(str.isalnum, line)) and not line.startswith(("#", "```")) and not is_notice(line)


def _candidates(lines: list[str], log: LogInput) -> dict[int, Head]:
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
    return opening is not None and (opening.style == STAMPED or role_word(opening.who) is not None)


def _messages(lines: list[str], starts: dict[int, Head]) -> Iterator[SavedMessage]:
    known = EarlierWords()
    numbers = list(starts)
    for number, end in zip(numbers, [*numbers[1:], len(lines)], strict=True):
        head = starts[number]
        body = [head.text, *(line for line in lines[number + 1 : end] if not _is_furniture(line))]
        # A reply that quotes an earlier message does not say it again. A quote of something unseen is a claim.
        text = "\n".join(line for line in body if not (line.startswith(">") and known.has(line))).strip()
        known.add(f"{head.who} {text}")
        yield SavedMessage(head.who, text, head.to, line=number + 1, ts=head.ts)


def _is_furniture(line: str) -> bool:
    return line.strip() in (*RULES, "```") or is_notice(line)
