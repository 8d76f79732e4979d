"""Finds the answer in a reply that no schema was enforced on: in a fence, among prose, or after the model's thinking.

What a chat window does to JSON is undone. What a model left out is never filled in.
"""

import json
import re
from collections.abc import Collection
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from auditor.providers.failures import MALFORMED, NoAnswer

Shape = TypeVar("Shape", bound=BaseModel)

_QUOTES = '"“”„‟«»＂'
_QUOTE = f"[{_QUOTES}]"
_GAP = r"[\s\u200b\ufeff]*+"
_KEY = rf"{_QUOTE}([\w\\]++){_QUOTE}{_GAP}:"
_LANDMARK = re.compile(rf"<(/?)(?:think|thinking|thought|reasoning)>|\{{{_GAP}{_KEY}", re.IGNORECASE)
_TOKEN = re.compile(rf"{_GAP}({_QUOTE}|[][{{}}:,]|[-+.\w]+)")
_ESCAPE = re.compile(r'\\(?:(u[0-9a-fA-F]{4}|["\\/bfnrt])|(.))|"', re.DOTALL)
_IN_STRING = re.compile(rf"\\.|{_QUOTE}", re.DOTALL)
_AFTER_KEY = re.compile(rf"{_GAP}:")
_AFTER_ITEM = re.compile(rf"{_GAP}(?:,{_GAP}[]{{{_QUOTES}]|\])")
_AFTER_VALUE = re.compile(rf"{_GAP}(?:,{_GAP}{_KEY}|,?{_GAP}\}}{_GAP}[],}}])")
_AFTER_OUTER_VALUE = re.compile(rf"{_GAP}(?:,{_GAP}{_KEY}|,?{_GAP}\}})")
_DEEPEST = 100


class Unusable(NoAnswer):
    """A reply came, and holds no answer to use. `advice` tells the model what to put right."""

    def __init__(self, cause: str, advice: str) -> None:
        super().__init__(cause)
        self.advice = advice


class CutOff(Unusable):
    def __init__(self) -> None:
        super().__init__("the model's answer was cut off", "The answer was cut off before its end.")


class NotThere(Unusable):
    def __init__(self) -> None:
        super().__init__(MALFORMED, "The reply holds no JSON object in the required form.")


def extract_answer(reply: str, schema: type[Shape]) -> Shape:
    """Raises `Unusable`. Two answers that differ are none: one of them may be an echo of the log."""
    *earlier, last = answers_in(reply, schema.model_fields)
    if any(other != last for other in earlier):
        raise Unusable(MALFORMED, "The reply holds several answers. Give only one.")
    return in_shape(last, schema)


def in_shape(answer: dict[str, Any], schema: type[Shape]) -> Shape:
    try:
        return schema.model_validate(answer)
    except ValidationError as error:
        faults = [f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}." for fault in error.errors()[:10]]
        raise Unusable(MALFORMED, " ".join(faults)) from None


def answers_in(reply: str, fields: Collection[str]) -> list[dict[str, Any]]:
    """The objects that have mostly these fields, at least one. Raises `Unusable` if the last attempt is not whole."""
    answers: list[dict[str, Any]] = []
    fault: Unusable | None = None
    thinking, at = False, 0
    while mark := _LANDMARK.search(reply, at):
        at = mark.end()
        if mark[2] is None:
            thinking = not mark[1]
            if not thinking:  # all before it was a draft; some servers leave the opening tag out
                answers, fault = [], None
            continue
        try:
            found, end = _object_at(reply, mark)
        except Unusable as broken:
            fault = broken if mark[2] in fields else fault
            continue
        if 2 * sum(key in fields for key in found) > len(found):
            answers, fault, at = [*answers, found], None, end
    if thinking:
        raise CutOff
    if fault or not answers:
        raise fault or NotThere
    return answers


def _object_at(text: str, opening: re.Match[str]) -> tuple[dict[str, Any], int]:
    try:
        return json.JSONDecoder(strict=False).raw_decode(text, opening.start())
    except (ValueError, RecursionError):
        # A broken attempt must not be mended with the pieces of the next one.
        again = next((mark for mark in _LANDMARK.finditer(text, opening.end()) if mark[2] == opening[2]), None)
        mended, end = _mended(text[: again.start()] if again else text, opening.start())
    try:
        return json.loads(mended, strict=False), end
    except ValueError:
        raise Unusable(MALFORMED, "The answer is not valid JSON.") from None


def _mended(text: str, at: int) -> tuple[str, int]:
    """The object that starts here, with plain quotation marks and spaces and no trailing comma, and where it ends."""
    tokens: list[str] = []
    brackets: list[str] = []
    while (found := _TOKEN.match(text, at)) and len(brackets) <= _DEEPEST:
        token, at = found[1], found.end()
        if token in _QUOTES:
            after_value = _AFTER_VALUE if len(brackets) > 1 else _AFTER_OUTER_VALUE
            follows = _AFTER_ITEM if brackets[-1] == "[" else after_value if tokens[-1] == ":" else _AFTER_KEY
            token, at = _string(text, at, follows)
        elif token in ("{", "["):
            brackets.append(token)
        elif token in ("}", "]"):
            brackets.pop()
            if tokens[-1] == ",":
                tokens.pop()
        tokens.append(token)
        if not brackets:
            return " ".join(tokens), at
    if text.find("}", at) < 0:
        raise CutOff
    raise Unusable(MALFORMED, "The answer is not valid JSON.")


def _string(text: str, start: int, follows: re.Pattern[str]) -> tuple[str, int]:
    """The quoted log has quotation marks of its own, so only what follows a mark shows whether it ends the string."""
    for mark in _IN_STRING.finditer(text, start):
        if len(mark[0]) == 1 and follows.match(text, mark.end()):
            return f'"{_ESCAPE.sub(_escaped, text[start : mark.start()])}"', mark.end()
    raise CutOff


def _escaped(found: re.Match[str]) -> str:
    """Markdown drops the backslash before a quotation mark, and adds one before `_` or `$`."""
    return found[0] if found[1] else found[2] or '\\"'
