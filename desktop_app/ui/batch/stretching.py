"""What the two grids of a batch share."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QTableView

from desktop_app.ui.theme import px

_LEAST_HEIGHT = 184


class StretchingTable(QTableView):
    """A table whose columns share its spare width in proportion."""

    def __init__(self) -> None:
        super().__init__(cornerButtonEnabled=False)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)

    def minimumSizeHint(self) -> QSize:
        """Keep room for a few rows. Where the page lacks it, the page scrolls."""
        return QSize(super().minimumSizeHint().width(), px(_LEAST_HEIGHT))

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._share_width()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() is QEvent.Type.FontChange:
            self._share_width()

    def _share_width(self) -> None:
        """Size the columns with `_stretch_columns`, and whatever else follows the width or the font."""
        raise NotImplementedError

    def _stretch_columns(self, least_widths: Sequence[int]) -> None:
        stretch = max(1, self.viewport().width() / max(1, sum(least_widths)))
        for at, width in enumerate(least_widths):
            self.setColumnWidth(at, int(width * stretch))
