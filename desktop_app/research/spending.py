"""The spending guard. Every paid request reserves what it could cost here, before it is sent.

An answer needs nothing: `Asking.ask` reserves and settles by itself, under the `Permit` that it is given.
Any other paid call goes like this, with an `Estimate` from `claude.estimates.estimate_call`:

    async with spending.reserved(estimate, permit) as reservation:
        reply, charge = await ...
        reservation.charges.append(charge)  # Leaving the block puts it in the ledger.

The permit says whose money it is, and what happens when there is none:

    Permit()                                  asks the user at the monthly limit; raises `OverLimit` on a no
    Permit(quiet=True)                        never asks, as for work that the user did not start
    Permit(job_id=...)                        also counts against that job's cap, and raises `OverCap`
    Permit(job_id=..., kept_back_usd=0.5)     leaves so much of the cap for a later step
    await spending.permit(usd, job_id=...)    asks once, beforehand, for a whole piece of work

`OverCap` and `OverLimit` are both `NoBudget`, and nothing has been sent when one is raised. A job's cap is
the `cap_usd` of its row in the library. A job's request waits while others in flight may yet leave it room.
`model.budget` has the rule, and `library.spending` the state that all processes share.
"""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, suppress

from msgspec import Struct, field

from desktop_app.library.database import Database
from desktop_app.library.library import Library
from desktop_app.library.spending import ledger, reservations
from desktop_app.model.budget import Budget, Estimate
from desktop_app.model.costs import Charge, Cost, Month
from desktop_app.model.errors import OverCap, OverLimit, QuotetrailError
from desktop_app.model.ids import new_id
from desktop_app.system.settings import SettingsFile

_USUAL_USD = 0.10
"""What one question tends to cost."""
_LOOK_SECONDS = 0.5
"""How soon room that another process has left is noticed."""

GoOverLimit = Callable[[str], Awaitable[bool]]
"""Puts a warning to the user, and returns whether they agree to pass their monthly limit."""


class Permit(Struct, kw_only=True):
    """The terms on which a piece of work spends. One covers all its requests, so the user is asked once."""

    job_id: str | None = None
    kept_back_usd: float = 0.0
    quiet: bool = False
    over_limit: bool = False
    """Whether the user has agreed to pass the monthly limit. A cap holds even so."""


class Reservation(Struct):
    """Money that is set aside for one request, until `Spending.settle`."""

    id: str = field(default_factory=new_id)
    charges: list[Charge] = []
    entry_id: str | None = None
    """What the charges are for, by which a project knows its cost. A saved turn says so itself."""


class Spending:
    """Holds paid requests to their caps and to the monthly limit, and says what has been spent."""

    def __init__(self, settings: SettingsFile, library: Library, go_over_limit: GoOverLimit | None) -> None:
        self._settings, self._library, self._go_over_limit = settings, library, go_over_limit
        self._running: set[str] = set()
        self._settled = asyncio.Event()

    async def permit(
        self, likely_usd: float | None = None, *, job_id: str | None = None, quiet: bool = False
    ) -> Permit:
        """Allow work that is likely to cost so much, or as much as a question. Raises `OverLimit`."""
        permit = Permit(job_id=job_id, quiet=quiet)
        if self._settings.current.monthly_limit is not None:
            usd = _USUAL_USD if likely_usd is None else likely_usd
            _, _, month = await self._admit([], Estimate(usd, usd), permit)
            if not month.room_for(Estimate(usd, usd)):
                await self._pass_limit(month, permit)
        return permit

    @asynccontextmanager
    async def reserved(self, estimate: Estimate, permit: Permit | None = None) -> AsyncIterator[Reservation]:
        """Reserve for one request, and settle it with the charges that are added inside the block.

        A request that is cancelled, or whose reply is lost, counts as a broken attempt.
        """
        reservation = await self.reserve(estimate, permit)
        broken = False
        try:
            yield reservation
        except BaseException as error:
            may_be_billed = not isinstance(error, QuotetrailError) or error.may_be_billed
            broken = may_be_billed and not reservation.charges
            raise
        finally:
            await self.settle(reservation, broken=broken)

    async def reserve(self, estimate: Estimate, permit: Permit | None = None) -> Reservation:
        """Set aside what one request could cost. The caller must `settle` it. Raises `NoBudget`."""
        permit, reservation = permit or Permit(), Reservation()
        while True:
            settled = self._settled
            admitted, job, month = await self._admit([reservation.id], estimate, permit)
            if admitted:
                return reservation
            if not _may_get_room(job, estimate):
                raise OverCap
            if not (month.room_for(estimate) or (permit.job_id and _may_get_room(month, estimate))):
                await self._pass_limit(month, permit)
                continue
            with suppress(TimeoutError):
                await asyncio.wait_for(settled.wait(), _LOOK_SECONDS)

    async def reserve_some(self, ids: Sequence[str], estimate: Estimate, permit: Permit) -> list[Reservation]:
        """Reserve for as many of these like requests as fit now, without waiting. Raises `NoBudget`.

        None fit while the money is held by other requests, which may yet give some of it back.
        """
        admitted, job, month = await self._admit(ids, estimate, permit)
        if ids and not admitted:
            if job.is_used_up(estimate):
                raise OverCap
            if month.is_used_up(estimate):
                await self._pass_limit(month, permit)
                return await self.reserve_some(ids, estimate, permit)
        return [Reservation(each) for each in ids[:admitted]]

    def expect(self, reservation: Reservation, likely_usd: float) -> None:
        """Note that a request has done more than was likely, in case this process dies before it ends."""
        noting = self._library.write(reservations.raise_likely, reservation.id, likely_usd)
        noting.add_done_callback(asyncio.Future.exception)  # Settling reports any failure.

    async def hand_to_queue(self, ids: Sequence[str]) -> None:
        """Keep these reservations until they are settled, by whichever process collects their results."""
        await self._close(ids, self._library.write(reservations.mark_queued, ids))

    async def settle(self, reservation: Reservation, *, broken: bool = False) -> None:
        """Put the charges in the ledger, and free the rest. A `broken` attempt counts at its likely cost."""
        charges = list(reservation.charges)
        writing = self._library.write(
            reservations.settle, reservation.id, charges, broken=broken, entry_id=reservation.entry_id
        )
        await self._close([reservation.id], writing)

    async def give_up_queued(self, prefix: str) -> None:
        """Count as broken the queued requests whose ids begin so, and whose results will never come."""
        await self.give_up(await self._library.read(reservations.queued, prefix), broken=True)

    async def give_up(self, ids: Sequence[str], *, broken: bool) -> None:
        """Settle those of these reservations that are still open, for which no charge will come."""
        await self._close(ids, self._library.write(reservations.settle_open, ids, broken=broken))

    async def settle_abandoned(self) -> None:
        """Count as broken what dead processes had reserved, so that a budget can be read as it stands."""
        await self._library.write(
            reservations.settle_abandoned, self._library.owner, frozenset(self._running)
        )

    async def this_month(self) -> Cost:
        return await self._library.read(ledger.this_month)

    async def of_project(self, project_id: str) -> Cost:
        return await self._library.read(ledger.of_project, project_id)

    async def of_job(self, job_id: str) -> Cost:
        """Return what the requests of a job that have ended have cost."""
        budget = await self._library.read(reservations.of_job, job_id)
        return Cost(budget.paid_usd, exact=not budget.guessed_usd)

    async def by_month(self) -> list[Month]:
        """List the months in which anything was spent, newest first."""
        return await self._library.read(ledger.by_month)

    async def _admit(
        self, ids: Sequence[str], estimate: Estimate, permit: Permit
    ) -> tuple[int, Budget, Budget]:
        """Reserve for the first of `ids` that fit. Return how many, and the job's and the month's budget."""
        limit = None if permit.over_limit else self._settings.current.monthly_limit
        self._running.update(ids)
        owner, ours = self._library.owner, frozenset(self._running)

        def admit(db: Database) -> tuple[int, Budget, Budget]:
            reservations.settle_abandoned(db, owner, ours)
            job = reservations.of_job(db, permit.job_id, permit.kept_back_usd)
            month = reservations.of_month(db, limit)
            count = min(job.room_for(estimate, len(ids)), month.room_for(estimate, len(ids)))
            reservations.add(db, ids[:count], estimate, permit.job_id, owner)
            return count, job, month

        try:
            admitted, job, month = await self._library.write(admit)
        except asyncio.CancelledError:  # The write may land all the same.
            await self.give_up(ids, broken=False)
            raise
        self._running.difference_update(ids[admitted:])
        return admitted, job, month

    async def _close(self, ids: Sequence[str], writing: Awaitable[None]) -> None:
        self._running.difference_update(ids)  # Writes land in order, so no sweep can come between.
        await asyncio.shield(writing)
        self._settled.set()
        self._settled = asyncio.Event()

    async def _pass_limit(self, month: Budget, permit: Permit) -> None:
        """Get the user's leave to pass the monthly limit, or raise `OverLimit`."""
        parts = [f"You have spent {Cost(month.paid_usd)} this month"]
        if month.guessed_usd:
            parts.append(f"answers that broke off probably cost {Cost(month.guessed_usd)} more")
        if month.reserved_usd:
            parts.append(f"work that is under way or queued could cost {Cost(month.reserved_usd)}")
        warning = f"{', '.join(parts)}, and this is likely to go over your limit of ${month.limit_usd:,.2f}."
        if permit.quiet or not (self._go_over_limit and await self._go_over_limit(warning)):
            raise OverLimit(warning)
        permit.over_limit = True


def _may_get_room(budget: Budget, estimate: Estimate) -> bool:
    """Say whether the request fits, or is worth waiting with. The queue can take a day, which is too long."""
    is_worth_waiting = bool(budget.running_usd) and not budget.is_used_up(estimate)
    return bool(budget.room_for(estimate)) or is_worth_waiting
