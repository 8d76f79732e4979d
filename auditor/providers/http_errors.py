"""What an HTTP error means. Makers nest the same facts in different ways, so a body is searched by its keys."""

import re
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime
from typing import TYPE_CHECKING, Any

from auditor.model.translation import say
from auditor.providers.failures import Fatal, NoAnswer, SchemaRejected, TooLong, Transient, refusal

if TYPE_CHECKING:
    from auditor.providers.web_api import WebProvider

# A rate limit's message may well point to the billing page, so only its code can make a 429 a spend cap.
_SPEND_CAP_CODE = re.compile(r"spend_limit|insufficient_quota|billing", re.IGNORECASE)
_SPEND_CAP = re.compile(r"spend.limit|credit balance|usage limits|billing", re.IGNORECASE)
_UNKNOWN_MODEL = re.compile(r"model_not_found|model identifier is invalid|invalid model|not a valid model", re.I)
_TOO_LONG = re.compile(r"too long|context.(?:length|size|window)|too many tokens|maximum number of tokens", re.I)
_SCHEMA = re.compile(r"response_format|schema|grammar|output_config\.format|structured.output|JSON mode", re.IGNORECASE)
_STATUSES = {
    "invalid_request_error": 400,
    "authentication_error": 401,
    "billing_error": 402,
    "permission_error": 403,
    "not_found_error": 404,
    "rate_limit_error": 429,
    "overloaded_error": 529,
}
_LONGEST_DETAIL = 200


@dataclass(frozen=True)
class HttpError:
    status: int
    body: Any
    headers: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def inside_a_success(cls, body: Any) -> "HttpError":
        """Gateways answer 200 before the model has run, and then have only the body for an error."""
        for code in _values(body, "code", "type"):
            status = _STATUSES.get(str(code)) or (int(code) if re.fullmatch(r"[45]\d\d", str(code)) else None)
            if status:
                return cls(status, body)
        return cls(502, body)

    @property
    def message(self) -> str:
        texts = (value for value in _values(self.body, "message", "Message", "error") if isinstance(value, str))
        return " ".join(next(texts, str(self.body)).split())

    def meaning(self, provider: "WebProvider") -> NoAnswer:
        status, host = self.status, provider.destination
        codes = " ".join(map(str, _values(self.body, "code", "error_code", "type", "reason")))
        words = f"{codes} {self.message}"  # not the whole body, which may quote the log
        message = self.message.replace(provider.key, "[key]") if len(provider.key) > 7 else self.message
        detail = f"HTTP {status}: {message[:_LONGEST_DETAIL]}"
        if status in (400, 403) and ((flags := moderation_flags(self.body)) or "content_filter" in codes):
            return refusal(flags or detail)
        if status == 402 or _SPEND_CAP_CODE.search(codes) or (status in (400, 403) and _SPEND_CAP.search(words)):
            return Fatal(say("the account at {host} has reached its spend cap ({detail})", host=host, detail=detail))
        if status in (401, 403) or "API_KEY_INVALID" in codes:
            return Fatal(provider.not_accepted(detail))
        if status == 404 or (status == 400 and _UNKNOWN_MODEL.search(words)):
            return Fatal(
                say(
                    "{host} does not know the model {model}; check --model and --base-url ({detail})",
                    host=host,
                    model=provider.model,
                    detail=detail,
                )
            )
        if status == 413 or (status in (400, 422, 500) and _TOO_LONG.search(words)):
            return TooLong(say("the prompt is too long for the model; set --context-tokens ({detail})", detail=detail))
        cause = say("the model's server failed ({detail})", detail=detail)
        if status in (400, 422, 501) and _SCHEMA.search(" ".join([words, *map(str, _values(self.body, "param"))])):
            return SchemaRejected(cause)
        if status in (408, 409, 429) or status >= 500:
            return Transient(cause, wait=self._wait(), everyone=status in (429, 529), turned_away=status == 429)
        return NoAnswer(cause)

    def _wait(self) -> float | None:
        for name, scale in (("retry-after-ms", 0.001), ("retry-after", 1.0)):
            with suppress(KeyError, ValueError):
                return max(0.0, float(self.headers[name]) * scale)
        with suppress(KeyError, ValueError):
            return max(0.0, parsedate_to_datetime(self.headers["retry-after"]).timestamp() - time.time())
        with suppress(StopIteration, ValueError):
            return max(0.0, float(str(next(_values(self.body, "retryDelay"))).removesuffix("s")))
        return None


def moderation_flags(body: Any) -> str:
    """The categories that a filter in front of the model objected to: OpenRouter's list, or Azure's table."""
    flags = [str(reason) for reasons in _values(body, "reasons") if isinstance(reasons, list) for reason in reasons]
    for table in _values(body, "content_filter_result", "content_filter_results"):
        if isinstance(table, dict):
            flags += [name for name, verdict in table.items() if any(_values(verdict, "filtered"))]
    return ", ".join(flags)[:_LONGEST_DETAIL]


def _values(data: Any, *keys: str) -> Iterator[Any]:
    """What stands under these keys, the outermost first."""
    level = [data]
    while level:
        tables = [item for item in level if isinstance(item, dict)]
        yield from (table[key] for table in tables for key in keys if table.get(key) is not None)
        lists = [item for item in level if isinstance(item, list)]
        level = [inner for outer in (*lists, *(table.values() for table in tables)) for inner in outer]
