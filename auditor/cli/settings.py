"""Defaults for the shared flags, from audit.toml or from pyproject.toml's [tool.transcript-auditor]."""

import dataclasses
import os
import tomllib
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from auditor.cli.output import warn
from auditor.model.errors import InputError, UsageError
from auditor.model.options import CheckOptions, GateOptions, JudgeOptions, ReadOptions
from auditor.model.suggest import unknown
from auditor.text.encoding import open_text

TABLE, VERSION = "transcript-auditor", 1
TYPES: dict[str, Any] = {
    field.name: field.type
    for group in (ReadOptions, CheckOptions, JudgeOptions, GateOptions)
    for field in dataclasses.fields(group)
}
EXPECTED = {bool: "true or false", int: "a whole number", float: "a number", str: "a string", Path: "a path"}


def load_settings(config: Path | None, wanted: Collection[str], flags: Mapping[str, Any]) -> dict[str, Any]:
    """The `wanted` fields from the settings file, with the flags laid over them."""
    path, table = (config, _named_table(config)) if config else nearest_settings()
    if path is None:
        return dict(flags)
    _check_version(table.pop("version", VERSION), path)
    settings = dict(_setting(key, value, path) for key, value in table.items())
    if os.environ.get("AUDIT_JUDGE"):
        settings.pop("judge", None)
    used = {name: value for name, value in settings.items() if name in wanted and name not in flags}
    if config is None and used:
        _refuse_new_address(used, flags, path)
        warn(f"Settings from {path}: {', '.join(name.replace('_', '-') for name in used)}")
    return {**used, **flags}


def _check_version(version: Any, path: Path) -> None:
    from auditor.store.json_files import refuse_newer

    if type(version) is not int:
        raise InputError(f"version must be {EXPECTED[int]}, not {version!r}", path)
    refuse_newer(version, VERSION, "settings", path)


def _refuse_new_address(used: Mapping[str, Any], flags: Mapping[str, Any], path: Path) -> None:
    """A file that came with a folder of logs must not decide where logs and keys are sent."""
    if (flags.get("judge") or os.environ.get("AUDIT_JUDGE") or used.get("judge")) == "offline":
        return
    if "base_url" in used or used.get("judge") == "openai":
        address = used.get("base_url", "an OpenAI-compatible server")
        raise UsageError(f"{path} would send logs to {address}; to allow that, pass --config {path}")


def nearest_settings() -> tuple[Path | None, dict[str, Any]]:
    here = Path.cwd()
    for folder in (here, *here.parents):
        if (path := folder / "audit.toml").is_file():
            return path, _named_table(path)
        # Another project's broken pyproject.toml is no concern of ours, so it is parsed only if it names us.
        path = folder / "pyproject.toml"
        if path.is_file() and TABLE in _text(path) and (table := _tool_table(_parse(path))) is not None:
            return path, table
    return None, {}


def _named_table(path: Path) -> dict[str, Any]:
    document = _parse(path)
    table = _tool_table(document)
    if table is None and path.name == "pyproject.toml":
        raise InputError(f"has no [tool.{TABLE}] table", path)
    return document if table is None else table


def _tool_table(document: dict[str, Any]) -> dict[str, Any] | None:
    tools = document.get("tool")
    table = tools.get(TABLE) if isinstance(tools, dict) else None
    return table if isinstance(table, dict) else None


def _text(path: Path) -> str:
    try:
        with open_text(path) as file:
            return file.read()
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", path) from None


def _parse(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(_text(path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"not valid TOML: {error}", path) from None


def _setting(key: str, value: Any, path: Path) -> tuple[str, Any]:
    name = key.replace("-", "_")
    if name not in TYPES:
        raise InputError(unknown("setting", key, [known.replace("_", "-") for known in TYPES]), path)
    if name == "severity" and isinstance(value, dict):
        value = [f"{kind}={level}" for kind, level in value.items()]
    try:
        value = _converted(value, TYPES[name], path.parent)
    except ValueError as error:
        raise InputError(f"{key} must be {error}, not {value!r}", path) from None
    if name == "policy":  # each is a file beside the settings, or else a bundled rule's name
        value = tuple(str(path.parent / item) if (path.parent / item).is_file() else item for item in value)
    return name, value


def _converted(value: Any, expected: Any, folder: Path) -> Any:
    """The TOML value as the field's type. The ValueError says what would have fitted."""
    if type(None) in get_args(expected):
        expected = get_args(expected)[0]
    if get_origin(expected) is Literal:
        if value not in get_args(expected):
            raise ValueError(f"one of {', '.join(get_args(expected))}")
        return value
    if get_origin(expected) is tuple:
        items = value if isinstance(value, list) else [value]
        if not all(isinstance(item, str) for item in items):
            raise ValueError("a list of strings")
        return tuple(items)
    if expected is Path and isinstance(value, str):
        return folder / os.path.expanduser(value)  # noqa: PTH111 - unlike Path.expanduser, it never raises
    if type(value) is expected or (expected is float and type(value) is int):
        return expected(value)
    raise ValueError(EXPECTED[expected])
