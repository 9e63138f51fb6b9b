"""Settings, the key, the theme and the text size."""

from contextlib import suppress
from functools import partial

from msgspec import structs
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication

from desktop_app.model.errors import QuotetrailError
from desktop_app.research.connection import ServiceConnection
from desktop_app.research.events import Event
from desktop_app.system.settings import SettingsFile
from desktop_app.system.tasks import Tasks
from desktop_app.ui.theme import appearance
from desktop_app.ui.window.commands import Command, Group
from desktop_app.ui.window.main_window import MainWindow
from desktop_app.ui.window.status import StatusReporter
from desktop_app.ui.window_state import choose_appearance, show_appearance


class SettingsController:
    """Opens the settings and the key dialog, and applies the theme and the text size."""

    def __init__(
        self,
        window: MainWindow,
        status: StatusReporter,
        tasks: Tasks,
        settings: SettingsFile,
        connection: ServiceConnection,
    ) -> None:
        self._window = window
        self._status = status
        self._tasks = tasks
        self._settings = settings
        self._connection = connection
        self.changed = Event[()]()
        self._has_listed_models = False
        QApplication.styleHints().colorSchemeChanged.connect(self._follow_system)
        if damage := settings.damage:
            window.banners.say("settings", damage, {"Open Settings…": tasks.later(self.edit)}, role="problem")

    def commands(self) -> list[Command]:
        return [
            Command(
                "settings.edit",
                Group.APP,
                "&Settings…",
                self.edit,
                keys=("Ctrl+,",),
                role=QAction.MenuRole.PreferencesRole,
            ),
            Command(
                "zoom.in",
                Group.APPEARANCE,
                "Lar&ger text",
                partial(self.zoom, 1),
                keys=(
                    "Ctrl++",
                    "Ctrl+=",
                ),
            ),
            Command("zoom.out", Group.APPEARANCE, "S&maller text", partial(self.zoom, -1), keys=("Ctrl+-",)),
            Command(
                "zoom.reset", Group.APPEARANCE, "&Usual text size", partial(self.zoom, 0), keys=("Ctrl+0",)
            ),
            self._theme_command("system", "As the &system"),
            self._theme_command("light", "&Light"),
            self._theme_command("dark", "&Dark"),
        ]

    async def edit(self, page: str = "General") -> None:
        from desktop_app.ui.settings.dialog import edit_settings

        if chosen := await edit_settings(
            self._window, self._settings, self._connection, self._tasks, page, is_demo=self._window.is_demo
        ):
            self._set_appearance(*chosen)
            self._has_listed_models = False
            self._window.banners.clear("settings")
        self.changed.emit()

    async def ask_for_key(self) -> bool:
        from desktop_app.ui.settings.key_form import ask_for_key

        has_key = await ask_for_key(self._window, self._connection, self._tasks)
        self.changed.emit()
        return has_key

    async def ask_for_contact(self) -> None:
        from desktop_app.ui.settings.contact import ask_for_contact

        if contact := await ask_for_contact(self._window, self._settings.current.contact):
            self.change(contact=contact)

    def refresh_models(self) -> None:
        """List the models once, when the service is contacted anyway. Until then the bundled table serves."""

        async def refresh() -> None:
            with suppress(QuotetrailError):
                await self._connection.refresh_models()

        if not self._has_listed_models:
            self._has_listed_models = True
            self._tasks.start(refresh())

    def change(self, **changes: object) -> None:
        """Save changed settings. A damaged settings file is replaced only from the Settings dialog."""
        self._settings.save(structs.replace(self._settings.for_network(), **changes))
        self.changed.emit()

    def set_theme(self, theme: str) -> None:
        self._set_appearance(theme, appearance()[1])

    def zoom(self, steps: int) -> None:
        """Change the text size by some steps. Zero goes back to the usual size."""
        theme, zoom = appearance()
        self._set_appearance(theme, round(zoom + steps / 10, 1) if steps else 1.0)
        self._status.say(f"Text size {appearance()[1]:.0%}")

    def _theme_command(self, theme: str, label: str) -> Command:
        return Command(
            f"theme.{theme}",
            Group.APPEARANCE,
            label,
            partial(self.set_theme, theme),
            long_title=f"Use the {theme} theme",
            checked=lambda: appearance()[0] == theme,
            submenu="&Theme",
        )

    def _set_appearance(self, theme: str, zoom: float) -> None:
        _, zoom_before = appearance()
        choose_appearance(theme, zoom)
        if appearance()[1] != zoom_before:
            self._window.share_width()

    def _follow_system(self) -> None:
        show_appearance(*appearance())
