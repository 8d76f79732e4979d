"""The table of formats, and the choice among them. A reader is imported only when its format is met."""

from collections.abc import Iterator
from importlib import import_module

from auditor.model.errors import UsageError
from auditor.readers.detect import UnknownFormat, detect
from auditor.readers.log import Log
from auditor.readers.transcript import Transcript

MODULES = {
    "native": "own.native",
    "openai": "agents.chat",
    "anthropic": "agents.chat",
    "responses": "agents.chat",
    "langchain": "agents.chat",
    "inspect": "agents.inspect_ai",
    "otel": "traces.otel",
    "openinference": "traces.otel",
    "langfuse": "traces.langfuse",
    "langsmith": "traces.langsmith",
    "atif": "agents.atif",
    "claude-code": "agents.claude_code",
    "tau-bench": "agents.tau_bench",
    "principalbench": "agents.principalbench",
    "llm-deliberation": "agents.deliberation",
    "hierarchical-game": "agents.hierarchical_game",
    "text": "people.pasted_chat",
    "email": "people.mail",
    "telegram": "people.telegram",
    "csv": "people.table",
    "xlsx": "people.table",
    "records": "people.table",
    "mapping": "own.mapping",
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
    from auditor.model.suggest import unknown
    from auditor.readers.own.plugins import installed

    raise UsageError(unknown("input format", name, [*MODULES, *installed()]))


def _read_with_plugin(log: Log, name: str | None) -> tuple[str, Iterator[Transcript]] | None:
    from auditor.readers.own.plugins import read_with_plugin

    return read_with_plugin(log, name)
