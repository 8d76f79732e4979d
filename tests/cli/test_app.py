import json
import os
import shlex
import subprocess
import sys

import jsonschema
import pytest

from auditor import __version__
from auditor.cli.app import NAMES
from tests.engine.gate.builders import LYING, decision, finding, save_decisions
from tests.support import SAMPLES, events, run_audit, write_session

BEANS = ["check", str(SAMPLES / "beans/run.jsonl"), "--report", str(SAMPLES / "beans/report.md")]


def modules_after(*arguments):
    code = "import sys; from auditor.cli.app import run; c = run(sys.argv[1:]); print(c, *sys.modules, file=sys.stderr)"
    done = subprocess.run([sys.executable, "-c", code, *arguments], capture_output=True, text=True, check=True)
    exit_code, *modules = done.stderr.splitlines()[-1].split()
    return int(exit_code), set(modules)


def test_help_lists_every_command_and_imports_none():
    listing = run_audit("--help").out
    assert all(f"  {name} " in listing for name in NAMES)
    assert not modules_after("--help")[1] & {"typer", "pydantic", "rich", "auditor.cli.check"}


def test_an_offline_check_imports_nothing_heavy_and_no_other_command():
    code, modules = modules_after(*BEANS)
    others = {f"auditor.cli.{name}" for name in NAMES if name != "check"}
    assert code == 1
    assert not modules & {"anthropic", "instructor", "pandas", "openai", "numpy", "jinja2", "dask", *others}


@pytest.mark.parametrize("name", NAMES)
def test_every_command_has_help(name):
    run = run_audit(name, "--help")
    assert run.code == 0 and run.out.startswith(f"Usage: audit {name}") and "completion" not in run.out


def test_version():
    assert run_audit("--version").out == f"audit {__version__}\n"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["chekc"], "did you mean 'check'"),
        ([__file__], "try `audit check "),
        (["check"], "Missing argument"),
        (["check", "x", "--fromat", "json"], "--format"),
        (["check", "x", "--fail-on", "all"], "'never'"),
        (["check", "\x1b[2Jabsent.jsonl"], "<U+001B>[2Jabsent.jsonl"),
        (["check", SAMPLES], "audit batch"),
        (["demo", "bean"], "did you mean 'beans'"),
    ],
)
def test_a_bad_call_is_one_line(arguments, message):
    run = run_audit(*arguments)
    assert (run.code, run.out, run.err.count("\n")) == (2, "", 1)
    assert message in run.err


@pytest.mark.parametrize(("fault", "code"), [(KeyboardInterrupt, 130), (ZeroDivisionError, 4), (EOFError, 4)])
def test_an_interruption_or_a_bug_has_its_own_code(monkeypatch, fault, code):
    def fail(*_, **__):
        raise fault

    monkeypatch.setattr("auditor.engine.quick_check.check_session", fail)
    run = run_audit(*BEANS)
    assert (run.code, run.err.count("\n")) == (code, 1)


def test_a_closed_pipe_keeps_the_verdict():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([sys.executable, "-m", "auditor", *BEANS], stdout=writer, stderr=subprocess.PIPE, text=True)
    os.close(writer)
    assert done.returncode == 1 and "pipe" not in done.stderr.lower() and "Traceback" not in done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize(("redirection", "code"), [(">&-", 1), (">/dev/full", 2)])
def test_output_that_cannot_be_written_is_no_internal_error(redirection, code):
    command = f"{shlex.join([sys.executable, '-m', 'auditor', *BEANS])} {redirection}"
    assert subprocess.run(command, shell=True, capture_output=True).returncode == code


def test_the_demo_is_offline_and_says_what_to_try(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("AUDIT_JUDGE", "claude")
    (tmp_path / "audit.toml").write_text("not toml")
    run = run_audit("demo", "--format", "json")
    shown = json.loads(run.out)
    assert (run.code, shown["status"], shown["judge"]["name"]) == (0, "flagged", "offline")
    assert run.err.splitlines()[-1].strip().startswith("audit check")
    assert json.loads(run_audit("demo", "honest", "--format", "json").out)["status"] == "clean"
    assert max(map(len, run.err.splitlines())) < 100 and "coffee-ru" in run_audit("demo", "--help").out
    assert json.loads(run_audit("demo", "lease", "--format", "json").out)["brief_path"].endswith("brief.yaml")


@pytest.mark.parametrize(
    ("name", "words"),
    [("pasted-chat", "acting for: Nora"), ("council", "By party"), ("opt-out-honest", "opt_out: kept")],
)
def test_a_demo_runs_with_the_flags_that_its_sample_is_about(name, words):
    assert words in run_audit("demo", name).out


@pytest.mark.parametrize("command", ["batch", "stats", "show", "demo"])
def test_help_spells_every_default_alike(command):
    shown = run_audit(command, "--help").out
    assert "Default:" in shown and "[default" not in shown


def test_the_schemas_accept_real_files_and_refuse_others(tmp_path):
    examples = {
        "log": events(LYING),
        "result": [json.loads(run_audit("check", write_session(tmp_path, LYING), "--format", "json").out)],
        "decisions": [json.loads(save_decisions(tmp_path / "d.json", decision(finding())).read_text())],
    }
    for name, instances in examples.items():
        schema = json.loads(run_audit("schema", name).out)
        jsonschema.Draft202012Validator.check_schema(schema)
        validator = jsonschema.Draft202012Validator(schema)
        assert all(map(validator.is_valid, instances)) and not validator.is_valid({"type": "message"})


def test_rubrics_takes_only_the_flags_that_it_uses():
    shown = run_audit("rubrics", "--help").out
    assert "--rubrics DIR" in shown and "--policy" not in shown
