"""Reading a bundle. It comes from someone else, so it is taken whole or not at all, and only into memory."""

import io
import zipfile
import zlib

import msgspec

from desktop_app.formats.archives import is_plainly_packed
from desktop_app.formats.bundle import layout
from desktop_app.formats.bundle.validation import Damaged, accept_conversations, accept_memos
from desktop_app.model.conversation import Conversation
from desktop_app.model.errors import QuotetrailError
from desktop_app.model.memos.memo import Memo
from desktop_app.model.pages.page import PageFile
from desktop_app.text.plain import shorten


def read_bundle(body: bytes) -> layout.Bundle:
    """Read and verify a bundle.

    Findings come back unchecked and opinions uncounted, for the caller to work out from the copies.
    """
    if len(body) > layout.MOST_BYTES:
        raise _too_large(f"{layout.MOST_BYTES // 1_000_000} MB")
    try:
        with zipfile.ZipFile(io.BytesIO(body)) as archive:
            members = _read_members(archive)
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        NotImplementedError,
        ValueError,
        OverflowError,
    ) as error:
        raise QuotetrailError("This file is not a whole zip file: it is damaged, or is no bundle.") from error
    files = {file.sha256: file for name, file in members.items() if name.startswith(layout.FILES)}
    if layout.CONVERSATIONS not in members:
        raise Damaged(f"{layout.CONVERSATIONS} is missing")
    try:
        listed = members[layout.MEMOS].body if layout.MEMOS in members else b"[]"
        memos = accept_memos(msgspec.json.decode(listed, type=list[Memo]), files)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise Damaged(f"{layout.MEMOS} cannot be read ({shorten(str(error), 160)})") from error
    try:
        received = msgspec.json.decode(members[layout.CONVERSATIONS].body, type=list[Conversation])
        conversations = accept_conversations(received, files) if received or not memos else []
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise Damaged(f"{layout.CONVERSATIONS} cannot be read ({shorten(str(error), 160)})") from error
    used = {copy.sha256 for each in conversations for turn in each.turns.values() for copy in turn.copies()}
    used |= {copy.sha256 for memo in memos for copy in memo.copies()}
    files = {sha256: file for sha256, file in files.items() if sha256 in used}
    return layout.Bundle(conversations, files, memos)


def _too_large(limit: str) -> QuotetrailError:
    return QuotetrailError(f"This bundle is too large: the limit is {limit}.")


def _read_members(archive: zipfile.ZipFile) -> dict[str, PageFile]:
    sizes = {member.filename: member.file_size for member in archive.infolist()}
    if limit := layout.exceeded_limit(sizes):
        raise _too_large(limit)
    if not is_plainly_packed(archive):
        raise Damaged("it has a password, or was packed again with an unusual compression")
    if len(sizes) != len(archive.infolist()):
        raise Damaged("two of its files have the same name")
    # Unpacking a bundle and zipping the folder again puts everything one level down.
    manifests = [name for name in sizes if name.rpartition("/")[2] == layout.MANIFEST and name.count("/") < 2]
    if not manifests:
        raise QuotetrailError(f"This zip file is not a Quotetrail bundle: it has no {layout.MANIFEST}.")
    folder = min(manifests, key=len).removesuffix(layout.MANIFEST)
    if limit := layout.exceeded_limit({name.removeprefix(folder): size for name, size in sizes.items()}):
        raise _too_large(limit)

    def read(name: str) -> bytes:
        if folder + name not in sizes:
            raise Damaged(f"{shorten(name, 80)} is missing")
        with archive.open(folder + name) as member:
            return member.read(sizes[folder + name])  # Asked for everything, zipfile inflates past the size.

    members = {}
    for name, entry in _read_manifest(read(layout.MANIFEST)).members.items():
        file = members[name] = PageFile.of(read(name), entry.content_type)
        misnamed = name.startswith(layout.FILES) and name != layout.FILES + file.sha256
        if misnamed or (file.sha256, len(file.body)) != (entry.sha256, entry.size):
            raise Damaged(f"{shorten(name, 80)} does not match its hash")
    return members


def _read_manifest(body: bytes) -> layout.Manifest:
    try:
        heading = msgspec.json.decode(body, type=layout.ManifestHeader)
        if heading.format != layout.FORMAT:
            raise QuotetrailError("This zip file is not a Quotetrail bundle.")
        if heading.version not in (layout.VERSION, layout.VERSION_WITH_MEMOS):
            raise QuotetrailError(
                f"This bundle is of version {heading.version}. Update Quotetrail to read it."
            )
        return msgspec.json.decode(body, type=layout.Manifest)
    except (msgspec.DecodeError, RecursionError) as error:
        raise Damaged(f"{layout.MANIFEST} cannot be read") from error
