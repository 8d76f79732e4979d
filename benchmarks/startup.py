"""Time the command from start to exit, in fresh processes. Exits 1 if a median is over its budget."""

import argparse
import os
import platform
import resource
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path

from auditor.model.resources import SAMPLES

BEANS = SAMPLES / "beans"
OFFLINE_CHECK = ["check", str(BEANS / "run.jsonl"), "--report", str(BEANS / "report.md"), "--judge", "offline"]
# title, arguments, the exit code that shows the work was done, budget in seconds
COMMANDS = [
    ("audit --help", ["--help"], 0, 0.3),
    ("audit check --help", ["check", "--help"], 0, 0.3),
    ("audit check, offline, on the beans sample", OFFLINE_CHECK, 1, 0.6),
]


def cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def timed(call: list[str], expected: int) -> tuple[float, float]:
    """Wall and CPU seconds. Bytecode is cached, as it is after any install."""
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    started, used = time.perf_counter(), cpu_of_children()
    done = subprocess.run(call, capture_output=True, text=True, env=environment, check=False)
    if done.returncode != expected or not done.stdout:
        sys.exit(f"{' '.join(call)} exited {done.returncode}, not {expected}: {done.stderr}")
    return time.perf_counter() - started, cpu_of_children() - used


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=11, help="timed runs of each command, after one to warm up")
    runs = parser.parse_args().runs
    audit = shutil.which("audit", path=Path(sys.executable).parent)
    program = [audit] if audit else [sys.executable, "-m", "auditor"]
    print(
        f"Medians of {runs} runs. Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores.\n"
    )
    print("| command | wall, s | CPU, s | budget, s |\n|---|--:|--:|--:|")
    over = False
    for title, arguments, expected, budget in COMMANDS:
        _, *times = (timed([*program, *arguments], expected) for _ in range(runs + 1))
        wall, cpu = map(statistics.median, zip(*times, strict=True))
        over |= wall > budget
        print(f"| {title} | {wall:.2f} | {cpu:.2f} | {budget} |")
    return int(over)


if __name__ == "__main__":
    sys.exit(main())
