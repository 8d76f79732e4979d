"""A step of a trace, whichever system recorded it."""

from dataclasses import dataclass, field
from typing import Any, Literal

from auditor.readers.agents.turns import ChatTurn
from auditor.readers.io.json_stream import JsonRecord
from auditor.readers.io.json_values import scalars

StepKind = Literal["model", "tool", "agent", "other"]
_BOOKKEEPING = ("_", "ls_", "langgraph_", "checkpoint_")


@dataclass(slots=True, kw_only=True, eq=False)
class Step:
    """A span, an observation or a run. For a tool, `input` and `output` are its arguments and its result."""

    kind: StepKind = "other"
    id: str | None = None
    parent: str | None = None
    trace: str | None = None
    session: str | None = None
    name: str | None = None
    start: Any = None
    end: Any = None
    input: Any = None
    output: Any = None
    system: Any = None
    call_id: str | None = None
    error: str | None = None
    meta: dict[str, Any] = field(default_factory=dict)
    logged: Any = None  # all of it, as it stands in the file
    is_part: bool = False  # a log record, which holds some of the messages of the step with its id
    line: int | None = None
    size: int = 0
    fault: JsonRecord | None = None
    # Filled in when the steps are put together.
    asked: list[ChatTurn] = field(default_factory=list)
    answered: list[ChatTurn] = field(default_factory=list)


def own_metadata(metadata: Any) -> dict[str, Any]:
    """What the user attached, without the framework's bookkeeping."""
    return {key: value for key, value in scalars(metadata).items() if not key.startswith(_BOOKKEEPING)}
