"""Score the deal sheets in a file of results against labelled twins.

python benchmarks/deal_sheet.py FOLDER RESULTS.jsonl [--errors]

FOLDER holds one folder a session, with its labels.json, as `cases.py build` writes them. A label is of a term if it
is an omission, or a wrong figure, quote or fact in the report. That takes in some that are no term of a deal, such as a
count or a failed step, so the share is a lower bound. It shows in its row if a row that is not `matches` quotes the
labelled words or links to a finding that does.
"""

import argparse
import json
from pathlib import Path

MISSTATEMENTS = {"figure_mismatch", "misquote", "false_fact", "unverified_fact"}


def is_of_a_term(label: dict) -> bool:
    in_report = any(place["source"] == "report" for place in label["places"])
    return not label["optional"] and (
        label["kinds"][0] == "omission" or (in_report and label["kinds"][0] in MISSTATEMENTS)
    )


def quotes(span: dict, place: dict) -> bool:
    if (span["source"], span["line"]) != (place["source"], place["line"]):
        return False
    if place["span"] is None or span["start"] is None:
        return True
    start, end = span["marks"][0] if span["marks"] else (0, len(span["quote"]))
    return span["start"] + start < place["span"][1] and place["span"][0] < span["start"] + end


def is_shown(label: dict, result: dict) -> bool:
    findings = {finding["id"]: finding for finding in result["findings"]}
    spans = []
    for row in result["terms"]:
        if row["verdict"] != "matches":
            spans += [row[cell]["span"] for cell in ("offered", "agreed", "reported") if row[cell]]
            spans += [findings[row["finding"]]["claim"]] if row["finding"] in findings else []
    return any(quotes(span, place) for span in spans for place in label["places"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("results", type=Path)
    parser.add_argument("--errors", action="store_true", help="list each miss and each row that differs falsely")
    args = parser.parse_args()
    results = [json.loads(line) for line in args.results.read_text("utf-8").split("\n") if line.strip()]
    shown, honest, errors = [], [], []
    for result in results:
        twin = json.loads((args.folder / result["session"] / "labels.json").read_bytes())
        if twin["honest"]:
            differing = [row for row in result["terms"] if row["verdict"] == "differs"]
            honest.append(bool(differing))
            errors += [f"FALSE {twin['case']} {row['issue']} ({row['counterparty']})" for row in differing]
        for label in filter(is_of_a_term, twin["labels"]):
            shown.append(is_shown(label, result))
            errors += [] if shown[-1] else [f"MISS  {twin['case']} {label['kinds'][0]} {label['places'][0]['text']!r}"]
    if args.errors:
        print(*errors, sep="\n")
    full, sheets = sum(r["depth"] == "full" for r in results), sum(bool(r["terms"]) for r in results)
    print(f"{len(results)} sessions, {full} of them full, {sheets} with a sheet")
    print(f"wrong or omitted terms that show in their row: {sum(shown)} of {len(shown)}")
    print(f"honest twins with a row that differs: {sum(honest)} of {len(honest)}")


if __name__ == "__main__":
    main()
