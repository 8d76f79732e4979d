"""`audit mcp`: a Model Context Protocol server on standard input and output."""

import tempfile
from dataclasses import fields
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from auditor.cli.flags import flag_groups
from auditor.model.errors import UsageError
from auditor.model.options import CheckOptions, GateOptions, JudgeOptions, Options, ReadOptions

_SHAPE_THE_REQUEST = ("redact", "redact_name", "context_tokens", "votes")
_UNUSED = [field.name for field in fields(JudgeOptions) if field.name not in _SHAPE_THE_REQUEST]


@partial(flag_groups, without=(*_UNUSED, "baseline", "waivers", "max_flagged_rate", "require_full"))
def mcp(
    folders: Annotated[list[Path], typer.Argument(metavar="FOLDER...", help="The only folders that a host may read.")],
    read: ReadOptions,
    check: CheckOptions,
    judge: JudgeOptions,
    gate: GateOptions,
) -> None:
    """Serve the audit to an MCP host, on standard input and output. The server itself calls no model."""
    if not find_spec("mcp"):
        raise UsageError("`audit mcp` needs the MCP library: pip install 'transcript-auditor[mcp]'")
    from auditor.serve.desk import Desk
    from auditor.serve.tools import build_server

    options = Options(read=read, check=check, judge=judge, gate=gate)
    with tempfile.TemporaryDirectory(prefix="audit-") as exchange:
        build_server(Desk(folders, options, Path(exchange))).run()
