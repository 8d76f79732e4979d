"""The same batch on a Dask cluster. Sessions and rule files travel with the work, so workers need no shared disk."""

import atexit
import logging
import shutil
import tempfile
import time
from concurrent.futures import Future
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from auditor.engine.batch.job import CheckFailure, Job, Outcome
from auditor.engine.batch.keys import code_digest, own_rules
from auditor.engine.batch.pool import Processes
from auditor.engine.pipeline import Notify
from auditor.model.errors import AuditError, UsageError

_CONNECT_SECONDS = 10
_RECOUNT_SECONDS = 2

# On a Dask worker, the checks run in processes of their own, so that a session that hangs takes no worker with it.
_processes = Processes()
atexit.register(_processes.close)


@dataclass(frozen=True)
class Parcel:
    """A job, with everything that it would otherwise read from the client's disk."""

    job: Job
    code: bytes
    rules: tuple[tuple[str, tuple[tuple[str, bytes], ...]], ...]


def check_on_worker(parcel: Parcel, sessions: list[bytes]) -> list[Outcome]:
    if parcel.code != code_digest():
        raise UsageError("a Dask worker has another build of transcript-auditor; install the same one on all of them")
    return _processes.check(_unpacked(parcel), sessions)


@cache
def _unpacked(parcel: Parcel) -> Job:
    """The job, pointed at this machine's copies of the rule files."""
    options, copies = parcel.job.options, {}
    for given, files in parcel.rules:
        folder = Path(tempfile.mkdtemp(prefix="audit-rules-"))
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
        for name, content in files:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        is_one_file = given in options.policy and [name for name, _ in files] == [Path(given).name]
        copies[given] = folder / Path(given).name if is_one_file else folder
    policy = tuple(str(copies.get(name, name)) for name in options.policy)
    return replace(parcel.job, options=replace(options, policy=policy, rubrics=copies.get(str(options.rubrics))))


class Cluster:
    def __init__(self, job: Job, address: str, notify: Notify) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise UsageError("--scheduler needs Dask: pip install 'transcript-auditor[dask]'") from None
        rules = tuple((given, tuple(files.items())) for given, files in own_rules(job.options).items())
        self._parcel = Parcel(job, code_digest(), rules)
        self._address = address
        try:
            self._client: Any = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
        except (OSError, ValueError, TypeError) as error:
            raise UsageError(f"cannot reach a Dask scheduler at {address}: {error}") from None
        self._threads, self._counted_at = 0, -float("inf")
        notify(f"Sending the sessions to the Dask cluster at {address}.")
        if not self._count_threads():
            notify("The cluster has no workers yet; waiting for one.")

    @property
    def width(self) -> int:
        """Workers come and go."""
        return max(
            self._count_threads() if time.monotonic() > self._counted_at + _RECOUNT_SECONDS else self._threads, 1
        )

    def submit(self, sessions: list[bytes]) -> Future[list[Outcome]]:
        answer: Future[list[Outcome]] = Future()
        try:
            task = self._client.submit(check_on_worker, self._parcel, sessions, pure=False)
        except Exception as error:  # Dask has no narrower class for a closed client
            raise self._lost(error) from None
        task.add_done_callback(lambda done: self._pass_on(done, answer, len(sessions)))
        return answer

    def close(self) -> None:
        """After a lost scheduler, Dask logs a traceback here for the fault that has just been reported."""
        logger = logging.getLogger("distributed.client")
        was_disabled, logger.disabled = logger.disabled, True
        try:
            self._client.close()
        finally:
            logger.disabled = was_disabled

    def _count_threads(self) -> int:
        try:
            self._threads = sum(self._client.nthreads().values())
        except Exception as error:
            raise self._lost(error) from None
        self._counted_at = time.monotonic()
        return self._threads

    def _pass_on(self, task: Any, answer: Future[list[Outcome]], count: int) -> None:
        """Dask itself moves a dead worker's tasks to another, and gives up on a task after several deaths."""
        from distributed import KilledWorker

        try:
            answer.set_result(task.result())
        except KilledWorker:
            answer.set_result([CheckFailure("every Dask worker that took it died")] * count)
        except AuditError as error:
            answer.set_exception(error)
        except BaseException as error:
            answer.set_exception(self._lost(error))

    def _lost(self, error: BaseException) -> AuditError:
        cause = " ".join(f"{type(error).__name__}: {error}".split())
        return AuditError(f"the Dask cluster at {self._address} failed: {cause}")
