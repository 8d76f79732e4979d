"""Prices, and the budget that holds every request under --max-cost."""

import threading
from dataclasses import dataclass

import genai_prices

from auditor.providers.endpoint import Endpoint

CEILING_INPUT, CEILING_OUTPUT = 15e-6, 75e-6  # dollars a token, for a model with no known price
BATCH_DISCOUNT = 0.5


@dataclass(frozen=True)
class Tokens:
    input: int = 0  # all of it, cached or not
    output: int = 0
    cache_read: int = 0
    cache_write: int = 0


class Price:
    """What one model costs. The table ships inside genai-prices: nothing is fetched."""

    def __init__(self, endpoint: Endpoint, *, batched: bool = False) -> None:
        self._factor = BATCH_DISCOUNT if batched else 1.0
        self._listing = _look_up(endpoint)
        # A key suggests a gateway to a paid model, even on this machine.
        self.free = self._listing is None and endpoint.on_this_machine and not endpoint.key
        self.known = self.free or self._listing is not None
        self.context_window = self._listing.model.context_window if self._listing else None

    def of(self, tokens: Tokens) -> float:
        if self._listing is None:
            return 0.0 if self.free else self._factor * (tokens.input * CEILING_INPUT + tokens.output * CEILING_OUTPUT)
        usage = genai_prices.Usage(
            input_tokens=tokens.input,
            output_tokens=tokens.output,
            cache_read_tokens=tokens.cache_read,
            cache_write_tokens=tokens.cache_write,
        )
        return self._factor * float(self._listing.model.calc_price(usage, self._listing.provider).total_price)

    def at_worst(self, input_tokens: int, output_tokens: int) -> float:
        """Twice the estimated input, all at the dearest rate, and an answer that runs to its limit."""
        return self.of(Tokens(2 * input_tokens, output_tokens, cache_write=2 * input_tokens))


def _look_up(endpoint: Endpoint) -> "genai_prices.types.PriceCalculation | None":
    probe = genai_prices.Usage(input_tokens=1000, output_tokens=1000)
    for provider in (None, "anthropic", "openai"):
        try:
            if provider:
                listing = genai_prices.calc_price(probe, endpoint.model, provider_id=provider)
            else:
                listing = genai_prices.calc_price(probe, endpoint.model, provider_api_url=endpoint.url)
        except LookupError:
            continue
        if listing.total_price:
            return listing
    return None


class Budget:
    """Each request sets its worst case aside before it leaves, so requests in flight cannot overspend together."""

    def __init__(self, limit: float) -> None:
        self.limit = limit
        self.spent = 0.0
        self._held: list[float] = []
        self._lock = threading.Lock()

    @property
    def left(self) -> float:
        return self.limit - self.spent - sum(self._held)

    @property
    def busy(self) -> bool:
        """Whether a request in flight may yet give back some of what it holds."""
        return bool(self._held)

    def hold(self, usd: float) -> bool:
        with self._lock:
            if fits := usd <= max(self.left, 0):
                self._held.append(usd)
            return fits

    def settle(self, held: float | None, usd: float) -> None:
        with self._lock:
            if held is not None:
                self._held.remove(held)
            self.spent += usd

    def too_little_for(self, usd: float) -> str:
        return (
            f"the next request could cost up to ${usd:.3f}, and ${self.spent:.3f} of --max-cost {self.limit:g} is "
            "spent; raise it and run again"
        )
