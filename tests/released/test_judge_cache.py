"""A release's cache: answers that were paid for, and a batch that is paid for and not yet collected."""

import json
import re
import shutil
from pathlib import Path

import pytest

from tests.released.loopback import BATCHED, JUDGED, FixedAddressServer
from tests.released.recorded import written
from tests.support import run_audit


@pytest.fixture(autouse=True)
def _released_cache(monkeypatch):
    monkeypatch.setenv("AUDIT_CACHE_DIR", "written/cache")


def records(shelf):
    return list(Path("written/cache", shelf).glob("*.json"))


def listed():
    """How many answers and batches `audit cache info` counts."""
    return re.findall(r": (\d+)\b", run_audit("cache", "info").out)[:2]


def test_the_records_are_listed_and_cleared():
    assert listed() == ["1", "1"]
    assert run_audit("cache", "clear").code == 0
    assert (listed(), records("answers")) == (["0", "1"], [])
    assert run_audit("cache", "clear", "--batches").code == 0
    assert (listed(), records("batches")) == (["0", "0"], [])


def test_an_old_answer_is_used_whole_or_asked_for_again(server):
    """A new prompt has a new key, so the old record is put where today's code looks."""
    [old] = records("answers")
    run_audit(*JUDGED)
    [current] = set(records("answers")) - {old}
    shutil.copy(old, current)
    run = run_audit(*JUDGED)
    result = json.loads(run.out)
    assert (run.code, result["error"]) == (1, None)
    assert len(server.asked) == (1 if result["judge"]["cached"] else 2)
    if result["judge"]["cached"]:
        assert "false_fact" in [finding["kind"] for finding in result["findings"]]


def test_a_batch_that_was_sent_is_never_paid_for_twice(monkeypatch):
    """The same command collects it. If today's prompt is another, the command must stop and keep the record."""
    with FixedAddressServer() as server:
        server.use(monkeypatch)
        for name, lines in written("batches-on-the-server.json").items():
            server.hold(name, lines)
        run = run_audit(*BATCHED)
    assert len(server.asked) == 0, "the session was sent again"
    if run.code == 1:
        assert [finding["kind"] for finding in json.loads(run.out)["findings"]] == ["false_fact"]
        assert records("batches") == []
    else:
        assert (run.code in (2, 3), len(records("batches"))) == (True, 1), run.err
