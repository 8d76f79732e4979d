"""A message as a person saved it, and the role that its sender's name may state."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from auditor.readers.io.vocabulary import words
from auditor.readers.transcript import folded


@dataclass(slots=True)
class SavedMessage:
    sender: str
    text: str
    to: tuple[str, ...] = ()
    line: int | None = None
    ref: str | None = None
    ts: Any = None
    has_media: bool = False  # a picture, a recording or a file went with it
    lines: tuple[int | None, ...] = ()  # as in `Message`


@lru_cache(maxsize=1024)
def role_word(name: str) -> str | None:
    """The role that a name such as "Assistant" or "Max (AI agent)" states."""
    parts = [part.strip() for part in re.split(r"[()]", folded(name))]
    return next((role for role in ("agent", "principal") if any(part in words()[role] for part in parts)), None)
