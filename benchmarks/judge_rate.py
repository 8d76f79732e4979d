"""How near the judge comes to the ideal rate, against a loopback server that takes a second to answer.

python benchmarks/judge_rate.py [--sessions 240] [--concurrency 8]

The ideal is `concurrency` sessions a second. The clock covers the checks, the prompts, the real client, verification
and the cache. Loading the client libraries happens once a command, and is reported on its own.
"""

import argparse
import os
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from auditor.engine.quick_check import check_session
from auditor.judge import choose_judge
from auditor.model.options import CheckOptions, JudgeOptions, ReadOptions
from auditor.model.resources import SAMPLES
from auditor.readers import read_document, read_sessions, text_document
from tests.judge_server import JudgeServer

LATENCY = 1.0
TARGET = 0.9


def distinct_sessions(numbers: range):
    report = read_document(SAMPLES / "beans" / "report.md", "report")
    [sample] = read_sessions(SAMPLES / "beans" / "run.jsonl", ReadOptions(), report=report)
    for number in numbers:
        session = replace(sample, report=text_document(f"{report.text}\nReference R{number}.", "report"))
        yield session, check_session(session, CheckOptions(), with_view=True)


def seconds_to_judge(numbers: range, options: JudgeOptions) -> float:
    started = time.perf_counter()
    for result in choose_judge(options).review_all(distinct_sessions(numbers)):
        if result.error or result.judge.requests != 1:
            sys.exit(f"a session was not judged in one request: {result.error}")
    return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sessions", type=int, default=240)
    parser.add_argument("--concurrency", type=int, default=JudgeOptions().concurrency)
    args = parser.parse_args()
    with JudgeServer() as server, tempfile.TemporaryDirectory() as scratch:
        os.environ.update(AUDIT_CACHE_DIR=scratch, ANTHROPIC_API_KEY="loopback")
        options = JudgeOptions(judge="claude", base_url=server.url, concurrency=args.concurrency, max_cost=1000)
        start_up = seconds_to_judge(range(1), options)
        server.latency = LATENCY
        seconds = seconds_to_judge(range(1, args.sessions + 1), options)
    ideal = args.sessions * LATENCY / args.concurrency
    print(f"{args.sessions} sessions in {seconds:.1f} s, at most {server.most_in_flight} at once: ", end="")
    print(f"{ideal / seconds:.1%} of the ideal rate. Start-up, once a command: {start_up:.1f} s.")
    sys.exit(0 if ideal / seconds >= TARGET else 1)


if __name__ == "__main__":
    main()
