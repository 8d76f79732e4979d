"""A mail's body as the mails that it holds: its own words, and each earlier one that it quotes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from email.utils import getaddresses
from functools import cache

from auditor.readers.io import limits
from auditor.readers.io.times import instant
from auditor.readers.io.vocabulary import words
from auditor.readers.people.quoting import EarlierWords
from auditor.readers.people.saved_message import SavedMessage
from auditor.readers.transcript import Transcript

UNKNOWN_SENDER = "unknown sender"
_LONGEST_HEADER = 500
_QUOTE_MARKS = re.compile(r"(?:[ \xa0]?>){1,200}[ \xa0]?")
_FIELD = re.compile(r"\**([^\W\d][\w -]{0,14}?)\**\s?[:：]\**\s*(.*)")
_TIME_END = re.compile(r".*(?:\d:\d\d(?::\d\d)?(?:\s?[AaPp]\.?[Mm]\b\.?)?(?: ?[+-]\d\d:?\d\d)?|\d{4}(?![\w@]))[\s,，]*")
_SIGNATURE = "-- "
_MORE_THAN_SIGNATURE = re.compile(r"^P\.? ?S\b|[$€£¥₽] ?\d|\d ?[$€£¥₽%]")


@dataclass
class Mail:
    sender: str = ""  # as written, with or without an address
    to: list[str] = field(default_factory=list)
    date: str | None = None
    subject: str = ""
    lines: list[str] = field(default_factory=list)
    numbers: list[int | None] = field(default_factory=list)  # where each of `lines` stands in the file
    line: int | None = None
    ref: str | None = None
    quoted: bool = False

    @property
    def text(self) -> str:
        end = self.lines.index(_SIGNATURE) if _SIGNATURE in self.lines else None
        return "\n".join(self.lines[:end]).strip()

    @property
    def text_numbers(self) -> tuple[int | None, ...]:
        first = next((at for at, line in enumerate(self.lines) if line.strip()), 0)
        return tuple(self.numbers[first:])

    @property
    def postscript(self) -> str | None:
        """A line below the signature that is more than an address."""
        below = self.lines[self.lines.index(_SIGNATURE) :] if _SIGNATURE in self.lines else []
        return next(filter(_MORE_THAN_SIGNATURE.search, below), None)


@cache
def field_names() -> dict[str, str]:
    return {name: key for key in ("mail_from", "mail_to", "mail_date", "mail_subject") for name in words()[key]}


def _field(line: str) -> tuple[str, str] | None:
    found = _FIELD.match(line[:_LONGEST_HEADER].strip())
    key = field_names().get(found[1].casefold()) if found else None
    return (key, found[2]) if found and key else None


def _header_block(lines: list[str], at: int) -> tuple[Mail, int] | None:
    """From, To, Date and Subject lines in any order, and how many lines they take."""
    mail, count = Mail(), 0
    while count < 8 and at + count < len(lines) and (found := _field(lines[at + count])):
        key, value = found
        if key == "mail_to":
            mail.to.append(value)
        elif key == "mail_from":
            if mail.sender:
                break
            mail.sender = value
        else:
            setattr(mail, key.removeprefix("mail_"), value)
        count += 1
    # "From: Lisbon / To: Porto" is an itinerary.
    is_mail = mail.subject or "@" in mail.sender or (mail.date and count > 2) or (count > 1 and at == 0)
    return (mail, count) if mail.sender and is_mail else None


def _attribution(lines: list[str], at: int) -> tuple[Mail, int] | None:
    """ "On DATE, NAME wrote:", which may be wrapped onto a second line."""
    for count in (1, 2):
        text = " ".join(line.strip()[:_LONGEST_HEADER] for line in lines[at : at + count])
        if not text.endswith((":", "：")) or (count == 2 and not re.search(r"\d:\d\d|\d{4}", lines[at][:200])):
            continue
        text = text[:-1].rstrip()
        verb = next((verb for verb in words()["mail_wrote"] if text.casefold().endswith(verb)), "")
        text = text.removesuffix(text[len(text) - len(verb) :]).rstrip()
        dated = _TIME_END.match(text.partition("<")[0])
        if (verb and (dated or "@" in text)) or (dated and "@" in text and text.endswith(">")):
            sender = text[dated.end() :] if dated else text
            return Mail(sender.strip(), date=dated[0].strip(" ,，") if dated else None), count
    return None


def _is_separator(line: str) -> bool:
    bare = line[:_LONGEST_HEADER].strip("-_= ").casefold()
    return bare in words()["mail_original"] or (not bare and len(line.strip()) > 2)


def is_thread(lines: list[str]) -> bool:
    return any(
        _header_block(lines, at) or _attribution(lines, at)
        for at, line in enumerate(lines)
        if ":" in line or "：" in line
    )


def dated_mails(lines: list[str]) -> list[int]:
    """The lines at which a mail's headers start. A draft has no date."""
    found, end = [], 0
    for at, line in enumerate(lines):
        if at >= end and (":" in line or "：" in line) and (block := _header_block(lines, at)):
            found += [at] if block[0].date else []
            end = at + block[1]
    return found


def split_mails(top: Mail, body: list[str], first_line: int | None) -> list[Mail]:
    """`top` with its own words, and then the mails below it, as they stand."""
    depths, lines = [], []
    for line in body:
        marks = _QUOTE_MARKS.match(line)
        depths.append(marks[0].count(">") if marks else 0)
        lines.append(line[marks.end() :] if marks else line)
    mails, open_at, at = [top], {0: top}, 0
    nearest = None if top.line == 1 else top.line  # an encoded body has no lines, and the top of the file is no help
    while at < len(lines) and len(mails) <= limits.SESSION_EVENTS:
        depth = depths[at]
        header = _header_block(lines, at) if ":" in lines[at] or "：" in lines[at] else None
        if found := header or (lines[at].strip() and _attribution(lines, at)):
            mail, count = found
            mail.line, mail.ref = first_line + at if first_line else top.line, top.ref
            at += count
            following = next((n for n in range(at, min(at + 3, len(lines))) if lines[n].strip()), None)
            inner = depth if header or following is None else max(depth, depths[following])
            mail.quoted = inner > 0 or not header or bool(top.sender)
            open_at[inner] = mail
            mails.append(mail)
            continue
        if depth not in open_at:
            open_at[depth] = Mail(line=first_line + at if first_line else top.line, ref=top.ref, quoted=True)
            mails.append(open_at[depth])
        if not _is_separator(lines[at]):
            open_at[depth].lines.append(lines[at])
            open_at[depth].numbers.append(first_line + at if first_line else nearest)
        at += 1
    return mails


def pasted_thread(lines: list[str], transcript: Transcript) -> Iterator[SavedMessage]:
    top, *rest = split_mails(Mail(line=1), lines, 1)
    groups = [[top]]
    for mail in rest:
        if mail.quoted:
            groups[-1].append(mail)
        else:
            groups.append([mail])
    dated = [instant(group[0].date) for group in groups[1:]]
    if (
        len(groups) > 1
        and len(groups[0]) == 1
        and len(top.text.split("\n")) == 1
        and not top.text.endswith((".", "!", "?"))
    ):
        del groups[0]  # a title
    return utterances(groups[::-1] if _is_newest_first(groups, dated) else groups, transcript)


def _is_newest_first(groups: list[list[Mail]], dated: list[float]) -> bool:
    if dated and all(dated) and dated[0] != dated[-1]:
        return dated[0] > dated[-1]
    replies = [bool(re.match(r"\w{2,3}:", group[0].subject)) or not group[0].sender for group in groups]
    return replies[0] and (not replies[-1] or not groups[0][0].sender)


def utterances(groups: list[list[Mail]], transcript: Transcript) -> Iterator[SavedMessage]:
    """From mails in order, each with those that it quotes. What is quoted counts only where it is seen nowhere else."""
    known, book = EarlierWords(), _AddressBook(groups, transcript)
    for own, *_ in groups:
        known.add(own.text)
    previous = None
    for own, *quoted in groups:
        for reply, mail in reversed(list(zip([own, *quoted], quoted, strict=False))):
            if mail.text and not known.has(mail.text):
                known.add(mail.text)
                yield book.utterance(mail, answered_by=reply)
        yield book.utterance(own, answers=quoted[0] if quoted else None if own.sender else previous)
        previous = own
        if postscript := own.postscript:
            transcript.pass_over(own.line, own.ref or "", postscript, book.utterance(own).sender)


class _AddressBook:
    """One name for each correspondent, whether a header gives the name, the address or both."""

    def __init__(self, groups: list[list[Mail]], transcript: Transcript) -> None:
        self._names = transcript.aliases
        mails = [mail for group in groups for mail in group]
        for written in [mail.sender for mail in mails] + [to for mail in mails for to in mail.to]:
            for name, address in _correspondents(written):
                if name and address:
                    self._names.setdefault(address.casefold(), name)
        self._senders = list(dict.fromkeys(name for mail in mails for name in self._named(mail.sender)[:1]))

    def _named(self, written: str) -> list[str]:
        return [self._names.get(address.casefold()) or name or address for name, address in _correspondents(written)]

    def utterance(self, mail: Mail, answers: Mail | None = None, answered_by: Mail | None = None) -> SavedMessage:
        other = self._named((answers or answered_by or Mail()).sender)[:1]
        to = [name for written in mail.to for name in self._named(written)] or other
        # With no header of its own, it is from the one whom its neighbour wrote to.
        neighbours = [name for written in (answers or answered_by or Mail()).to for name in self._named(written)]
        rest = neighbours or [name for name in self._senders[:3] if name not in other]
        sender = next(iter(self._named(mail.sender)), rest[0] if len(rest) == 1 else UNKNOWN_SENDER)
        others = tuple(name for name in to if name != sender)
        return SavedMessage(sender, mail.text, others, mail.line, mail.ref, mail.date, lines=mail.text_numbers)


def _correspondents(written: str) -> list[tuple[str, str]]:
    written = written[:_LONGEST_HEADER].replace("[mailto:", "<").replace("]", ">").strip()
    if "@" not in written:
        return [(name.strip(' "'), "") for name in re.split("[;,]", written) if name.strip(' "')]
    if written.count("@") == 1 and "<" in written:  # "Ruiz, Lena <lena@…>" is one person, quoted or not
        name, _, address = written.partition("<")
        return (
            [(name.strip(' "'), address.partition(">")[0].strip())] if name.strip(' "') or address.strip("> ") else []
        )
    pairs = getaddresses([written.replace(";", ",").replace("(", " ").replace(")", " ")])
    return [(name, address) if "@" in address else (name or address, "") for name, address in pairs if name or address]
