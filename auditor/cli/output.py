"""Where a command's words go: results to standard output or a file, everything else to standard error."""

import contextlib
import errno
import io
import os
import sys
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import TextIO

from auditor.model.errors import UsageError


def refuse_overwriting(output: Path | None, inputs: Iterable[str | Path | None]) -> None:
    """Stop before any work if the output is an input under any name, links included."""
    for source in inputs:
        if output is None or source is None:
            continue
        with contextlib.suppress(OSError):  # a file that does not exist is not overwritten
            if output.samefile(source):
                raise UsageError(f"{output} is also an input; choose another place for the output")


def refuse_unwritable(output: Path | None) -> None:
    """Make the output's folder now, so that a wrong path shows before a judge is paid."""
    if output is None:
        return
    if output.is_dir():
        raise UsageError(f"cannot write {output}: it is a folder")
    try:
        output.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UsageError(f"cannot write {output}: {error.strerror}") from None
    if not os.access(output if output.exists() else output.parent, os.W_OK):
        raise UsageError(f"cannot write {output}: permission denied")


def write_output(text: str, path: Path | None) -> None:
    """Write whole lines to a file, or to standard output."""
    write_pieces([text + "\n" if text and not text.endswith("\n") else text], path)


def write_pieces(pieces: Iterable[str], path: Path | None, *, flush: bool = False) -> None:
    """An earlier file is replaced only by a whole one. A reader that leaves stops no work, and is no error."""
    rest = iter(pieces)
    ready = chain([next(rest, "")], rest)  # nothing is opened until there is something to put in it
    if path is None or str(path) == "-":
        _buffer_stdout()
        return _pour(ready, sys.stdout, "to standard output", flush=flush)
    refuse_unwritable(path)
    with _replacing(path) if _is_replaceable(path) else _opened(path, path) as file:
        return _pour(ready, file, str(path), flush=flush)


def _buffer_stdout() -> None:
    """Under `python -u`, the rest of a short write is dropped in silence. A buffer tries again, and meets the error."""
    if isinstance(sys.stdout, io.TextIOWrapper) and isinstance(sys.stdout.buffer, io.FileIO):
        buffered = io.BufferedWriter(io.FileIO(sys.stdout.fileno(), "w", closefd=False))
        sys.stdout = io.TextIOWrapper(buffered, sys.stdout.encoding, sys.stdout.errors, line_buffering=True)


def _pour(pieces: Iterable[str], stream: TextIO, name: str, *, flush: bool) -> None:
    for piece in chain(pieces, [None]):
        try:
            stream.write(piece or "")
            if flush or piece is None:
                stream.flush()
        except OSError as error:
            if stream is sys.stdout:
                drop_stdout()
            if not isinstance(error, BrokenPipeError):
                raise UsageError(f"cannot write {name}: {error.strerror}") from None


def _is_replaceable(path: Path) -> bool:
    """A device, a pipe, a file that the shell holds open or one in a locked folder can only be written to."""
    is_plain = path.is_file() and path.parent not in (Path("/dev"), Path("/dev/fd"))
    return not path.exists() or (is_plain and os.access(path.resolve().parent, os.W_OK))


@contextlib.contextmanager
def _replacing(path: Path) -> Iterator[TextIO]:
    """A hidden file beside the target, which takes its place once it is whole."""
    target = path.resolve()
    draft = target.with_name(f".{target.name[:50]}.{os.getpid()}.partial")
    try:
        with _opened(draft, path) as file:
            with contextlib.suppress(OSError):  # there is no earlier file, or its file system has no modes
                draft.chmod(target.stat().st_mode)
            yield file
            with _named_on_failure(path):
                os.fsync(file.fileno())
        with _named_on_failure(path):
            _move(draft, target)
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def _move(draft: Path, target: Path) -> None:
    try:
        draft.replace(target)
    except OSError as error:
        if error.errno != errno.EBUSY:
            raise
        target.write_bytes(draft.read_bytes())  # it is mounted by itself, as into a container


@contextlib.contextmanager
def _opened(place: Path, path: Path) -> Iterator[TextIO]:
    with _named_on_failure(path):
        file = place.open("w", encoding="utf-8", errors="backslashreplace", newline="")
    try:
        yield file
    finally:
        with contextlib.suppress(OSError):  # all was flushed, or this is the fault that ended the writing
            file.close()


@contextlib.contextmanager
def _named_on_failure(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}") from None


def drop_stdout() -> None:
    """Send all later output nowhere, so that Python's last flush does not fail on a closed pipe."""
    with contextlib.suppress(OSError, ValueError), Path(os.devnull).open("wb") as nowhere:
        os.dup2(nowhere.fileno(), sys.stdout.fileno())


def warn(text: str) -> None:
    """Print to standard error. The text may hold a file's name or content, so escapes are made visible."""
    from auditor.render.safe import inert

    with contextlib.suppress(BrokenPipeError):
        print(inert(text), file=sys.stderr, flush=True)
