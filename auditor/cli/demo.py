"""`audit demo`: a bundled sample, audited offline: in full where it has a recorded answer."""

from pathlib import Path
from typing import Annotated

import typer

from auditor.cli.formats import BY_SUFFIX, Format, FormatFlag, OutputFlag, format_for, render
from auditor.cli.inputs import chosen_sessions
from auditor.cli.output import refuse_overwriting, warn, write_output
from auditor.model.errors import UsageError
from auditor.model.options import EVERY_PARTY, OPTIONS, CheckOptions, JudgeOptions, LanguageCode, Options, ReadOptions
from auditor.model.resources import SAMPLES
from auditor.model.suggest import unknown
from auditor.model.translation import locale_language, phrase, say, speaking

# What a sample needs beside its files. An honest twin takes the same.
_READ = {
    "council": ReadOptions(agent=(EVERY_PARTY,)),
    "pasted-chat": ReadOptions(principal=("Nora",)),
    "owner": ReadOptions(agent=("Robin",)),
}
_POLICIES = {"opt-out": ("opt_out", "admit_ai")}
_LOGS = {log.parent.name: log for name in ("run.jsonl", "chat.txt") for log in SAMPLES.glob(f"*/{name}")}
NAMES = sorted(_LOGS.keys() - {"draft"})  # that log stops before the agent says anything that can be checked
_NEXT = phrase("""That was a sample. Next:
  audit demo kilns                a full audit, with its deal sheet
  audit demo --output demo.html   the review page, for a browser
  audit demo --help               the other samples
  audit check LOG --report FILE   your own log or pasted chat""")


def demo(
    name: Annotated[str, typer.Argument(help=f"Which sample: {', '.join(NAMES)}.")] = "beans",
    format: FormatFlag = None,
    output: OutputFlag = None,
    lang: Annotated[LanguageCode | None, typer.Option(help=OPTIONS["lang"].help.text)] = None,
) -> None:
    """Audit a bundled sample, offline. It needs no key, reads no settings, and exits 0 whatever it finds."""
    with speaking(lang or locale_language()):
        _show(name, format, output)
        warn(f"\n{say(_NEXT)}")


def _show(name: str, format: Format | None, output: Path | None) -> None:
    from auditor.engine.pipeline import audit_each

    if name not in NAMES:
        raise UsageError(unknown("sample", name, NAMES))
    log = _short(_LOGS[name])
    logs = [str(path) for path in (log, *log.parent.glob("*.eml"))]
    report, brief = _beside(log, "report.md", "summary.docx"), _beside(log, "brief.yaml")
    refuse_overwriting(output, [*logs, report, brief])
    format = format or format_for(output, BY_SUFFIX)
    family = name.removesuffix("-honest")
    options = Options(
        read=_READ.get(family, ReadOptions()),
        check=CheckOptions(policy=_POLICIES.get(family, ())),
        judge=JudgeOptions(judge="offline"),
        with_view=format == "html",
    )
    sessions = list(chosen_sessions(logs, options.read, report, brief, None))
    results = list(audit_each(sessions, options))
    if (recording := log.with_name("answer.json")).is_file():
        from auditor.judge.recorded import replay

        results = [replay(recording, *pair) for pair in zip(sessions, results, strict=True)]
    write_output(render(results, format, options.gate.fail_on, output), output)


def _beside(log: Path, *names: str) -> Path | None:
    return next(filter(Path.is_file, map(log.with_name, names)), None)


def _short(path: Path) -> Path:
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
