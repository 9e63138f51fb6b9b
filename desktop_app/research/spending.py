"""The spending guard. Every paid call needs a `Permit`, and only this hands them out."""

from collections.abc import Awaitable, Callable

from msgspec import Struct

from desktop_app.library import ledger
from desktop_app.library.library import Library
from desktop_app.model.costs import Charge, Cost, Month
from desktop_app.model.errors import OverLimit
from desktop_app.system.settings import SettingsFile

_USUAL_USD = 0.10
"""What one question tends to cost."""

GoOverLimit = Callable[[str], Awaitable[bool]]
"""Puts a warning to the user, and returns whether they agree to pass their monthly limit."""


class Permit(Struct, frozen=True):
    """Leave to spend. One covers a whole piece of work, such as a batch, so that the user is asked once."""

    over_limit: bool = False


AGREED_EARLIER = Permit()
"""For collecting work that was permitted when it was sent."""


class Spending:
    """Holds paid calls to the monthly limit, and says what has been spent."""

    def __init__(self, settings: SettingsFile, library: Library, go_over_limit: GoOverLimit | None) -> None:
        self._settings, self._library, self._go_over_limit = settings, library, go_over_limit

    async def permit(self, likely_usd: float | None = None) -> Permit:
        """Allow work that is likely to cost so much, or as much as a question. Raises `OverLimit`."""
        limit = self._settings.current.monthly_limit
        if limit is None:
            return Permit()
        spent = await self.this_month()
        if spent.usd + (_USUAL_USD if likely_usd is None else likely_usd) <= limit:
            return Permit()
        warning = (
            f"You have spent {spent} this month, and this is likely to go over your limit of ${limit:,.2f}."
        )
        if self._go_over_limit and await self._go_over_limit(warning):
            return Permit(over_limit=True)
        raise OverLimit(warning)

    async def record(self, charge: Charge) -> None:
        """Put a request that belongs to no turn in the ledger."""
        await self._library.write(ledger.record, [charge])

    async def this_month(self) -> Cost:
        return await self._library.read(ledger.this_month)

    async def by_month(self) -> list[Month]:
        """List the months in which anything was spent, newest first."""
        return await self._library.read(ledger.by_month)
