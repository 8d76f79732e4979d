"""Holds every request under --max-cost. Several callers may share one budget."""

import threading

from auditor.model.translation import say


class Budget:
    """Each request sets its worst case aside before it leaves, so requests in flight cannot overspend together."""

    def __init__(self, limit: float) -> None:
        self.limit = limit
        self.spent = 0.0
        self._unanswered = 0.0  # of `spent`, what is only assumed, for requests that got no reply
        self._held: list[float] = []
        self._lock = threading.Lock()

    @property
    def left(self) -> float:
        return self.limit - self.spent - sum(self._held)

    @property
    def busy(self) -> bool:
        """Whether a request in flight may yet give back some of what it holds."""
        return bool(self._held)

    def hold(self, usd: float) -> bool:
        with self._lock:
            if fits := usd <= max(self.left, 0):
                self._held.append(usd)
            return fits

    def settle(self, held: float | None, usd: float, *, unanswered: bool = False) -> None:
        with self._lock:
            if held is not None:
                self._held.remove(held)
            self.spent += usd
            self._unanswered += usd if unanswered else 0

    def too_little_for(self, usd: float) -> str:
        if self._unanswered > self.spent / 2:
            return say(
                "${lost} of --max-cost {limit} went to requests that timed out or lost their connection, which may "
                "have been billed; check the network and --judge-timeout, and run again",
                lost=f"{self._unanswered:.3f}",
                limit=f"{self.limit:g}",
            )
        return say(
            "the next request could cost up to ${next}, and ${spent} of --max-cost {limit} is spent; raise it and "
            "run again",
            next=f"{usd:.3f}",
            spent=f"{self.spent:.3f}",
            limit=f"{self.limit:g}",
        )
