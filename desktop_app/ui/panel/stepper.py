"""The way to the next and the previous claim, beside the panel's tabs."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from desktop_app.ui.widgets.basic import button, label, row


class Stepper(QWidget):
    """Says which of the claims under review is open, between two arrows."""

    def __init__(self, step: Callable[[int], None]) -> None:
        super().__init__()
        self._place = label(role="muted")
        previous = button("‹", partial(step, -1), "quiet", name="Previous claim (K)")
        following = button("›", partial(step, 1), "quiet", name="Next claim (J)")
        layout = row(previous, self._place, following, spacing=0)
        layout.setContentsMargins(0, 0, 6, 5)
        self.setLayout(layout)

    def show_place(self, position: int, count: int) -> None:
        self._place.setText(f"{position + 1:,} of {count:,}")
