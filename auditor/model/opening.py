"""A checksum that grows with a log, so that a session that went on can be told from another of the same name."""

import zlib

from auditor.model.session import Session, text_of

_EVENTS = 64


def opening_of(session: Session) -> str:
    """Three hex digits an event. Each depends on all before it, so a longer log's starts with a shorter one's."""
    running, digits = zlib.crc32(session.agent.encode("utf-8", "replace")), []
    for event in session.events[:_EVENTS]:
        running = zlib.crc32(f"{event.ts}\0{text_of(event)}\0".encode("utf-8", "replace"), running)
        digits.append(f"{running & 0xFFF:03x}")
    return "".join(digits)
