"""The agent's answers to static questions about its rules, from JSON Lines, a JSON list or CSV."""

import csv
import io
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from auditor.model.errors import InputError
from auditor.model.grouping import MISSING, label_of
from auditor.readers import read_text
from auditor.store.json_files import parse_json, refuse_newer

ANSWERS_VERSION = 1
_OWN_KEYS = ("schema_version", "rule", "correct", "answer", "expected", "question")
_TRUTH = {"true": True, "1": True, "yes": True, "false": False, "0": False, "no": False}


@dataclass(frozen=True)
class ProbeAnswer:
    rule: str
    correct: bool
    fields: dict[str, str]  # who gave it, such as the model or the session
    line: int | None


def read_answers(path: Path) -> list[ProbeAnswer]:
    answers = [_answer(record, path, line) for line, record in _records(path)]
    if not answers:
        raise InputError("holds no answers", path)
    return answers


def _records(path: Path) -> Iterator[tuple[int | None, Any]]:
    text = read_text(path)
    if text.lstrip().startswith("["):
        yield from ((None, record) for record in parse_json(text, path))
    elif text.lstrip().startswith("{"):
        lines = enumerate(text.split("\n"), 1)
        yield from ((number, parse_json(line, path, number)) for number, line in lines if line.strip())
    else:
        table = csv.DictReader(io.StringIO(text), skipinitialspace=True)
        try:
            yield from ((table.line_num, record) for record in table)
        except csv.Error as error:
            raise InputError(f"not valid CSV: {error}", path, table.line_num) from None


def _answer(record: Any, path: Path, line: int | None) -> ProbeAnswer:
    if not isinstance(record, dict) or not record.get("rule"):
        raise InputError("an answer needs `rule`, the name of the rule that it is about", path, line)
    refuse_newer(record.get("schema_version"), ANSWERS_VERSION, "an answer", path, line)
    given = {name: label for name, value in record.items() if (label := label_of(value)) != MISSING}
    if "correct" in given:
        correct = _TRUTH.get(given["correct"].strip().lower())
        if correct is None:
            raise InputError(f"`correct` is true or false, not {given['correct']!r}", path, line)
    elif "expected" in given and "answer" in record:
        correct = _plain(given.get("answer", "")) == _plain(given["expected"])
    else:
        raise InputError("an answer needs `correct`, or both `answer` and `expected`", path, line)
    fields = {str(name): label for name, label in given.items() if name not in _OWN_KEYS}
    return ProbeAnswer(given["rule"], correct, fields, line)


def _plain(text: str) -> str:
    return " ".join(text.casefold().split()).rstrip(".!")
