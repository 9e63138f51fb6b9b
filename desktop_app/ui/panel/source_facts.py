"""The facts under a source's title: who published it and when, as it states, and when we got our copy."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics, QResizeEvent
from PySide6.QtWidgets import QFrame, QSizePolicy

from desktop_app.model.check_wording import origin_label
from desktop_app.model.checks import Copy
from desktop_app.model.pages.publication import Publication
from desktop_app.text.plain import capitalised, day_label, isolated, shorten
from desktop_app.ui.theme import SMALL, font
from desktop_app.ui.widgets.basic import column, frame, label, tooltip
from desktop_app.ui.widgets.flow import Flow

_GAP = 14


class SourceFacts(QFrame):
    """Shows each fact under its name, and leaves out those that the page does not state."""

    def __init__(self) -> None:
        super().__init__()
        self._facts: list[tuple[str, str]] = [("", "")] * 4
        self._pairs = [(label(role="muted"), label(role="small", selectable=True)) for _ in self._facts]
        self._cells = [frame("bare", column(*pair, spacing=0)) for pair in self._pairs]
        for cell in self._cells[:-1]:
            cell.setContentsMargins(0, 0, _GAP - 2, 0)
        self.setLayout(Flow(*self._cells, spacing=2))
        self.setContentsMargins(0, 4, 0, 0)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def show_facts(self, stated: Publication, copy: Copy | None) -> None:
        origin = origin_label(copy) if copy else ""
        self._facts = [
            ("Publisher", shorten(stated.publisher, 400)),
            ("Authors" if len(stated.authors) > 1 else "Author", shorten(stated.byline, 400)),
            ("Published", stated.date_label),
            (capitalised(origin), day_label(copy.taken_at) if copy else ""),
        ]
        self._fill()

    def in_brief(self) -> str:
        """Give the dates on one line, for where there is no room for the rest."""
        return " · ".join(f"{name} {value}" for name, value in self._facts[2:] if value)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fill()

    def _fill(self) -> None:
        """Lay the facts out, wrapping them. Only one that is wider than the pane is cut."""
        metrics = QFontMetrics(font(SMALL))
        for cell, (name_label, value_label), (name, value) in zip(
            self._cells, self._pairs, self._facts, strict=True
        ):
            shown = metrics.elidedText(value, Qt.TextElideMode.ElideRight, self.width() - _GAP)
            name_label.setText(name)
            value_label.setText(isolated(shown))
            value_label.setToolTip("" if shown == value else tooltip(value))
            cell.setVisible(bool(value))
