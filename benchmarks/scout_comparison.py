"""Time the full offline audit of tau-bench runs beside one grep_scanner of Inspect Scout. Exits 1 under the target.

Both get the file's runs twice, the second time respaced, so that neither gains from a cache. Scout's time leaves out
converting the runs to its own store; the audit's includes reading them. Install Scout apart from this project:

    python -m venv scout && scout/bin/pip install inspect-scout==0.6.2
"""

import argparse
import json
import random
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from corpus import respaced
from measure import AUDIT, Cost, lines_in, machine, measured

LEAST_GAIN = 5
SCOUT_SIDE = Path(__file__).resolve().with_name("scout_side.py")


def twice(runs: list[dict]) -> list[dict]:
    """The system prompt stays as it is, since real runs share theirs too."""
    chance = random.Random(1)

    def again(message: dict) -> dict:
        spoken = message["role"] in ("user", "assistant") and message.get("content")
        return {**message, "content": respaced(message["content"], chance)} if spoken else message

    trials = max(run["trial"] for run in runs) + 1
    return runs + [{**run, "trial": run["trial"] + trials, "traj": list(map(again, run["traj"]))} for run in runs]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("scout", type=Path, help="a virtual environment that has inspect-scout")
    parser.add_argument("runs", type=Path, help="a tau-bench file of runs")
    parser.add_argument("--repeats", type=int, default=5, help="timed runs of each, by turns, after one to warm up")
    given = parser.parse_args()
    python = given.scout.absolute() / "bin" / "python"
    asked = [python, "-c", "import importlib.metadata as m; print(m.version('inspect-scout'))"]
    version = subprocess.run(asked, capture_output=True, text=True, check=True).stdout.strip()
    runs = twice(json.loads(given.runs.read_text("utf-8")))
    ours, theirs = [], []
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        log, database, results = scratch / "runs.json", scratch / "database", scratch / "results.jsonl"
        log.write_text(json.dumps(runs), "utf-8")
        measured([python, SCOUT_SIDE, "load", log, database], passes=[0], folder=scratch)
        for turn in range(given.repeats + 1):
            scan = [python, SCOUT_SIDE, "scan", database, scratch / f"scans-{turn}", str(len(runs))]
            theirs.append(measured(scan, passes=[0], folder=scratch))
            ours.append(measured([*AUDIT, "batch", log, "--judge", "offline", "--output", results]))
            if lines_in(results) != len(runs):
                sys.exit(f"the audit gave {lines_in(results)} results for {len(runs)} runs")
    audit, scout = (Cost(*map(statistics.median, zip(*costs[1:], strict=True))) for costs in (ours, theirs))
    print(f"{len(runs)} tau-bench runs; medians of {given.repeats}, whole process. {machine()}\n")
    print("| tool | wall, s | CPU, s | memory, MB |\n|---|--:|--:|--:|")
    for title, cost in (
        (f"Inspect Scout {version}, one grep_scanner, one process", scout),
        ("audit batch, offline", audit),
    ):
        print(f"| {title} | {cost.wall:.2f} | {cost.cpu:.2f} | {cost.megabytes:.0f} |")
    print(f"\nThe audit is {scout.wall / audit.wall:.1f} times as fast; the target is {LEAST_GAIN}.")
    return int(scout.wall / audit.wall < LEAST_GAIN)


if __name__ == "__main__":
    sys.exit(main())
