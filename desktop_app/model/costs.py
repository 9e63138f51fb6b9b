"""What requests used and what that cost. Unknown stays unknown."""

from collections.abc import Iterable
from datetime import datetime

from msgspec import Struct, structs


class Usage(Struct, frozen=True):
    input_tokens: int = 0
    output_tokens: int = 0
    cache_write_tokens: int = 0
    cache_read_tokens: int = 0
    searches: int = 0
    hour_write_tokens: int = 0
    """Those of `cache_write_tokens` that are kept for an hour, which cost twice the price of input."""

    @property
    def prompt_tokens(self) -> int:
        return self.input_tokens + self.cache_write_tokens + self.cache_read_tokens


class Prices(Struct, frozen=True):
    """US dollars per million tokens, and per search."""

    input: float
    output: float
    cache_write: float
    cache_read: float
    search: float = 0.01

    def of(self, usage: Usage) -> float:
        tokens = (
            usage.input_tokens * self.input
            + usage.output_tokens * self.output
            + (usage.cache_write_tokens - usage.hour_write_tokens) * self.cache_write
            + usage.hour_write_tokens * self.input * 2
            + usage.cache_read_tokens * self.cache_read
        )
        return tokens / 1_000_000 + usage.searches * self.search

    def with_tokens_times(self, factor: float) -> "Prices":
        """Scale the prices of tokens. Searches cost the same."""
        tokens = ("input", "output", "cache_write", "cache_read")
        return structs.replace(self, **{name: getattr(self, name) * factor for name in tokens})


class Cost(Struct, frozen=True):
    usd: float = 0.0
    exact: bool = True
    """False when more was spent than is known, which makes `usd` a lower bound."""

    @property
    def known_usd(self) -> float | None:
        return round(self.usd, 6) if self.exact else None

    @property
    def is_unknown(self) -> bool:
        """Tell whether there is not even a lower bound worth showing."""
        return not self.exact and self.usd < 0.00005

    def __str__(self) -> str:
        if self.is_unknown:
            return "unknown"
        amount = f"${self.usd:.4f}" if 0 < self.usd < 0.01 else f"${self.usd:,.2f}"
        return amount if self.exact else f"at least {amount}"


class Charge(Struct, frozen=True, kw_only=True):
    """One request: a row of the ledger."""

    id: str
    at: datetime
    model: str
    usage: Usage
    prices: Prices | None
    """The prices of that day; None for a model that the price table lacks."""
    final: bool
    """False if the response broke off before its last count."""

    @property
    def cost(self) -> Cost:
        if self.prices is None:
            return Cost(0.0, exact=False)
        return Cost(self.prices.of(self.usage), exact=self.final)


class Month(Struct, frozen=True):
    """What was spent in one calendar month."""

    year: int
    month: int
    requests: int
    searches: int
    cost: Cost


def total_cost(costs: Iterable[Cost]) -> Cost:
    listed = list(costs)
    return Cost(sum(cost.usd for cost in listed), all(cost.exact for cost in listed))
