"""Gets the Wayback Machine's copy of a page."""

import asyncio
import json
import re
import time
from collections import deque
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from urllib.parse import urlencode

from msgspec import Struct

from desktop_app.evidence.addresses import is_public_name
from desktop_app.evidence.download import Download, Downloader, DownloadPolicy
from desktop_app.evidence.transport import Transport
from desktop_app.model.checks import Reason, Unreadable
from desktop_app.model.pages.page import PageFile
from desktop_app.model.sites import host_name

_INDEX, _COPIES = "https://archive.org", "https://web.archive.org"
_LOOK_UPS_A_MINUTE = 30
_STAMP = "%Y%m%d%H%M%S"


class Archived(Struct, frozen=True):
    """A page as the archive took it."""

    address: str
    """Where a reader can see this copy."""
    taken_at: datetime
    file: PageFile


class WaybackMachine:
    """Keeps to the archive's limits. `server` names another that answers in the same way."""

    def __init__(self, server: str = "") -> None:
        self._index, self._copies = server.rstrip("/") or _INDEX, server.rstrip("/") or _COPIES
        self._downloader = Downloader(DownloadPolicy())
        self._look_ups: deque[float] = deque(maxlen=_LOOK_UPS_A_MINUTE)
        self._queue = asyncio.Lock()
        self._resting_until = 0.0

    async def nearest(self, url: str, day: datetime, policy: DownloadPolicy) -> Archived:
        """Return the copy that was taken nearest to `day`. Raises `Unreadable` with the reason."""
        url = str(Transport.locate(url))
        if _is_internal(url, policy) and not _is_internal(self._index, policy):
            raise Unreadable(Reason.PRIVATE_ADDRESS)  # Even its address is not for outsiders.
        self._downloader.policy = policy
        await self._wait_for_turn()
        query = urlencode({"url": url, "timestamp": day.astimezone(UTC).strftime("%Y%m%d")})
        stamp = _closest_stamp((await self._get(f"{self._index}/wayback/available?{query}")).file.body)
        copy = await self._get(f"{self._copies}/web/{stamp}id_/{url}")
        try:
            taken_at = parsedate_to_datetime(copy.archived_at).replace(tzinfo=UTC)
        except ValueError as error:  # It is the archive's own page, or a redirect has led out of the archive.
            raise Unreadable(Reason.GONE) from error
        return Archived(f"{self._copies}/web/{taken_at.strftime(_STAMP)}/{url}", taken_at, copy.file)

    async def _wait_for_turn(self) -> None:
        async with self._queue:
            if len(self._look_ups) == _LOOK_UPS_A_MINUTE:
                await asyncio.sleep(self._look_ups[0] + 60 - time.monotonic())
            self._look_ups.append(time.monotonic())

    async def _get(self, url: str) -> Download:
        if time.monotonic() < self._resting_until:
            raise Unreadable(Reason.BLOCKED)
        try:
            return await self._downloader.get(url)
        except Unreadable as failure:
            if failure.status == 429:  # Whoever goes on asking is shut out for longer.
                self._resting_until = time.monotonic() + 60
            raise


def _is_internal(url: str, policy: DownloadPolicy) -> bool:
    host = host_name(url)
    return not is_public_name(host) or policy.trusts(host)


def _closest_stamp(reply: bytes) -> str:
    try:
        stamp = str(json.loads(reply)["archived_snapshots"]["closest"]["timestamp"])
    except KeyError as error:
        raise Unreadable(Reason.GONE) from error
    except (ValueError, TypeError, RecursionError) as error:
        raise Unreadable(Reason.SITE_ERROR) from error
    if not re.fullmatch("[0-9]{14}", stamp):
        raise Unreadable(Reason.SITE_ERROR)
    return stamp
