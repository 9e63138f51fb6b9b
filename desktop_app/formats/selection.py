"""What the user chose to export."""

from msgspec import Struct

from desktop_app.model.conversation import Conversation
from desktop_app.model.turn import Turn


class Part(Struct, frozen=True):
    conversation: Conversation
    turns: tuple[Turn, ...]
    """In reading order: one answer, or the whole branch."""


class Selection(Struct, frozen=True):
    """One answer, a conversation or a folder."""

    title: str
    parts: tuple[Part, ...]
    with_notes: bool = False
    with_attachments: bool = False
