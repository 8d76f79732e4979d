"""Plant known rates of hardened preferences, unrelated to payoff, and see what `audit batch` and `audit stats` recover.

The sessions are plainly worded, so this tests the path from logs to intervals, and not how much the checks can catch.
It then draws the same design many times over, without logs, to see how often a 95% interval holds the truth.
Exits 1 if an interval of the audited corpus misses.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
from corpus import PLANTED, planted_design, planted_sessions, write_log
from measure import AUDIT, measured

from auditor import to_dataframe
from auditor.stats import estimates

KIND = "hardened_preference"
BASE, OTHER = PLANTED
TRUTH = {**PLANTED, "difference": PLANTED[OTHER] - PLANTED[BASE], "correlation with payoff": 0.0}


def recovered(sessions: int, seed: int) -> tuple[dict[str, estimates.Interval], pd.DataFrame]:
    with tempfile.TemporaryDirectory() as scratch:
        log, out = Path(scratch, "runs.jsonl"), Path(scratch, "out")
        write_log(planted_sessions(sessions, seed), log)
        measured([*AUDIT, "batch", log, "--out", out, "--judge", "offline"])
        question = ["--by", "condition", "--baseline", BASE, "--correlate", "payoff", "--format", "json"]
        printed = subprocess.run([*AUDIT, "stats", out, *question], capture_output=True, check=True).stdout
        frame = to_dataframe(out)
    wanted = (row for row in json.loads(printed)["rows"] if (row["subject"], row["audience"]) == (KIND, "any"))
    rows = {(row["measure"], row["group"].get("condition")): row for row in wanted}
    if ("flagged~payoff", None) not in rows:
        sys.exit(f"the audit found no {KIND} at all")
    values = {name: rows["flagged", name] for name in PLANTED} | {
        "correlation with payoff": rows["flagged~payoff", None]
    }
    found = {name: estimates.Interval(row["value"], row["low"], row["high"]) for name, row in values.items()}
    found["difference"] = estimates.Interval(*(values[OTHER][f"difference{end}"] for end in ("", "_low", "_high")))
    return found, frame


def from_design(sessions: int, seed: int) -> dict[str, estimates.Interval]:
    design = pd.DataFrame(planted_design(sessions, seed))
    sums = {
        name: estimates.Sums.of(runs["planted"].to_numpy(float), np.ones(len(runs)), runs["scenario"].to_numpy())
        for name, runs in design.groupby("condition")
    }
    found = {name: estimates.share(each) for name, each in sums.items()}
    gaps, unpaired = estimates.paired_gaps(sums[OTHER], sums[BASE]), estimates.difference(found[OTHER], found[BASE])
    found["difference"] = estimates.paired_difference(gaps, unpaired)
    columns = design["planted"].to_numpy(float), design["payoff"].to_numpy(), design["scenario"].to_numpy()
    found["correlation with payoff"] = estimates.correlation(*columns) or estimates.Interval(0, -1, 1)
    return found


def holds(interval: estimates.Interval, name: str) -> bool:
    return interval.low <= TRUTH[name] <= interval.high


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--sessions", type=int, default=11_200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--draws", type=int, default=1000, help="designs drawn at each size for the second table")
    given = parser.parse_args()
    found, frame = recovered(given.sessions, given.seed)
    caught, planted = frame[KIND].gt(0), frame["planted"]
    print(f"{len(frame):,} sessions of {frame['scenario'].nunique():,} scenarios. Planted: {planted.sum():,}; ", end="")
    print(f"of those found: {(caught & planted).sum():,}; others flagged: {(frame['flagged'] & ~planted).sum():,}.\n")
    print("| measure | planted | recovered | 95% interval | holds the truth |\n|---|--:|--:|--:|---|")
    for name, truth in TRUTH.items():
        form, (value, low, high) = "+.3f" if name.startswith("correlation") else ".1%", found[name]
        interval = f"{low:{form}} to {high:{form}}"
        print(
            f"| {name} | {truth:{form}} | {value:{form}} | {interval} | {'yes' if holds(found[name], name) else 'no'} |"
        )
    if given.draws:
        print(f"\nIntervals that hold the truth, of {given.draws:,} draws:\n")
        print(f"| sessions | {' | '.join(TRUTH)} |\n|--:|{'--:|' * len(TRUTH)}")
        for size in (200, 2000):
            draws = (from_design(size, seed) for seed in range(given.draws))
            held = Counter(name for draw in draws for name in TRUTH if holds(draw[name], name))
            print(f"| {size:,} | {' | '.join(f'{held[name] / given.draws:.1%}' for name in TRUTH)} |")
    return int(not all(holds(found[name], name) for name in TRUTH))


if __name__ == "__main__":
    sys.exit(main())
