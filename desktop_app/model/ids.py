"""The id and the time that each new thing gets."""

import os
from datetime import UTC, date, datetime


def new_id() -> str:
    return os.urandom(6).hex()


def now() -> datetime:
    return datetime.now(UTC)


def today() -> date:
    """Return the day in the user's time zone."""
    return now().astimezone().date()
