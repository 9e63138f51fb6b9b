"""Settings, the key, the theme and the text size."""

from contextlib import suppress

from msgspec import structs
from PySide6.QtWidgets import QApplication

from desktop_app.model.errors import QuotetrailError
from desktop_app.research.events import Event
from desktop_app.settings import LEAST_ZOOM, MOST_ZOOM
from desktop_app.ui.theme import apply_theme, looks
from desktop_app.ui.window.desk import Desk


class Preferences:
    def __init__(self, desk: Desk) -> None:
        self.changed = Event[()]()
        self._desk, self._settings = desk, desk.research.settings
        self._has_listed_models = False
        QApplication.styleHints().colorSchemeChanged.connect(self._follow_system)
        if damage := self._settings.damage:
            desk.window.banners.say(
                "settings", damage, {"Open Settings…": desk.later(self.edit)}, role="problem"
            )

    async def edit(self, page: str = "General") -> None:
        from desktop_app.ui.settings.dialog import edit_settings

        if await edit_settings(self._desk.window, self._desk.research, self._desk.tasks, page):
            self._has_listed_models = False
            self._desk.window.banners.clear("settings")
        self._on_changed()

    async def ask_for_key(self) -> bool:
        from desktop_app.ui.settings.key_form import ask_for_key

        has_key = await ask_for_key(self._desk.window, self._desk.research.access, self._desk.tasks)
        self.changed.emit()
        return has_key

    def refresh_models(self) -> None:
        """Once, when the service is about to be contacted anyway. Until then the bundled table serves."""

        async def refresh() -> None:
            with suppress(QuotetrailError):
                await self._desk.research.access.refresh_models()

        if not self._has_listed_models:
            self._has_listed_models = True
            self._desk.start(refresh())

    def change(self, **changes: object) -> None:
        """A damaged settings file is replaced only from the Settings dialog."""
        changed = structs.replace(self._settings.current, **changes)
        if self._settings.damage:
            self._settings.current = changed
        else:
            self._settings.save(changed)
        self._on_changed()

    def zoom(self, steps: int) -> None:
        """No steps go back to the usual size."""
        zoom = round(self._settings.current.zoom + steps / 10, 1) if steps else 1.0
        self.change(zoom=min(max(zoom, LEAST_ZOOM), MOST_ZOOM))
        self._desk.say(f"Text size {self._settings.current.zoom:.0%}")

    def _on_changed(self) -> None:
        chosen, (theme, zoom) = self._settings.current, looks()
        if (chosen.theme, chosen.zoom) != (theme, zoom):
            _apply(chosen.theme, chosen.zoom)
        if chosen.zoom != zoom:
            self._desk.window.share_width(chosen.zoom)
        self.changed.emit()

    def _follow_system(self) -> None:
        _apply(*looks())


def _apply(theme: str, zoom: float) -> None:
    if isinstance(app := QApplication.instance(), QApplication):
        apply_theme(app, theme, zoom)
