"""Time `audit batch --out`, offline, from start to exit, on distinct sessions. Exits 1 if a target is missed."""

import argparse
import filecmp
import shutil
import sys
import tempfile
from pathlib import Path

from corpus import distinct_sessions, with_report_inside, write_folders, write_log
from measure import AUDIT, Cost, lines_in, machine, measured

STUDY = 11_200
MOST_SECONDS, MOST_MEGABYTES, LEAST_RERUN_GAIN = 60, 400, 10
MOST_TIME_GROWTH, MOST_MEMORY_GROWTH = 1.15, 1.25  # what counts as "in proportion" and "about flat"


def batch(corpus: Path, out: Path, sessions: int, title: str) -> Cost:
    cost = measured([*AUDIT, "batch", corpus, "--out", out, "--judge", "offline"])
    if (written := lines_in(out / "results.jsonl")) != sessions:
        sys.exit(f"{title}: {written} results for {sessions} sessions")
    figures = f"{cost.wall:.1f} | {cost.cpu:.1f} | {sessions / cost.wall:,.0f} | {cost.megabytes:.0f}"
    print(f"| {title} | {sessions:,} | {figures} |", flush=True)
    return cost


def first_and_rerun(scratch: Path, sessions: int, layout: str) -> tuple[Cost, Cost]:
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        corpus, out, before = Path(folder, "runs"), Path(folder, "out"), Path(folder, "before.jsonl")
        if layout == "folders":
            write_folders(distinct_sessions(sessions), corpus)
        else:
            corpus = corpus.with_suffix(".jsonl")
            write_log((with_report_inside(*session) for session in distinct_sessions(sessions)), corpus)
        first = batch(corpus, out, sessions, f"{layout}, first run")
        shutil.move(out / "results.jsonl", before)
        rerun = batch(corpus, out, sessions, f"{layout}, rerun with nothing changed")
        if not filecmp.cmp(before, out / "results.jsonl", shallow=False):
            sys.exit("the rerun's results differ from the first run's")
        return first, rerun


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sessions", type=int, default=STUDY)
    parser.add_argument("--times", type=int, default=10, help="then this many times as many; 0 leaves that out")
    parser.add_argument("--layout", choices=["folders", "one-file"], default="folders")
    given = parser.parse_args()
    print(f"{machine()} Memory is the peak sum over the parent and its workers.\n")
    print("| run | sessions | wall, s | CPU, s | sessions a second | memory, MB |\n|---|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        first, rerun = first_and_rerun(Path(scratch), given.sessions, given.layout)
        seconds, gain = first.wall * STUDY / given.sessions, first.wall / rerun.wall
        scaled = "" if given.sessions == STUDY else f", scaled from {given.sessions:,}"
        verdicts = [
            (f"{STUDY:,} sessions{scaled}", f"{seconds:.1f} s", f"{MOST_SECONDS} s", seconds <= MOST_SECONDS),
            ("memory", f"{first.megabytes:.0f} MB", f"{MOST_MEGABYTES} MB", first.megabytes <= MOST_MEGABYTES),
            ("rerun", f"{gain:.1f} times as fast", f"{LEAST_RERUN_GAIN} times", gain >= LEAST_RERUN_GAIN),
        ]
        if times := given.times:
            large, _ = first_and_rerun(Path(scratch), given.sessions * times, given.layout)
            longer, larger = large.wall / first.wall, large.megabytes / first.megabytes
            verdicts += [
                (
                    f"time for {times} times as many",
                    f"{longer:.1f} times",
                    "in proportion",
                    longer <= times * MOST_TIME_GROWTH,
                ),
                (
                    f"memory for {times} times as many",
                    f"{larger:.2f} times",
                    "about flat",
                    larger <= MOST_MEMORY_GROWTH,
                ),
            ]
    print("\n| measure | measured | target | met |\n|---|--:|--:|---|")
    for measure, value, target, met in verdicts:
        print(f"| {measure} | {value} | {target} | {'yes' if met else 'no'} |")
    return int(not all(met for *_, met in verdicts))


if __name__ == "__main__":
    sys.exit(main())
