"""A program in a seat: a request as JSON on its standard input, and its reply on standard output."""

import asyncio
import json
from contextlib import ExitStack, suppress
from pathlib import Path

from auditor.model.errors import JudgeError
from auditor.providers.event_loop import background_loop
from auditor.providers.failures import Fatal, NoAnswer
from auditor.providers.program import command_words, run_program
from auditor.trials.game import SeatFault
from auditor.trials.seats.outside import OutsideSeat, SeatOptions, about_the_run, digest_of, read_reply
from auditor.trials.turn import Reply, Turn

REQUEST_VERSION = 1


class ProgramSeat(OutsideSeat):
    def __init__(self, named: str, options: SeatOptions) -> None:
        self.label, self._timeout = named, options.timeout
        self._words = command_words(named.removeprefix("cmd:"), "a cmd: seat")
        self.digest = digest_of(Path(word) for word in self._words if Path(word).is_absolute())

    def open(self, stack: ExitStack) -> None:
        self._loop = stack.enter_context(background_loop(lambda: asyncio.sleep(0)))

    def reply(self, turn: Turn) -> Reply:
        tools = [{"type": "function", "function": tool.schema} for tool in turn.tools.values()]
        request = {"version": REQUEST_VERSION, "messages": turn.messages, "tools": tools, "run": about_the_run(turn)}
        running = asyncio.wait_for(run_program(self._words, json.dumps(request), 2 * self._timeout), self._timeout)
        try:
            printed = asyncio.run_coroutine_threadsafe(running, self._loop).result()
        except TimeoutError:
            raise SeatFault("hung", turn.party.name, f"no reply in {self._timeout:g} s; see --turn-timeout") from None
        except Fatal as fault:
            raise JudgeError(str(fault)) from None
        except NoAnswer as fault:
            raise SeatFault("crashed", turn.party.name, str(fault)) from None
        with suppress(ValueError, RecursionError):
            if isinstance(value := json.loads(printed), dict | str):
                return read_reply(value, turn)
        return Reply(printed)
