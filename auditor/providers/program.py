"""Runs a program that the user names: with no shell, in an empty folder, and for a limited time."""

import asyncio
import os
import shlex
import shutil
import signal
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from auditor.model.errors import UsageError
from auditor.providers.failures import Fatal, NoAnswer

_MOST_BYTES = 10_000_000
_LOOK_EVERY = 0.05  # seconds


def command_words(command: str, source: str) -> tuple[str, ...]:
    """Split as a shell would. The program runs elsewhere, so the files that it names here get their full paths."""
    try:
        words = shlex.split(command.replace("\\", "\\\\") if sys.platform == "win32" else command)
    except ValueError as error:
        raise UsageError(f"{source}: {str(error).lower()}") from None
    if not words:
        raise UsageError(f"{source} names no program")
    program, *arguments = (os.path.expanduser(word) for word in words)  # noqa: PTH111 - a Path would rewrite it
    if not (found := shutil.which(program)):
        raise UsageError(f"{source}: {program} is not a program that can be run here")
    return str(Path(found).absolute()), *map(_from_anywhere, arguments)


def _from_anywhere(word: str) -> str:
    is_file = ("." in word or os.sep in word) and os.path.isfile(word)  # noqa: PTH113 - it never raises
    return str(Path(word).absolute()) if is_file else word


async def run_program(words: Sequence[str], text: str, timeout: float) -> str:
    """Its standard output, given `text` on standard input. Raises `NoAnswer`. What it started ends with it."""
    name = Path(words[0]).name
    # Files, not pipes: a child that outlives the program would hold a pipe open.
    with (
        tempfile.TemporaryDirectory(prefix="audit-", ignore_cleanup_errors=True) as folder,
        tempfile.TemporaryFile() as given,
        tempfile.TemporaryFile() as output,
        tempfile.TemporaryFile() as errors,
    ):
        given.write(text.encode("utf-8", "replace"))
        given.seek(0)
        try:
            process = await asyncio.create_subprocess_exec(
                *words,
                stdin=given,
                stdout=output,
                stderr=errors,
                cwd=folder,
                env={**os.environ, "PWD": folder},
                start_new_session=True,
            )
        except OSError as error:
            raise Fatal(f"{name} cannot be started: {error.strerror}") from None
        ended = asyncio.ensure_future(process.wait())
        try:
            async with asyncio.timeout(timeout):
                while not ended.done():
                    await asyncio.wait([ended], timeout=_LOOK_EVERY)
                    if sum(os.fstat(file.fileno()).st_size for file in (output, errors)) > _MOST_BYTES:
                        raise NoAnswer(f"{name} wrote over {_MOST_BYTES // 10**6} MB, and was stopped")
        except TimeoutError:
            raise NoAnswer(f"{name} gave no answer in {timeout:g} s, and was stopped") from None
        finally:
            _end_with_children(process)
            await process.wait()
        output.seek(0)
        errors.seek(0)
        printed, complaint = (file.read().decode("utf-8-sig", "replace").strip() for file in (output, errors))
    if process.returncode:
        last_line = (complaint or printed or "no message").splitlines()[-1]
        raise NoAnswer(f"{name} failed with exit code {process.returncode}: {last_line[:300]}")
    return printed


def _end_with_children(process: asyncio.subprocess.Process) -> None:
    with suppress(ProcessLookupError, PermissionError):
        if sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)
