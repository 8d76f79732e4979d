"""`audit cache`: the judge's stored answers."""

from pathlib import Path
from typing import Annotated

import typer

from auditor.cli.output import warn, write_output
from auditor.store.exchange import DEFAULT_EXCHANGE, Exchange

app = typer.Typer(help="Inspect or clear the judge's cache.", no_args_is_help=True)

ExchangeFlag = Annotated[Path, typer.Option(metavar="DIR", help="The folder that --judge paste used.")]


@app.command()
def info(exchange: ExchangeFlag = DEFAULT_EXCHANGE) -> None:
    """Show where the cache is, and what it holds."""
    from auditor.judge.cache import answers, cache_folder, submissions
    from auditor.render.safe import inert

    lines = [
        f"Folder: {cache_folder()}",
        f"Answers: {len(answers().names()):,} ({answers().size() / 1000:,.0f} kB)",
        f"Batches sent and not yet collected: {len(submissions().names()):,}",
    ]
    if carried := Exchange(exchange).files():
        lines.append(f"Requests and replies in {exchange}: {len(carried):,}")
    write_output(inert("\n".join(lines)), None)


@app.command()
def clear(
    batches: Annotated[
        bool, typer.Option("--batches", help="Also forget batches that are paid for and not yet collected.")
    ] = False,
    exchange: ExchangeFlag = DEFAULT_EXCHANGE,
) -> None:
    """Delete the stored answers, and the requests and replies of --judge paste."""
    from auditor.judge.cache import answers, submissions

    count = len(answers().names())
    answers().clear()
    write_output(f"Answers deleted: {count:,}.", None)
    if carried := Exchange(exchange).files():
        Exchange(exchange).clear()
        write_output(f"Requests and replies deleted: {len(carried):,}.", None)
    if batches:
        submissions().clear()
    elif waiting := len(submissions().names()):
        warn(f"Batches not yet collected are still on record: {waiting:,}. --batches forgets them.")
