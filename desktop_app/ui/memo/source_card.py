"""The card that offers passages for a statement."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QTextEdit

from desktop_app.model.passages import Passage
from desktop_app.text.plain import counted, one_line, shorten
from desktop_app.ui.icons import icon_button
from desktop_app.ui.theme import px
from desktop_app.ui.widgets.basic import button, column, frame, label, row
from desktop_app.ui.widgets.flow import Flow

_WIDTH, _CLEARANCE = 450, 8


class FindSourceCard(QFrame):
    """Shows one suggestion at a time, under the caret of an editor."""

    passage_chosen = Signal(object)
    web_requested = Signal()
    own_view_chosen = Signal()
    dismissed = Signal()

    def __init__(self, editor: QTextEdit, own_view: str) -> None:
        """`own_view` is the text of that button, which is left out if it is empty."""
        super().__init__(editor)
        self._editor = editor
        self._passages: list[Passage] = []
        self._index = 0
        self.setProperty("role", "popup")
        self.setAccessibleName("Find a source")
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._state = label(role="muted", wrap=True)
        self._next = icon_button("chevron-right", "Next", self._show_next, "quiet", name="Next passage")
        close = icon_button("x", "", self.dismissed.emit, name="Close (Esc)")
        heading = row(label("Find a source", "strong"), self._state, self._next, close)
        heading.setStretch(1, 1)
        self._quote, self._origin = label(wrap=True), label(role="muted", wrap=True)
        self._passage = frame("summary", column(self._quote, self._origin, spacing=4, margin=px(10)))
        self._cite = button("Cite this passage", self._choose, "primary")
        self._web = button("Search the web", self.web_requested.emit)
        self._web.setToolTip("Sends this statement to Claude, which is paid for")
        own = [button(own_view, self.own_view_chosen.emit, "action")] if own_view else []
        self.setLayout(column(heading, self._passage, Flow(self._cite, self._web, *own), margin=px(10)))
        editor.verticalScrollBar().valueChanged.connect(self._place)

    def show_waiting(self, words: str) -> None:
        self.setFocus()
        self._passages = []
        self._web.setEnabled(False)
        self._show(words)

    def show_passages(self, passages: list[Passage], where: str) -> None:
        self._passages, self._index = passages, 0
        self._web.setEnabled(True)
        self._show(f"{counted(len(passages), 'passage') if passages else 'No passage'} {where}")
        if self.hasFocus() and passages:
            self._cite.setFocus()

    def event(self, event: QEvent) -> bool:
        """Take every key, or it would go on to the text underneath."""
        if isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
            event.accept()
            if event.type() is QEvent.Type.KeyPress:
                self.dismissed.emit()
            return True
        is_handled = super().event(event)
        if event.type() is QEvent.Type.KeyPress:
            event.accept()
        return is_handled

    def _choose(self) -> None:
        self.passage_chosen.emit(self._passages[self._index])

    def _show_next(self) -> None:
        self._index = (self._index + 1) % len(self._passages)
        self._show(self._state.text())

    def _show(self, state: str) -> None:
        self._state.setText(state)
        self._passage.setVisible(bool(self._passages))
        self._cite.setVisible(bool(self._passages))
        self._next.setVisible(len(self._passages) > 1)
        if self._passages:
            passage = self._passages[self._index]
            page = "" if passage.pdf_page is None else f", page {passage.pdf_page + 1}"
            self._quote.setText(f"“{shorten(one_line(passage.text), 320)}”")
            self._origin.setText(f"{shorten(passage.source.title, 80)}{page} · {passage.source.site}")
            self._cite.setAccessibleDescription(f"{self._quote.text()} {self._origin.text()}")
        self.show()
        self._place()

    def _place(self) -> None:
        editor, clear = self._editor, px(_CLEARANCE)
        caret = editor.cursorRect().translated(editor.viewport().pos())
        width = min(px(_WIDTH), editor.width() - 3 * clear)
        height = self.heightForWidth(width)
        left = max(clear, min(caret.left() - width // 2, editor.width() - width - 2 * clear))
        below = caret.bottom() + clear
        above = caret.top() - 2 * caret.height() - clear - height  # Clear of the statement's first lines.
        top = below if below + height <= editor.height() else above
        self.setGeometry(left, max(0, min(top, editor.height() - height)), width, height)
