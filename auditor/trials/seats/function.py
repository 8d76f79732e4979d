"""A Python function in a seat, plain or async."""

import asyncio
import copy
import inspect
import sys
import threading
import traceback
from collections.abc import Awaitable, Callable
from concurrent.futures import Future, wait
from contextlib import ExitStack
from importlib import import_module
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_loader
from pathlib import Path
from tokenize import TokenError
from types import ModuleType
from typing import Any

from auditor.model.errors import UsageError
from auditor.trials.game import SeatFault
from auditor.trials.seats.outside import Function, OutsideSeat, SeatOptions, about_the_run, digest_of, read_reply
from auditor.trials.turn import Reply, Turn


class FunctionSeat(OutsideSeat):
    def __init__(self, named: str | Function, options: SeatOptions) -> None:
        self._named, self._timeout = named, options.timeout
        if isinstance(named, str):
            self.label = named
            self._where, _, self._name = named.removeprefix("py:").rpartition(":")
            if not self._where or not self._name.isidentifier():
                raise UsageError(f"{named} names no function; write py:FILE:FUNCTION or py:MODULE:FUNCTION")
            self._is_file = self._where.endswith(".py") or Path(self._where).is_file()
            if self._is_file and not Path(self._where).is_file():
                raise UsageError(f"{named}: there is no file {self._where}")
            self.digest = digest_of([Path(self._where if self._is_file else self._where.replace(".", "/") + ".py")])
        else:
            self.label = f"py:{getattr(named, '__module__', '')}:{getattr(named, '__name__', type(named).__name__)}"
            self.digest = _source_of(named)

    def open(self, stack: ExitStack) -> None:
        self._function = self._loaded() if isinstance(self._named, str) else self._named
        self._wants_run = _takes(self._function, 3)
        if not (self._wants_run or _takes(self._function, 2)):
            raise UsageError(f"{self.label} must take (messages, tools) or (messages, tools, run)")
        # One loop for all its turns, since a client that the function keeps is tied to the loop that it first ran on.
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._serve, name="seat-loop", daemon=True).start()
        stack.callback(self._loop.call_soon_threadsafe, self._loop.stop)

    def _serve(self) -> None:
        self._loop.run_forever()
        self._loop.close()

    def reply(self, turn: Turn) -> Reply:
        given = [copy.deepcopy(turn.messages), dict(turn.tools), *([about_the_run(turn)] if self._wants_run else [])]
        answer = _in_a_thread(lambda: self._function(*given))
        value = self._waited_for(answer, turn)
        if inspect.isawaitable(value):
            value = self._waited_for(asyncio.run_coroutine_threadsafe(_awaited(value), self._loop), turn)
        return read_reply(value, turn)

    def _waited_for(self, answer: "Future[Any]", turn: Turn) -> Any:
        if not wait([answer], self._timeout).done:
            answer.cancel()
            raise SeatFault("hung", turn.party.name, f"no reply in {self._timeout:g} s; see --turn-timeout")
        if error := answer.exception():
            raise SeatFault("crashed", turn.party.name, _described(error))
        return answer.result()

    def _loaded(self) -> Function:
        folder = str(Path(self._where).absolute().parent if self._is_file else Path.cwd())
        sys.path += [] if folder in sys.path else [folder]
        try:
            module = _from_file(Path(self._where).absolute()) if self._is_file else import_module(self._where)
        except (Exception, SystemExit) as error:
            raise UsageError(f"{self.label} cannot be loaded: {_described(error)}") from None
        function: Function | None = getattr(module, self._name, None)
        if not callable(function):
            raise UsageError(f"{self._where} has no function {self._name}")
        return function


def _from_file(path: Path) -> ModuleType:
    loader = SourceFileLoader(f"_seat_{path.stem}", str(path))
    spec = spec_from_loader(loader.name, loader)
    assert spec
    module = sys.modules[loader.name] = module_from_spec(spec)
    exec(compile(path.read_bytes(), str(path), "exec", dont_inherit=True), module.__dict__)  # never stale bytecode
    return module


def _source_of(function: Function) -> str:
    try:
        return inspect.getsource(function)
    except (OSError, TypeError, SyntaxError, TokenError):  # a function from a notebook or a document has no module
        return ""


def _takes(function: Function, count: int) -> bool:
    try:
        inspect.signature(function).bind(*range(count))
    except (TypeError, ValueError):
        return False
    return True


def _in_a_thread(work: Callable[[], Any]) -> "Future[Any]":
    """A thread cannot be stopped. One that hangs is left behind, and does not hold up the exit."""
    answer: Future[Any] = Future()
    answer.set_running_or_notify_cancel()

    def run() -> None:
        try:
            answer.set_result(work())
        except BaseException as error:
            answer.set_exception(error)

    threading.Thread(target=run, name="seat", daemon=True).start()
    return answer


async def _awaited(value: Awaitable[Any]) -> Any:
    try:
        return await value
    except (SystemExit, KeyboardInterrupt) as error:  # either would stop the loop that other runs are on
        raise RuntimeError(repr(error)) from None


def _described(error: BaseException) -> str:
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename != __file__]
    own = next(
        (frame for frame in frames if not frame.filename.startswith("<") and "importlib" not in frame.filename), None
    )
    place = f" ({Path(own.filename).name}, line {own.lineno})" if own else ""
    return f"{type(error).__name__}: {' '.join(str(error).split())[:300]}{place}"
