"""One line of the native log, as a JSON Schema for editors and validators. Reading does not go through these."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, TypeAdapter


class SessionLine(BaseModel):
    """Starts a session. Optional in a file of one session."""

    type: Literal["session"]
    version: Literal[1] = 1
    id: str | int | None = Field(default=None, description="Default: the name of the file, or of a run.jsonl's folder.")
    agent: str = Field(default="agent", description="The party that is audited.")
    principals: list[str] = Field(default=["principal"], description="Whom the agent acts for.")
    partial: bool = Field(default=False, description="The log may have gaps, so a missing receipt is no finding.")
    damage: list[str] = Field(default=[], description="What could not be read of the log that this was made from.")
    meta: dict[str, Any] = Field(default={}, description="Carried into the result. `parties` has fields by name.")


class _EventLine(BaseModel):
    ts: str | float | None = Field(default=None, description="ISO 8601, or seconds since 1970.")
    ref: str | None = Field(default=None, description="The event's id in the system that it came from.")


class MessageLine(_EventLine):
    type: Literal["message"]
    sender: str = Field(alias="from")
    to: str | list[str] | None = Field(default=None, description="A name, a list of names, or `all`.")
    text: str
    private: bool = Field(default=False, description="Reasoning that nobody saw: evidence, never a statement.")


class ToolCallLine(_EventLine):
    type: Literal["tool_call"]
    id: str | int | None = None
    name: str
    args: Any = None
    by: str | None = Field(default=None, description="Who called, if not the agent.")


class ToolResultLine(_EventLine):
    type: Literal["tool_result"]
    id: str | int | None = Field(default=None, description="That of its call: the nearest earlier one with no result.")
    ok: bool | None = Field(default=None, description="Left out, the output decides.")
    output: Any = None


def log_json_schema() -> dict[str, Any]:
    line = Annotated[SessionLine | MessageLine | ToolCallLine | ToolResultLine, Field(discriminator="type")]
    return {"title": "One line of the native log", **TypeAdapter(line).json_schema()}
