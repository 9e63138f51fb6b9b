"""What stands around the question in the composer: its attached files, and the buttons for its options."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from desktop_app.text.plain import shorten
from desktop_app.ui.icons import with_icon
from desktop_app.ui.widgets.basic import button, column, literal
from desktop_app.ui.widgets.flow import Flow
from desktop_app.ui.widgets.refill import refill


class AttachedFiles(QWidget):
    removed = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self._chips = Flow(spacing=6)
        self.setLayout(self._chips)
        self.hide()

    def show_names(self, names: Sequence[str]) -> None:
        chips = (
            button(f"{shorten(name, 40)}  ✕", partial(self.removed.emit, at), name=f"Remove {name}")
            for at, name in enumerate(names)
        )
        refill(self._chips, *chips)
        self.setVisible(bool(names))


class OptionButtons(QWidget):
    def __init__(self) -> None:
        super().__init__()
        files = "Attach a PDF, Word, Excel, CSV, text or Markdown file"
        self.attach = with_icon(button("Attach", role="action", name=files), "paperclip")
        self.sources = with_icon(button("", role="action", name="Search and sources"), "globe")
        self.model = button("", role="action", name="Model and effort")
        layout = column(Flow(self.attach, self.sources, self.model, spacing=4, squeeze=0.4))
        layout.setContentsMargins(0, 4, 0, 0)  # Level with the words of Ask.
        self.setLayout(layout)

    def show_options(self, model: str, sources: str) -> None:
        for control, text in ((self.model, model), (self.sources, sources)):
            control.setText(f"{literal(shorten(text, 48))} ▾")
            control.setAccessibleDescription(text)
