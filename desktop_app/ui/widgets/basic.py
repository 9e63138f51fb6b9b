"""Labels, buttons and layouts, made so that outside text stays text."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

STRETCH = None
"""In `row` and `column`: the space that is left over."""


def label(text: str = "", role: str = "", *, wrap: bool = False, selectable: bool = False) -> QLabel:
    """A label that never guesses that its text is HTML."""
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setWordWrap(wrap)
    if wrap:
        made.setMinimumWidth(1)  # Or one long address would widen the whole pane.
    if selectable:
        made.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    made.setProperty("role", role)
    return made


class _Button(QPushButton):
    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """A double click is one click, or its second half would press Stop where Ask was.

        Quiet buttons, such as Next, are meant to be clicked in quick succession.
        """
        if self.property("role") == "quiet":
            super().mouseDoubleClickEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.sizeHint().width() <= self.width():
            super().paintEvent(event)
        else:
            from desktop_app.ui.widgets.eliding import paint_elided  # Qt's style classes are slow to load.

            paint_elided(self)


def button(
    text: str, clicked: Callable[[], object] | None = None, role: str = "", *, name: str = ""
) -> QPushButton:
    """`name` is for screen readers and the tooltip, where the text alone does not say enough."""
    made = _Button(literal(text))
    made.setProperty("role", role)
    made.setAutoDefault(True)  # Or Enter on Cancel would press the dialog's default button.
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setCursor(Qt.CursorShape.PointingHandCursor)
    if name:
        made.setAccessibleName(name)
        made.setToolTip(tooltip(name))
    if clicked is not None:
        made.clicked.connect(lambda: clicked())
    return made


def literal(text: str) -> str:
    """For buttons, menus and tabs, where `&` would mark a shortcut."""
    return text.replace("&", "&&")


def tooltip(text: str) -> str:
    """Tooltips guess at HTML, so they are given HTML that says exactly `text`."""
    import html  # Its table of entities would slow the first paint.

    return f'<span style="white-space: pre-wrap">{html.escape(text)}</span>'


def row(*parts: QWidget | QLayout | None, spacing: int = 8, margin: int = 0) -> QHBoxLayout:
    layout = QHBoxLayout()
    _fill(layout, parts, spacing, margin)
    return layout


def column(*parts: QWidget | QLayout | None, spacing: int = 8, margin: int = 0) -> QVBoxLayout:
    layout = QVBoxLayout()
    _fill(layout, parts, spacing, margin)
    return layout


def frame(role: str, layout: QLayout) -> QFrame:
    made = QFrame()
    made.setProperty("role", role)
    made.setLayout(layout)
    return made


def restyle(widget: QWidget, **properties: object) -> None:
    """Set properties that the style sheet reads. Qt does not notice such a change by itself."""
    if all(widget.property(key) == value for key, value in properties.items()):
        return
    for key, value in properties.items():
        widget.setProperty(key, value)
    widget.style().unpolish(widget)
    widget.style().polish(widget)


def discard(widget: QWidget) -> None:
    """Out of sight at once, since Qt deletes it only when it is back in its event loop."""
    widget.hide()
    widget.deleteLater()


def _fill(layout: QBoxLayout, parts: tuple[QWidget | QLayout | None, ...], spacing: int, margin: int) -> None:
    layout.setSpacing(spacing)
    layout.setContentsMargins(margin, margin, margin, margin)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
