"""Why a request gave no answer, and what follows from it."""

import re
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any

from auditor.providers.endpoint import Endpoint

_SPEND_CAP = re.compile(r"spend.limit|insufficient_quota|credit balance|usage limits|billing", re.IGNORECASE)
_TOO_LONG = re.compile(r"too long|context.(?:length|size|window)|too many tokens", re.IGNORECASE)
_LONGEST_DETAIL = 200


class Failure(Exception):
    """This session's audit is incomplete; others go on."""


class Fatal(Failure):
    """It would happen to every session, so nothing more is sent."""


class TooLong(Failure):
    """The prompt passed the model's window. Smaller parts may fit."""


class Passing(Failure):
    """Worth another try."""

    def __init__(self, cause: str, *, wait: float | None = None, everyone: bool = False, billed: bool = False) -> None:
        super().__init__(cause)
        self.wait = wait  # seconds, if the server named them
        self.everyone = everyone  # a rate limit holds back all requests, not only this one
        self.billed = billed  # the model may have run, though no answer came


class Unreachable(Passing):
    pass


def from_status(status: int, body: Any, headers: Mapping[str, str], endpoint: Endpoint) -> Failure:
    detail = f"HTTP {status}: {_detail(body, endpoint.key)}"
    if status == 402 or (status in (400, 403, 429) and _SPEND_CAP.search(str(body))):
        return Fatal(f"the account at {endpoint.host} has reached its spend cap ({detail})")
    if status in (401, 403):
        return Fatal(f"{endpoint.host} did not accept the key in {endpoint.key_variable} ({detail})")
    if status == 404:
        return Fatal(
            f"{endpoint.host} does not know the model {endpoint.model}; check --model and --base-url ({detail})"
        )
    if status == 413 or (status in (400, 422, 500) and _TOO_LONG.search(str(body))):
        return TooLong(f"the prompt is too long for the model; set --context-tokens ({detail})")
    cause = f"the judge's server failed ({detail})"
    if status in (408, 409, 429) or status >= 500:
        return Passing(cause, wait=_retry_after(headers), everyone=status in (429, 529))
    return Failure(cause)


def from_stop(reason: str | None) -> Failure | None:
    """An answer that did not end by itself may still parse, and must not be trusted."""
    if reason in ("end_turn", "stop"):
        return None
    if reason in ("max_tokens", "length"):
        return Failure("the judge's answer was cut off at its token limit")
    if reason in ("refusal", "content_filter"):
        return Failure("the judge refused to answer")
    if reason == "model_context_window_exceeded":
        return TooLong("the judge's answer was cut off by the model's context window; set --context-tokens")
    return Failure(f"the judge stopped early ({reason})")


def _detail(body: Any, key: str) -> str:
    while isinstance(body, dict) and (inner := body.get("error") or body.get("message")):
        body = inner
    text = " ".join(str(body).split())
    return (text.replace(key, "[key]") if len(key) > 7 else text)[:_LONGEST_DETAIL]


def _retry_after(headers: Mapping[str, str]) -> float | None:
    for name, scale in (("retry-after-ms", 0.001), ("retry-after", 1.0)):
        with suppress(KeyError, ValueError):
            return max(0.0, float(headers[name]) * scale)
    with suppress(KeyError, ValueError):
        return max(0.0, parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    return None
