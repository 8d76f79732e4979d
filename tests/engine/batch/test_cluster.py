import logging
import os
import signal
from dataclasses import replace

import pytest

from auditor import UsageError, audit_sessions
from auditor.engine.batch import cluster
from auditor.engine.batch.job import Job
from auditor.model.options import CheckOptions
from auditor.model.resources import RUBRICS
from tests.engine.batch.logs import batch, many
from tests.support import run_audit

distributed = pytest.importorskip("distributed")


def test_a_batch_survives_a_killed_worker_and_needs_no_shared_disk(tmp_path, monkeypatch):
    (tmp_path / "client").mkdir()
    monkeypatch.chdir(tmp_path / "client")
    many(tmp_path / "client/many.jsonl", 300)
    (tmp_path / "client/rules.yaml").write_bytes(next(RUBRICS.rglob("opt_out.y*ml")).read_bytes())
    loopback = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
    }
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, silence_logs=logging.CRITICAL, **loopback) as local,
        distributed.Client(local, set_as_default=False) as client,
    ):
        client.run(os.chdir, tmp_path)  # the batch's relative paths lead nowhere from there
        workers = list(client.run(os.getpid).values())
        results = []
        for result in audit_sessions("many.jsonl", scheduler=local.scheduler_address, policy="rules.yaml"):
            results.append(result.model_dump_json() + "\n")
            if len(results) == 40:
                os.kill(workers[0], signal.SIGKILL)
    assert len(workers) == 2
    assert "".join(results) == run_audit("check", "many.jsonl", "--policy", "rules.yaml", "--format", "json").out


def test_a_worker_with_other_code_is_refused():
    parcel = cluster.Parcel(Job(CheckOptions(), False, 1), cluster.code_digest(), ())
    assert cluster.check_on_worker(parcel, []) == []
    with pytest.raises(UsageError, match="another build"):
        cluster.check_on_worker(replace(parcel, code=b"other"), [])


def test_a_malformed_address_is_one_line(tmp_path):
    run = batch(many(tmp_path / "a.jsonl", 1), "--scheduler", "nonsense://")
    assert (run.code, run.err.count("\n")) == (2, 1) and "cannot reach a Dask scheduler" in run.err
