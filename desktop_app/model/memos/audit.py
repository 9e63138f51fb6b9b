"""Someone else's report, once it has been read."""

from msgspec import Struct

from desktop_app.model.errors import QuotetrailError
from desktop_app.model.memos.memo import Reference
from desktop_app.text.markdown.tree import Document
from desktop_app.text.plain import shorten

MOST_BYTES = 50_000_000
MOST_CHARACTERS = 2_000_000
TOO_LONG = f"it has more than {MOST_CHARACTERS:,} characters of text. Split it, and audit each part"


class OutsideReport(Struct, frozen=True):
    """The text and the citations from which a memo is made."""

    title: str
    body: Document
    references: dict[int, tuple[Reference, ...]]
    """By `Claim.id`."""
    listed: int
    """How many entries its lists of sources have, whether or not a statement cites them."""


class UnreadableReport(QuotetrailError):
    def __init__(self, name: str, cause: str) -> None:
        super().__init__(name, cause)  # So that it survives the way back from the worker.

    def __str__(self) -> str:
        name, cause = self.args
        return f"{shorten(name, 80)} could not be audited: {cause}."
