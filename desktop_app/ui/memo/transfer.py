"""Adds the clipboard and dragging to the editor. Both carry citations with their text."""

from PySide6.QtCore import QMimeData, Qt, Signal
from PySide6.QtGui import QDragLeaveEvent, QDropEvent

from desktop_app.model.errors import QuotetrailError
from desktop_app.text.markdown.runs import Position
from desktop_app.text.markdown.tree import Document
from desktop_app.ui.memo import edits
from desktop_app.ui.memo.keyboard import KeyboardEditor
from desktop_app.ui.memo.lines import body_of
from desktop_app.ui.memo.mending import claims_in, mended
from desktop_app.ui.memo.pasting import pasted_nodes
from desktop_app.ui.widgets.clipboard import CopiedWords, clipboard_content, passage_in


class MemoText(KeyboardEditor):
    """The editor as the pane uses it."""

    passage_pasted = Signal(object)
    """Carries a `CopiedWords` of an answer or of another memo, whose citations must be fetched first."""
    refused = Signal(object)
    """Carries the error that says why something could not be pasted."""

    def selected_nodes(self) -> Document:
        """Return the selection. A claim that is selected only in part still has its marker."""
        chosen = edits.excerpt(self.lines, *self.selection)
        return body_of(mended(chosen, claims_in(chosen), self.riders, lambda claim: claim))

    def createMimeDataFromSelection(self) -> QMimeData:
        from desktop_app.formats.clipboard import copy_answer  # The first memo opens sooner without it.

        nodes = self.selected_nodes()
        return clipboard_content(copy_answer(self.cited, nodes), CopiedWords.of(self.cited, nodes))

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        return source.hasText() or source.hasHtml()

    def insertFromMimeData(self, source: QMimeData) -> None:
        passage = passage_in(source)
        if passage and passage.text_id == self.cited.id:
            self.insert_nodes(self.take(passage.nodes))
        elif passage:
            self.passage_pasted.emit(passage)
        else:
            try:
                self.insert_nodes(pasted_nodes(source), continues_claim=True)
            except QuotetrailError as error:
                self.refused.emit(error)

    def dropEvent(self, event: QDropEvent) -> None:
        place = self.place_of(self.cursorForPosition(event.position().toPoint()).position())
        if event.source() in (self, self.viewport()) and event.dropAction() is Qt.DropAction.MoveAction:
            self.move_selection(place)
        else:
            self.select(place)
            self.insertFromMimeData(event.mimeData())
        event.setDropAction(Qt.DropAction.CopyAction)  # Or Qt would delete the selection once more.
        event.accept()
        self.dragLeaveEvent(QDragLeaveEvent())
        self.setFocus()

    def move_selection(self, place: Position) -> None:
        """Move the selected text to a place, as one step."""
        start, end = self.selection
        if start <= place <= end or not (nodes := self.selected_nodes()):
            return
        moved = self.lines_to_insert(self.take(nodes))
        if place > end:
            longer, caret = edits.inserted(self.lines, place, moved)
            lines = edits.deleted(longer, start, end).lines
            self.apply(edits.Edit(lines, edits.place_after(longer, lines, caret)))
        else:
            self.apply(edits.inserted(edits.deleted(self.lines, start, end).lines, place, moved))
