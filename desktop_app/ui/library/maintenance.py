"""The library as a whole: opening it, keeping up with other processes, backup and restore."""

from desktop_app.model.conversation import Restored
from desktop_app.model.errors import DamagedLibrary, LibraryError
from desktop_app.model.ids import today
from desktop_app.research.maintenance import Maintenance
from desktop_app.system.tasks import Tasks
from desktop_app.text.plain import counted
from desktop_app.ui.widgets.prompts import choose_destination, choose_files
from desktop_app.ui.window.commands import Command, Group
from desktop_app.ui.window.main_window import MainWindow
from desktop_app.ui.window.status import StatusReporter

_KINDS = "Quotetrail library (*.db)"


class MaintenanceController:
    """Opens the library, backs it up, restores it, and offers a way out when it is damaged."""

    def __init__(
        self, window: MainWindow, status: StatusReporter, tasks: Tasks, maintenance: Maintenance
    ) -> None:
        self._window = window
        self._status = status
        self._tasks = tasks
        self._maintenance = maintenance
        maintenance.upgrading.subscribe(self._on_upgrading)

    def commands(self) -> list[Command]:
        return [
            Command("library.back_up", Group.BACKUP, "&Back up the library…", self.back_up),
            Command("library.restore", Group.BACKUP, "&Restore from a backup…", self.restore),
        ]

    async def open_library(self) -> bool:
        """Open the library. If that fails, say why and offer what can be done."""
        try:
            await self._maintenance.keep_running()
        except LibraryError as error:
            choices = {"Try again": self._tasks.later(self.open_library)}
            if isinstance(error, DamagedLibrary):
                choices["Set it aside and start a new library"] = self._tasks.later(self._start_anew)
            self._status.library_error = str(error)
            self._window.banners.clear("trouble")
            self._window.banners.say("library", str(error), choices, role="problem", closable=False)
            return False
        self._status.library_error = ""
        self._window.banners.clear("library")
        return True

    async def back_up(self) -> None:
        name = f"Quotetrail backup {today()}.db"
        if path := await choose_destination(self._window, "Back up the library", name, _KINDS):
            with self._status.working("Backing up…"):
                await self._maintenance.back_up(path)
            self._status.say(f"Backed up to {path}")

    async def restore(self) -> None:
        for path in await choose_files(self._window, "Restore from a backup", _KINDS):
            with self._status.working("Restoring…"):
                restored = await self._maintenance.restore(path)
            self._window.banners.say("restored", _news_of(restored))

    def _on_upgrading(self, news: str) -> None:
        if news:
            self._window.banners.say("upgrade", news, closable=False)
        else:
            self._window.banners.clear("upgrade")

    async def _start_anew(self) -> None:
        kept = await self._maintenance.start_anew()
        await self.open_library()
        restore = {"Restore from a backup…": self._tasks.later(self.restore)}
        self._window.banners.say("restored", f"The damaged library is kept as {kept}.", restore)


def _news_of(restored: Restored) -> str:
    news = []
    if restored.came_back:
        news.append(f"{counted(restored.came_back, 'conversation')} came back.")
    if restored.updated:
        news.append(f"{counted(restored.updated, 'conversation')} gained answers, reviews or checks.")
    if restored.memos:
        news.append(f"{counted(restored.memos, 'memo')} came back or gained text, versions or reviews.")
    return (
        " ".join(news or ["Every conversation in this backup was here already."]) + " Nothing newer was lost."
    )
