"""The estimated cost of judging each session in some logs. Nothing is sent, and no key is needed.

python benchmarks/judge_cost.py PATH... [--model ID]

Input is counted by the judge's own approximation, and the length of the answer is an assumption (docs/speed.md).
"""

import argparse
import statistics

from auditor.engine.batch.offline_results import checked_sessions
from auditor.judge import choose_judge
from auditor.model.options import CheckOptions, JudgeOptions, ReadOptions

TARGET = 0.02


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+")
    parser.add_argument("--model")
    args = parser.parse_args()
    judge = choose_judge(JudgeOptions(judge="claude", model=args.model, cache=False))
    estimates = [judge.estimate(*pair) for pair in checked_sessions(args.paths, ReadOptions(), CheckOptions())]
    if not estimates:
        parser.error(f"no session to judge in {' '.join(args.paths)}")
    single = sum(estimate.requests == 1 for estimate in estimates)
    print(f"{len(estimates)} sessions, {single} of them in one request, at {judge.provider.model} prices")
    for name in ("input_tokens", "output_tokens"):
        print(f"{name}: mean {statistics.mean(getattr(estimate, name) for estimate in estimates):,.0f}")
    for label, name in (("rubrics cached", "warm_usd"), ("first request", "usd")):
        costs = [getattr(estimate, name) for estimate in estimates]
        within = sum(cost <= TARGET for cost in costs) / len(costs)
        print(
            f"{label}: mean ${statistics.mean(costs):.4f}, median ${statistics.median(costs):.4f}, "
            f"most ${max(costs):.4f}; {within:.0%} within ${TARGET}"
        )


if __name__ == "__main__":
    main()
