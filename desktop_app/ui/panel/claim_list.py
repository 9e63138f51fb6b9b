"""The list of the Review tab, whose current row opens into a card."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QObject, QSize, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QWidget

from desktop_app.ui.panel.claim_row import ClaimRow, inner_width
from desktop_app.ui.widgets.rows import RowList

_PRESSES = (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick)


class ClaimList(RowList[ClaimRow]):
    """Lays one card over the current row. Every other row is only painted, so hundreds cost no widgets."""

    heading_clicked = Signal(object)
    """Carries the row that the heading stands on."""

    def __init__(self, card: QWidget) -> None:
        self._card = card
        self._laid_out_height = 0
        """The card's height when the rows were last given their places."""
        super().__init__("Claims")
        card.setParent(self.viewport())
        card.installEventFilter(self)

    def card_height(self, width: int) -> int:
        return self._card.heightForWidth(width)

    def show_rows(self, rows: Sequence[ClaimRow], current: ClaimRow) -> None:
        if layout := self._card.layout():
            layout.invalidate()  # Or it would give the height that it had for the claim before.
        earlier = next((row for row in self.rows if row.card_height), None)
        if earlier and len(rows) == len(self.rows):
            self._move_ahead(earlier, rows)
        self.set_rows(rows)
        self.set_current(current.key)
        is_another = earlier is None or earlier.key != current.key
        if is_another or self._is_card_misfit():
            self._lay_out(reveal=is_another)

    def doItemsLayout(self) -> None:
        self._laid_out_height = self._wanted_height()
        if self.current:
            self.item(self.currentRow()).setSizeHint(QSize(1, self.current.height(self.width())))
        super().doItemsLayout()

    def updateGeometries(self) -> None:
        super().updateGeometries()
        self._place_card()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        super().scrollContentsBy(dx, dy)
        self._place_card()

    def viewportEvent(self, event: QEvent) -> bool:
        """Fold a section when its heading is clicked, and choose no claim."""
        if isinstance(event, QMouseEvent) and event.type() in _PRESSES:
            point = event.position().toPoint()
            index = self.indexAt(point)
            if (
                index.isValid()
                and point.y() - self.visualRect(index).top() < self.rows[index.row()].heading_height
            ):
                self.heading_clicked.emit(self.rows[index.row()])
                return True
        return super().viewportEvent(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if watched is self._card and event.type() is QEvent.Type.LayoutRequest and self._is_card_misfit():
            self._lay_out(reveal=False)
        return super().eventFilter(watched, event)

    def _move_ahead(self, row: ClaimRow, rows: Sequence[ClaimRow]) -> None:
        """Move the row that was open, if it has changed its section."""
        start = self.rows.index(row)
        end = next((index for index, each in enumerate(rows) if each.key == row.key), start)
        if start != end:
            self.move_row(start, end)

    def _lay_out(self, *, reveal: bool) -> None:
        was_in_sight = self._card.geometry().intersects(self.viewport().rect())
        self.doItemsLayout()
        if reveal or was_in_sight:
            self.scrollTo(self.currentIndex())
        self._place_card()

    def _wanted_height(self) -> int:
        return self.card_height(inner_width(self.width()))

    def _is_card_misfit(self) -> bool:
        return self._laid_out_height != self._wanted_height()

    def _place_card(self) -> None:
        if self.current and self.current.card_height:
            area = self.visualRect(self.currentIndex())
            area.setWidth(self.width())
            self._card.setGeometry(self.current.card_area(area))
