"""Why a request gave no answer, sorted by what follows from it."""

from auditor.model.translation import phrase, say

MALFORMED = phrase("the model's answer was not in the required form")


class NoAnswer(Exception):
    """This request failed; others go on."""


class Fatal(NoAnswer):
    """It would happen to every request, so nothing more is sent."""


class TooLong(NoAnswer):
    """The prompt passed the model's window. Smaller parts may fit."""


class SchemaRejected(NoAnswer):
    """The server cannot enforce the answer's schema. The prompt can still ask for it."""


class Transient(NoAnswer):
    """Worth another try."""

    def __init__(
        self, cause: str, *, wait: float | None = None, everyone: bool = False, turned_away: bool = False
    ) -> None:
        super().__init__(cause)
        self.wait = wait  # seconds, if the server named them
        self.everyone = everyone  # a rate limit holds back all requests, not only this one
        self.turned_away = turned_away  # it is certain that the server did not act on the request


class Disconnected(Transient):
    """The network failed. When it keeps failing, the run stops."""


class Unreachable(Disconnected):
    def __init__(self, host: str) -> None:
        super().__init__(say("{host} cannot be reached", host=host), turned_away=True)


class Dropped(Disconnected):
    def __init__(self, host: str) -> None:
        super().__init__(say("the connection to {host} was lost before it answered; check the network", host=host))


class TimedOut(Transient):
    def __init__(self, host: str, seconds: float) -> None:
        super().__init__(
            say("{host} gave no answer in {seconds} s; raise --judge-timeout", host=host, seconds=f"{seconds:g}")
        )


def refusal(reason: str | None = None) -> NoAnswer:
    if reason:
        return NoAnswer(say("the model refused to answer ({reason})", reason=reason))
    return NoAnswer(say("the model refused to answer"))


def from_stop(reason: str | None, why_refused: str | None = None) -> NoAnswer | None:
    """Servers that copy an API mix its words with another's, so all of them are known here."""
    if reason in ("end_turn", "stop", "tool_use", "tool_calls"):
        return None
    if reason in ("max_tokens", "length"):
        return NoAnswer(say("the model's answer was cut off at its token limit"))
    if reason in ("refusal", "content_filter"):
        return refusal(why_refused)
    if reason == "model_context_window_exceeded":
        return TooLong(say("the model's answer was cut off by its context window; set --context-tokens"))
    cause = say("the model stopped early ({reason})", reason=reason)
    return Transient(cause) if reason in ("schema_enforcement_failed", "error") else NoAnswer(cause)
