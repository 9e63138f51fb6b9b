"""Zip files in memory: workbooks, Word files and bundles."""

import io
import zipfile
from collections.abc import Mapping


def zipped(members: Mapping[str, str | bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def is_plainly_packed(archive: zipfile.ZipFile) -> bool:
    """Tell whether the archive is safe to unpack.

    `zipfile` inflates bzip2 and LZMA without a bound, and cannot read what has a password.
    """
    return all(
        member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) and not member.flag_bits & 1
        for member in archive.infolist()
    )
