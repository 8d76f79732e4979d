"""A place in the input, with its quote."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

Source = Literal["log", "report", "brief"]
LONGEST_QUOTE = 400


class Record(BaseModel):
    """A part of a result. Validators are built on first use, which keeps start-up short."""

    model_config = ConfigDict(defer_build=True)


class Span(Record):
    """Verbatim words, and where they stand."""

    source: Source
    file: str | None = Field(default=None, description="The file that it stands in, where that is known.")
    line: int | None = Field(default=None, description="The physical line in that file, from 1.")
    event: int | None = Field(default=None, description="The event's position in the session, from 1.")
    ref: str | None = Field(default=None, description="The source's own id or JSON pointer.")
    start: int | None = Field(default=None, description="Characters into the message's text or the report's line.")
    end: int | None = None
    pointer: str | None = Field(default=None, description="A JSON pointer to the field, in a tool's data.")
    quote: str
    speaker: str | None = Field(default=None, description="Who said it, or the tool's name.")
    marks: list[tuple[int, int]] = Field(  # a plain default would be deep-copied for every span
        default_factory=list,
        json_schema_extra={"default": []},
        description="The words that differ, as offsets into `quote`.",
    )
