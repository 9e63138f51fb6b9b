"""A copy in a window of its own, which stays open while other sources are read."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent, QKeySequence
from PySide6.QtWidgets import QWidget

from desktop_app.model.check_wording import copy_label
from desktop_app.system.tasks import Tasks
from desktop_app.text.plain import shorten
from desktop_app.ui.panel.bookmark import Bookmark
from desktop_app.ui.panel.copy_view import CopyView
from desktop_app.ui.panel.parts import MARGIN
from desktop_app.ui.panel.ports import CopyReader
from desktop_app.ui.theme import px
from desktop_app.ui.widgets.basic import column, label
from desktop_app.ui.widgets.shortcuts import bind


class CopyWindow(QWidget):
    def __init__(
        self, parent: QWidget, title: str, bookmark: Bookmark, pages: CopyReader, tasks: Tasks
    ) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(f"{shorten(title, 80)} – Quotetrail")
        self.view = CopyView(pages, tasks)
        heading = label(shorten(title, 200), "heading", wrap=True, selectable=True)
        layout = column(
            heading, label(copy_label(bookmark.copy), "muted"), self.view, spacing=6, margin=MARGIN
        )
        layout.setStretchFactor(self.view, 1)
        self.setLayout(layout)
        self.resize(px(760), min(px(860), self.screen().availableSize().height() - 60))
        bind(self, QKeySequence.StandardKey.Find, self.view.begin_find)
        bind(self, QKeySequence.StandardKey.Close, self.close)
        self.view.show_bookmark(bookmark)
        self.view.take_focus()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.view.show_bookmark(None)  # Stops whatever is still being read for it.
