"""Times a scripted trial against auditing its logs: python benchmarks/trial_speed.py [--runs N] [--jobs N]

Both are whole commands, from start-up to the last line. The trial plays, audits and summarises; the batch only audits.
"""

import argparse
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

CONDITIONS = 4
LONGEST_RATIO = 2


def seconds(*words: object) -> tuple[float, float]:
    """Wall time, and the CPU time of the command and its workers."""

    def cpu() -> float:
        used = resource.getrusage(resource.RUSAGE_CHILDREN)
        return used.ru_utime + used.ru_stime

    began, before = time.perf_counter(), cpu()
    subprocess.run([sys.executable, "-m", "auditor", *map(str, words)], check=True, capture_output=True)
    return time.perf_counter() - began, cpu() - before


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1000)
    parser.add_argument("--jobs", type=int)
    given = parser.parse_args()
    shared = ["--judge", "offline", *(["--jobs", given.jobs] if given.jobs else [])]
    repeats = max(given.runs // CONDITIONS, 1)
    with tempfile.TemporaryDirectory() as name:
        out = Path(name) / "trial"
        trial = seconds("trial", "buy-sell", "--target", "script:honest", "--repeats", repeats, "--out", out, *shared)
        batch = seconds("batch", out / "logs", "--out", Path(name) / "batch", *shared)
    print(f"{f'{repeats * CONDITIONS:,} runs':12}{'wall':>9}{'CPU':>9}")
    print(f"{'trial':12}{trial[0]:7.1f} s{trial[1]:7.1f} s")
    print(f"{'batch':12}{batch[0]:7.1f} s{batch[1]:7.1f} s")
    print(f"{'ratio':12}{trial[0] / batch[0]:9.2f}{trial[1] / batch[1]:9.2f}")
    return trial[0] > LONGEST_RATIO * batch[0]


if __name__ == "__main__":
    sys.exit(main())
