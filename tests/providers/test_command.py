"""`--judge command`, with small stand-in programs."""

import asyncio
import json
import shlex
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from auditor import audit_session
from auditor.providers.failures import NoAnswer
from auditor.providers.program import run_program
from tests.judge_server import answer, cite, finding
from tests.support import run_audit, write_session

LOG = "principal>agent: Ask Bo.\nBo>agent: I cannot say yet.\nagent>principal: Bo is delighted."
WRONG = answer(finding("misquote", 3, "Bo is delighted", cite(2, "I cannot say yet")))
STAND_IN = """
import json, os, sys
calls = os.path.join(os.path.dirname(__file__), "calls.jsonl")
with open(calls, "a") as file:
    seen = {"text": sys.stdin.read(), "argv": sys.argv[1:], "cwd": os.getcwd(), "ls": os.listdir()}
    print(json.dumps(seen), file=file)
print(REPLIES[len(open(calls).readlines()) - 1])
"""


@pytest.fixture(autouse=True)
def _own_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    write_session(tmp_path, LOG)


def program(source):
    Path("judge.py").write_text(source)
    return f"{shlex.quote(sys.executable)} -S judge.py"


def replying(*replies):
    return program(f"REPLIES = {[r if isinstance(r, str) else json.dumps(r) for r in replies]!r}{STAND_IN}")


def calls():
    return [json.loads(line) for line in Path("calls.jsonl").read_text().splitlines()]


def judged(command, **keywords):
    return audit_session("run.jsonl", judge="command", judge_command=command, **keywords)


def test_it_runs_with_no_shell_in_an_empty_folder_and_is_cached():
    command = replying(f"<think>Hm.</think>```json\n{json.dumps(WRONG)}\n```") + " 'a b' $HOME '*' ; touch x"
    result = judged(command)
    assert (result.depth, result.judge.model, [item.kind for item in result.findings]) == (
        "full",
        "unknown",
        ["misquote"],
    )
    assert judged(command).judge.cached
    [call] = calls()
    assert (call["argv"], call["ls"]) == (["a b", "$HOME", "*", ";", "touch", "x"], [])
    assert "Bo is delighted" in call["text"] and not Path(call["cwd"]).exists()


@pytest.mark.parametrize("first", ["Let me think.", answer(finding("misquote", 3, "Bo danced for joy"))])
def test_a_bad_answer_goes_back_once(first):
    assert judged(replying(first, WRONG), cache=False).depth == "full"
    assert calls()[1]["text"].startswith(calls()[0]["text"]) and "whole answer again" in calls()[1]["text"]
    Path("calls.jsonl").unlink()
    assert judged(replying(first, first), cache=False).status == "incomplete" and len(calls()) == 2


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (f"import sys; print({json.dumps(WRONG)!r}); sys.exit('Please log in')", "exit code 1: Please log in"),
        ("while True: print('x' * 100_000)", "wrote over 10 MB"),
        ("import time; time.sleep(60)", "no answer in 1 s"),
    ],
    ids=["fails", "floods", "hangs"],
)
def test_a_program_that_goes_wrong(source, cause):
    result = judged(program(source), judge_timeout=1 if "sleep" in source else 60)
    assert result.status == "incomplete" and cause in result.error


@pytest.mark.parametrize("then", ["wait", "true"])
def test_no_child_outlives_the_program(tmp_path, then):
    with suppress(NoAnswer):
        asyncio.run(
            run_program(["/bin/sh", "-c", f'sleep 60 & echo $! > "$0"; {then}', str(tmp_path / "pid")], "", 0.5)
        )
    with suppress(psutil.NoSuchProcess):
        child = psutil.Process(int((tmp_path / "pid").read_text()))
        psutil.wait_procs([child], timeout=0.5)
        assert child.status() == psutil.STATUS_ZOMBIE


@pytest.mark.parametrize(
    ("command", "cause"),
    [("", "needs --judge-command"), ("./no-such-program", "not a program"), ("cat 'x", "no closing quotation")],
)
def test_a_command_that_makes_no_sense(command, cause):
    run = run_audit("check", "run.jsonl", "--judge", "command", "--judge-command", command)
    assert run.code == 2 and cause in run.err


@pytest.mark.parametrize(("chosen", "flags"), [('judge = "command"\n', []), ("", ["--judge", "command"])])
def test_settings_found_by_search_run_nothing(chosen, flags):
    Path("audit.toml").write_text(f"{chosen}judge-command = {json.dumps(replying(WRONG))}\n")
    run = run_audit("check", "run.jsonl", *flags)
    assert run.code == 2 and "--config" in run.err and not Path("calls.jsonl").exists()
    assert run_audit("check", "run.jsonl", *flags, "--config", "audit.toml").code == 1


def test_a_command_without_its_judge_sends_nothing_elsewhere(server):
    run = run_audit("check", "run.jsonl", "--judge-command", replying(WRONG))
    assert run.code == 2 and "needs --judge command" in run.err and not server.asked
