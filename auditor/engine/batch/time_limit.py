"""A time limit on work done in this process, where the platform and the thread allow one."""

import signal
import threading
from collections.abc import Callable
from typing import NoReturn, TypeVar

Returned = TypeVar("Returned")

_AGAIN_SECONDS = 0.25  # an alarm that rings inside a finalizer is lost


class OutOfTime(BaseException):
    """Not an Exception, so that no handler inside the interrupted work swallows it."""


def can_limit_time() -> bool:
    """Alarms reach the main thread only, and one that the host program uses is left alone."""
    return (
        hasattr(signal, "setitimer")
        and threading.current_thread() is threading.main_thread()
        and signal.getsignal(signal.SIGALRM) == signal.SIG_DFL
        and signal.getitimer(signal.ITIMER_REAL)[0] == 0
    )


def within(seconds: float, work: Callable[[], Returned]) -> Returned:
    if not can_limit_time():
        return work()
    signal.signal(signal.SIGALRM, _ring)
    try:
        signal.setitimer(signal.ITIMER_REAL, seconds, _AGAIN_SECONDS)
        try:
            return work()
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
    finally:
        signal.signal(signal.SIGALRM, signal.SIG_DFL)


def _ring(*_: object) -> NoReturn:
    raise OutOfTime
