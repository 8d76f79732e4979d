"""Digests of everything that a result depends on. A stored result is reused only under the same key."""

import hashlib
import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import auditor
from auditor.model.options import CheckOptions, Options
from auditor.model.resources import RUBRICS
from auditor.model.session import Session
from auditor.store.batch_store import KEY_BYTES

_BLOCK = 1 << 16


def files_under(path: Path, pattern: str = "*") -> dict[str, bytes]:
    """A folder's files by their place within it, or one file by its name."""
    if not path.is_dir():
        return {path.name: path.read_bytes()}
    found = sorted(file for file in path.rglob(pattern) if file.is_file())
    return {file.relative_to(path).as_posix(): file.read_bytes() for file in found}


@cache
def code_digest() -> bytes:
    """This tool's code and rubrics as they are on disk: a version number would miss an edit to either."""
    return _digest([files_under(Path(auditor.__file__).parent, "*.py"), files_under(RUBRICS)])


def own_rules(options: CheckOptions) -> dict[str, dict[str, bytes]]:
    """The user's policy files and rubrics, by the name that they were given as."""
    given = [name for name in options.policy if Path(name).exists()]
    if options.rubrics:
        given.append(str(options.rubrics))
    return {name: files_under(Path(name)) for name in given}


class Keys:
    def __init__(self, options: Options, judge_identity: str | None) -> None:
        """The gate's options are no part of a key: they are applied to a result as it leaves the store."""
        mapping = files_under(options.read.mapping) if options.read.mapping else None
        settings = [options.read, options.check, options.with_view, judge_identity, sys.version_info[:2]]
        self._base = _digest([code_digest(), *settings, mapping, own_rules(options.check)])

    def of_session(self, session: Session) -> bytes:
        return _digest([self._base, session])

    def of_files(self, paths: Iterable[str | None]) -> bytes:
        """By content: a file's time and size can stay the same through an edit."""
        digest = hashlib.sha256(self._base)
        for path in paths:
            size = 0
            if path is not None:
                with open(path, "rb", buffering=0) as file:  # noqa: PTH123 - a Path would cost more than the read
                    while block := file.read(_BLOCK):
                        digest.update(block)
                        size += len(block)
            digest.update(ascii((path, size)).encode())
        return digest.digest()[:KEY_BYTES]


def _digest(value: object) -> bytes:
    return hashlib.sha256(repr(value).encode()).digest()[:KEY_BYTES]
