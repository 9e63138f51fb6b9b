"""What a bundle holds, and its limits."""

from msgspec import Struct

from desktop_app.model.conversation import Conversation
from desktop_app.model.memos.memo import Memo
from desktop_app.model.pages.page import PageFile

FORMAT, VERSION = "quotetrail-bundle", 1
VERSION_WITH_MEMOS = 2
"""The first release would import such a bundle without its memos, so it must refuse it."""
MEMOS = "memos.json"
MANIFEST, CONVERSATIONS, DOSSIER, FILES = "manifest.json", "conversations.json", "dossier.html", "files/"

MOST_BYTES = 250_000_000
MOST_INFLATED_BYTES = 500_000_000
MOST_JSON_BYTES = 100_000_000
MOST_MEMBERS = 50_000


class MemberRecord(Struct, frozen=True, omit_defaults=True):
    """What the manifest says of one file in the bundle."""

    sha256: str
    size: int
    content_type: str = ""


class ManifestHeader(Struct, frozen=True):
    """The part of the manifest that every version will have."""

    format: str
    version: int


class Manifest(ManifestHeader, frozen=True):
    """The list of a bundle's files, against which each is verified."""

    members: dict[str, MemberRecord]
    """Every other member of the zip file, by name."""


class Bundle(Struct, frozen=True):
    """The contents of a bundle, in memory."""

    conversations: list[Conversation]
    files: dict[str, PageFile]
    """By SHA-256. It has every `Turn.copies()`, except for attachments that the sender left out."""
    memos: list[Memo] = []


def exceeded_limit(sizes: dict[str, int]) -> str | None:
    """Return the limit that members of these unpacked sizes would pass."""
    if len(sizes) > MOST_MEMBERS:
        return f"{MOST_MEMBERS:,} files"
    if sum(sizes.values()) > MOST_INFLATED_BYTES:
        return f"{MOST_INFLATED_BYTES // 1_000_000} MB unpacked"
    if sizes.get(MANIFEST, 0) + sizes.get(CONVERSATIONS, 0) + sizes.get(MEMOS, 0) > MOST_JSON_BYTES:
        return f"{MOST_JSON_BYTES // 1_000_000} MB of conversations"
    return None
