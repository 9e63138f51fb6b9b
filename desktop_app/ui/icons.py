"""Line icons in the theme's colours. Each is read from `resources/icons/lucide` when it is first drawn."""

from collections.abc import Callable
from functools import lru_cache

from PySide6.QtCore import QBuffer, QEvent, QObject, QSize, Qt
from PySide6.QtGui import QGuiApplication, QIcon, QImageReader, QPainter, QPixmap
from PySide6.QtWidgets import QPushButton

from desktop_app.system.bundled import resource
from desktop_app.ui.theme import colours, px
from desktop_app.ui.widgets.basic import button

ICON_SIZE = 16
"""In pixels, before zoom."""
_SMALL = 14
_GAP = 3
"""What is added between an icon and its words, since Qt leaves too little."""


def icon(name: str, ink: str = "", size: int = ICON_SIZE, gap: int = 0) -> QIcon:
    """Return an icon for a menu or a field, muted unless `ink` is given. Ask again when the theme changes."""
    made = QIcon()
    for ratio in {1, 2, *(screen.devicePixelRatio() for screen in QGuiApplication.screens())}:
        made.addPixmap(_pixmap(name, ink or colours().muted, px(size), ratio, px(gap)))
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
    made = button(text, clicked, role, name=name)
    made.setAccessibleName(name or text)
    return with_icon(made, icon_name, size=ICON_SIZE, gap=_GAP if text else 0)


def with_icon(
    target: QPushButton, icon_name: str, ink: str = "muted", *, size: int = _SMALL, gap: int = _GAP
) -> QPushButton:
    """Put an icon before the words of any button. `ink` names one of the theme's colours."""
    _IconKeeper(target, icon_name, ink, size, gap)
    return target


def prepare_small_icons(*names: str) -> None:
    """Draw icons for `with_icon` ahead of a moment that is busy enough without them."""
    for name in names:
        icon(name, "", _SMALL, _GAP)


class _IconKeeper(QObject):
    """Gives a button its icon when it is first shown, and again in each new theme."""

    def __init__(self, target: QPushButton, name: str, ink: str, size: int, gap: int) -> None:
        super().__init__(target)
        self._name, self._ink, self._size, self._gap = name, ink, size, gap
        target.installEventFilter(self)
        if target.testAttribute(Qt.WidgetAttribute.WA_WState_Polished):
            self._draw_on(target)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Polish, QEvent.Type.StyleChange) and isinstance(watched, QPushButton):
            self._draw_on(watched)
        return False

    def _draw_on(self, target: QPushButton) -> None:
        ink = getattr(colours(), "on_accent" if target.property("role") == "primary" else self._ink)
        target.setIcon(icon(self._name, ink, self._size, self._gap))
        target.setIconSize(QSize(px(self._size) + px(self._gap), px(self._size)))


@lru_cache(maxsize=256)
def _pixmap(name: str, ink: str, size: int, ratio: float, gap: int = 0) -> QPixmap:
    drawing = resource("icons", "lucide", f"{name}.svg").read_text(encoding="utf-8")
    buffer = QBuffer()
    buffer.setData(drawing.replace("currentColor", ink).encode())
    reader = QImageReader(buffer, b"svg")
    reader.setScaledSize(QSize(size, size) * ratio)
    room = QSize(size + gap, size) * ratio
    pixmap = QPixmap.fromImage(reader.read().copy(0, 0, room.width(), room.height()))
    pixmap.setDevicePixelRatio(ratio)
    return pixmap
