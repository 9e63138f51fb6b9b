"""The row of buttons above a memo."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QMenu, QPushButton

from desktop_app.text.markdown.tree import Table
from desktop_app.ui.icons import icon_button
from desktop_app.ui.memo import edits
from desktop_app.ui.memo.editor import MemoEditor
from desktop_app.ui.memo.lines import PLAIN, Nest, Style
from desktop_app.ui.theme import px
from desktop_app.ui.widgets.basic import STRETCH, row
from desktop_app.ui.widgets.menus import add_item, passing_menu

_STYLES = {
    "Text": PLAIN,
    "Title": Style("heading", 1),
    "Heading": Style("heading", 2),
    "Subheading": Style("heading", 3),
    "Quotation": Style(nest=("quote",)),
}
_NEW_TABLE = Table(("left",) * 3, (((), (), ()),) * 3)
_ROOM_FOR_WORDS = 560


class Toolbar(QFrame):
    """Formats the text of one editor, and shows the format at its caret."""

    cite_requested = Signal()
    draft_requested = Signal()

    def __init__(self, editor: MemoEditor) -> None:
        super().__init__()
        self._editor = editor
        self._style = icon_button("heading", "Text ▾", self._show_styles, "tool", name="Paragraph style")
        self._style.setMinimumWidth(px(118))
        self._bold = _switch("bold", "Bold (Ctrl+B)", partial(editor.emphasise, "bold"))
        self._italic = _switch("italic", "Italic (Ctrl+I)", partial(editor.emphasise, "italic"))
        self._lists: dict[Nest, QPushButton] = {
            "bullet": _switch("list", "Bulleted list", partial(self._toggle_list, "bullet")),
            "number": _switch("list-ordered", "Numbered list", partial(self._toggle_list, "number")),
        }
        self._table = icon_button("table", "", self._on_table, "tool", name="Table")
        cite = icon_button("quote", "Cite", self.cite_requested.emit, "tool", name="Cite a source")
        self.draft = icon_button("sparkles", "Draft with Claude", self.draft_requested.emit, "tool")
        formats = self._bold, self._italic, *self._lists.values(), self._table
        layout = row(self._style, _line(), *formats, _line(), cite, self.draft, STRETCH, spacing=2)
        layout.setContentsMargins(10, 5, 10, 5)
        self.setLayout(layout)
        self.setProperty("role", "header")
        self.setMinimumWidth(1)
        editor.cursorPositionChanged.connect(self._show_format)
        editor.formatted.connect(self._show_format)
        self._show_format()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.draft.setText("Draft with Claude" if self.width() >= px(_ROOM_FOR_WORDS) else "Draft")

    def _line_style(self) -> Style:
        return self._editor.lines[self._editor.caret[0]].style

    def _show_format(self) -> None:
        if not self._editor.is_in_step:
            return
        style, letters = self._line_style(), self._editor.typing_style()
        name = next((name for name, each in _STYLES.items() if each == style), "Text")
        self._style.setText(f"{'Subheading' if style.level > 3 else name} ▾")
        self._style.setEnabled(style.kind != "cell")
        self._bold.setChecked(letters.bold)
        self._italic.setChecked(letters.italic)
        for nest, switch in self._lists.items():
            switch.setChecked(style.nest[-1:] == (nest,))
            switch.setEnabled(style.kind != "cell")

    def _show_styles(self) -> None:
        menu = passing_menu(self)
        for name, style in _STYLES.items():
            add_item(menu, name, partial(self._set_style, style), checked=style == self._line_style())
        _show_under(menu, self._style)

    def _set_style(self, style: Style) -> None:
        self._editor.restyle(lambda _: style)

    def _toggle_list(self, nest: Nest) -> None:
        is_listed = self._line_style().nest[-1:] == (nest,)
        self._editor.restyle(edits.outdented if is_listed else partial(edits.listed, nest=nest))

    def _on_table(self) -> None:
        editor = self._editor
        if self._line_style().kind == "cell":
            menu = passing_menu(self)
            add_table_changes(menu, editor)
            _show_under(menu, self._table)
        else:
            editor.insert_below((_NEW_TABLE,))
            editor.select((editor.caret[0] + 1 - sum(map(len, _NEW_TABLE.rows)), 0))


def add_table_changes(menu: QMenu, editor: MemoEditor) -> None:
    for change, words in edits.TABLE_CHANGES.items():
        add_item(menu, words, partial(editor.change_table, change))


def _switch(icon: str, name: str, clicked: Callable[[], object]) -> QPushButton:
    made = icon_button(icon, "", clicked, "tool", name=name)
    made.setCheckable(True)
    return made


def _line() -> QFrame:
    made = QFrame()
    made.setProperty("role", "divider")
    made.setFixedSize(9, px(16))
    made.setFrameShape(QFrame.Shape.VLine)
    return made


def _show_under(menu: QMenu, control: QPushButton) -> None:
    menu.popup(control.mapToGlobal(control.rect().bottomLeft()))
