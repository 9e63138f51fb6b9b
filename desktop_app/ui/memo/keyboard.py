"""Adds the keys to the editor: what Enter, Tab, Backspace and the letters do to lines and markers."""

import re

from msgspec.structs import replace
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QInputMethodEvent, QKeyEvent, QKeySequence

from desktop_app.text.markdown.runs import MARKER
from desktop_app.text.markdown.tree import Marker
from desktop_app.ui.memo import edits
from desktop_app.ui.memo.editor import MemoEditor
from desktop_app.ui.memo.lines import PLAIN, Line, table_around

_Key = QKeySequence.StandardKey
_BACKWARD, _FORWARD = (
    (_Key.Backspace, _Key.DeleteStartOfWord),
    (_Key.Delete, _Key.DeleteEndOfWord, _Key.DeleteEndOfLine),
)
_PARAGRAPH_STEPS = {Qt.Key.Key_Down: 1, Qt.Key.Key_Up: -1}
_LINE_BREAK = re.compile("\r\n?|[\n\u2029]")
_EMPHASES = {_Key.Bold: "bold", _Key.Italic: "italic"}


class KeyboardEditor(MemoEditor):
    """Turns the keys that are pressed in a memo into edits."""

    def event(self, event: QEvent) -> bool:
        """Keep Tab for moving between cells and indenting items. Elsewhere it leaves the editor."""
        if isinstance(event, QKeyEvent):
            if event.type() is QEvent.Type.KeyPress and event.key() in (Qt.Key.Key_Tab, Qt.Key.Key_Backtab):
                forward = event.key() == Qt.Key.Key_Tab
                return self._tab(forward) or self.window().focusNextPrevChild(forward)
            if event.type() is QEvent.Type.ShortcutOverride and any(map(event.matches, _EMPHASES)):
                event.accept()  # Elsewhere in the window, these keys do other things.
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.point_at(None)
        is_backward = event.key() == Qt.Key.Key_Backspace or any(map(event.matches, _BACKWARD))
        if event.matches(_Key.Undo):
            self.undo()
        elif event.matches(_Key.Redo):
            self.redo()
        elif emphasis := next(filter(event.matches, _EMPHASES), None):
            self.emphasise(_EMPHASES[emphasis])
        elif event.matches(_Key.Cut):
            self.cut()
        elif event.key() == Qt.Key.Key_F8:
            self.step_marker(not event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        elif event.key() in _PARAGRAPH_STEPS and event.modifiers() == Qt.KeyboardModifier.ControlModifier:
            self.select((max(0, self.caret[0] + _PARAGRAPH_STEPS[Qt.Key(event.key())]), 0))
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._enter(event.modifiers())
        elif is_backward or any(map(event.matches, _FORWARD)):
            if not self._delete(is_backward):
                super().keyPressEvent(event)
        else:
            is_command = (
                event.modifiers() & ~Qt.KeyboardModifier.ShiftModifier == Qt.KeyboardModifier.ControlModifier
            )
            is_letter = event.text() >= " " and not is_command
            if not (is_letter and self._prepare_to_type(event.text())):
                super().keyPressEvent(event)

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        if (event.commitString() or event.preeditString()) and self._prepare_to_type(event.commitString()):
            event.setCommitString("")
        super().inputMethodEvent(event)
        self.restore_room()

    def cut(self) -> None:
        if self.textCursor().hasSelection():
            self.copy()
            self.apply(edits.deleted(self.lines, *self.selection))

    def _prepare_to_type(self, letters: str) -> bool:
        """Give the next letters their style. Return True if they have been put in already.

        That is so over a selection, and for dictated line breaks, at which Qt would start a block.
        """
        style, (start, end) = self.typing_style(), self.selection
        letters = _LINE_BREAK.sub("\n", letters)
        if start == end and "\n" not in letters:
            self.setCurrentCharFormat(self.renderer.format_of(style, self.lines[start[0]].style))
            return False
        typed = Line().holding([replace(style, text=letters)])
        self.commit(edits.inserted(*edits.deleted(self.lines, start, end), (typed,)), burst=start[0])
        return True

    def _enter(self, modifiers: Qt.KeyboardModifier) -> None:
        at = self.selection[0][0]
        if modifiers & Qt.KeyboardModifier.ControlModifier:
            if mark := self.mark_at_caret():
                self.marker_activated.emit(mark)
        elif modifiers & Qt.KeyboardModifier.ShiftModifier:
            line_break = Line((replace(self.typing_style(), text="\n"),))
            self.apply(edits.inserted(*edits.deleted(self.lines, *self.selection), (line_break,)))
        elif self.lines[at].is_cell:
            cells = table_around(self.lines, at)
            self.select((min(at + self.lines[cells[-1]].style.column + 1, cells.stop), 0))
        else:
            self.apply(edits.split(*edits.deleted(self.lines, *self.selection)))

    def _tab(self, forward: bool) -> bool:
        at = self.caret[0]
        style = self.lines[at].style
        if style.kind == "cell":
            if forward and at == table_around(self.lines, at)[-1]:
                self.change_table("row below")
            at += 1 if forward else -1
            self.select((at, len(self.lines[at].text)))
        elif style.is_item and self.caret[1] == 0:
            self.restyle(edits.indented if forward else edits.outdented)
        else:
            return False
        return True

    def _delete(self, is_backward: bool) -> bool:
        """Delete whatever is more than letters of one line. Return False if it is only that."""
        start, end = self.selection
        (at, offset), line = start, self.lines[start[0]]
        if start != end:
            chosen = line.between(offset, end[1]) if at == end[0] else ()
            if len(chosen) == 1 and isinstance(chosen[0], Marker):
                self.remove_citation(chosen[0].claim)
            else:
                self.apply(edits.deleted(self.lines, start, end))
        elif line.text[max(0, offset - is_backward) : offset + (not is_backward)] == MARKER:
            self.select(
                (at, offset - is_backward), (at, offset + (not is_backward))
            )  # A second press removes it.
        elif is_backward and offset == 0 and line.style.nest:
            self.restyle(edits.outdented)
        elif is_backward and offset == at == 0:
            self.restyle(lambda _: PLAIN)
        elif offset == (0 if is_backward else len(line.text)):
            edit = edits.joined_to_previous(self.lines, at + (not is_backward))
            if is_backward or edit.lines != self.lines:
                self.apply(edit)
        else:
            return False
        return True
