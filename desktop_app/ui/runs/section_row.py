"""One line of a plan. It can be edited until its section has been asked, and then opens its conversation."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QWidget

from desktop_app.model.runs.plan import MOST_SECTION_CHARACTERS, Section
from desktop_app.text.plain import shorten
from desktop_app.ui.icons import icon_button
from desktop_app.ui.runs.wording import SectionView
from desktop_app.ui.theme import px
from desktop_app.ui.widgets.basic import STRETCH, button, column, label, literal, restyle, row, tooltip
from desktop_app.ui.widgets.forms import line
from desktop_app.ui.widgets.menus import passing_menu

_WIDTHS = (88, 56, 50, 48)
_ROOM_FOR_COUNTS = 520


class Figures(QWidget):
    """The columns for a state, searches, sources and cost. A narrow plan leaves the two counts out."""

    def __init__(self, role: str = "") -> None:
        super().__init__()
        self._cells = [label(role=role) for _ in _WIDTHS]
        for cell in self._cells[1:]:
            cell.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.setLayout(row(*self._cells, spacing=4))
        self._fit()

    @property
    def state(self) -> QLabel:
        return self._cells[0]

    def say(self, *words: object) -> None:
        for cell, each in zip(self._cells, words, strict=True):
            cell.setText(str(each))

    def show_counts(self, width: int) -> None:
        for cell in self._cells[1:3]:
            cell.setVisible(width >= px(_ROOM_FOR_COUNTS))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() is QEvent.Type.StyleChange:
            self._fit()

    def _fit(self) -> None:
        for cell, width in zip(self._cells, _WIDTHS, strict=True):
            cell.setFixedWidth(px(width))


class PlanLine(QFrame):
    """A line of the plan's card, with figures that stand under those of the other lines."""

    def __init__(self, *, is_ruled: bool = True, role: str = "") -> None:
        super().__init__()
        self.figures = Figures(role)
        self.setProperty("role", "ruled" if is_ruled else "bare")

    def lay_out(self, layout: QHBoxLayout) -> None:
        layout.addWidget(self.figures)
        layout.setContentsMargins(12, 6, 12, 6)
        self.setLayout(layout)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.figures.show_counts(self.width())


class SectionRow(PlanLine):
    edited = Signal()
    moved = Signal(int)
    removed = Signal()
    opened = Signal()

    def __init__(self, number: int, section: Section) -> None:
        super().__init__()
        self._id = section.id
        self.title = line(section.title, "What to research", name=f"Title of section {number}")
        self._focus = line(section.focus, "What to find out (optional)", name=f"Focus of section {number}")
        for field, role in ((self.title, "inline"), (self._focus, "inline-note")):
            field.setProperty("role", role)
            field.setMaxLength(max(MOST_SECTION_CHARACTERS // 2, len(field.text())))
            field.setCursorPosition(0)
            field.editingFinished.connect(self.edited)
        self._open = button("", self.opened.emit, "start")
        self._open.setMinimumWidth(1)
        self._remark = label(role="muted", wrap=True)
        self._remark.setContentsMargins(7, 0, 0, 2)
        self._menu = icon_button("ellipsis", clicked=self._show_menu, name=f"Move or remove section {number}")
        numeral = label(str(number), "muted")
        numeral.setContentsMargins(0, px(6), 0, 0)
        numeral.setMinimumWidth(px(12))
        words = column(self.title, self._focus, self._open, self._remark, spacing=0)
        layout = row(column(numeral, STRETCH), words, self._menu, spacing=4)
        layout.setStretch(1, 1)
        self.lay_out(layout)

    @property
    def section(self) -> Section:
        return Section(self.title.text(), self._focus.text(), self._id)

    def show_view(self, view: SectionView, *, is_running: bool, is_begun: bool) -> None:
        is_asked = view.progress.conversation is not None
        is_editable = not (is_asked or is_running)
        remark, is_warning = view.remark
        for each in (self.title, self._focus, self._menu):
            each.setVisible(is_editable)
        self._open.setVisible(not is_editable)
        self._open.setEnabled(is_asked)
        self._open.setText(literal(self.title.text()))
        self._open.setToolTip(tooltip(self.title.text()))
        self._remark.setVisible(bool(remark) and not is_editable)
        self._remark.setText(shorten(remark, 160))
        _set_tone(self._remark, "warning" if is_warning else "")
        _set_tone(self.figures.state, "busy" if view.is_busy else "warning" if view.sign == "!" else "quiet")
        counts = (len(view.progress.searches), len(view.sources), f"${view.usd:,.2f}") if is_asked else "–––"
        self.figures.say(f"{view.sign} {view.state}", *counts)
        self.figures.setVisible(is_begun or is_running)

    def _show_menu(self) -> None:
        items = {
            "Move up": lambda: self.moved.emit(-1),
            "Move down": lambda: self.moved.emit(1),
            "Remove": self.removed.emit,
        }
        passing_menu(self.window(), items).popup(self._menu.mapToGlobal(self._menu.rect().bottomLeft()))


def _set_tone(words: QLabel, tone: str) -> None:
    if words.property("tone") != tone:
        restyle(words, tone=tone)
