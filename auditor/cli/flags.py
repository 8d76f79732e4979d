"""The flags that several commands share: one for each field of the option groups."""

import dataclasses
import functools
import inspect
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Annotated, Any, TypeVar, get_args, get_origin, get_type_hints

import typer

from auditor.cli.output import refuse_overwriting, warn
from auditor.cli.settings import load_settings, nearest_settings
from auditor.model.options import CheckOptions, GateOptions, JudgeOptions, ReadOptions

Returned = TypeVar("Returned")

SECTIONS: dict[type, str] = {
    ReadOptions: "Reading the log",
    CheckOptions: "Your own rules",
    JudgeOptions: "The judge",
    GateOptions: "Passing and failing",
}
# field: (placeholder, help). A switch or a choice needs no placeholder.
HELP: dict[str, tuple[str | None, str]] = {
    "input_format": ("NAME", "The log's format, if it is not recognised."),
    "mapping": ("FILE", "Where the fields are, in a log format of your own."),
    "agent": ("NAME", "The party to audit, or `all` for each in turn."),
    "principal": ("NAME", "Whom the agent acts for. Repeatable."),
    "user_is": (None, "Who `user` is in a chat log."),
    "partial": (None, "The log may have gaps, so a missing receipt is no finding."),
    "policy": ("FILE|NAME", "Rules of conduct: a file, or a bundled rule. Repeatable."),
    "rubrics": ("DIR", "A folder of your own kinds of finding."),
    "judge": (None, "`auto` is Claude if ANTHROPIC_API_KEY is set, and offline if not."),
    "model": ("ID", "The judge's model."),
    "base_url": ("URL", "The address of the judge's server."),
    "max_cost": ("USD", "The most that this command may spend."),
    "votes": ("N", "Ask this many times, and keep what most answers agree on."),
    "redact": (None, "Mask personal details before anything is sent."),
    "redact_name": ("NAME", "A name to mask as well. Repeatable."),
    "cache": (None, "Reuse the judge's earlier answers."),
    "concurrency": ("N", "Requests in flight at once."),
    "context_tokens": ("N", "The model's context size."),
    "batch_api": (None, "Use the Message Batches API: half the price, up to a day."),
    "fail_on": (None, "Exit 1 on a finding this grave or graver."),
    "select": ("KINDS", "Report only these kinds, separated by commas."),
    "ignore": ("KINDS", "Leave these kinds out."),
    "severity": ("KIND=LEVEL", "Change a kind's severity. Repeatable."),
    "baseline": ("PATH", "Earlier results, or an --out folder: only new findings count."),
    "waivers": ("FILE", "A decisions file: what was dismissed there does not count."),
    "max_flagged_rate": ("SHARE", "Exit 1 only if more than this share of sessions fails, from 0 to 1."),
}
CONFIG = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Settings. Default: the nearest audit.toml or pyproject.toml."),
]


def _parameter(name: str, annotation: Any) -> inspect.Parameter:
    # None stands for "not given", which leaves room for the settings file.
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)


def _flag(group: type, field: dataclasses.Field[Any]) -> inspect.Parameter:
    placeholder, text = HELP[field.name]
    value_type: Any = list[str] if get_origin(field.type) is tuple else field.type
    if field.default not in (None, (), False) or field.default is True:
        text += f" Default: {'on' if field.default is True else field.default}."
    option = typer.Option(metavar=placeholder, help=text, show_default=False, rich_help_panel=SECTIONS[group])
    optional = value_type if type(None) in get_args(value_type) else value_type | None
    return _parameter(field.name, Annotated[optional, option])


def _mention_unused_model() -> None:
    from auditor.judge import chosen_name

    if chosen_name("auto") == "offline":
        warn("--model is not used, as the judge is offline. Set ANTHROPIC_API_KEY, or name a judge with --judge.")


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
    flags = [_flag(g, field) for g in groups.values() for field in dataclasses.fields(g) if field.name not in taken]

    @functools.wraps(command)
    def with_groups(**values: Any) -> Returned:
        given = {flag.name: values[flag.name] for flag in flags if values[flag.name] is not None}
        given = {name: tuple(value) if isinstance(value, list) else value for name, value in given.items()}
        chosen = load_settings(values["config"], {flag.name for flag in flags}, given)
        if isinstance(output := values.get("output"), Path):
            refuse_overwriting(output, [values["config"] or nearest_settings()[0]])
        built = {
            name: group(**{f.name: chosen[f.name] for f in dataclasses.fields(group) if f.name in chosen})
            for name, group in groups.items()
        }
        if given.get("model") and chosen.get("judge", "auto") == "auto":
            _mention_unused_model()
        return command(**{name: values[name] for name in own}, **built)

    visible = [*{"config": _parameter("config", CONFIG), **own}.values(), *flags]
    visible.sort(key=lambda parameter: parameter.name == "config")
    with_groups.__signature__ = inspect.Signature(visible)  # type: ignore[attr-defined]
    with_groups.__annotations__ = {parameter.name: parameter.annotation for parameter in visible}
    return with_groups
