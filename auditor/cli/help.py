"""Builds a command with plain, sectioned help. Typer's boxed help alone would double the time to start."""

import re
from collections.abc import Callable
from typing import Any

import typer
from typer.core import TyperCommand

_DEFAULT = re.compile(r"\s+\[default: (.*)\]$")  # Typer's spelling, where the shared flags have a sentence


def _placeholder(argument: Any) -> str:
    name = (argument.metavar or argument.name.upper()).strip("[].") + ("..." if argument.nargs == -1 else "")
    return name if argument.required else f"[{name}]"


class SectionedCommand(TyperCommand):
    """Lists each flag under the heading that its `rich_help_panel` names."""

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return ["[OPTIONS]", *(_placeholder(p) for p in self.get_params(ctx) if p.param_type_name == "argument")]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        sections: dict[str, list[tuple[str, str]]] = {"Arguments": [], "Options": []}
        for parameter in self.get_params(ctx):
            row = parameter.get_help_record(ctx)
            row = row and (row[0], _DEFAULT.sub(r" Default: \1.", row[1]))
            if row and parameter.param_type_name == "argument":
                sections["Arguments"].append((_placeholder(parameter).strip("[]"), row[1].replace("[required]", "")))
            elif row:
                sections.setdefault(getattr(parameter, "rich_help_panel", None) or "Options", []).append(row)
        for title, rows in sections.items():
            if rows:
                with formatter.section(title):
                    formatter.write_dl(rows)


def build_command(source: Callable[..., Any]) -> Any:
    """The runnable form of a command's function, or of a `typer.Typer` that holds several."""
    settings = {"max_content_width": 110}
    app = typer.Typer(add_completion=False, rich_markup_mode=None, context_settings=settings)
    if not isinstance(source, typer.Typer):
        app.command(cls=SectionedCommand)(source)
        return typer.main.get_command(app)
    for command in source.registered_commands:
        command.cls = SectionedCommand
    app.add_typer(source, name="group", context_settings=settings)
    return typer.main.get_group(app).commands["group"]
