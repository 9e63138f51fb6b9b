"""One memo in the middle of the window: its toolbar, its find bar and its text."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QApplication, QWidget

from desktop_app.model.claims import Citation
from desktop_app.model.memos.memo import CitedMemo
from desktop_app.text.markdown.runs import words_of
from desktop_app.text.markdown.sections import section_at
from desktop_app.text.markdown.tree import Document, Heading
from desktop_app.ui.memo.lines import body_of
from desktop_app.ui.memo.toolbar import Toolbar, add_table_changes
from desktop_app.ui.memo.transfer import MemoText
from desktop_app.ui.widgets.basic import column
from desktop_app.ui.widgets.find_bar import FindBar
from desktop_app.ui.widgets.links import open_link
from desktop_app.ui.widgets.menus import add_item, passing_menu
from desktop_app.ui.widgets.soon import Soon

_REFRESH_MS = 40


class MemoPane(QWidget):
    """A passive pane. It edits the text, and asks through its signals for everything else."""

    source_wanted = Signal()
    """For the selection, or the statement at the caret."""
    own_view_marked = Signal(int, bool)

    def __init__(self, text: CitedMemo, take: Callable[[Document], Document]) -> None:
        super().__init__()
        self.text, self.memo = text, text.memo
        self.editor = editor = MemoText(text, take)
        editor.setPlaceholderText("Write here, or choose Add to memo on an answer.")
        editor.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        editor.customContextMenuRequested.connect(self._show_menu)
        self.toolbar = Toolbar(editor)
        self.toolbar.cite_requested.connect(self.source_wanted)
        self.find_bar = FindBar("Find in the memo")
        self.find_bar.edited.connect(partial(self._find, 0))
        self.find_bar.stepped.connect(self._find)
        self.find_bar.dismissed.connect(editor.setFocus)
        self.show_claims_soon = Soon(self, _REFRESH_MS, editor.show_claims).request
        self.setLayout(column(self.toolbar, self.find_bar, editor, spacing=0))
        self.setFocusProxy(editor)

    def section_at_caret(self) -> tuple[str, slice] | None:
        """Return the heading that the caret is under, and the blocks of the memo that go with it."""
        body, lines = self.memo.body, self.editor.lines
        if not body:
            return None
        section = section_at(body, max(0, len(body_of(lines[: self.editor.caret[0] + 1])) - 1))
        heading = body[section.start]
        return (words_of(heading.inlines), section) if isinstance(heading, Heading) else None

    def open_find(self) -> None:
        self.find_bar.open()

    def find_words(self, words: str) -> None:
        self.open_find()
        self.find_bar.field.setText(words)

    def _find(self, step: int) -> None:
        editor, words = self.editor, self.find_bar.words
        matches: list[QTextCursor] = []
        found = QTextCursor(editor.document())
        while words and not (found := editor.document().find(words, found)).isNull():
            matches.append(found)
        start = editor.textCursor().selectionStart() + (step > 0)
        index = (sum(each.selectionStart() < start for each in matches) - (step < 0)) % max(1, len(matches))
        if matches:
            editor.setTextCursor(matches[index])
        self.find_bar.show_count(index, len(matches))

    def _show_menu(self, point: QPoint) -> None:
        editor, menu = self.editor, passing_menu(self)
        place, (start, end) = editor.place_of(editor.cursorForPosition(point).position()), editor.selection
        if not start <= place <= end:
            editor.select(place)
        mark, has_selection = (
            editor.mark_at(point.toPointF()) or editor.mark_at_caret(),
            editor.textCursor().hasSelection(),
        )
        if isinstance(mark, Citation):
            add_item(menu, "Show the source", partial(editor.marker_activated.emit, mark))
            add_item(menu, "Remove the citation", partial(editor.remove_citation, mark.claim_id))
        add_item(
            menu,
            "Find another source" if isinstance(mark, Citation) else "Find a source",
            self.source_wanted.emit,
        )
        if mark and not isinstance(mark, Citation) and (claim := self.text.claims.get(mark.claim_id)):
            is_own = self.text.is_own_view(claim)
            add_item(
                menu,
                "Mark as my own view",
                partial(self.own_view_marked.emit, claim.id, not is_own),
                checked=is_own,
            )
        if link := getattr(editor.lines[place[0]].part_at(place[1]), "link", None):
            add_item(menu, f"Open {link}", partial(open_link, link))
        menu.addSeparator()
        can_paste = bool(QApplication.clipboard().mimeData().formats())
        for words, act, applies in (
            ("Undo", editor.undo, editor.history.can_undo),
            ("Redo", editor.redo, editor.history.can_redo),
            ("Cut", editor.cut, has_selection),
            ("Copy", editor.copy, has_selection),
            ("Paste", editor.paste, can_paste),
        ):
            add_item(menu, words, act).setEnabled(applies)
        if editor.lines[place[0]].is_cell:
            menu.addSeparator()
            add_table_changes(menu, editor)
        menu.popup(editor.viewport().mapToGlobal(point))
