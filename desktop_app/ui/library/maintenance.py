"""The library as a whole: opening it, keeping up with other processes, backup and restore."""

from datetime import date

from desktop_app.model.errors import DamagedLibrary, LibraryError
from desktop_app.text.plain import counted
from desktop_app.ui.widgets.prompts import choose_destination, choose_files
from desktop_app.ui.window.navigation import Desk

_KINDS = "Quotetrail library (*.db)"


class MaintenanceController:
    def __init__(self, desk: Desk) -> None:
        self._desk, self._research = desk, desk.research

    async def open_library(self) -> bool:
        """If it cannot be opened, says why and offers what can be done."""
        desk = self._desk
        try:
            await self._research.maintenance.keep_running()
        except LibraryError as error:
            choices = {"Try again": desk.later(self.open_library)}
            if isinstance(error, DamagedLibrary):
                choices["Set it aside and start a new library"] = desk.later(self._start_anew)
            desk.library_error = str(error)
            desk.window.banners.clear("trouble")
            desk.window.banners.say("library", str(error), choices, role="problem", closable=False)
            return False
        desk.library_error = ""
        desk.window.banners.clear("library")
        return True

    async def back_up(self) -> None:
        name = f"Quotetrail backup {date.today()}.db"  # noqa: DTZ011
        if path := await choose_destination(self._desk.window, "Back up the library", name, _KINDS):
            with self._desk.working("Backing up…"):
                await self._research.maintenance.back_up(path)
            self._desk.say(f"Backed up to {path}")

    async def restore(self) -> None:
        for path in await choose_files(self._desk.window, "Restore from a backup", _KINDS):
            with self._desk.working("Restoring…"):
                restored = await self._research.maintenance.restore(path)
            news = f"{counted(restored, 'conversation')} came back. All that was already here is as it was."
            self._desk.window.banners.say("restored", news)

    async def _start_anew(self) -> None:
        kept = await self._research.maintenance.start_anew()
        await self.open_library()
        restore = {"Restore from a backup…": self._desk.later(self.restore)}
        self._desk.window.banners.say("restored", f"The damaged library is kept as {kept}.", restore)
