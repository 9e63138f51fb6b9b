"""What the user chose to export."""

from msgspec import Struct

from desktop_app.model.conversation import Conversation
from desktop_app.model.turn import Turn


class Part(Struct, frozen=True):
    conversation: Conversation
    turns: tuple[Turn, ...]
    """In reading order: one answer, or the current branch."""
    is_whole: bool = False
    """Whether the conversation itself was chosen. Only then does a bundle hold its other branches."""


class Selection(Struct, frozen=True):
    """One answer, a conversation or a folder."""

    title: str
    parts: tuple[Part, ...]
    with_notes: bool = False
    with_attachments: bool = False
