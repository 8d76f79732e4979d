"""The folder through which requests and replies are carried by hand. It holds conversations, so it is private."""

import os
import re
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from auditor.text.encoding import decode

DEFAULT_EXCHANGE = Path("audit-exchange")
KEY_LENGTH = 12
# Editors add an ending of their own to the name that is typed.
EXCHANGE_FILE = rf"[0-9a-f]{{{KEY_LENGTH}}}\.(request\.md|followup\.md|answer(\.(txt|rtf|md|json)){{0,2}})"

_IGNORE_ALL = "# Requests to a chat window hold whole conversations.\n*\n"
_LARGEST_REPLY = 50_000_000  # bytes


@dataclass(frozen=True)
class Exchange:
    folder: Path

    def request(self, key: str) -> Path:
        return self.folder / f"{key}.request.md"

    def follow_up(self, key: str) -> Path:
        return self.folder / f"{key}.followup.md"

    def answer(self, key: str) -> Path:
        """The reply that was saved last, or else where to save one."""
        endings = (".txt", ".txt.txt", ".rtf", ".txt.rtf", ".md", ".json", "")
        named = [self.folder / f"{key}.answer{ending}" for ending in endings]
        return max(filter(Path.is_file, named), key=lambda path: path.stat().st_mtime_ns, default=named[0])

    def reply(self, key: str) -> str:
        """Empty if there is none yet."""
        path = self.answer(key)
        if not path.is_file():
            return ""
        with path.open("rb") as file:
            text = decode(file.read(_LARGEST_REPLY), path)
        if text.startswith("{\\rtf"):  # as TextEdit saves
            from striprtf.striprtf import rtf_to_text

            text = rtf_to_text(text, errors="replace")  # type: ignore[no-untyped-call]
            text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # RTF writes an emoji in halves
        return text.strip()

    def save_reply(self, key: str, text: str) -> None:
        self.write(self.folder / f"{key}.answer.txt", text)

    def write(self, path: Path, text: str) -> None:
        """Whole or not at all, readable by its owner alone, and never through a link that lies in its place."""
        if not self.folder.is_dir():
            self.folder.mkdir(mode=0o700, parents=True)
            (self.folder / ".gitignore").write_text(_IGNORE_ALL, "utf-8")
        descriptor, unfinished = tempfile.mkstemp(prefix=".unfinished-", dir=self.folder)
        try:
            with os.fdopen(descriptor, "w", encoding="utf-8", errors="replace") as file:
                file.write(text)
            Path(unfinished).replace(path)
        finally:
            Path(unfinished).unlink(missing_ok=True)

    def files(self) -> list[Path]:
        return sorted(path for path in self.folder.glob("*") if re.fullmatch(EXCHANGE_FILE, path.name))

    def clear(self) -> None:
        """Only files of our own go, and the folder only if it was made here and holds nothing else."""
        for path in self.files():
            path.unlink()
        ignore = self.folder / ".gitignore"
        with suppress(OSError):
            if list(self.folder.iterdir()) == [ignore] and ignore.read_bytes() == _IGNORE_ALL.encode():
                ignore.unlink()
                self.folder.rmdir()
