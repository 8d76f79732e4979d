"""Spreads sessions over the workers in chunks, and gives them back in the order that they came in."""

import pickle
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from queue import SimpleQueue

from auditor.engine.batch.intake import BatchEntry, failed
from auditor.engine.batch.job import CheckFailure, Job, Outcome
from auditor.engine.batch.pool import LocalCores, Workforce, check_here
from auditor.engine.batch.time_limit import can_limit_time

_CHUNK_SESSIONS, _CHUNK_BYTES = 16, 1 << 17
# How far the workers may run ahead of a slow session. Beyond that they wait, so that memory stays flat.
_AHEAD_SESSIONS, _AHEAD_BYTES = 2048, 1 << 26


class Dispatcher:
    def __init__(self, job: Job, workforce: Workforce, on_checked: Callable[[list[BatchEntry]], None]) -> None:
        """`on_checked` hears of results when they arrive, which may be long before their turn to leave."""
        self._job, self._workforce, self._on_checked = job, workforce, on_checked
        self._waiting: deque[tuple[BatchEntry, int]] = deque()
        self._waiting_bytes = 0
        self._chunk: list[BatchEntry] = []
        self._chunk_bytes = 0
        self._running: dict[Future[list[Outcome]], list[BatchEntry]] = {}
        self._finished: SimpleQueue[Future[list[Outcome]]] = SimpleQueue()
        self._sent_any = False

    def in_order(self, items: Iterable[BatchEntry]) -> Iterator[BatchEntry]:
        for item in items:
            if item.line and not self._waiting:
                yield item
                continue
            self._admit(item)
            while not self._finished.empty() or len(self._running) > 2 * self._workforce.width:
                self._collect()
            yield from self._ready()
            while len(self._waiting) >= _AHEAD_SESSIONS or self._waiting_bytes >= _AHEAD_BYTES:
                yield from self._advance()
        if not self._sent_any and isinstance(self._workforce, LocalCores) and can_limit_time():
            while self._chunk:
                item = self._chunk.pop(0)
                self._settle([item], [check_here(self._job, item.session or b"")])
                yield from self._ready()
        while self._waiting:
            yield from self._advance()

    def _admit(self, item: BatchEntry) -> None:
        weight = len(item.line or item.session or b"")
        self._waiting.append((item, weight))
        self._waiting_bytes += weight
        if item.line is None:
            self._chunk.append(item)
            self._chunk_bytes += weight
            if len(self._chunk) >= _CHUNK_SESSIONS or self._chunk_bytes >= _CHUNK_BYTES:
                self._send()

    def _advance(self) -> Iterator[BatchEntry]:
        self._send()
        self._collect()
        return self._ready()

    def _send(self) -> None:
        if self._chunk:
            future = self._workforce.submit([item.session or b"" for item in self._chunk])
            self._running[future] = self._chunk
            self._chunk, self._chunk_bytes, self._sent_any = [], 0, True
            future.add_done_callback(self._finished.put)

    def _collect(self) -> None:
        future = self._finished.get()
        self._settle(self._running.pop(future), future.result())

    def _settle(self, items: list[BatchEntry], outcomes: list[Outcome]) -> None:
        checked = []
        for item, outcome in zip(items, outcomes, strict=True):
            if isinstance(outcome, CheckFailure):
                item.line = failed(pickle.loads(item.session or b""), outcome.cause)
                item.key = item.session = None  # neither stored nor judged, so the next run tries again
            else:
                item.line = outcome
                checked.append(item)
        self._on_checked(checked)

    def _ready(self) -> Iterator[BatchEntry]:
        while self._waiting and self._waiting[0][0].line:
            item, weight = self._waiting.popleft()
            self._waiting_bytes -= weight
            yield item
