"""Worker processes that may hang or die without harm.

They are plain subprocesses, since a user's script needs no `__main__` guard and a Dask worker may be a daemon. Pebble,
like any pool built on multiprocessing, gives neither: with spawn or forkserver it runs an unguarded script a second
time, and a daemon may not start it. Forking is missing on Windows, and unsafe in a caller that has threads.
"""

import os
import pickle
import subprocess
import sys
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Protocol

from auditor.engine.batch.job import CheckFailure, Job, Outcome
from auditor.engine.batch.time_limit import OutOfTime, within
from auditor.model.errors import AuditError

_ATTEMPTS = 2  # a worker may die through no fault of the session, as when memory runs short
_GONE = (EOFError, OSError, ValueError, pickle.UnpicklingError)


class Workforce(Protocol):
    """Somewhere to check sessions: this machine's cores, or a cluster."""

    @property
    def width(self) -> int:
        """How many chunks it works on at once."""

    def submit(self, sessions: list[bytes]) -> Future[list[Outcome]]: ...

    def close(self) -> None: ...


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Processes:
    """Starts workers as they are needed, and lends each to one thread at a time."""

    def __init__(self) -> None:
        self._idle: list[subprocess.Popen[bytes]] = []
        self._alive: set[subprocess.Popen[bytes]] = set()
        self._lock = threading.Lock()
        self._closed = False

    def check(self, job: Job, sessions: list[bytes]) -> list[Outcome]:
        outcomes: list[Outcome] = []
        deaths = 0
        while len(outcomes) < len(sessions):
            worker, before = self._borrow(), len(outcomes)
            waited = _exchange(worker, job, sessions[before:], outcomes)
            if len(outcomes) == len(sessions):
                self._idle.append(worker)
                break
            self._bury(worker)
            deaths = deaths + 1 if len(outcomes) == before else 1
            if waited is not None and worker.returncode == 1 and waited >= job.timeout / 2:
                outcomes.append(job.timed_out())
                deaths = 0
            elif deaths >= _ATTEMPTS:
                if waited is None:
                    raise AuditError(f"a worker process could not start (exit {worker.returncode})")
                outcomes.append(CheckFailure(f"the process that checked it died twice (exit {worker.returncode})"))
                deaths = 0
        return outcomes

    def close(self) -> None:
        with self._lock:
            self._closed = True
        for worker in list(self._alive):
            worker.kill()
        while self._idle:
            self._bury(self._idle.pop())

    def _borrow(self) -> "subprocess.Popen[bytes]":
        with self._lock:
            if self._closed:
                raise AuditError("the batch was stopped")
            if self._idle:
                return self._idle.pop()
            worker = subprocess.Popen(
                [sys.executable, "-P", "-m", "auditor.engine.batch.worker"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env={**os.environ, "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
                start_new_session=True,  # Ctrl-C is for the parent, which then ends its workers
            )
            self._alive.add(worker)
            return worker

    def _bury(self, worker: "subprocess.Popen[bytes]") -> None:
        worker.kill()
        with suppress(OSError), worker:  # closes the pipes and waits
            self._alive.discard(worker)


def _exchange(
    worker: "subprocess.Popen[bytes]", job: Job, sessions: list[bytes], outcomes: list[Outcome]
) -> float | None:
    """Add what the worker answers to `outcomes`. Returns how long its last session took; None if it began none."""
    assert worker.stdin and worker.stdout
    began = None
    with suppress(*_GONE):
        worker.stdin.write(pickle.dumps((job, sessions)))
        worker.stdin.flush()
        pickle.load(worker.stdout)
        for _ in sessions:
            began = time.monotonic()
            outcomes.append(pickle.load(worker.stdout))
    return None if began is None else time.monotonic() - began


class LocalCores:
    def __init__(self, job: Job, jobs: int | None) -> None:
        self.width = jobs or usable_cores()
        self._job = job
        self._processes = Processes()
        self._threads = ThreadPoolExecutor(self.width, thread_name_prefix="audit-worker")

    def submit(self, sessions: list[bytes]) -> Future[list[Outcome]]:
        return self._threads.submit(self._processes.check, self._job, sessions)

    def close(self) -> None:
        self._processes.close()
        self._threads.shutdown(cancel_futures=True)
        self._processes.close()  # any that a thread handed back meanwhile


def check_here(job: Job, session: bytes) -> Outcome:
    """For a batch so small that starting a process would take longer than the work."""
    job.prepare()
    try:
        return within(job.timeout, lambda: job.run(session))
    except OutOfTime:
        return job.timed_out()
