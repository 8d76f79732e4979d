"""`--judge paste` as a person meets it: the steps to take, and the wait for a reply at a terminal."""

import os
import select
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING

from auditor.cli.output import warn
from auditor.model.translation import say

if TYPE_CHECKING:
    from auditor.engine.pipeline import Checked, Pipeline
    from auditor.judge import Reviewer
    from auditor.model.result import Result
    from auditor.model.session import Session
    from auditor.providers.paste import Waiting

_QUIET = 1.0  # seconds without input, after which a paste has ended
_END_OF_INPUT = b"\x04"
_LISTED = 10


def with_pasted_replies(pipeline: "Pipeline", sessions: Iterable["Session"]) -> Iterator["Result"]:
    """The results. At a terminal, a judge that is reached by hand is waited for."""
    checked = pipeline.check_here(sessions)
    if pipeline.judge and pipeline.judge.provider.by_hand and _at_terminal():
        checked = _answered(checked, pipeline.judge)
    return (each.result for each in pipeline.run(checked))


def tell_what_waits(judge: "Reviewer | None") -> None:
    waiting = list(judge.waiting.values()) if judge else []
    if len(waiting) == 1:
        answer = waiting[0].exchange.answer(waiting[0].key)
        last = say("Save the whole reply as {answer}, and run this command again.", answer=answer)
        warn(_steps(waiting[0], last))
    elif waiting:
        warn(_summary(waiting))


def _steps(waiting: "Waiting", last: str) -> str:
    first = say("Open {message} and copy all of it.", message=waiting.message)
    if waiting.same_chat:
        second = say("Paste it into the same chat as before, and send it.")
    else:
        second = say("Paste it into a new chat with any capable model, and send it. It holds your conversation.")
    return "\n".join(
        ["", waiting.problem or say("For the full audit:"), f"  1. {first}", f"  2. {second}", f"  3. {last}"]
    )


def _summary(waiting: list["Waiting"]) -> str:
    folder = waiting[0].exchange.folder
    lines = [
        "",
        say(
            "{count:,} request waits in {folder}.|{count:,} requests wait in {folder}.",
            count=len(waiting),
            folder=folder,
        ),
        "  1. " + say("Paste each KEY.request.md into a new chat of its own. They hold your conversations."),
        "  2. " + say("Save each whole reply beside its request, as KEY.answer.txt."),
        "  3. " + say("Run this command again. It keeps what is answered, and lists what is not."),
    ]
    listed = sorted(waiting, key=lambda each: not each.problem)[:_LISTED]
    lines += [f"{each.key}: {each}" if each.problem else str(each.message) for each in listed]
    if len(waiting) > _LISTED:
        lines.append(say("And {count:,} more.", count=len(waiting) - _LISTED))
    return "\n".join(lines)


def _at_terminal() -> bool:
    return sys.platform != "win32" and bool(sys.stdin) and sys.stdin.isatty() and sys.stderr.isatty()


def _answered(checked: Iterable["Checked"], judge: "Reviewer") -> Iterator["Checked"]:
    patient = True
    for each in checked:
        while patient and each.session and (waiting := judge.waiting_on(each.session, each.result)):
            patient = _ask_for(waiting[0], len(waiting))
        yield each


def _ask_for(waiting: "Waiting", left: int) -> bool:
    """False if the user would rather come back later."""
    from auditor.judge.answer import Answer
    from auditor.providers.paste import holds_answer

    last = say("Copy the whole reply, paste it here, and press Enter. To finish later, press Ctrl-D.")
    with _whole_pastes(sys.stdin.fileno()):
        if left > 1:
            warn("\n" + say("This audit needs {count} more replies, each from a chat of its own.", count=left))
        warn(_steps(waiting, last))
        reply = _read_reply(sys.stdin.fileno(), partial(holds_answer, key=waiting.key, schema=Answer))
    if reply:
        waiting.exchange.save_reply(waiting.key, reply)
    return reply is not None


@contextmanager
def _whole_pastes(terminal: int) -> Iterator[None]:
    """A terminal that edits lines cuts them at 4,096 characters. Its echo would obey escapes in the text."""
    import termios
    import tty

    before = termios.tcgetattr(terminal)
    try:
        tty.setcbreak(terminal, termios.TCSANOW)
        yield
    finally:
        termios.tcsetattr(terminal, termios.TCSAFLUSH, before)  # no tail of a paste is left for the shell to run


def _read_reply(terminal: int, is_whole: Callable[[str], bool]) -> str | None:
    """Ends at a whole answer, at Enter after a pause, or at Ctrl-D, which alone gives None."""
    received = b""
    while burst := _read_burst(terminal):
        received += burst.partition(_END_OF_INPUT)[0]
        text = received.decode(sys.stdin.encoding, "replace").replace("\r", "\n").strip()
        if _END_OF_INPUT in burst:
            return text or None
        if not burst.strip() or is_whole(text):
            return text
        warn(say("Received {count:,} characters, and no whole answer. If that is all, press Enter.", count=len(text)))
    return None


def _read_burst(terminal: int) -> bytes:
    pieces = [os.read(terminal, 1 << 16)]
    while pieces[-1] and select.select([terminal], [], [], _QUIET)[0]:
        pieces.append(os.read(terminal, 1 << 16))
    return b"".join(pieces)
