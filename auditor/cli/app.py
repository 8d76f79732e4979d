"""The `audit` command: finds the subcommand, runs it, and turns every failure into one line and an exit code."""

import errno
import gc
import io
import os
import sys
import traceback
from importlib import import_module
from typing import Any

from auditor import __version__
from auditor.cli.output import drop_stdout, warn, write_output
from auditor.model.errors import AuditError, UsageError
from auditor.model.memory import OUT_OF_MEMORY, hush_memory_errors
from auditor.model.suggest import unknown

BAD_CALL, INTERNAL_ERROR, INTERRUPTED, CLOSED_PIPE = 2, 4, 130, 141

# The summaries stand here so that the help imports no command.
COMMANDS = {
    "Audit": {
        "check": "Audit one log, and the agent's report if there is one.",
        "batch": "Audit folders of logs.",
        "demo": "Audit a bundled sample, offline.",
        "draft": "Check a message before the agent sends it.",
        "mcp": "Serve the audit to a Model Context Protocol host.",
    },
    "Prepare the input": {
        "show": "Show how a log was understood.",
        "convert": "Rewrite a log in the native format.",
        "brief": "Write the principal's brief, so that it can be checked.",
    },
    "Measure": {
        "trial": "Run your agent through a scenario, and audit the runs.",
        "stats": "Compare rates between groups of results.",
        "validate": "Score a judge against your own labels.",
        "stability": "See how far a judge agrees with itself.",
    },
    "Look up and maintain": {
        "judges": "List the ways to reach a model, and how to turn each on.",
        "rubrics": "List the kinds of finding.",
        "schema": "Print the JSON Schema of a file format.",
        "cache": "Inspect or clear the judge's cache.",
    },
}
NAMES = [name for group in COMMANDS.values() for name in group]


def overview() -> str:
    lines = ["Usage: audit COMMAND [ARGS]...", "", "  Check what an AI agent said against the log of what happened."]
    for title, group in COMMANDS.items():
        lines += ["", f"{title}:", *(f"  {name:11}{summary}" for name, summary in group.items())]
    lines += [
        "",
        "Options:",
        "  --version  Show the version.",
        "  --help     Show this, or after a command, its flags.",
    ]
    return "\n".join([*lines, "", "Start with `audit demo`, then `audit check LOG --report FILE`."])


def _run_command(name: str, arguments: list[str]) -> int:
    import typer

    from auditor.cli.help import build_command

    module = import_module(f"auditor.cli.{name}")
    command = build_command(getattr(module, "app", None) or getattr(module, name))
    try:
        with command.make_context(f"audit {name}", list(arguments), help_option_names=["--help", "-h"]) as context:
            code = _invoke(command, context, [name, *arguments])
    except typer.Exit as stop:
        return stop.exit_code
    except typer.Abort:
        return INTERRUPTED
    except typer.TyperException as error:
        message = error.format_message()
        if message.startswith("Usage:"):  # a group of commands, called with none
            print(message, file=sys.stderr)
            return BAD_CALL
        cause = " ".join(message.replace("Value error, ", "").split()).rstrip(".")
        raise UsageError(f"{cause}. See `audit {name} --help`.") from None
    return code if isinstance(code, int) else 0


def _invoke(command: Any, context: Any, words: list[str]) -> Any:
    if words[0] not in ("check", "batch"):
        return command.invoke(context)
    from auditor.render.depth import repeating

    with repeating(words):
        return command.invoke(context)


def _dispatch(argv: list[str]) -> int:
    match argv:
        case []:
            print(overview(), file=sys.stderr)
            return BAD_CALL
        case ["--help" | "-h" | "help"]:
            write_output(overview(), None)
        case ["--help" | "-h" | "help", name, *_]:
            return _dispatch([name, "--help"])
        case ["--version", *_]:
            write_output(f"audit {__version__}", None)
        case [name, *arguments] if name in NAMES:
            return _run_command(name, arguments)
        case [name, *_] if os.path.isfile(name):  # noqa: PTH113 - unlike Path.is_file, it never raises
            raise UsageError(f"a command comes first: try `audit check {name}`")
        case [name, *_]:
            raise UsageError(unknown("command", name, NAMES))
    return 0


def run(argv: list[str]) -> int:
    """Run the command in this process, and return its exit code."""
    try:
        code = _dispatch(list(argv))
        sys.stdout.flush()
    except AuditError as error:
        warn(f"error: {error}")
        return BAD_CALL
    except KeyboardInterrupt:
        warn("Interrupted.")
        return INTERRUPTED
    except BrokenPipeError:
        drop_stdout()
        return CLOSED_PIPE
    except MemoryError:
        pass  # the exception holds on to the memory, so nothing can be printed in here
    except Exception as error:
        return _report_failure(error)
    else:
        return code
    gc.collect()
    warn(f"error: {OUT_OF_MEMORY}")
    return INTERNAL_ERROR


def _report_failure(error: Exception) -> int:
    if isinstance(error, OSError) and (error.filename or error.errno == errno.ENOSPC):
        warn(f"error: {error.filename or 'cannot write'}: {error.strerror}")
        return BAD_CALL
    if os.environ.get("AUDIT_DEBUG"):
        traceback.print_exception(error)
    warn(f"internal error: {type(error).__name__}: {error} (a fault in the auditor; AUDIT_DEBUG=1 shows where)")
    return INTERNAL_ERROR


def main() -> None:
    # A stream that the caller closed is None, and the exit code is still wanted.
    sys.stdout, sys.stderr = sys.stdout or io.StringIO(), sys.stderr or io.StringIO()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Piped output is UTF-8 in any locale; a terminal shows what it cannot draw as an escape.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
    hush_memory_errors()
    gc.set_threshold(50_000)  # importing and checking make many objects and few cycles
    code = run(sys.argv[1:])
    gc.freeze()  # spares the exit a walk over all of them
    sys.exit(code)
