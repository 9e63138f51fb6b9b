"""Tries a request again, after waiting as long as the service asks."""

import asyncio
import random
import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

from desktop_app.claude.errors import RequestFailed, ServiceError

MOST_RETRIES = 4
LONGEST_WAIT = 300.0
"""If the service asks for more seconds than this, the user is told instead."""

T = TypeVar("T")
OnWait = Callable[[str, float | None], None]
"""This is told why a request waits and until what `time.monotonic()`, and then None when it is over."""


class Backoff:
    """Retries failed requests. All requests to an endpoint share one, and wait out a rate limit together."""

    def __init__(self) -> None:
        self.first_wait = 0.5
        self._limited_until = 0.0

    async def run(self, attempt: Callable[[], Awaitable[T]], on_wait: OnWait = lambda why, until: None) -> T:
        why = ""
        until = 0.0
        retries = 0
        while True:
            while (resume := max(until, self._limited_until)) > time.monotonic():
                on_wait(why or "You have reached the service's rate limit.", resume)
                try:
                    await asyncio.sleep(resume - time.monotonic())
                finally:
                    on_wait("", None)
            try:
                return await attempt()
            except RequestFailed as failure:
                wait = failure.retry_after
                if wait is None:
                    wait = self.first_wait * 2**retries * random.uniform(0.75, 1)
                if not failure.retryable or retries == MOST_RETRIES or wait > LONGEST_WAIT:
                    raise
                why, until = failure.cause, time.monotonic() + wait
                retries += 1
                if isinstance(failure, ServiceError) and failure.status == 429:
                    self._limited_until = max(self._limited_until, until)
