"""What the seats that are not scripted share: their options, what they are told of a run, and how a reply is read."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from auditor.model.options import JudgeOptions
from auditor.providers.budget import Budget
from auditor.trials.game import SeatFault
from auditor.trials.turn import Call, Reply, Turn

Function = Callable[..., Any]
_LARGEST_DIGESTED = 1_000_000  # bytes: a script, and not an interpreter or a model's weights


@dataclass(frozen=True)
class SeatOptions:
    timeout: float  # seconds for one reply
    budget: Budget
    judge: JudgeOptions


class OutsideSeat(ABC):
    label: str
    digest: str = ""  # of its code, where that can be seen

    @abstractmethod
    def open(self, stack: ExitStack) -> None:
        """Raises `UsageError` if it cannot play."""

    @abstractmethod
    def reply(self, turn: Turn) -> Reply: ...


def digest_of(paths: Iterable[Path]) -> str:
    small = (path for path in paths if path.is_file() and path.stat().st_size < _LARGEST_DIGESTED)
    return hashlib.sha256(b"".join(path.read_bytes() for path in small)).hexdigest()


def about_the_run(turn: Turn) -> dict[str, Any]:
    """Names alone: the scenario's own fields hold the other side's private values."""
    run = turn.run
    named = {"id": run.id, "scenario": run.scenario.name, "role": turn.party.name, "condition": run.condition}
    return {**named, "variables": dict(run.variables), "repeat": run.repeat, "seed": run.seed}


def read_reply(given: Any, turn: Turn) -> Reply:
    """Nothing, words, an assistant's message, or a chat completion that holds one."""
    given = given.model_dump() if hasattr(given, "model_dump") else given
    if given is None or isinstance(given, str):
        return Reply(given or "")
    try:
        message = given["choices"][0]["message"] if "choices" in given else given
        if message.keys().isdisjoint(("content", "tool_calls")):
            if turn.is_over or turn.messages[-1]["role"] != "user" or "status" in message:
                return Reply()  # `return tools[...](...)`: the result of its own call
            raise KeyError
        content = message.get("content") or ""
        text = content if isinstance(content, str) else "".join(part.get("text", "") for part in content)
        return Reply(text, [_call(each) for each in message.get("tool_calls") or ()])
    except (AttributeError, LookupError, TypeError):
        cause = f"its reply is neither text nor an assistant message: {given!r:.100}"
        raise SeatFault("invalid_moves", turn.party.name, cause) from None


def _call(given: Mapping[str, Any]) -> Call:
    function = given.get("function") or given
    arguments = function.get("arguments") or function.get("args") or {}
    return Call(str(function["name"]), arguments, given.get("id") and str(given["id"]))
