"""What judging would cost, worked out with no network."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Estimate:
    requests: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cached: int = 0  # answers that are on disk already, and cost nothing
    price_known: bool = True
    warm_usd: float = 0.0  # with the rubrics in the provider's cache
    prefix_usd: float = 0.0  # what a request pays on top to put them there
    cold_starts: int = 0  # how many requests can set out before the first has done so

    @property
    def usd(self) -> float:
        return self.warm_usd + self.prefix_usd * min(self.requests, self.cold_starts)

    def __add__(self, other: "Estimate") -> "Estimate":
        return Estimate(
            requests=self.requests + other.requests,
            input_tokens=self.input_tokens + other.input_tokens,
            output_tokens=self.output_tokens + other.output_tokens,
            cached=self.cached + other.cached,
            price_known=self.price_known and other.price_known,
            warm_usd=self.warm_usd + other.warm_usd,
            prefix_usd=max(self.prefix_usd, other.prefix_usd),
            cold_starts=max(self.cold_starts, other.cold_starts),
        )

    def describe(self) -> str:
        requests = f"{self.requests:,} request{'' if self.requests == 1 else 's'}"
        tokens = f"about {self.input_tokens:,} tokens in and {self.output_tokens:,} out"
        text = f"{requests}, {tokens}: about ${self.usd:,.{4 if self.usd < 1 else 2}f}."
        if not self.price_known:
            text += " The model has no known price, so a ceiling is assumed."
        if self.cached:
            text += f" Answers already in the cache: {self.cached:,}."
        return text
