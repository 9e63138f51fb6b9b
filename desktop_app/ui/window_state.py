"""Theme, text size and layout: apart from Settings, which is too slow to load before the first paint."""

from contextlib import suppress

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication

from desktop_app.system.folders import chosen_folder
from desktop_app.ui.theme import appearance, apply_theme

LEAST_ZOOM, MOST_ZOOM = 0.7, 2.0


def window_file() -> QSettings:
    if folder := chosen_folder():
        return QSettings(str(folder / "window.ini"), QSettings.Format.IniFormat)
    return QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "quotetrail", "window")


def restore_appearance(app: QApplication) -> None:
    saved, zoom = window_file(), 1.0
    with suppress(ValueError):
        zoom = float(str(saved.value("zoom")))
    apply_theme(app, str(saved.value("theme", "system")), _allowed(zoom))


def choose_appearance(theme: str, zoom: float) -> None:
    saved, zoom = window_file(), _allowed(zoom)
    saved.setValue("theme", theme)
    saved.setValue("zoom", str(zoom))
    if (theme, zoom) != appearance():
        show_appearance(theme, zoom)


def show_appearance(theme: str, zoom: float) -> None:
    if isinstance(app := QApplication.instance(), QApplication):
        apply_theme(app, theme, zoom)


def _allowed(zoom: float) -> float:
    return min(MOST_ZOOM, max(LEAST_ZOOM, zoom))
