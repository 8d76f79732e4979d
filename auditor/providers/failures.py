"""Why a request gave no answer, sorted by what follows from it."""

MALFORMED = "the judge's answer was not in the required form"


class NoAnswer(Exception):
    """This request failed; others go on."""


class Fatal(NoAnswer):
    """It would happen to every request, so nothing more is sent."""


class TooLong(NoAnswer):
    """The prompt passed the model's window. Smaller parts may fit."""


class Transient(NoAnswer):
    """Worth another try."""

    def __init__(self, cause: str, *, wait: float | None = None, everyone: bool = False, billed: bool = False) -> None:
        super().__init__(cause)
        self.wait = wait  # seconds, if the server named them
        self.everyone = everyone  # a rate limit holds back all requests, not only this one
        self.billed = billed  # the model may have run, though no answer came


class Unreachable(Transient):
    """Nothing was sent."""


def from_stop(reason: str | None) -> NoAnswer | None:
    """Servers that copy an API mix its words with another's, so all of them are known here."""
    if reason in ("end_turn", "stop"):
        return None
    if reason in ("max_tokens", "length"):
        return NoAnswer("the judge's answer was cut off at its token limit")
    if reason in ("refusal", "content_filter"):
        return NoAnswer("the judge refused to answer")
    if reason == "model_context_window_exceeded":
        return TooLong("the judge's answer was cut off by the model's context window; set --context-tokens")
    return NoAnswer(f"the judge stopped early ({reason})")
