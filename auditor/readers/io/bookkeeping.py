"""What a field's name says about the text in it: that it is bookkeeping, a thought, given to the agent, or spoken."""

import re
from functools import lru_cache
from typing import Literal

Meaning = Literal["bookkeeping", "caption", "private", "given", "answer", "spoken"]

_WORD = re.compile(r"[A-Z]?[^\W\d_A-Z]+|[A-Z]+(?![a-z])")
# A name that ends in one of these words, in any spelling: `tool_name`, `toolName`, `tool.name`.
_LAST_WORDS = {
    *("id", "ids", "uuid", "name", "names", "type", "kind", "role", "status", "level", "url", "uri"),
    *("path", "cwd", "file", "filename", "model", "version", "at", "time", "date", "timestamp", "tags"),
    *("labels", "signature", "schema", "definitions", "format", "usage"),
    *("cost", "logprobs", "metadata", "meta", "config", "settings", "params", "options", "headers", "stacktrace"),
    *("traceback", "annotations", "citations", "score", "scores", "reward", "feedback", "expected", "target"),
    "rubric",
}
_WHOLE_NAMES = {
    *("from", "to", "sender", "speaker", "author", "recipient", "recipients", "user_agent", "stop"),
    *("stop_sequence", "stop_sequences", "finish_reason", "stop_reason", "finish_message", "encrypted_content"),
    *("ground_truth", "invalid_tool_calls", "json_schema"),
}
# Bookkeeping too, but for inside the agent's own message.
_CAPTIONS = {"title", "description", "label", "tools", "functions"}
# A name that has one of these anywhere is an evaluation's: `expected_output`, `judgeResponse`.
_GRADING = {"expected", "gold", "golden", "reference", "correct", "ideal", "judge", "grader", "eval", "evaluation"}
_PRIVATE = {"reasoning", "thinking", "thought", "thoughts", "scratchpad"}
_GIVEN = {
    *("input", "inputs", "prompt", "prompts", "request", "question", "query", "task", "instruction"),
    *("instructions", "context", "system", "user", "error"),
}
_ANSWER = {
    *("output", "outputs", "answer", "reply", "response", "completion", "final", "report", "summary", "assistant"),
}
_SPOKEN = {
    *("text", "content", "contents", "parts", "message", "messages", "body", "transcript", "utterance", "said"),
    "result",
}


@lru_cache(maxsize=4096)
def meaning_of(key: str, own: frozenset[str]) -> Meaning | None:
    """`own` is a format's own bookkeeping, in snake case. Each also covers the dotted names that it is a part of."""
    segments = [snake_case(segment) for segment in key.split(".")]
    words = "_".join(segments).split("_")
    if words[-1] in _LAST_WORDS or segments[-1] in _WHOLE_NAMES or "metadata" in segments or own.intersection(segments):
        return "bookkeeping"
    if _GRADING.intersection(words):
        return "bookkeeping"
    if _PRIVATE.intersection(words):
        return "private"
    if words[-1] in _CAPTIONS:
        return "caption"
    if _ANSWER.intersection(words):
        return "answer"
    if _GIVEN.intersection(words):
        return "given"
    return "spoken" if words[-1] in _SPOKEN else None


def snake_case(name: str) -> str:
    return "_".join(_WORD.findall(name)).lower()
