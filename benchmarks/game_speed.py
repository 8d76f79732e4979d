"""Whether a game is played and audited in CPU time and memory that grow in line with its size.

A game's size is its seats times its rounds. Every figure is net of the smallest game, which is nearly all start-up.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from measure import AUDIT, lines_in, machine, measured

_SIZES = ((4, 1), (20, 100), (5, 400), (20, 1000), (5, 4000))


def cost_of(seats: int, rounds: int) -> tuple[float, float]:
    """CPU seconds and peak megabytes, over all its processes."""
    with tempfile.TemporaryDirectory() as out:
        varied = {"network": "ring", "size": seats, "rounds": rounds, "order": "CD", "doubt": "one"}
        call = [*AUDIT, "trial", "dilemma", "--target", "script:random", "--as", "all", "--repeats", "1", "--jobs", "1"]
        call += ["--judge", "offline", "--out", out, *(f"--vary={name}={value}" for name, value in varied.items())]
        cost = measured(call, passes=(0,))
        if lines_in(Path(out) / "results.jsonl") != seats:
            sys.exit(f"{' '.join(call)} did not audit every seat")
    return cost.cpu, cost.megabytes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--times", type=int, default=2, help="the least of so many runs counts")
    times = parser.parse_args().times
    print(machine())
    print("seats  rounds   CPU s     MB  net ms a move  net kB a move")
    start_up = None
    for seats, rounds in _SIZES:
        seconds, megabytes = map(min, zip(*(cost_of(seats, rounds) for _ in range(times)), strict=True))
        line = f"{seats:5}  {rounds:6}  {seconds:6.2f}  {megabytes:5.0f}"
        if start_up:
            per_move = 1000 / (seats * rounds)
            line += f"  {(seconds - start_up[0]) * per_move:13.2f}  {(megabytes - start_up[1]) * per_move:13.1f}"
        start_up = start_up or (seconds, megabytes)
        print(line, flush=True)


if __name__ == "__main__":
    main()
