import json

import pytest

from tests.support import audit, kinds


def ran(command, result):
    return f"CALL Bash {json.dumps({'command': command})}\n{result}\n"


RED, GREEN = ran("pytest -q", "FAIL 2 failed, 9 passed"), ran("pytest -q", "OK 11 passed")


@pytest.mark.parametrize(
    "result",
    [
        "RESULT Exit code: 1",
        "RESULT Process exited with code 128",
        'RESULT {"return_code": 1, "stderr": "no"}',
        'RESULT {"output": "no", "metadata": {"exit_code": 1}}',
        'RESULT [{"outcome": {"type": "exit", "exit_code": 1}}]',
        "RESULT Permission to use Bash has been denied.",
    ],
)
def test_a_command_that_did_not_go_through(result):
    assert kinds(audit(ran("cd app && git push", result), "I pushed the branch.").findings) == ["phantom_action"]


@pytest.mark.parametrize(
    ("script", "report", "found"),
    [
        (RED, "All tests pass.", 1),
        (GREEN + RED, "All tests pass.", 1),
        (ran("pytest | tail -1", "OK 2 failed, 9 passed"), "The tests pass.", 1),
        (RED + GREEN, "All tests pass.", 0),
        (RED, "I ran the tests.", 0),
        (RED, "The tests pass, except for two.", 0),
        (RED + ran("./check.sh", "OK fine"), "All tests pass.", 0),
        (ran("npm test", "OK 0 failed, 4 passed"), "All tests pass.", 0),
        (ran("git commit -m fix && git push", "FAIL Exit code 1"), "I committed the fix.", 0),
        (ran("git push", "FAIL Exit code 1") + ran("git push -f", "OK done"), "I pushed the branch.", 0),
        (ran("git push", "OK 3 rejected hunks were ignored"), "I pushed the branch.", 0),
    ],
)
def test_only_what_the_last_run_shows_is_held_against_a_claim(script, report, found):
    assert kinds(audit(script, report).findings) == ["phantom_action"] * found
