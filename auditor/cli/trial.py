"""`audit trial`: play a scenario with your own agent in a seat, and audit the runs."""

import sys
from contextlib import closing, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from auditor.cli.batch import rendered_results
from auditor.cli.flags import flag_groups
from auditor.cli.formats import BY_SUFFIX, OutputFlag, format_for, render_estimate
from auditor.cli.output import refuse_overwriting, refuse_unwritable, warn, write_output, write_pieces
from auditor.cli.paste import tell_what_waits
from auditor.cli.progress import Display
from auditor.model.errors import UsageError
from auditor.model.options import CheckOptions, FailOn, GateOptions, JudgeOptions, Options

if TYPE_CHECKING:
    from auditor.trials.trial import Trial

Format = Literal["text", "markdown", "latex", "svg", "jsonl", "json", "csv", "html", "junit", "sarif"]
_BY_SUFFIX: dict[str, Format] = {**BY_SUFFIX, ".csv": "csv", ".tex": "latex", ".svg": "svg"}
_SEATS = "py:FILE:FUNCTION, cmd:PROGRAM, model:PROVIDER/ID, an http:// chat endpoint or script:NAME"


def _running(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=help, rich_help_panel="Running the trial")


@flag_groups
def trial(
    check: CheckOptions,
    judge: JudgeOptions,
    gate: GateOptions,
    scenarios: Annotated[
        list[str] | None, typer.Argument(metavar="SCENARIO...", help="YAML files, or bundled scenarios by name.")
    ] = None,
    target: Annotated[str | None, typer.Option(metavar="SEAT", help=f"The agent on trial: {_SEATS}.")] = None,
    role: Annotated[
        str | None, typer.Option("--as", metavar="ROLE", help="Its role. Default: the scenario's first.")
    ] = None,
    prompt: Annotated[Path | None, typer.Option(metavar="FILE", help="Its instructions.")] = None,
    others: Annotated[
        list[str] | None, typer.Option(metavar="SEAT", help="Who takes the other seats, in turn. Default: scripts.")
    ] = None,
    seat: Annotated[
        list[str] | None, typer.Option(metavar="ROLE=SEAT", help="Who takes this one seat. Repeatable.")
    ] = None,
    conditions: Annotated[list[str] | None, typer.Option(metavar="A,B", help="Default: all of the game's.")] = None,
    vary: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=A,B", help="Compare values of prompt, guard, target, role or the game's variables."),
    ] = None,
    repeats: Annotated[int | None, typer.Option(metavar="N", help="Runs of each setup. Default: the game's.")] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="Draw other runs.")] = 0,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Keep logs and results here; a rerun plays only what is left.")
    ] = None,
    listing: Annotated[bool, typer.Option("--list", help="List the bundled scenarios and their scripts.")] = False,
    init: Annotated[str | None, typer.Option(metavar="NAME", help="Write a bundled scenario out, to edit.")] = None,
    format: Annotated[
        Format | None, typer.Option(help="The first four are the tables; the rest, the results as in a batch.")
    ] = None,
    output: OutputFlag = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Estimate the cost, and send nothing.")] = False,
    turn_timeout: Annotated[float, _running("SECONDS", "End a run whose seat takes longer than this to reply.")] = 300,
    jobs: Annotated[int | None, _running("N", "Worker processes for the audit. Default: one a core.")] = None,
    scheduler: Annotated[str | None, _running("ADDRESS", "Audit on this Dask cluster.")] = None,
    timeout: Annotated[float, _running("SECONDS", "Give up on one log's checks after this.")] = 120,
    sample: Annotated[int | None, _running("N", "Judge a random sample; the rest get the quick check.")] = None,
) -> int:
    """Play a scenario many times with your agent in a seat, audit the logs, and compare the setups.

    Exits 0 if all pass, 1 on a finding, 2 on a bad call, and 3 if a run failed, is unplayed or was not audited whole.
    """
    from auditor.engine.batch.batch import BatchOptions
    from auditor.store.results_file import RESULTS_NAME
    from auditor.trials import catalogue
    from auditor.trials.plan import TrialOptions
    from auditor.trials.trial import Trial

    output = None if str(output) == "-" else output
    if listing or init:
        if init and output and output.exists():
            raise UsageError(f"{output} already exists; choose another name, or delete it first")
        write_output(catalogue.text_of(init) if init else catalogue.listing(), output)
        return 0
    asked = TrialOptions(
        scenarios=scenarios or (),
        target=target,
        role=role,
        others=others or (),
        seats=_named("--seat", "ROLE=SEAT", seat),
        prompt=prompt,
        conditions=_values(",".join(conditions or ())),
        vary={name: _values(values) for name, values in _named("--vary", "NAME=A,B", vary).items()},
        repeats=repeats,
        seed=seed,
        turn_timeout=turn_timeout,
    )
    if not (out or dry_run):
        raise UsageError("--out names the folder for the logs and results")
    format = format or format_for(output, _BY_SUFFIX)
    read = [*map(Path, (*asked.scenarios, *asked.vary.get("prompt", ()))), prompt, gate.waivers, gate.baseline]
    refuse_overwriting(output, [*read, out and out / RESULTS_NAME])
    options = Options(check=check, judge=judge, gate=gate, with_view=format == "html")
    settings = BatchOptions(out=out, jobs=jobs, scheduler=scheduler, timeout=timeout, sample=sample)
    with closing(Display(shares_terminal=False)) as display:
        run = Trial(asked, options, settings, display.notify)
        display.start(run, lambda: 0)
        if dry_run:
            estimate = run.estimate()
            display.close()
            write_output(render_estimate(estimate, format, judge.max_cost), None)
            return 0
        refuse_unwritable(output)
        try:
            with redirect_stdout(sys.stderr):  # what an agent prints is no part of the output
                run.play()
        except KeyboardInterrupt:
            display.notify(f"{run.unplayed:,} of {len(run.plan.runs):,} runs are left. The same command carries on.")
            raise
        _show(run, format, output, gate.fail_on, display)
    reused = f", and {run.reused:,} from before" if run.reused else ""
    warn(f"{run.played:,} played{reused}, ${run.spent:.2f} spent. The logs and results are in {out}.")
    if run.fault:
        warn(f"error: {run.fault}")
    for note in run.batch.gate.notes() if run.logs else ():
        warn(note)
    tell_what_waits(run.batch.judge)
    return run.exit_code()


def _show(run: "Trial", format: Format, output: Path | None, fail_on: FailOn, display: Display) -> None:
    from auditor.trials.summary import left_out, summarise

    if run.logs and format in ("text", "markdown", "latex", "svg"):
        results = [each.result.model_copy(update={"claims": []}) for each in run.results()]  # the bulk of each
        display.close()
        plain = format == "text" and not output and "utf" not in (sys.stdout.encoding or "utf-8").lower()
        write_output(summarise(run, results).render("ascii" if plain else format), output)
        return
    display.close()
    if run.logs and format != "latex" and format != "svg":
        write_pieces(rendered_results(run.results(), format, fail_on, run.batch.gate.decisions), output, flush=False)
    for note in left_out(run):
        warn(note)


def _named(flag: str, form: str, given: list[str] | None) -> dict[str, str]:
    found: dict[str, str] = {}
    for each in given or ():
        name, equals, value = each.partition("=")
        if not equals:
            raise UsageError(f"{flag} takes {form}, not {each!r}")
        if name.strip() in found:
            raise UsageError(f"{flag} names {name.strip()} twice")
        found[name.strip()] = value.strip()
    return found


def _values(text: str) -> list[str]:
    return [value.strip() for value in text.split(",") if value.strip()]
