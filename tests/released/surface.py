"""Describes the importable release's interface as short facts, so that "nothing has gone" is a test for a subset."""

import inspect
import json
import re
from contextlib import redirect_stdout
from importlib import import_module
from io import StringIO
from typing import get_args, get_type_hints
from unittest.mock import patch

from pydantic import BaseModel, TypeAdapter
from typer.core import TyperCommand, TyperGroup

import auditor
import auditor.testing
from auditor.cli.app import run


def _printed(*arguments):
    with redirect_stdout(StringIO()) as out:
        run(list(arguments))
    return out.getvalue()


def _parser(words):
    """The object that would print this command's help, wherever the code builds it."""
    with (
        patch.object(TyperCommand, "get_help", autospec=True, return_value="") as command,
        patch.object(TyperGroup, "get_help", autospec=True, return_value="") as group,
    ):
        _printed(*words, "--help")
    return (command.call_args or group.call_args).args


def _command(*words):
    command, context = _parser(words)
    title = " ".join(["audit", *words])
    yield f"{title} needs {sum(parameter.required for parameter in command.params)} arguments"
    for name in getattr(command, "commands", ()):
        yield from _command(*words, name)
    for position, parameter in enumerate(command.get_params(context), 1):
        if parameter.param_type_name == "argument":
            yield from _parameter(f"{title} argument {position}", parameter, context)
        else:
            flag = f"{title} {max(parameter.opts, key=len)}"
            yield f"{flag} takes {'no' if parameter.is_flag else 'a'} value"
            yield from (f"{flag} has the form {form}" for form in [*parameter.opts, *parameter.secondary_opts])
            yield from _parameter(flag, parameter, context)


def _parameter(title, parameter, context):
    yield title
    usage, text = parameter.get_help_record(context) or ("", "")
    if choices := re.search(r"<(\S+\|\S+)>", usage):
        yield from (f"{title} accepts {choice}" for choice in choices[1].split("|"))
    if parameter.multiple or parameter.nargs == -1:
        yield f"{title} repeats"
    # A flag that a setting may fill has no default of its own, and states the real one in its help.
    if stated := re.search(r"[Dd]efault: (\S+)[.\]]$", text):
        yield f"{title} defaults to {stated[1]}"


def commands():
    for name in re.findall(r"^  ([a-z]+)  ", _printed("--help"), re.MULTILINE):
        yield from _command(name)


def _function(title, function):
    parameters = inspect.signature(function).parameters.values()
    named = [p for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    yield f"{title} needs ({', '.join(p.name for p in named if p.default is p.empty)})"
    if inspect.iscoroutinefunction(function):
        yield f"{title} is awaited"
    for position, parameter in enumerate(named, 1):
        default = "" if parameter.default is parameter.empty else f"={parameter.default!r}"
        yield f"{title} takes {parameter.name}{default}"
        if parameter.kind is not parameter.KEYWORD_ONLY:
            yield f"{title} takes {parameter.name} in position {position}"


def _public():
    return {
        f"{module.__name__}.{name}": getattr(module, name)
        for module in (auditor, auditor.testing)
        for name in module.__all__
    }


def names():
    for title, thing in _public().items():
        yield title
        if not inspect.isclass(thing):
            yield from _function(title, thing)
            continue
        yield from (f"{title} is a {base.__name__}" for base in (auditor.AuditError, BaseModel) if base in thing.mro())
        yield from (f"{title}.{name}" for name in dir(thing) if name[0] != "_" and not hasattr(BaseModel, name))
        if issubclass(thing, Exception):
            yield from (f"{title}.{name}" for name in vars(thing("a cause")))


def _fields(path, schema, definitions):
    if "$ref" in schema:
        schema = definitions[schema["$ref"].rpartition("/")[2]]
    if "type" in schema:
        yield f"{path}: {schema['type']}"
    for value in [schema["const"]] if "const" in schema else schema.get("enum", ()):
        yield f"{path} may be {value}"
    inner = [(f"{path}.{name}", field) for name, field in schema.get("properties", {}).items()]
    yield from (place for place, _ in inner)
    inner += [(path, option) for key in ("anyOf", "oneOf") for option in schema.get(key, ())]
    inner += [(f"{path}[]", schema.get(key)) for key in ("items", "additionalProperties")]
    for place, part in inner:
        if isinstance(part, dict):
            yield from _fields(place, part, definitions)


def fields():
    schemas = {name: json.loads(_printed("schema", name)) for name in ("log", "result", "decisions")}
    schemas["draft"] = TypeAdapter(auditor.DraftVerdict).json_schema()
    for name, schema in schemas.items():
        yield from _fields(name, schema, schema.get("$defs", {}))


def columns():
    """Needs a release's folder as the working folder."""
    for per in ("session", "finding", "claim"):
        yield from (f"per {per}: {name}" for name in auditor.to_dataframe("written/audited", per=per).columns)


def kinds():
    return [rubric["kind"] for rubric in json.loads(_printed("rubrics", "--format", "json"))]


def _keywords():
    """What each function's `**keywords` is annotated to take."""
    for title, thing in _public().items():
        if inspect.isfunction(thing) and (hint := thing.__annotations__.get("keywords")):
            yield title, list(get_type_hints(get_args(hint)[0]))


PARTS = {part.__name__: part for part in (commands, names, fields, columns, kinds)}

if __name__ == "__main__":
    # These two depend on how the recorded release is built inside, so the tests try each entry instead of comparing.
    tried = {"keywords": dict(_keywords()), "input_formats": list(import_module("auditor.readers.formats").MODULES)}
    print(json.dumps({name: sorted(set(part())) for name, part in PARTS.items()} | tried, indent=0))
