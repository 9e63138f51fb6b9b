"""The clipboard, exports and imports."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint

from desktop_app.model.conversation import Folder
from desktop_app.model.turn import Turn
from desktop_app.text.markdown.tree import Document, Table
from desktop_app.text.plain import counted, shorten
from desktop_app.ui.widgets.clipboard import put_on_clipboard
from desktop_app.ui.widgets.menus import add_item, passing_menu
from desktop_app.ui.widgets.prompts import choose_files
from desktop_app.ui.window.navigation import Desk

if TYPE_CHECKING:
    from desktop_app.formats.clipboard import Clip
    from desktop_app.formats.export import Part
    from desktop_app.ui.chat.transcript import Transcript


class ExportController:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        desk.transcript_made.subscribe(self._connect)

    def copy(self, turn: Turn, selection: Document | None = None) -> None:
        from desktop_app.formats.clipboard import copy_answer

        self._put(copy_answer(self._desk.conversation, turn, selection), "Copied, with its sources.")

    async def export_answer(self, turn: Turn, suffix: str | None = None) -> None:
        from desktop_app.formats.export import Part

        await self._export(turn.question, (Part(self._desk.conversation, (turn,)),), suffix)

    async def export_conversation(self, conversation_id: str) -> None:
        from desktop_app.research.sharing import whole

        conversation = await self._desk.research.store.open(conversation_id)
        await self._export(conversation.title, (whole(conversation),))

    async def export_folder(self, folder: Folder) -> None:

        if parts := await self._desk.research.sharing.folder_parts(folder.id):
            await self._export(folder.name, parts)
        else:
            self._desk.say("That folder is empty.")

    async def import_bundle(self) -> None:

        desk = self._desk
        for path in await choose_files(desk.window, "Import a bundle", "Quotetrail bundle (*.zip)"):
            with desk.working(f"Importing {path.name} and checking its quotes…"):
                imported = await desk.research.sharing.import_bundle(path)
            desk.show(imported[0])
            desk.say(f"Imported {counted(len(imported), 'conversation')}.")

    def _connect(self, transcript: "Transcript") -> None:
        transcript.copy_requested.connect(self.copy)
        transcript.copy_table_requested.connect(self._copy_table)
        transcript.export_requested.connect(self._show_formats)

    def _copy_table(self, turn: Turn, table: Table) -> None:
        from desktop_app.formats.clipboard import copy_table

        self._put(
            copy_table(self._desk.conversation, turn, table), "Copied the table, ready for a spreadsheet."
        )

    def _put(self, clip: "Clip", news: str) -> None:
        put_on_clipboard(clip)
        self._desk.say(news)

    def _show_formats(self, turn: Turn, point: QPoint) -> None:
        from desktop_app.formats.export import FORMATS

        desk = self._desk
        items = {f"{name}…": desk.later(self.export_answer, turn, suffix) for suffix, name in FORMATS.items()}
        menu = passing_menu(desk.window, items)
        if len(desk.conversation.branch()) > 1:
            menu.addSeparator()
            add_item(
                menu, "The whole conversation…", desk.later(self.export_conversation, desk.conversation.id)
            )
        menu.popup(point)

    async def _export(self, title: str, parts: "tuple[Part, ...]", suffix: str | None = None) -> None:
        from desktop_app.formats.export import Selection
        from desktop_app.ui.dialogs.export import choose_export

        desk = self._desk
        if chosen := await choose_export(desk.window, Selection(shorten(title, 200), parts), suffix):
            selection, path = chosen
            with desk.working(f"Writing {path.name}…"):
                await desk.research.sharing.export(selection, path, overwrite=True)
            desk.say(f"Saved {path}")
