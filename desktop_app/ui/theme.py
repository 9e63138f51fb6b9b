"""Colours by name and the text size, swapped while running.

Widgets take their look from `resources/style.qss`. Those that paint or lay out text themselves ask
`colours()` and `font()` as they do so, and lay out again on `QEvent.Type.StyleChange`.
"""

from string import Template
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QPalette
from PySide6.QtWidgets import QApplication

from desktop_app.system.bundled import resource

SMALL, NORMAL, READING, TITLE = 12, 13, 15, 20
"""Text sizes in pixels, before zoom."""


class Colours(NamedTuple):
    page: str
    panel: str
    line: str
    hover: str
    text: str
    muted: str
    accent: str
    accent_wash: str
    on_accent: str
    warning: str
    warning_wash: str
    accepted: str
    accepted_wash: str
    rejected: str
    rejected_wash: str
    neutral_wash: str
    highlight: str
    own_highlight: str

    def of_standing(self, standing: str) -> tuple[str, str]:
        """Return the colours of text and background for a `Standing`."""
        return {
            "doubted": (self.warning, self.warning_wash),
            "unsourced": (self.muted, self.page),
            "unchecked": (self.muted, self.neutral_wash),
            "accepted": (self.accepted, self.accepted_wash),
            "rejected": (self.rejected, self.rejected_wash),
        }.get(standing, (self.accent, self.accent_wash))


LIGHT = Colours(
    page="#ffffff",
    panel="#f5f6f8",
    line="#dfe2e7",
    hover="#eceef2",
    text="#1c1f26",
    muted="#596070",
    accent="#2153b3",
    accent_wash="#e2eafb",
    on_accent="#ffffff",
    warning="#8a4b00",
    warning_wash="#fce9c7",
    accepted="#17642f",
    accepted_wash="#ddf2e3",
    rejected="#a82424",
    rejected_wash="#fbe3e3",
    neutral_wash="#eaecf0",
    highlight="#fdeea0",
    own_highlight="#ead9fb",
)
DARK = Colours(
    page="#1b1d21",
    panel="#22252a",
    line="#373b43",
    hover="#2c3037",
    text="#e7e9ed",
    muted="#a3aab6",
    accent="#91b4ff",
    accent_wash="#273552",
    on_accent="#10182a",
    warning="#f2bd6b",
    warning_wash="#43341a",
    accepted="#84d69d",
    accepted_wash="#1e3b28",
    rejected="#ffa09b",
    rejected_wash="#482525",
    neutral_wash="#31353c",
    highlight="#5a4d12",
    own_highlight="#4a3566",
)

_name, _colours, _zoom = "system", LIGHT, 1.0


def colours() -> Colours:
    return _colours


def appearance() -> tuple[str, float]:
    """The theme and zoom in force, which all windows share."""
    return _name, _zoom


def px(size: float) -> int:
    """A length that grows with the text."""
    return round(size * _zoom)


def font(size: int = NORMAL, *, bold: bool = False) -> QFont:
    chosen = QApplication.font()
    chosen.setPixelSize(px(size))
    chosen.setBold(bold)
    return chosen


def apply_theme(app: QApplication, name: str = "system", zoom: float = 1.0) -> None:
    """`name` is `light`, `dark` or `system`. We own both palettes, since bare X11 has no dark one."""
    global _name, _colours, _zoom
    system_is_dark = app.styleHints().colorScheme() is Qt.ColorScheme.Dark
    _colours = DARK if name == "dark" or (name == "system" and system_is_dark) else LIGHT
    _name, _zoom = name, zoom
    app.setPalette(_palette(_colours))
    app.setFont(font())
    sizes = {"small": SMALL, "normal": NORMAL, "reading": READING, "title": TITLE, "box": 14, "arrow": 11}
    values = _colours._asdict() | {key: f"{px(size)}px" for key, size in sizes.items()}
    values |= {"icons": resource("icons").as_posix(), "tone": "dark" if _colours is DARK else "light"}
    app.setStyleSheet(Template(resource("style.qss").read_text(encoding="utf-8")).substitute(values))


def _palette(named: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(named.page), QColor(named.panel))
    for value, roles in (
        (named.page, (role.Base, role.ToolTipBase)),
        (named.panel, (role.AlternateBase,)),
        (named.text, (role.Text, role.WindowText, role.ButtonText, role.ToolTipText)),
        (named.muted, (role.PlaceholderText,)),
        (named.accent, (role.Highlight, role.Link, role.Accent)),
        (named.on_accent, (role.HighlightedText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(value))
    for each in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(named.muted))
    return palette
