"""Line icons in the theme's colours. Each is read from `resources/icons/lucide` when it is first drawn."""

from collections.abc import Callable
from functools import lru_cache

from PySide6.QtCore import QBuffer, QEvent, QObject, QSize
from PySide6.QtGui import QIcon, QImageReader, QPainter, QPixmap
from PySide6.QtWidgets import QPushButton

from desktop_app.system.bundled import resource
from desktop_app.ui.theme import colours, px
from desktop_app.ui.widgets.basic import button

ICON_SIZE = 16
"""In pixels, before zoom."""


def icon(name: str, ink: str = "") -> QIcon:
    """Return an icon for a menu or a field, muted unless `ink` is given. Ask again when the theme changes."""
    made = QIcon()
    for ratio in (1, 2, 3):
        made.addPixmap(_pixmap(name, ink or colours().muted, px(ICON_SIZE), ratio))
    return made


def draw_icon(painter: QPainter, name: str, left: int, middle: int, ink: str, size: int = ICON_SIZE) -> None:
    ratio = painter.device().devicePixelRatioF()
    painter.drawPixmap(left, middle - px(size) // 2, _pixmap(name, ink, px(size), ratio))


def icon_button(
    icon_name: str,
    text: str = "",
    clicked: Callable[[], object] | None = None,
    role: str = "action",
    *,
    name: str = "",
) -> QPushButton:
    """Make a quiet button whose icon follows the theme. One without `text` needs a `name`."""
    made = button(f" {text}" if text else "", clicked, role, name=name)  # Qt leaves too small a gap.
    made.setAccessibleName(name or text)
    _IconKeeper(made, icon_name)
    return made


class _IconKeeper(QObject):
    """Gives a button its icon when it is first shown, and again in each new theme."""

    def __init__(self, target: QPushButton, name: str) -> None:
        super().__init__(target)
        self._name = name
        target.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Polish, QEvent.Type.StyleChange) and isinstance(watched, QPushButton):
            is_primary = watched.property("role") == "primary"
            watched.setIcon(icon(self._name, colours().on_accent if is_primary else ""))
            watched.setIconSize(QSize(px(ICON_SIZE), px(ICON_SIZE)))
        return False


@lru_cache(maxsize=256)
def _pixmap(name: str, ink: str, size: int, ratio: float) -> QPixmap:
    drawing = resource("icons", "lucide", f"{name}.svg").read_text(encoding="utf-8")
    buffer = QBuffer()
    buffer.setData(drawing.replace("currentColor", ink).encode())
    reader = QImageReader(buffer, b"svg")
    reader.setScaledSize(QSize(size, size) * ratio)
    pixmap = QPixmap.fromImage(reader.read())
    pixmap.setDevicePixelRatio(ratio)
    return pixmap
