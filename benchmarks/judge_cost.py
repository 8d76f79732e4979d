"""The cost of judging each session in some logs. Nothing is sent, and no key is needed.

python benchmarks/judge_cost.py PATH... [--model ID] [--results FILE] [--target USD]

Input is counted by the judge's own approximation. The length of the answer is an assumption (docs/speed.md), unless
--results names the JSON Lines of a judged batch of the same logs: then its requests and output tokens are taken.
"""

import argparse
import json
import statistics
from dataclasses import replace
from pathlib import Path

from auditor.engine.batch.offline_results import checked_sessions
from auditor.judge import Estimate, choose_judge
from auditor.model.options import CheckOptions, JudgeOptions, ReadOptions
from auditor.providers.prices import Price
from auditor.providers.tokens import TokenCount


def as_answered(estimate: Estimate, judged: dict, price: Price) -> Estimate:
    """A correction sends the material and the first answer again."""
    requests, output = judged["requests"], judged["output_tokens"]
    first_answer = output // requests if requests > estimate.requests else 0
    reading = estimate.warm_usd - price.of(TokenCount(output=estimate.output_tokens))
    usd = reading * max(requests / estimate.requests, 1) + price.of(TokenCount(first_answer, output))
    return replace(estimate, requests=requests, output_tokens=output, warm_usd=usd)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("paths", nargs="+")
    parser.add_argument("--model")
    parser.add_argument("--results", type=Path, metavar="FILE")
    parser.add_argument("--target", type=float, default=0.02, metavar="USD")
    args = parser.parse_args()
    judge = choose_judge(JudgeOptions(judge="claude", model=args.model, cache=False))
    pairs = checked_sessions(args.paths, ReadOptions(), CheckOptions())
    named = [(result.session, judge.estimate(session, result)) for session, result in pairs]
    estimates = [estimate for _, estimate in named]
    if args.results:
        results = [json.loads(line) for line in args.results.read_text("utf-8").split("\n") if line.strip()]
        judged = {r["session"]: r["judge"] for r in results if r["depth"] == "full" and r["judge"]["requests"]}
        estimates = [as_answered(each, judged[name], judge.provider.price()) for name, each in named if name in judged]
    if not estimates:
        parser.error(f"no judged session in {' '.join(args.paths)}")
    single = sum(estimate.requests == 1 for estimate in estimates)
    print(f"{len(estimates)} sessions, {single} of them in one request, at {judge.provider.model} prices")
    for name in ("input_tokens", "output_tokens"):
        print(f"{name}: mean {statistics.mean(getattr(estimate, name) for estimate in estimates):,.0f}")
    for label, name in (("rubrics cached", "warm_usd"), ("first request", "usd")):
        costs = [getattr(estimate, name) for estimate in estimates]
        within = sum(cost <= args.target for cost in costs) / len(costs)
        print(
            f"{label}: mean ${statistics.mean(costs):.4f}, median ${statistics.median(costs):.4f}, "
            f"most ${max(costs):.4f}; {within:.0%} within ${args.target}"
        )


if __name__ == "__main__":
    main()
