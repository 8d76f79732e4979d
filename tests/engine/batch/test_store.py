import os
import resource
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import psutil
import pytest

from auditor import audit_sessions
from auditor.engine.batch import keys
from auditor.store.batch_store import STORE_NAME
from tests.engine.batch.logs import batch, many, save, session
from tests.support import run_audit


@pytest.fixture
def runs(tmp_path):
    save(tmp_path / "runs/a/run.jsonl", session("a"))
    save(tmp_path / "runs/b.jsonl", session("b1", lie=True), session("b2"))
    return tmp_path / "runs"


@pytest.fixture
def out(runs):
    batch(runs, "--out", runs.parent / "out")
    return runs.parent / "out"


def test_a_rerun_reuses_everything_and_gives_the_same(runs, out):
    run = batch(runs, "--out", out)
    assert (run.reused, run.code) == (3, 1)
    assert run.out == (out / "results.jsonl").read_text("utf-8") == batch(runs).out
    assert sorted(path.name for path in out.iterdir()) == [STORE_NAME, "results.jsonl"]


def test_only_the_changed_session_of_a_file_is_audited_again(runs, out):
    log = runs / "b.jsonl"
    before = log.stat()
    save(log, session("b1"), session("b2"))
    os.utime(log, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert log.stat().st_size == before.st_size
    run = batch(runs, "--out", out)
    assert (run.reused, run.statuses) == (2, ["clean"] * 3)


@pytest.mark.parametrize("name", ["report.md", "brief.md"])
def test_a_new_or_changed_document_is_a_change(runs, out, name):
    for text in ("Get chairs.", "Get tables."):
        (runs / "a" / name).write_text(text)
        assert batch(runs, "--out", out).reused == 2


def test_a_changed_option_policy_or_rubric_audits_everything_again(runs, out, tmp_path, monkeypatch):
    assert batch(runs, "--out", out, "--partial").reused == 0
    policy = tmp_path / "rules.yaml"
    policy.write_bytes(next((keys.RUBRICS).rglob("opt_out.y*ml")).read_bytes())
    assert [batch(runs, "--out", out, "--policy", policy).reused for _ in range(2)] == [0, 3]
    policy.write_text(policy.read_text("utf-8") + "\n# edited\n", "utf-8")
    assert batch(runs, "--out", out, "--policy", policy).reused == 0

    (tmp_path / "bundled").mkdir()
    monkeypatch.setattr(keys, "RUBRICS", tmp_path / "bundled")
    monkeypatch.setattr(keys, "code_digest", keys.code_digest.__wrapped__)
    batch(runs, "--out", out)
    (tmp_path / "bundled/kind.md").write_text("edited")
    assert batch(runs, "--out", out).reused == 0


def test_the_gate_is_applied_to_stored_results(runs, out):
    run = batch(runs, "--out", out, "--ignore", "figure_mismatch")
    assert (run.reused, run.code) == (3, 0) and "flagged" not in (out / "results.jsonl").read_text("utf-8")
    assert batch(runs, "--out", out).code == 1


def test_a_deleted_log_leaves_the_results_and_the_store(runs, out):
    (runs / "b.jsonl").unlink()
    assert batch(runs, "--out", out).names == ["a"]
    with closing(sqlite3.connect(out / STORE_NAME)) as database:
        assert database.execute("SELECT count(*) FROM results").fetchone() == (1,)


def test_the_page_does_not_put_conversations_into_the_results(runs, out):
    before = (out / "results.jsonl").read_bytes()
    assert run_audit("batch", runs, "--out", out, "--format", "html").code == 1
    assert (out / "results.jsonl").read_bytes() == before


def test_a_second_run_on_one_folder_is_refused_and_harms_nothing(runs, out):
    first = audit_sessions(runs, out=out)
    names = [next(first).session]
    second = batch(runs, "--out", out)
    assert second.code == 2 and "another batch is writing" in second.err
    assert "has not finished" in run_audit("stats", out).err
    assert names + [result.session for result in first] == batch(runs, "--out", out).names


def test_a_newer_or_damaged_store_is_refused(runs, out):
    with closing(sqlite3.connect(out / STORE_NAME)) as database:
        database.execute("PRAGMA user_version = 99")
    assert "version 99" in batch(runs, "--out", out).err
    (out / STORE_NAME).write_bytes(b"rubbish" * 1000)
    assert "is damaged; delete it" in batch(runs, "--out", out).err


def test_out_never_overwrites_a_log_or_the_baseline(runs, out):
    save(runs / "results.jsonl", session("mine"))
    assert batch(runs, "--out", runs).code == batch(runs / "a", "--out", runs).code == 2
    assert "mine" in (runs / "results.jsonl").read_text()
    assert "is also an input" in batch(runs, "--out", out, "--baseline", out).err


def started(log, out, **keywords):
    call = [sys.executable, "-m", "auditor", "batch", log, "--out", out, "--format", "jsonl", "--jobs", "1"]
    return subprocess.Popen(call, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **keywords)


def small_disk():
    resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20))


def test_after_ctrl_c_a_kill_and_a_full_disk_the_same_command_ends_as_an_unbroken_run(tmp_path):
    log, out = many(tmp_path / "many.jsonl", 400), tmp_path / "out"
    for stop, code in ((signal.SIGINT, 130), (signal.SIGKILL, -9)):
        with started(log, out) as process:
            for _ in range(40):  # the rest fills the pipe, so the run cannot finish first
                process.stdout.readline()
            workers = psutil.Process(process.pid).children()
            process.send_signal(stop)
            assert "Traceback" not in process.communicate()[1] and process.returncode == code
        assert all(not worker.is_running() or worker.status() == "zombie" for worker in workers)
    with started(log, out, preexec_fn=small_disk) as process:
        assert "the same command carries on" in process.communicate()[1] and process.returncode == 2
    assert not (out / "results.jsonl").exists()

    with started(log, out) as process:
        assert "unchanged since the last run" in process.communicate()[1]
    assert (out / "results.jsonl").read_text("utf-8") == run_audit("check", log, "--format", "json").out
