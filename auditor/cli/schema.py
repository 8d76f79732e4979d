"""`audit schema`: the JSON Schema of a file format."""

from typing import Annotated, Any, Literal

import typer

from auditor.cli.output import write_output

Name = Literal["log", "result", "decisions"]
DIALECT = "https://json-schema.org/draft/2020-12/schema"


def schema(name: Annotated[Name, typer.Argument(help="log (one line of it), result or decisions.")]) -> None:
    """Print the JSON Schema of the native log, of a result, or of a decisions file."""
    from auditor.render.json_text import json_text

    write_output(json_text({"$schema": DIALECT, **_schema_of(name)}), None)


def _schema_of(name: Name) -> dict[str, Any]:
    from auditor.model.result import Result
    from auditor.readers.own.native_schema import log_json_schema
    from auditor.store.decisions import Decisions

    if name == "log":
        return log_json_schema()
    return (Result if name == "result" else Decisions).model_json_schema()
