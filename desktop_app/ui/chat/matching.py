"""A place in a conversation where the words that the user looks for were found."""

from msgspec import Struct

from desktop_app.model.turn import Turn
from desktop_app.ui.typesetting.phrase import DocumentRange


class TurnMatch(Struct, frozen=True):
    turn: Turn
    in_question: bool
    span: DocumentRange
