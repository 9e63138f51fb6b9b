"""The foot of a drawn PDF or picture: which page it is, and how large it is drawn."""

from datetime import datetime
from functools import partial

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QFrame, QSizePolicy, QSpinBox

from desktop_app.text.plain import day_label
from desktop_app.ui.icons import icon_button
from desktop_app.ui.widgets.basic import button, frame, label, row


class PdfBar(QFrame):
    """Turns the pages, and asks for a zoom."""

    zoomed = Signal(int)
    """Carries 1 for in, -1 for out, and 0 for the size that suits the passage."""

    def __init__(self) -> None:
        super().__init__()
        self.number = QSpinBox(minimum=1)
        self.number.setAccessibleName("Page of the PDF")
        self.number.setStyleSheet("padding: 1px 0")
        self.number.setKeyboardTracking(False)
        self.number.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        self.number.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._word, self._count = label("Page", "muted"), label(role="muted")
        previous = icon_button("chevron-left", "", partial(self.step, -1), "quiet", name="Previous page")
        following = icon_button("chevron-right", "", partial(self.step, 1), "quiet", name="Next page")
        self._pager = frame("bare", row(previous, self._word, self.number, self._count, following, spacing=3))
        self._note = label(role="muted")
        self._note.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._note.setIndent(6)
        self._wordings: tuple[str, ...] = ()
        self._note.installEventFilter(self)
        self._percent = button("", partial(self.zoomed.emit, 0), "quiet", name="Fit to the passage")
        smaller = icon_button("minus", "", partial(self.zoomed.emit, -1), "quiet", name="Zoom out")
        larger = icon_button("plus", "", partial(self.zoomed.emit, 1), "quiet", name="Zoom in")
        self.zoom = frame("bare", row(smaller, self._percent, larger, spacing=0))
        layout = row(self._pager, self._note, self.zoom, spacing=0, margin=2)
        layout.setStretchFactor(self._note, 1)
        self.setLayout(layout)

    def show_file(self, page_count: int, pictured: datetime | None) -> None:
        with QSignalBlocker(self.number):
            self.number.setMaximum(max(page_count, 1))
        self._count.setText(f"of {page_count:,}")
        self._pager.setVisible(page_count > 1)
        self._word.setVisible(pictured is None)
        day = f"Pictured {day_label(pictured)}" if pictured else ""
        moment = f"{day}, {pictured.astimezone():%H:%M}" if pictured else ""
        self._wordings = (moment, day, day_label(pictured)) if pictured else ()
        self._note.setToolTip(moment)
        self._fit_note()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() is QEvent.Type.Resize:
            self._fit_note()
        return False

    def show_number(self, number: int) -> None:
        with QSignalBlocker(self.number):
            self.number.setValue(number)

    def show_zoom(self, zoom: float) -> None:
        self._percent.setText(f"{zoom:.0%}")

    def step(self, delta: int) -> None:
        self.number.setValue(self.number.value() + delta)

    def _fit_note(self) -> None:
        """Say when the picture was taken in the fullest words that fit, since a date cut short misleads."""
        room, width_of = self._note.width() - self._note.indent(), self._note.fontMetrics().horizontalAdvance
        self._note.setText(next((each for each in self._wordings if width_of(each) <= room), ""))
