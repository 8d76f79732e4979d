"""The flags that several commands share: one for each field of the option groups."""

import functools
import inspect
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Annotated, Any, TypeVar, get_type_hints

import typer

from auditor.cli.output import refuse_overwriting, warn
from auditor.cli.settings import load_settings, nearest_settings
from auditor.model.errors import UsageError
from auditor.model.options import OPTIONS, CheckOptions, GateOptions, JudgeOptions, Option, ReadOptions, group_from
from auditor.model.translation import locale_language, speaking

Returned = TypeVar("Returned")

SECTIONS: dict[type, str] = {
    ReadOptions: "Reading the log",
    CheckOptions: "Rules and language",
    JudgeOptions: "The judge",
    GateOptions: "Passing and failing",
}
CONFIG = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Settings. Default: the nearest audit.toml or pyproject.toml."),
]


def _parameter(name: str, annotation: Any) -> inspect.Parameter:
    # None stands for "not given", which leaves room for the settings file.
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)


def _flag(name: str, option: Option) -> inspect.Parameter:
    value_type: Any = list[str] if option.repeatable else option.type
    text = option.help.text
    if option.default not in (None, (), False):
        text += f" Default: {'on' if option.default is True else option.default}."
    panel = SECTIONS[option.group]
    flag = typer.Option(metavar=option.help.placeholder, help=text, show_default=False, rich_help_panel=panel)
    return _parameter(name, Annotated[value_type | None, flag])


def _mention_unused_model() -> None:
    from auditor.judge import chosen_name

    if chosen_name("auto") == "offline":
        warn("--model is not used, as the judge is offline. Set ANTHROPIC_API_KEY, or name a judge with --judge.")


def _refuse_without_its_judge(given: Collection[str], judge: str) -> None:
    """Another judge would be sent the log that the user meant for this one."""
    for name, owner in (("judge_command", "command"), ("exchange", "paste")):
        if name in given:
            from auditor.judge import chosen_name

            if chosen_name(judge) != owner:
                raise UsageError(f"--{name.replace('_', '-')} needs --judge {owner}")


def flag_groups(command: Callable[..., Returned], without: Collection[str] = ()) -> Callable[..., Returned]:
    """Give a command one flag for each field of its option-group parameters, and `--config`.

    A flag outranks the settings file, and that outranks the field's default. A field that the command declares as a
    parameter of its own is left to it, and one in `without` keeps its default.
    """
    hints = get_type_hints(command, include_extras=True)
    parameters = inspect.signature(command).parameters
    groups = {name: hints[name] for name in parameters if any(hints.get(name) is group for group in SECTIONS)}
    own = {
        name: parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY, annotation=hints[name])
        for name, parameter in parameters.items()
        if name not in groups
    }
    taken = {*own, *without}
    flags = [
        _flag(name, option) for name, option in OPTIONS.items() if option.group in groups.values() and name not in taken
    ]

    @functools.wraps(command)
    def with_groups(**values: Any) -> Returned:
        given = {flag.name: values[flag.name] for flag in flags if values[flag.name] is not None}
        given = {name: tuple(value) if isinstance(value, list) else value for name, value in given.items()}
        chosen = load_settings(values["config"], {flag.name for flag in flags}, given)
        if isinstance(output := values.get("output"), Path):
            refuse_overwriting(output, [values["config"] or nearest_settings()[0]])
        language = chosen["lang"] = chosen.get("lang") or locale_language()
        built = {name: group_from(group, chosen) for name, group in groups.items()}
        if given.get("model") and chosen.get("judge", "auto") == "auto":
            _mention_unused_model()
        _refuse_without_its_judge(given, chosen.get("judge", "auto"))
        with speaking(language):
            return command(**{name: values[name] for name in own}, **built)

    visible = [*{"config": _parameter("config", CONFIG), **own}.values(), *flags]
    visible.sort(key=lambda parameter: parameter.name == "config")
    with_groups.__signature__ = inspect.Signature(visible)  # type: ignore[attr-defined]
    with_groups.__annotations__ = {parameter.name: parameter.annotation for parameter in visible}
    return with_groups
