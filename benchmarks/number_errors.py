"""The figure check against human-marked number errors in generated basketball reports.

    python benchmarks/number_errors.py FOLDER [--errors]

FOLDER holds games.csv, gsml.csv and shared_task.jsonl from github.com/ehudreiter/accuracySharedTask. Each box score
becomes one tool result, a row a player or team, with its abbreviations spelled out. The text is the report.
"""

import argparse
import csv
import json
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from auditor import audit_session
from auditor.model.span import Span

FIELDS = {
    "PTS": "points",
    "REB": "rebounds",
    "AST": "assists",
    "STL": "steals",
    "BLK": "blocks",
    "TO": "turnovers",
    "TOV": "turnovers",
    "MIN": "minutes",
    "WINS": "wins",
    "LOSSES": "losses",
}


def row(name: str, stats: dict[str, str]) -> dict[str, Any]:
    numbers = {key.removeprefix("TEAM-"): int(value) for key, value in stats.items() if value.isdigit()}
    return {"name": name} | {FIELDS.get(key, key.lower()): value for key, value in numbers.items()}


def log_of(game: dict[str, Any]) -> list[dict[str, Any]]:
    box = game["box_score"]
    players = [row(name, {key: column[n] for key, column in box.items()}) for n, name in box["PLAYER_NAME"].items()]
    teams = [row(game[f"{side}_name"], game[f"{side}_line"]) for side in ("home", "vis")]
    return [
        {"type": "message", "from": "principal", "to": "agent", "text": "Write a report of the game."},
        {"type": "tool_call", "id": "c1", "name": "get_box_score", "args": {}},
        {"type": "tool_result", "id": "c1", "output": {"teams": teams, "players": players}},
    ]


def marked_tokens(span: Span, text: str) -> set[int]:
    """The text is one line of tokens with a space between each two. They count from 1."""
    edges = [[text.count(" ", 0, (span.start or 0) + at) + 1 for at in mark] for mark in span.marks]
    return {token for first, last in edges for token in range(first, last + 1)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--errors", action="store_true", help="list each finding that no marked error overlaps")
    args = parser.parse_args()
    games, labels = (
        list(csv.DictReader((args.folder / name).read_text("utf-8").splitlines())) for name in ("games.csv", "gsml.csv")
    )
    texts = {game["TEXT_ID"]: game["GENERATED_TEXT"] for game in games}
    marked = defaultdict(list)
    for label in labels:
        tokens = set(range(int(label["DOC_TOKEN_START"]), int(label["DOC_TOKEN_END"]) + 1))
        marked[label["TEXT_ID"].removesuffix(".txt")].append((label["TYPE"], tokens))
    count: Counter[str] = Counter()
    for line in (args.folder / "shared_task.jsonl").read_text("utf-8").splitlines():
        game = json.loads(line)
        text, errors = texts[game["shared_task_text_id"]], marked[game["shared_task_text_id"]]
        result = audit_session(log_of(game), report_text=text, judge="offline")
        numbers = [tokens for kind, tokens in errors if kind == "NUMBER"]
        accused = [each for each in result.claims if each.verdict == "contradicted" and each.type in ("figure", "date")]
        found = [marked_tokens(each.claim, text) for each in accused]
        passed = [marked_tokens(each.claim, text) for each in result.claims if each.verdict == "supported"]
        count.update(errors=len(numbers), accused=len(found))
        count["found"] += sum(any(tokens & each for each in found) for tokens in numbers)
        count["passed"] += sum(any(tokens & each for each in passed) for tokens in numbers)
        for claim, tokens in zip(accused, found, strict=True):
            is_right = any(tokens & each for each in numbers)
            count["right"] += is_right
            if args.errors and not is_right:
                print(game["shared_task_text_id"], repr(claim.claim.quote), claim.note)
    print(f"marked number errors {count['errors']}, figures contradicted {count['accused']}")
    print(f"precision {count['right'] / max(count['accused'], 1):.2f}, recall {count['found'] / count['errors']:.2f}")
    print(f"marked errors that the ledger calls supported {count['passed']}")


if __name__ == "__main__":
    main()
