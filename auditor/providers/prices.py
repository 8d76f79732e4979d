"""What a model costs. The table ships inside genai-prices: nothing is fetched."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from auditor.providers.tokens import TokenCount

if TYPE_CHECKING:
    from genai_prices.types import PriceCalculation

CEILING_INPUT, CEILING_OUTPUT = 15e-6, 75e-6  # dollars a token, for a model with no known price


@dataclass(frozen=True, kw_only=True)
class Price:
    listing: "PriceCalculation | None" = None
    free: bool = False
    factor: float = 1.0  # below 1 for a discount

    @property
    def known(self) -> bool:
        return self.free or self.listing is not None

    @property
    def context_window(self) -> int | None:
        return self.listing.model.context_window if self.listing else None

    def of(self, tokens: TokenCount) -> float:
        if self.free:
            return 0.0
        if self.listing is None:
            return self.factor * (tokens.input * CEILING_INPUT + tokens.output * CEILING_OUTPUT)
        from genai_prices import Usage

        usage = Usage(
            input_tokens=tokens.input,
            output_tokens=tokens.output,
            cache_read_tokens=tokens.cache_read,
            cache_write_tokens=tokens.cache_write,
        )
        return self.factor * float(self.listing.model.calc_price(usage, self.listing.provider).total_price)

    def at_worst(self, input_tokens: int, output_tokens: int) -> float:
        """Twice the estimated input, all at the dearest rate, and an answer that runs to its limit."""
        return self.of(TokenCount(2 * input_tokens, output_tokens, cache_write=2 * input_tokens))


def find_listing(model: str, url: str, sellers: Iterable[str]) -> "PriceCalculation | None":
    """The model's price at that address, or else from the first of the sellers that lists it."""
    from genai_prices import Usage, calc_price

    probe = Usage(input_tokens=1000, output_tokens=1000)
    for seller in (None, *sellers):
        try:
            if seller:
                listing = calc_price(probe, model, provider_id=seller)
            else:
                listing = calc_price(probe, model, provider_api_url=url)
        except LookupError:
            continue
        if listing.total_price:
            return listing
    return None
