"""`.eml` and `.mbox` files. A mailbox is one session, since a brief, a deal and its report seldom share a subject."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from email import message_from_bytes, policy
from email.headerregistry import HeaderRegistry
from email.message import Message
from itertools import islice

from auditor.model.errors import InputError
from auditor.model.session import Document
from auditor.model.translation import say
from auditor.readers.io import limits
from auditor.readers.io.html_text import html_text
from auditor.readers.io.json_values import printable
from auditor.readers.io.source import Source
from auditor.readers.io.times import instant
from auditor.readers.log_input import LogInput
from auditor.readers.people.conversation import write_conversation
from auditor.readers.people.threads import Mail, split_mails, utterances
from auditor.readers.saved_chat import SavedChat
from auditor.readers.transcript import Transcript
from auditor.text.encoding import decode

_SEPARATOR = re.compile(
    rb"^From (?:\S+ [^\n]{0,60}\d:\d\d[^\n]{0,40}\n|(?:\S{0,80} ?)\n(?=[\w-]+: .*\n[\w\t -]))", re.MULTILINE
)
_ESCAPED_FROM = re.compile(rb"^>(>{0,50}From )", re.MULTILINE)
_MANY_SUBJECTS = 4
# Every header is taken as text, since the address parser would rewrite or drop a name that is not quoted.
_POLICY = policy.default.clone(header_factory=HeaderRegistry(use_default_map=False))


def read(log: LogInput) -> Iterator[Transcript]:
    transcript = SavedChat()
    groups: dict[object, list[Mail]] = {}
    for line, raw in _raw_mails(log.file):
        try:
            message = message_from_bytes(raw, policy=_POLICY)
            mail, body = _envelope(message, line), _body(message, transcript)
        except (RecursionError, ValueError, LookupError, TypeError, InputError):
            transcript.damaged(line, "a mail that cannot be taken apart")
            continue
        if mail.sender:
            groups.setdefault(mail.ref or line, split_mails(mail, body.split("\n"), _body_line(message, raw, line)))
        else:
            transcript.damaged(line, "a mail with no From header")
    ordered = list(groups.values())
    if all(instant(group[0].date) for group in ordered):
        ordered.sort(key=lambda group: instant(group[0].date))
    subjects = list(dict.fromkeys(re.sub(r"^(?:\w{2,3}: ?)+", "", group[0].subject) for group in ordered))
    if subjects:
        transcript.meta["subject"] = subjects[0]
    if len(subjects) > _MANY_SUBJECTS:
        transcript.warnings.append(
            say("{number} subjects were read as one session; export one matter at a time.", number=len(subjects))
        )
    write_conversation(transcript, utterances(ordered, transcript), log.options)
    yield transcript


def as_report(source: Source) -> Document | None:
    """A single mail's own words, without its headers, its transfer encoding and what it quotes."""
    mails = list(islice(_raw_mails(source), 2))
    if len(mails) != 1:
        return None
    unread = Transcript()
    try:
        body = _body(message_from_bytes(mails[0][1], policy=_POLICY), unread)
    except (RecursionError, ValueError, LookupError, TypeError):
        raise source.error("a mail that cannot be taken apart") from None
    own = split_mails(Mail(), body.split("\n"), None)[0]
    return Document("report", "\n".join(own.lines).strip(), source.path, damage=tuple(unread.warnings))


def _body_line(message: Message, raw: bytes, line: int) -> int | None:
    """Where the body starts, if its lines stand in the file as they are read."""
    is_encoded = str(message.get("content-transfer-encoding", "")).strip().lower() in ("base64", "quoted-printable")
    if is_encoded or message.get_content_type() != "text/plain":
        return None
    return line + raw.partition(b"\n\n")[0].count(b"\n") + 2


def _raw_mails(source: Source) -> Iterator[tuple[int, bytes]]:
    held = bytearray()
    for block in source.blocks():
        held += block
        if len(held) > limits.SESSION_BYTES:
            raise source.error(limits.TOO_LARGE)
    # Each part declares its own charset, so the bytes stay as they are unless an editor saved them all as wide text.
    is_wide = (source.encoding or "").startswith(("utf_16", "utf_32"))
    data = decode(bytes(held)).encode() if is_wide else bytes(held)
    data = data.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    parts = _SEPARATOR.split(data) if data.lstrip().startswith(b"From ") else [data]
    if len(parts) > limits.SESSION_EVENTS:
        raise source.error(limits.TOO_LONG)
    line = 1
    for part in parts:
        if part.strip():
            yield line, _ESCAPED_FROM.sub(rb"\1", part.lstrip()) if len(parts) > 1 else part.lstrip()
        line += part.count(b"\n") + 1


def _envelope(message: Message, line: int) -> Mail:
    def header(name: str) -> str:
        return _header_text(next((value for key, value in message.raw_items() if key.lower() == name), ""))

    to = list(filter(None, (header("to"), header("cc"))))
    date = re.sub(r"\s?\([^()]*\)$", "", header("date")[:100])
    return Mail(header("from"), to, date or None, header("subject"), line=line, ref=header("message-id") or None)


def _header_text(raw: str) -> str:
    text = " ".join(_decoded(raw[:5000].encode("ascii", "surrogateescape"), None).split())
    return " ".join(printable(str(_POLICY.header_fetch_parse("", text))).split())


def _decoded(data: bytes, charset: str | None) -> str:
    """By the charset that the mail declares. It may be missing or wrong, as when a file was saved again."""
    if charset:
        with suppress(ValueError, LookupError):
            return str(printable(data.decode(charset)))
    return str(printable(decode(data)))


def _body(message: Message, transcript: Transcript) -> str:
    """The plain text, or else the HTML's. A mail that is attached counts as quoted."""
    if message.is_multipart():
        parts = [part for part in message.get_payload() if isinstance(part, Message)]
        if message.get_content_type() == "message/rfc822" and parts:
            mail = _envelope(parts[0], 0)
            head = f"From: {mail.sender}\nTo: {', '.join(mail.to)}\nDate: {mail.date or ''}\nSubject: {mail.subject}"
            return f"\n{head}\n\n{_body(parts[0], transcript)}"
        if message.get_content_subtype() == "alternative":
            return next(filter(str.strip, (_body(part, transcript) for part in parts)), "")
        return "\n".join(_body(part, transcript) for part in parts)
    payload = message.get_payload(decode=True)
    if message.get_filename() or message.get_content_maintype() != "text" or not isinstance(payload, bytes):
        name = printable(str(message.get_filename() or message.get_content_type()))[:80]
        transcript.incomplete_because(say("The attachment {name} was not read.", name=name))
        return ""
    text = _decoded(payload, message.get_content_charset()).replace("\r\n", "\n")
    return html_text(text) if message.get_content_subtype() == "html" else text
