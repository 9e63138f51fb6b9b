"""The window's frame: the least that takes typing. `Session` fills in the rest after the first paint."""

import threading

from PySide6.QtCore import QByteArray, QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QMainWindow, QSplitter, QStackedWidget, QWidget

from desktop_app.ui.chat.width import column_width
from desktop_app.ui.composer import Composer, local_paths
from desktop_app.ui.theme import appearance, px
from desktop_app.ui.widgets.banners import Banners
from desktop_app.ui.widgets.basic import column, frame
from desktop_app.ui.window_state import window_file

_SIDES, _NARROW_SIDES = (240, 400), (200, 320)
_ROOM_FOR_THREE, _ROOM_TO_READ = 800, 500
_LEAST_SIDES = (196, 300)
_LEAST_BESIDE_A_PAGE, _MOST_FOR_A_PAGE = 440, 740
_TITLE_BAR = 30
_MENUS = ("&File", "&Edit", "&View", "&Research", "&Help")


class MainWindow(QMainWindow):
    """Lays out the library, the pages with the composer, and the side panel, and remembers their sizes."""

    close_requested = Signal()
    files_dropped = Signal(list)
    """They are to be attached to the question."""
    dropped_elsewhere = Signal(list)

    def __init__(self, *, demo: bool) -> None:
        super().__init__()
        self.is_demo = demo
        self.painted = threading.Event()
        self.asked_early = self.closed_early = False
        """What the user did before anything was listening."""
        self._layout = None if demo else window_file()
        self._usual_sizes: list[int] | None = None
        self._sizes_before_loan: list[int] | None = None
        self._library_gave_way = False
        self.has_panel = True
        """Whether the page in sight goes with the side panel."""
        self.setWindowTitle("New question – Quotetrail")
        self.setAcceptDrops(True)
        self.menus = {title.lstrip("&"): self.menuBar().addMenu(title) for title in _MENUS}
        self.statusBar().setSizeGripEnabled(False)

        self.banners, self.offers, self.composer = Banners(), Banners(), Composer()
        self.composer.field.submitted.connect(self._on_submitted)
        self.pages = QStackedWidget()
        self.pages.setMinimumHeight(1)  # Or a page that is out of sight could push the window off the screen.
        self.below = frame("bare", column(self.offers, self.composer, spacing=6))
        self.top = frame("bare", column())
        middle = column(self.top, self.banners, self.pages, self.below, spacing=0)
        middle.setStretchFactor(self.pages, 1)
        self.left, self.middle, self.right = (
            frame("panel", column()),
            frame("page", middle),
            frame("panel", column()),
        )
        self.middle.setMinimumWidth(380)
        self.middle.installEventFilter(self)

        self._splitter = QSplitter(Qt.Orientation.Horizontal, handleWidth=1, childrenCollapsible=False)
        for pane in (self.left, self.middle, self.right):
            self._splitter.addWidget(pane)
        self._splitter.setStretchFactor(1, 1)
        self._splitter.splitterMoved.connect(self._forget_loan)
        self.left.setMinimumWidth(_LEAST_SIDES[0])
        self.right.setMinimumWidth(_LEAST_SIDES[1])
        self.setCentralWidget(self._splitter)
        self._restore_layout()
        self.composer.setFocus()

    def fill(self, side: QWidget, content: QWidget) -> None:
        if layout := side.layout():
            layout.addWidget(content)

    def show_page(self, page: QWidget, *, with_composer: bool = True, with_panel: bool = True) -> None:
        """Show a page in the middle.

        Pages without claims, such as a batch, take the side panel's room too.
        """
        if self.pages.indexOf(page) < 0:
            self.pages.addWidget(page)
        self.pages.setCurrentWidget(page)
        if not with_composer:
            page.setFocus()  # Or hiding the composer would search the whole window for the next stop.
        self.below.setVisible(with_composer)
        self.has_panel = with_panel
        self.right.setVisible(with_panel and self.wants_panel)

    def set_panel_wanted(self, wanted: bool) -> None:
        self.wants_panel = wanted
        self.right.setVisible(wanted and self.has_panel)

    def widen_panel(self, wide: bool) -> None:
        if wide and self._usual_sizes is None:
            self._usual_sizes = self._splitter.sizes()
            self._splitter.setSizes([0, 0, self.width()])
        elif not wide and self._usual_sizes:
            self._splitter.setSizes(self._usual_sizes)
            self._usual_sizes = None

    def lend_to_panel(self, wanted: int) -> None:
        """Widen the side panel by up to `wanted` until `end_loan`. The library gives last."""
        left, middle, right = sizes = self._splitter.sizes()
        wanted = min(wanted, px(_MOST_FOR_A_PAGE) - right)
        from_middle = max(0, min(wanted, middle - px(_LEAST_BESIDE_A_PAGE)))
        from_left = max(0, min(wanted - from_middle, left - px(_LEAST_SIDES[0])))
        if (from_middle or from_left) and not self._usual_sizes:
            self._sizes_before_loan = self._sizes_before_loan or sizes
            self._splitter.setSizes([left - from_left, middle - from_middle, right + from_left + from_middle])

    def end_loan(self) -> None:
        if self._sizes_before_loan:
            left, _, right = self._sizes_before_loan
            self._set_usual_sizes([left, self.width() - left - right - 2, right])

    def share_width(self) -> None:
        """Share the width among the panes.

        The side panes grow with the text. Where three panes would be too narrow, the library gives way.
        """
        width, (_, zoom) = self.width(), appearance()
        is_tight = zoom > 1 and width < _ROOM_FOR_THREE * zoom
        if is_tight != self._library_gave_way and not (is_tight and self.left.isHidden()):
            self._library_gave_way = is_tight
            self.left.setHidden(is_tight)
        left, right = _SIDES if width >= 1280 * zoom else _NARROW_SIDES
        left, right = min(round(left * zoom), width // 5), min(round(right * zoom), width * 9 // 20)
        self._set_usual_sizes([left, width - right - (0 if self.left.isHidden() else left), right])

    def save_layout(self) -> None:
        self.widen_panel(False)
        self.end_loan()
        if self._layout:
            self._layout.setValue("geometry", self.saveGeometry())
            self._layout.setValue("panes", self._splitter.saveState())
            self._layout.setValue("library", not self.left.isHidden())
            self._layout.setValue("library_gave_way", self._library_gave_way)
            self._layout.setValue("panel", self.wants_panel)
            self._layout.sync()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.StyleChange):
            side = (self.middle.width() - column_width(self.middle.width())) // 2
            self.banners.setContentsMargins(side, 10, side, 4)
            self.below.setContentsMargins(side, 4, side, 14)
        return False

    def focusNextPrevChild(self, forward: bool) -> bool:
        from desktop_app.ui.widgets.tab_order import step_focus

        return step_focus(self, forward) or super().focusNextPrevChild(forward)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """In a window that is made narrow, the side panes give up their room before the answer does."""
        is_narrower = event.size().width() < event.oldSize().width()
        if is_narrower and self.middle.width() < _ROOM_TO_READ and not self._usual_sizes:
            self.share_width()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.painted.is_set():
            QTimer.singleShot(0, self.painted.set)  # Once the widgets inside have painted too.

    def closeEvent(self, event: QCloseEvent) -> None:
        event.ignore()  # The session hides it, once it knows that nothing would be lost.
        self.closed_early = True
        self.close_requested.emit()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(local_paths(event.mimeData())))

    def dropEvent(self, event: QDropEvent) -> None:
        is_on_composer = self.composer.isAncestorOf(self.childAt(event.position().toPoint()) or self)
        dropped = self.files_dropped if is_on_composer else self.dropped_elsewhere
        dropped.emit(local_paths(event.mimeData()))

    def _set_usual_sizes(self, sizes: list[int]) -> None:
        self._forget_loan()
        if self._usual_sizes:
            self._usual_sizes = sizes
        else:
            self._splitter.setSizes(sizes)

    def _forget_loan(self) -> None:
        self._sizes_before_loan = None

    def _on_submitted(self) -> None:
        self.asked_early = True

    def _restore_layout(self) -> None:
        def saved(name: str) -> object:
            return self._layout.value(name) if self._layout else None

        geometry, panes = saved("geometry"), saved("panes")
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            room = self.screen().availableSize()
            self.resize(min(1440, room.width()), min(900, room.height() - _TITLE_BAR))
        self.left.setHidden(saved("library") in (False, "false"))
        self._library_gave_way = saved("library_gave_way") in (True, "true")
        if not (isinstance(panes, QByteArray) and self._splitter.restoreState(panes)):
            self.share_width()
        self.set_panel_wanted(saved("panel") not in (False, "false"))
