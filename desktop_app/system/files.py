"""How any file is read and written."""

import os
from contextlib import suppress
from pathlib import Path

from desktop_app.model.errors import AlreadyExists, QuotetrailError


def read_file(path: Path, *, limit: int) -> bytes:
    """Read a file that the user named, refusing one of more than `limit` bytes."""
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1) if os.fstat(file.fileno()).st_size <= limit else None
    except OSError as error:
        raise QuotetrailError(f"Could not read {path.name or path}: {error.strerror}.") from error
    if content is None or len(content) > limit:
        raise QuotetrailError(f"{path.name} is too large: the limit is {limit // 1_000_000} MB.")
    return content


def ensure_writable(path: Path, *, overwrite: bool) -> None:
    """Refuse early what `write_atomically` would refuse after the work is done."""
    try:
        has_folder, exists = path.parent.is_dir(), path.exists()
    except OSError as error:
        raise _not_written(path, error) from error
    if not has_folder:
        raise QuotetrailError(f"Could not write {path.name}: there is no folder {path.parent}.")
    if exists and not overwrite:
        raise AlreadyExists(f"{path} already exists.")


def write_atomically(path: Path, content: bytes, *, overwrite: bool, mode: int = 0o666) -> None:
    """Leave either the old file or the whole new one, whenever the process dies."""
    ensure_writable(path, overwrite=overwrite)
    draft = path.with_name(f".{os.urandom(6).hex()}.part")
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise _not_written(path, error) from error


def _not_written(path: Path, error: OSError) -> QuotetrailError:
    return QuotetrailError(f"Could not write {path.name}: {error.strerror}.")
