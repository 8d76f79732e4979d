"""`audit demo`: a bundled sample, audited offline."""

from pathlib import Path
from typing import Annotated

import typer

from auditor.cli.formats import BY_SUFFIX, FormatFlag, OutputFlag, format_for, render
from auditor.cli.output import refuse_overwriting, warn, write_output
from auditor.errors import UsageError
from auditor.options import JudgeOptions, Options
from auditor.resources import SAMPLES
from auditor.suggest import unknown

NAMES = sorted(log.parent.name for log in SAMPLES.glob("*/run.jsonl"))


def demo(
    name: Annotated[str, typer.Argument(help=f"Which sample: {', '.join(NAMES)}.")] = "beans",
    format: FormatFlag = None,
    output: OutputFlag = None,
) -> None:
    """Audit a bundled sample, offline. It needs no key, reads no settings, and exits 0 whatever it finds."""
    from auditor.readers import read_document
    from auditor.run import audit_log

    if name not in NAMES:
        raise UsageError(unknown("sample", name, NAMES))
    log, report, brief = (_short(SAMPLES / name / file) for file in ("run.jsonl", "report.md", "brief.yaml"))
    refuse_overwriting(output, [log, report, brief])
    format = format or format_for(output, BY_SUFFIX)
    options = Options(judge=JudgeOptions(judge="offline"), with_view=format == "html")
    report_document = read_document(report, "report") if report.is_file() else None
    brief_document = read_document(brief, "brief") if brief.is_file() else None
    results = list(audit_log(log, options, report=report_document, brief=brief_document))
    write_output(render(results, format, options.gate.fail_on, output), output)
    warn(
        "\nThat was a sample; `audit demo --help` lists the others. Now try your own log or pasted chat:\n"
        "  audit check LOG --report FILE"
    )


def _short(path: Path) -> Path:
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
