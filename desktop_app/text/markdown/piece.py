"""What the parser takes. It stands apart because the parser is slow to import."""

from msgspec import Struct


class Piece(Struct, frozen=True):
    """A stretch of Markdown. Joined with no separator, the pieces are the whole text."""

    markdown: str
    claim: int | None = None
    """The id of the claim that it is, if it is one."""
