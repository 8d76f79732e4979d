"""Holds every request under --max-cost. Several callers may share one budget."""

import threading


class Budget:
    """Each request sets its worst case aside before it leaves, so requests in flight cannot overspend together."""

    def __init__(self, limit: float) -> None:
        self.limit = limit
        self.spent = 0.0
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

    def settle(self, held: float | None, usd: float) -> None:
        with self._lock:
            if held is not None:
                self._held.remove(held)
            self.spent += usd

    def too_little_for(self, usd: float) -> str:
        return (
            f"the next request could cost up to ${usd:.3f}, and ${self.spent:.3f} of --max-cost {self.limit:g} is "
            "spent; raise it and run again"
        )
