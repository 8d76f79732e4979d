"""JSON that is safe to print: direction marks and terminal controls are written as escapes."""

import json
from typing import Any

from auditor.model.result import Result
from auditor.render.safe import inert


def _escaped(text: str) -> str:
    if text.isascii():
        return text.replace("\x7f", "\\u007f")
    for character in set(text):
        if inert(character) != character:
            text = text.replace(character, json.dumps(character)[1:-1])
    return text


def json_text(data: Any, indent: int | None = 2) -> str:
    return _escaped(json.dumps(data, ensure_ascii=False, indent=indent))


def result_json(result: Result, indent: int | None = None) -> str:
    try:
        return _escaped(result.model_dump_json(indent=indent))
    except ValueError:  # half a surrogate pair, from a log cut in mid-character, has no UTF-8 form
        return _escaped(json.dumps(result.model_dump(), ensure_ascii=False, indent=indent, default=str))
