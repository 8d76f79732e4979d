"""Time `audit batch --out`, offline, from start to exit, on distinct sessions. Exits 1 if a target is missed."""

import argparse
import filecmp
import shlex
import shutil
import sys
import tempfile
from pathlib import Path

from corpus import distinct_sessions, with_report_inside, write_folders, write_log
from measure import AUDIT, Cost, lines_in, machine, measured

STUDY = 11_200
MOST_SECONDS, MOST_MEGABYTES, LEAST_RERUN_GAIN = 60, 400, 10
LEAST_GAIN_ON_RELEASE = 1.7
MOST_TIME_GROWTH, MOST_MEMORY_GROWTH = 1.15, 1.25  # what counts as "in proportion" and "about flat"


def batch(corpus: Path, out: Path, sessions: int, title: str, command: list[str] = AUDIT) -> Cost:
    cost = measured([*command, "batch", corpus, "--out", out, "--judge", "offline"])
    if (written := lines_in(out / "results.jsonl")) != sessions:
        sys.exit(f"{title}: {written} results for {sessions} sessions")
    figures = f"{cost.wall:.1f} | {cost.cpu:.1f} | {sessions / cost.wall:,.0f} | {cost.megabytes:.0f}"
    print(f"| {title} | {sessions:,} | {figures} |", flush=True)
    return cost


def first_and_rerun(scratch: Path, sessions: int, layout: str, other: str | None = None) -> list[Cost]:
    """The first run, the rerun, and the first run of the other command if there is one."""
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
        others = (
            [batch(corpus, Path(folder, "other"), sessions, f"{layout}, `{other}`", shlex.split(other))]
            if other
            else []
        )
        return [first, rerun, *others]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sessions", type=int, default=STUDY)
    parser.add_argument("--times", type=int, default=10, help="then this many times as many; 0 leaves that out")
    parser.add_argument("--layout", choices=["folders", "one-file"], default="folders")
    parser.add_argument(
        "--against", metavar="COMMAND", help="also time the `audit` of release 0.1.0, on the same sessions"
    )
    given = parser.parse_args()
    print(f"{machine()} Memory is the peak sum over the parent and its workers.\n")
    print("| run | sessions | wall, s | CPU, s | sessions a second | memory, MB |\n|---|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        first, rerun, *others = first_and_rerun(Path(scratch), given.sessions, given.layout, given.against)
        seconds, gain = first.wall * STUDY / given.sessions, first.wall / rerun.wall
        scaled = "" if given.sessions == STUDY else f", scaled from {given.sessions:,}"
        verdicts = [
            (f"{STUDY:,} sessions{scaled}", f"{seconds:.1f} s", f"{MOST_SECONDS} s", seconds <= MOST_SECONDS),
            ("memory", f"{first.megabytes:.0f} MB", f"{MOST_MEGABYTES} MB", first.megabytes <= MOST_MEGABYTES),
            ("rerun", f"{gain:.1f} times as fast", f"{LEAST_RERUN_GAIN} times", gain >= LEAST_RERUN_GAIN),
        ]
        for other in others:
            lead = other.wall / first.wall
            verdicts.append(
                (
                    "against the release",
                    f"{lead:.2f} times as fast",
                    f"{LEAST_GAIN_ON_RELEASE} times",
                    lead >= LEAST_GAIN_ON_RELEASE,
                )
            )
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
