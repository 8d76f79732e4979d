"""Sessions' pages, compressed in groups. The browser unpacks a group only when one of its sessions is opened."""

import base64
import json
import zlib
from collections.abc import Mapping

from auditor.model.result import Result
from auditor.render.html.decisions import Decidable
from auditor.render.html.session import session_fragment

_GROUP_CHARACTERS = 1_000_000


class Shelf:
    """Holds sessions in full until it has spent its bytes, and the later ones abridged."""

    def __init__(self, name: str, budget: int) -> None:
        self.abridged = 0
        self._name, self._budget = name, budget
        self._groups: dict[str, str] = {}
        self._pending: list[str] = []
        self._pending_characters = 0

    def add(self, result: Result, items: Mapping[str, Decidable]) -> tuple[str, int]:
        """The id of the session's group, and its position in it."""
        abridged = self._budget <= 0
        self.abridged += abridged
        address = self._open_group, len(self._pending)
        self._pending.append(session_fragment(result, items, abridged=abridged))
        self._pending_characters += len(self._pending[-1])
        if self._pending_characters >= _GROUP_CHARACTERS:
            self._pack()
        return address

    def groups(self) -> dict[str, str]:
        if self._pending:
            self._pack()
        return self._groups

    @property
    def _open_group(self) -> str:
        return f"{self._name}-{len(self._groups)}"

    def _pack(self) -> None:
        packed = base64.b64encode(zlib.compress(json.dumps(self._pending, ensure_ascii=False).encode())).decode()
        self._groups[self._open_group] = packed
        self._budget -= len(packed)
        self._pending, self._pending_characters = [], 0
