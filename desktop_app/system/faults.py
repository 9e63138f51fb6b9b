"""The log of our own bugs: where they happened, and never their messages, which may quote the user."""

import os
import traceback
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from desktop_app import __version__

_MOST_BYTES = 1_000_000


def report_fault(error: BaseException, folder: Path) -> str:
    """Log `error`, and return what to tell the user."""
    log = folder / "faults.log"
    lines = [f"{datetime.now(UTC).isoformat(timespec='seconds')} Quotetrail {__version__}\n"]
    lines += [*_whereabouts(error, set()), "\n"]
    with suppress(OSError):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if log.exists() and log.stat().st_size > _MOST_BYTES:
            log.replace(log.with_suffix(".old.log"))
        with open(log, "a", encoding="utf-8", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.writelines(lines)
    return f"Quotetrail ran into a fault of its own ({type(error).__name__}). The details are in {log}."


def _whereabouts(error: BaseException, seen: set[int]) -> Iterator[str]:
    """Yield an error's traceback and type, after those of what caused it or is grouped in it."""
    seen.add(id(error))
    grouped = error.exceptions if isinstance(error, BaseExceptionGroup) else ()
    for inner in (error.__cause__ or error.__context__, *grouped):
        if inner and id(inner) not in seen:
            yield from _whereabouts(inner, seen)
    yield from traceback.format_tb(error.__traceback__)
    yield f"{type(error).__qualname__}\n"
