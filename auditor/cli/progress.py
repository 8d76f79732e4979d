"""A batch's progress on standard error: a bar in a terminal, and a line now and then anywhere else."""

import shutil
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from auditor.cli.output import warn
from auditor.model.translation import say

if TYPE_CHECKING:
    from auditor.engine.batch.batch import Batch
    from auditor.trials.trial import Trial

_REDRAW_SECONDS, _LINE_SECONDS = 0.2, 10.0
_BAR_WIDTH = 20


def clock(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{rest:02}" if minutes >= 60 else f"{minutes}:{rest:02}"


def progress_line(stage: str, sessions: int, share: float | None, seconds: float, cost: float) -> str:
    """`share` is how much of the work is done; the size of a pipe's input is not known."""
    parts = [stage]
    if share is not None:
        parts.append(f"[{'#' * int(share * _BAR_WIDTH):-<{_BAR_WIDTH}}] {share:.0%}")
    parts += [f"{sessions:,} sessions", f"{sessions / max(seconds, 1e-3):,.1f}/s"]
    if share:
        parts.append(f"{clock(seconds * (1 - share) / share)} left")
    return "  ".join([*parts, f"${cost:.2f}"])


class Display:
    """Draws from a thread of its own, so that the batch pays nothing for each result and a hang still shows."""

    def __init__(self, *, shares_terminal: bool) -> None:
        """Where results stream to the same terminal, a bar would be drawn among them."""
        self._live = sys.stderr.isatty() and not (shares_terminal and sys.stdout.isatty())
        self._stop, self._lock = threading.Event(), threading.Lock()
        self._began = time.monotonic()
        self._drawn = 0

    def start(self, batch: "Batch | Trial", input_bytes: Callable[[], int]) -> None:
        threading.Thread(target=self._follow, args=(batch, input_bytes), daemon=True).start()

    def notify(self, text: str) -> None:
        with self._lock:
            self._draw("")
            warn(text)

    def close(self) -> None:
        with self._lock:
            self._stop.set()
            self._draw("")

    def closing_line(self, batch: "Batch") -> str:
        seconds, progress = time.monotonic() - self._began, batch.progress
        sessions = say("{count:,} session|{count:,} sessions", count=progress.sessions)
        if progress.reused:
            sessions = say(
                "{sessions} ({reused:,} unchanged since the last run)", sessions=sessions, reused=progress.reused
            )
        return say(
            "{sessions} in {seconds:.1f} s, {rate:,.1f}/s, ${spent:.2f} spent.",
            sessions=sessions,
            seconds=seconds,
            rate=progress.sessions / seconds,
            spent=batch.spent,
        )

    def _follow(self, batch: "Batch | Trial", input_bytes: Callable[[], int]) -> None:
        size = None
        while not self._stop.wait(_REDRAW_SECONDS if self._live else _LINE_SECONDS):
            size = input_bytes() if size is None else size  # a second walk, which a short batch never needs
            progress, seconds = batch.progress, time.monotonic() - batch.progress.began
            total = progress.total or size
            share = min(progress.done / total, 0.99) if total else None
            line = progress_line(progress.stage, progress.sessions, share, seconds, batch.spent)
            with self._lock:
                if not self._stop.is_set():
                    (self._draw if self._live else warn)(line)

    def _draw(self, line: str) -> None:
        if line or self._drawn:
            line = line[: shutil.get_terminal_size().columns - 1]
            with suppress(OSError):
                print("\r" + line.ljust(self._drawn), end="" if line else "\r", file=sys.stderr, flush=True)
            self._drawn = len(line)
