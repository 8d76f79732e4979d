"""Where a command's words go: results to standard output or a file, everything else to standard error."""

import contextlib
import os
import sys
from collections.abc import Iterable
from pathlib import Path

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
    """Write whole lines to a file, or to standard output. A reader that has left does not change the exit code."""
    if text and not text.endswith("\n"):
        text += "\n"
    if path is None or str(path) == "-":
        try:
            sys.stdout.write(text)
            sys.stdout.flush()
        except BrokenPipeError:
            drop_stdout()
        except OSError as error:
            drop_stdout()
            raise UsageError(f"cannot write to standard output: {error.strerror}") from None
        return
    refuse_unwritable(path)
    try:
        path.write_text(text, "utf-8", errors="backslashreplace", newline="")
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
