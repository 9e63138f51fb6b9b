"""Keeps what sites stored in the browser when the user signed in. It is never in the library or a backup."""

import hashlib
import json
import shutil
from pathlib import Path
from typing import Any

from desktop_app.model.errors import QuotetrailError
from desktop_app.model.sites import site_name
from desktop_app.system.files import read_file, write_atomically

_MOST_BYTES = 20_000_000


class SignIns:
    """A file for each site, so that a page is never loaded with the sign-in of another. It uses the disk."""

    def __init__(self, data_folder: Path) -> None:
        self._folder = data_folder / "browser"

    def count(self) -> int:
        return len(list(self._folder.glob("*.json")))

    def load(self, url: str) -> Any:
        """Return Playwright's storage state for the site of `url`, or None if there is none to use."""
        try:
            return json.loads(read_file(self._path(url), limit=_MOST_BYTES))
        except (QuotetrailError, ValueError):
            return None

    def save(self, url: str, state: Any) -> None:
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_atomically(self._path(url), json.dumps(state).encode(), overwrite=True, mode=0o600)

    def clear(self) -> None:
        try:
            if self._folder.exists():
                shutil.rmtree(self._folder)
        except OSError as error:
            raise QuotetrailError(f"The sign-ins could not be cleared: {error.strerror}.") from error

    def _path(self, url: str) -> Path:
        return self._folder / f"{hashlib.sha256(site_name(url).encode()).hexdigest()[:32]}.json"
