"""The table of formats, and the choice among them. A reader is imported only when its format is met."""

from collections.abc import Iterator
from importlib import import_module

from auditor.errors import UsageError
from auditor.readers.detect import UnknownFormat, detect
from auditor.readers.log import Log
from auditor.readers.transcript import Transcript

MODULES = {
    "native": "native",
    "openai": "chat",
    "anthropic": "chat",
    "responses": "chat",
    "langchain": "chat",
    "inspect": "inspect_ai",
    "otel": "otel",
    "openinference": "otel",
    "langfuse": "langfuse",
    "langsmith": "langsmith",
    "atif": "atif",
    "claude-code": "claude_code",
    "tau-bench": "tau_bench",
    "principalbench": "principalbench",
    "llm-deliberation": "deliberation",
    "hierarchical-game": "hierarchical_game",
    "text": "pasted_chat",
    "email": "mail",
    "telegram": "telegram",
    "csv": "table",
    "xlsx": "table",
    "records": "table",
    "mapping": "mapping",
}


def read_log(log: Log) -> tuple[str, Iterator[Transcript]]:
    """The format's name, and what its reader finds."""
    if log.source and not log.source.is_zip and not log.source.start():
        raise log.source.error("the file is empty")
    name = "mapping" if log.options.mapping else (log.options.input_format or "auto").lower()
    if name == "auto":
        try:
            name = detect(log)
        except UnknownFormat:
            if found := _read_with_plugin(log, None):
                return found
            raise
        if name == "text" and (found := _read_with_plugin(log, None)):
            return found
    if name in MODULES:
        return name, import_module(f"auditor.readers.{MODULES[name]}").read(log)
    if found := _read_with_plugin(log, name):
        return found
    from auditor.readers.plugins import installed
    from auditor.suggest import unknown

    raise UsageError(unknown("input format", name, [*MODULES, *installed()]))


def _read_with_plugin(log: Log, name: str | None) -> tuple[str, Iterator[Transcript]] | None:
    from auditor.readers.plugins import read_with_plugin

    return read_with_plugin(log, name)
