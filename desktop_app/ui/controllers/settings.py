"""Settings, the key, the theme and the text size."""

from contextlib import suppress

from msgspec import structs
from PySide6.QtWidgets import QApplication

from desktop_app.model.errors import QuotetrailError
from desktop_app.research.events import Event
from desktop_app.ui.theme import appearance
from desktop_app.ui.window.navigation import Desk
from desktop_app.ui.window_state import choose_appearance, show_appearance


class SettingsController:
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

        if chosen := await edit_settings(self._desk.window, self._desk.research, self._desk.tasks, page):
            self._set_appearance(*chosen)
            self._has_listed_models = False
            self._desk.window.banners.clear("settings")
        self.changed.emit()

    async def ask_for_key(self) -> bool:
        from desktop_app.ui.settings.key_form import ask_for_key

        has_key = await ask_for_key(self._desk.window, self._desk.research.connection, self._desk.tasks)
        self.changed.emit()
        return has_key

    def refresh_models(self) -> None:
        """Once, when the service is about to be contacted anyway. Until then the bundled table serves."""

        async def refresh() -> None:
            with suppress(QuotetrailError):
                await self._desk.research.connection.refresh_models()

        if not self._has_listed_models:
            self._has_listed_models = True
            self._desk.start(refresh())

    def change(self, **changes: object) -> None:
        """A damaged settings file is replaced only from the Settings dialog."""
        self._settings.save(structs.replace(self._settings.for_network(), **changes))
        self.changed.emit()

    def set_theme(self, theme: str) -> None:
        self._set_appearance(theme, appearance()[1])

    def zoom(self, steps: int) -> None:
        """No steps go back to the usual size."""
        theme, zoom = appearance()
        self._set_appearance(theme, round(zoom + steps / 10, 1) if steps else 1.0)
        self._desk.say(f"Text size {appearance()[1]:.0%}")

    def _set_appearance(self, theme: str, zoom: float) -> None:
        _, zoom_before = appearance()
        choose_appearance(theme, zoom)
        if appearance()[1] != zoom_before:
            self._desk.window.share_width()

    def _follow_system(self) -> None:
        show_appearance(*appearance())
