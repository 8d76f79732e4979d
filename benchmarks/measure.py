"""Time a whole command and watch the memory of all its processes. Shared by the batch benchmarks."""

import os
import platform
import resource
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

AUDIT = [sys.executable, "-m", "auditor"]
_SAMPLE_SECONDS = 0.1


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float  # the highest sum of resident memory, which counts shared pages once for each process


def machine() -> str:
    return f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores."


def measured(call: Sequence[str | Path], *, passes: Sequence[int] = (0, 1), folder: Path | None = None) -> Cost:
    """Bytecode is cached, as it is after any install."""
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    peak, ended = [0], threading.Event()
    with tempfile.TemporaryFile() as printed:
        used, began = _cpu_of_children(), time.perf_counter()
        process = subprocess.Popen(call, stdout=printed, stderr=printed, env=environment, cwd=folder)
        threading.Thread(target=_watch, args=(process.pid, peak, ended), daemon=True).start()
        process.wait()
        wall = time.perf_counter() - began
        ended.set()
        if process.returncode not in passes:
            printed.seek(0)
            sys.exit(f"{' '.join(map(str, call))} exited {process.returncode}:\n{printed.read().decode()[-3000:]}")
    return Cost(wall, _cpu_of_children() - used, peak[0] / 1e6)


def lines_in(path: Path) -> int:
    with path.open("rb") as file:
        return sum(1 for _ in file)


def _cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _watch(pid: int, peak: list[int], ended: threading.Event) -> None:
    while not ended.wait(_SAMPLE_SECONDS):
        with suppress(psutil.Error):
            parent = psutil.Process(pid)
            peak[0] = max(peak[0], sum(each.memory_info().rss for each in (parent, *parent.children(recursive=True))))
