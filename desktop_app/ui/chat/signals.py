"""What the user can ask for from the chat pane. It only asks: the window does the work."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget


class TranscriptSignals(QWidget):
    """Each signal's first argument is the `Turn`, except where it names none or several."""

    turn_in_view = Signal(object)
    citation_activated = Signal(object, object)
    unsourced_activated = Signal(object, int)  # The id of a claim that has no source.
    copy_requested = Signal(object, object)  # The selected `Document`, or None for the whole answer.
    copy_across_requested = Signal(object)  # Each `Turn` of a selection, with its `DocumentRange`.
    copy_table_requested = Signal(object, object)
    memo_requested = Signal(object, object)  # The selected `Document`, a claim's id, or None for it all.
    export_requested = Signal(object, object)  # Where to open the menu, as a global `QPoint`.
    review_requested = Signal(object)
    fix_requested = Signal(object)
    again_requested = Signal(object)
    opinion_requested = Signal(object)
    edit_requested = Signal(object)
    retry_requested = Signal(object)
    remedy_requested = Signal(object, object)
    version_chosen = Signal(object)
    stop_requested = Signal(object)
    attachment_activated = Signal(object, object)
    suggestion_chosen = Signal(str)
