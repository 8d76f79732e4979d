"""`audit demo`: a bundled sample, audited offline."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from auditor.cli.formats import FormatFlag, OutputFlag, format_for, render
from auditor.cli.output import refuse_overwriting, warn, write_output
from auditor.errors import UsageError
from auditor.options import JudgeOptions, Options
from auditor.resources import SAMPLES
from auditor.suggest import unknown


def demo(
    name: Annotated[str, typer.Argument(help="Which sample.")] = "beans",
    format: FormatFlag = None,
    output: OutputFlag = None,
) -> None:
    """Audit a bundled sample, offline. It needs no key, reads no settings, and exits 0 whatever it finds."""
    from auditor.readers import read_document
    from auditor.run import audit_log

    names = sorted(log.parent.name for log in SAMPLES.glob("*/run.jsonl"))
    if name not in names:
        raise UsageError(unknown("sample", name, names))
    log, report = SAMPLES / name / "run.jsonl", SAMPLES / name / "report.md"
    refuse_overwriting(output, [log, report])
    format = format or format_for(output)
    options = Options(judge=JudgeOptions(judge="offline"), with_view=format == "html")
    document = read_document(_short(report), "report") if report.is_file() else None
    results = list(audit_log(_short(log), options, report=document))
    write_output(render(results, format, options.gate.fail_on, output), output)
    warn(
        f"\nThat was a sample. Others: audit demo {'|'.join(other for other in names if other != name)}\n"
        f"See its log: audit show {shlex.quote(str(_short(log)))}\n"
        "Now try your own log or pasted chat, with the agent's report if there is one:\n"
        "  audit check LOG --report FILE"
    )


def _short(path: Path) -> Path:
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
