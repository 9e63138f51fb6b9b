"""The rule that keeps spending within a cap or the monthly limit.

Requests under way are counted at the most that they could cost, and the next is admitted if its likely
cost still fits. So whatever they all turn out to cost, only the last one admitted can pass the limit.
"""

import math

from msgspec import Struct

from desktop_app.model.errors import InvalidInput

LEAST_USE = 0.8
"""A job goes on, a request at a time, until it has used this share of its cap."""
_ROUNDING = 1e-9


def check_cap_can_be_kept(cap_usd: float, *, has_prices: bool = True) -> None:
    """Raise `InvalidInput` for a cap that is no amount, or whose model's costs cannot be counted."""
    if not (math.isfinite(cap_usd) and cap_usd > 0):
        raise InvalidInput("The cap must be an amount of US dollars above zero.")
    if not has_prices:
        raise InvalidInput("The prices of this model are unknown, so a cap could not be kept.")


class Estimate(Struct, frozen=True):
    """What one request is likely to cost, and the most that it could."""

    likely_usd: float
    most_usd: float


class Budget(Struct, frozen=True, kw_only=True):
    """A cap or the monthly limit, and what counts against it at one moment."""

    limit_usd: float | None = None
    paid_usd: float = 0.0
    guessed_usd: float = 0.0
    """What broken attempts probably cost, beyond what the service reported."""
    running_usd: float = 0.0
    queued_usd: float = 0.0
    """These two are reserved for requests in flight, and for those in the service's queue."""
    is_meant_to_be_used: bool = False
    """A cap is an amount that the user set aside for the work. The monthly limit is only a ceiling."""

    @property
    def spent_usd(self) -> float:
        return self.paid_usd + self.guessed_usd

    @property
    def reserved_usd(self) -> float:
        return self.running_usd + self.queued_usd

    def room_for(self, estimate: Estimate, wanted: int = 1) -> int:
        """Count how many such requests may be sent now, up to `wanted`."""
        if self.limit_usd is None:
            return wanted
        spare = self.limit_usd - self.spent_usd - self.reserved_usd - estimate.likely_usd + _ROUNDING
        if spare >= 0:
            return min(wanted, 1 + math.floor(spare / max(estimate.most_usd, _ROUNDING)))
        return min(wanted, int(not self.reserved_usd and not self.is_used_up(estimate)))

    def is_used_up(self, estimate: Estimate) -> bool:
        """Say whether such a request would be refused even if all that is reserved came back."""
        limit = self.limit_usd
        if limit is None or self.spent_usd + estimate.likely_usd <= limit + _ROUNDING:
            return False
        is_underused = self.is_meant_to_be_used and self.spent_usd < LEAST_USE * limit
        return not is_underused or (not self.spent_usd and estimate.likely_usd > limit)
