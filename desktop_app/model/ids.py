"""The id and the time that each new thing gets."""

import os
from datetime import UTC, datetime


def new_id() -> str:
    return os.urandom(6).hex()


def now() -> datetime:
    return datetime.now(UTC)
