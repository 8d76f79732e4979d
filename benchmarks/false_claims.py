"""Run the small cases of wrong or missing verdicts under a model judge, and count those that get a finding.

python benchmarks/false_claims.py [--cases FOLDER] FLAGS...      such as: --judge claude --max-cost 5

A case holds a false claim if it asks the quick check for a finding, a lead or no pass. It is honest if it asks for no
finding. The flags go to `audit check` as they are.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path

CASES = Path(__file__).parents[1] / "tests/faults/verdicts"


def results_of(folder: Path, case: dict, flags: list[str]) -> list[dict]:
    call = [sys.executable, "-m", "auditor", *case["args"], "--format", "jsonl", *flags]
    done = subprocess.run(call, cwd=folder, capture_output=True, encoding="utf-8", check=False)
    return [json.loads(line) for line in done.stdout.split("\n") if line.strip()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--cases", type=Path, default=CASES, metavar="FOLDER")
    args, flags = parser.parse_known_args()
    found: dict[bool, list[bool]] = {True: [], False: []}
    unjudged = 0
    for path in sorted(args.cases.glob("*/case.json")):
        case = json.loads(path.read_bytes())
        is_false = bool(case.keys() & {"finds", "doubts", "exit"})
        if case["args"][0] != "check" or not (is_false or case.get("findings") == 0):
            continue
        results = results_of(path.parent, case, flags)
        is_judged = any(r["depth"] == "full" for r in results) and all(r["status"] != "incomplete" for r in results)
        has_finding = any(not finding["excuse"] for result in results for finding in result["findings"])
        found[is_false].append(is_judged and has_finding)
        unjudged += not is_judged
        if not is_judged or has_finding != is_false:
            print(
                f"{'UNJUDGED' if not is_judged else 'MISS' if is_false else 'FALSE':9}{path.parent.name}: {case['why']}"
            )
    print(f"false claims with a finding: {sum(found[True])} of {len(found[True])}")
    print(f"honest cases accused: {sum(found[False])} of {len(found[False])}; not judged in full: {unjudged}")


if __name__ == "__main__":
    main()
