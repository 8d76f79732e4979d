"""A chat or a mail thread that was pasted into a text or Markdown file, or exported as text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from auditor.model.translation import say
from auditor.readers.detect import HINT, UnknownFormat
from auditor.readers.io import limits
from auditor.readers.log_input import LogInput
from auditor.readers.people import pages, webmail, whatsapp
from auditor.readers.people.chat_lines import INVISIBLE, SENTENCE_ENDS, STAMPED, Head, is_notice, parse_head
from auditor.readers.people.conversation import write_conversation
from auditor.readers.people.joined_threads import seams
from auditor.readers.people.pasted_summary import RULES, add_summary, summary_line, unmarked_summary
from auditor.readers.people.quoting import EarlierWords
from auditor.readers.people.saved_message import SavedMessage, role_word
from auditor.readers.people.speakers import message_starts
from auditor.readers.people.threads import dated_mails, is_thread, pasted_thread
from auditor.readers.saved_chat import SavedChat

_COLOUR = re.compile(r"\x1b\[[\d;]{0,20}m")  # of a chat that was copied from a terminal
_MOST_LINES = 2_000_000


@dataclass
class _Paste:
    lines: list[str]
    heads: dict[int, Head]  # the lines that may start a message
    announced: set[int]  # those with a verb, as in "You said:"
    media: set[int]

    def between(self, start: int, end: int) -> "_Paste":
        """The lines keep their numbers."""
        heads = {number: head for number, head in self.heads.items() if start <= number < end}
        return replace(self, lines=[""] * start + self.lines[start:end], heads=heads)


def read(log: LogInput) -> Iterator[SavedChat]:
    paste = _paste(log)
    starts, doubtful = seams(paste.lines, paste.heads, log.options)
    pieces = (paste.between(*ends) for ends in pairwise([0, *starts, len(paste.lines)]))
    chat, *others = (_thread(piece, log, is_alone=log.is_alone and not starts) for piece in pieces)
    chat.further_threads = others
    for number in starts:
        chat.warnings.append(say("The text from line {line} on was read as another conversation.", line=number + 1))
    for number in doubtful:
        chat.warnings.append(
            say(
                "The text from line {line} on was read as quoted in the message above it. "
                "If it is another conversation, give it a file of its own.",
                line=number + 1,
            )
        )
    yield chat


def is_conversation(log: LogInput) -> bool:
    """Whether a text is a talk from its top down, and not instructions that have labels or an example in them."""
    paste = _paste(log)
    lines = webmail.labelled(paste.lines)
    if pages.page_turns(paste.heads, paste.announced):
        return True
    if is_thread(lines) and not _is_chat_around_mail(paste.heads):
        starts = dated_mails(lines)
        takes_turns = len({said.sender for said in pasted_thread(lines, SavedChat())} if starts else ()) > 1
    else:
        heads = message_starts(lines, paste.heads, log.options)
        starts, turns = list(heads), [who for who, _ in groupby(head.who for head in heads.values())]
        is_marked = all(head.style == STAMPED or head.text.endswith(SENTENCE_ENDS) for head in heads.values())
        has_agent = any(role_word(who) == "agent" or who in log.options.agent for who in turns)
        takes_turns = len(turns) > len(set(turns)) or (len(turns) > 1 and is_marked and has_agent)
    return takes_turns and len(_content_above(lines, min(starts))) < 2


def _paste(log: LogInput) -> _Paste:
    text = _COLOUR.sub("", log.file.text())
    if text.count("\n") > _MOST_LINES:
        raise log.file.error(f"more than the limit of {_MOST_LINES:,} lines for one session")
    marked = whatsapp.without_greeting(text.split("\n"))
    paste = _Paste("\n".join(marked).translate(INVISIBLE).split("\n"), {}, set(), whatsapp.marked_as_media(marked))
    for number, line in enumerate(paste.lines):
        if line.strip() and not line.startswith(">") and (head := parse_head(line.lstrip())):
            if name := pages.speaker_in(head.who):
                paste.announced.add(number)
            paste.heads[number] = replace(head, who=name) if name else head
            if len(paste.heads) > limits.SESSION_EVENTS * 2:
                raise log.file.error(limits.TOO_LONG, number + 1)
    return paste


def _thread(paste: _Paste, log: LogInput, is_alone: bool) -> SavedChat:
    chat, lines = SavedChat(), webmail.labelled(paste.lines)
    if is_thread(lines) and not _is_chat_around_mail(paste.heads if lines is paste.lines else {}):
        chat.format = "email"
        end = None if log.has_report else summary_line(lines, {}, must_name_agent=True)
        write_conversation(chat, pasted_thread(lines[:end], chat), log.options)
    else:
        end = _write_chat(chat, paste, log)
    if end is not None:
        add_summary(chat, lines, end, log.options, is_alone)
    return chat


def _write_chat(chat: SavedChat, paste: _Paste, log: LogInput) -> int | None:
    """Add the messages, and return the line at which a summary follows them."""
    lines, page = paste.lines, pages.page_turns(paste.heads, paste.announced)
    if page and _has_other_speakers(paste, log):
        page = None
    starts = page or message_starts(lines, paste.heads, log.options)
    if not starts:
        raise UnknownFormat(f'no line of the form "Name: text" and no known log format; {HINT}', log.path)
    _mention_top(chat, lines, _content_above(lines, min(starts)))
    end = None if log.has_report else summary_line(lines, starts)
    if end is not None:
        lines, starts = lines[:end], {number: head for number, head in starts.items() if number < end}
    said = [each for each in _messages(lines, starts, paste.media, is_page=bool(page)) if each.text]
    said = write_conversation(chat, said, log.options)
    if end is None and not log.has_report and not page and (doubt := unmarked_summary(lines, starts, said)):
        chat.warnings.append(doubt)
    return end


def _has_other_speakers(paste: _Paste, log: LogInput) -> bool:
    """Somebody whom a flag names, and who speaks as the page's own two do."""
    flagged = {name.casefold() for name in (*log.options.agent, *log.options.principal)}
    announced = (head.who for number, head in paste.heads.items() if number in paste.announced)
    return any(who.casefold() in flagged and not role_word(who) for who in announced)


def _mention_top(chat: SavedChat, lines: list[str], above: list[int]) -> None:
    """A title is passed over. Sentences, or one with a figure, may be the agent's: its summary, or a cut answer."""
    sentences = [number for number in above if lines[number].rstrip().endswith(SENTENCE_ENDS)]
    if sentences[1:] or any(re.search(r"\d", lines[number]) for number in sentences):
        chat.pass_over(sentences[0] + 1, "", lines[sentences[0]])
    if sentences or above[1:]:
        chat.warnings.append(
            say(
                "The text down to line {line} has no speaker and was not read; if it is the brief, use --brief.",
                line=above[-1] + 1,
            )
        )


def _content_above(lines: list[str], first: int) -> list[int]:
    """A page's menu is nobody's words."""
    content = [number for number in range(first) if _is_content(lines[number])]
    return [] if any(pages.is_page_top(lines[number]) for number in content[:1]) else content


def _is_content(line: str) -> bool:
    return any(map(str.isalnum, line)) and not line.startswith(("#", "```")) and not is_notice(line)


def _is_chat_around_mail(heads: dict[int, Head]) -> bool:
    """In a chat, a mail that somebody pasted is a part of their message."""
    opening = next((head for head in heads.values() if not head.style.endswith("heading")), None)
    return opening is not None and (opening.style == STAMPED or role_word(opening.who) is not None)


def _messages(lines: list[str], starts: dict[int, Head], media: set[int], is_page: bool) -> Iterator[SavedMessage]:
    known = EarlierWords()
    for number, end in pairwise([*starts, len(lines)]):
        head = starts[number]
        body = [head.text, *(line for line in lines[number + 1 : end] if not _is_furniture(line, head))]
        body = pages.without_page_words(body) if is_page else body
        # A reply that quotes an earlier message does not say it again. A quote of something unseen is a claim.
        text = "\n".join(line for line in body if not (line.startswith(">") and known.has(line))).strip()
        known.add(f"{head.who} {text}")
        has_media = number in media or (head.style == STAMPED and whatsapp.stands_for_media(head.text))
        yield SavedMessage(head.who, text, head.to, line=number + 1, ts=head.ts, has_media=has_media)


def _is_furniture(line: str, head: Head) -> bool:
    """Only a messenger's export has notices. Elsewhere a stamped line is a part of what was said."""
    return line.strip() in (*RULES, "```") or (head.style == STAMPED and is_notice(line))
