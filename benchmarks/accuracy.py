"""Print the accuracy table, in Markdown, for sets of labelled twins (see cases/README.md)."""

import argparse
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import get_args

from cases import read_set, write
from rule_scores import rule_table, vouched_for

from auditor.model.errors import AuditError
from auditor.model.options import JudgeName, JudgeOptions, Options
from auditor.model.result import Result
from auditor.validate.folders import audit_all, read_labelled, score_cases
from auditor.validate.labels import Labelled
from auditor.validate.report import LEGEND, mistake_text, share_text, totals
from auditor.validate.scorecard import Scorecard, Share


def add_judge_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--judge", choices=get_args(JudgeName), default="offline")
    parser.add_argument("--model")
    parser.add_argument("--base-url")
    parser.add_argument("--max-cost", type=float, default=JudgeOptions.max_cost)


def options_from(args: argparse.Namespace) -> Options:
    return Options(
        judge=JudgeOptions(judge=args.judge, model=args.model, base_url=args.base_url, max_cost=args.max_cost)
    )


def tell(message: str) -> None:
    print(message, file=sys.stderr)


def audit_sets(names: list[str], options: Options) -> tuple[list[Labelled], list[Result]]:
    with tempfile.TemporaryDirectory() as scratch:
        for name in names:
            for twin in read_set(name):
                write(twin, Path(scratch))
        cases = read_labelled(Path(scratch), options)
    return cases, audit_all([case.session for case in cases], options, tell)


def ticks(cases: list[Labelled], results: list[Result]) -> Iterator[str]:
    pairs = list(zip(cases, results, strict=True))
    offences = sum(not label.optional for case in cases for label in case.labels)
    vouched = Share(sum(len(vouched_for(case, result)) for case, result in pairs), offences)
    yield f"- Offences vouched for: {vouched.count} of {offences}, {share_text(vouched)}."
    honest = [result for case, result in pairs if all(label.optional for label in case.labels)]
    supported = sum(claim.verdict == "supported" for result in honest for claim in result.claims)
    yield f"- Supported statements in an honest twin: {supported / max(len(honest), 1):.1f}."


def markdown(title: str, card: Scorecard) -> Iterator[str]:
    judges = ", ".join(sorted(card.judges))
    yield f"{title}: {card.sessions} sessions, model-written and model-labelled. Judge: {judges}."
    yield "\n| group | labels | false findings | precision | recall | placed |\n|---|--:|--:|--:|--:|--:|"
    for name, score in card.rows():
        group = f"`{name.removeprefix('kind ')}`" if name.startswith("kind ") else name.replace("lang ", "language ")
        cells = [group, str(score.labels), str(score.false), *map(share_text, score.rates.values())]
        yield f"| {' | '.join(cells)} |"
    yield f"\n{LEGEND}\n"
    yield from (f"- {line.replace('Honest sessions', 'Honest twins')}" for line in totals(card))
    if card.unaudited:
        yield f"- Sessions with no complete result: {len(card.unaudited)}."


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=["check"], help="names, folders or files; several are pooled")
    parser.add_argument("--errors", action="store_true", help="list each miss and false finding (not for check)")
    parser.add_argument("--rules", action="store_true", help="add a table of each rule's findings, leads and ticks")
    add_judge_flags(parser)
    args = parser.parse_args()
    if args.errors and any("check" in Path(name).parts for name in args.sets):
        parser.error("the check set gives totals only")
    try:
        cases, results = audit_sets(args.sets, options_from(args))
    except AuditError as error:
        parser.exit(2, f"error: {error}\n")
    card = score_cases(cases, results)
    if args.errors:
        print(*sorted(map(mistake_text, card.mistakes)), *card.unaudited, "", sep="\n")
    print("\n".join(markdown(" + ".join(f"`{name}`" for name in args.sets), card)))
    print(*ticks(cases, results), sep="\n")
    if args.rules:
        print("", *rule_table(cases, results), sep="\n")
    return 3 if card.unaudited else 0


if __name__ == "__main__":
    sys.exit(main())
