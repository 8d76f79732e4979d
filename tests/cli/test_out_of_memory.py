"""Exit 1 means a finding, so a process that runs out of memory must not end with it."""

import json

import pytest

from tests.support import run_audit


@pytest.mark.parametrize(("command", "code"), [("check", 4), ("batch", 3)])
def test_running_out_of_memory_ends_in_one_line(command, code, tmp_path, monkeypatch):
    def exhausted(*_args, **_options):
        raise MemoryError

    monkeypatch.setattr("auditor.engine.quick_check.check_session", exhausted)
    log = tmp_path / "run.jsonl"
    log.write_text(json.dumps({"type": "message", "from": "agent", "text": "Sent."}))
    run = run_audit(command, log)
    assert run.code == code
    assert (run.out + run.err).count("out of memory") == 1
    assert "Traceback" not in run.err
