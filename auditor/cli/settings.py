"""Defaults for the shared flags, from audit.toml or from pyproject.toml's [tool.transcript-auditor]."""

import os
import tomllib
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from auditor.cli.output import warn
from auditor.judge import chosen_name
from auditor.model.errors import InputError, UsageError
from auditor.model.options import OPTIONS
from auditor.model.suggest import unknown
from auditor.providers import AUTOMATIC, PROVIDERS, provider_type
from auditor.text.encoding import open_text

TABLE, VERSION = "transcript-auditor", 1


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
        raise InputError(f"version must be a whole number, not {version!r}", path)
    refuse_newer(version, VERSION, "settings", path)


def _refuse_new_address(used: Mapping[str, Any], flags: Mapping[str, Any], path: Path) -> None:
    """A file that came with a folder of logs must not decide where logs and keys are sent, or run a program."""
    if (flags.get("judge") or os.environ.get("AUDIT_JUDGE") or used.get("judge")) == "offline":
        return
    if named := [used[name] for name in ("judge_command", "base_url", "exchange") if name in used]:
        address = named[0]
    elif used.get("judge") in PROVIDERS.keys() - AUTOMATIC.keys():
        address = provider_type(used["judge"]).description
    elif "model" in used and _model_can_reroute(flags.get("judge", "auto")):
        address = f"wherever the model {used['model']} runs"
    else:
        return
    raise UsageError(f"{path} would send logs to {address}; to allow that, pass --config {path}")


def _model_can_reroute(judge: str) -> bool:
    name = chosen_name(judge)
    return name in PROVIDERS.keys() - AUTOMATIC.keys() and provider_type(name).model_can_reroute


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


def _setting(key: str, written: Any, path: Path) -> tuple[str, Any]:
    from auditor.model.option_values import validated  # pydantic is slow to load, and most commands have no settings

    name = key.replace("-", "_")
    if name not in OPTIONS:
        raise InputError(unknown("setting", key, [known.replace("_", "-") for known in OPTIONS]), path)
    try:
        value = validated(name, written, strict=True)
    except ValueError as expected:
        raise InputError(f"{key} must be {expected}, not {written!r}", path) from None
    if isinstance(value, Path):
        value = path.parent / os.path.expanduser(value)  # noqa: PTH111 - unlike Path.expanduser, it never raises
    if name == "policy":  # each is a file beside the settings, or else a bundled rule's name
        value = tuple(str(path.parent / item) if (path.parent / item).is_file() else item for item in value)
    return name, value
