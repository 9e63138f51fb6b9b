"""The words in the header that say when a memo was saved."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QLabel

from desktop_app.model.ids import now
from desktop_app.model.memos.memo import Memo
from desktop_app.research.events import Events
from desktop_app.text.plain import counted, day_label
from desktop_app.ui.widgets.listening import listen


class SavedLabel(QLabel):
    def __init__(self, memo: Memo, is_saved: Callable[[], bool], events: Events) -> None:
        super().__init__()
        self._memo, self._is_saved = memo, is_saved
        self.setProperty("role", "muted")
        listen(self, events.library_changed, self.refresh)
        timer = QTimer(self, interval=30_000)
        timer.timeout.connect(self.refresh)
        timer.start()
        self.refresh()

    def refresh(self) -> None:
        minutes = int((now() - self._memo.updated_at).total_seconds() // 60)
        if not self._is_saved():
            self.setText("Saving…")
        elif minutes < 60:
            self.setText(f"Saved {counted(minutes, 'minute')} ago" if minutes > 0 else "Saved just now")
        else:
            self.setText(f"Saved {day_label(self._memo.updated_at)}")
