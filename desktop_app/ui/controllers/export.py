"""The clipboard, exports and imports."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint

from desktop_app.model.cited_text import CitedAnswer
from desktop_app.model.conversation import Conversation, Project
from desktop_app.model.memos.memo import CitedMemo
from desktop_app.model.turn import Turn
from desktop_app.research.conversation_store import ConversationStore
from desktop_app.research.events import Event
from desktop_app.system.tasks import Tasks
from desktop_app.text.markdown.selection import cut
from desktop_app.text.markdown.tree import Document, Table
from desktop_app.text.plain import counted, shorten
from desktop_app.ui.widgets.clipboard import CopiedWords, put_on_clipboard
from desktop_app.ui.widgets.menus import add_item, passing_menu
from desktop_app.ui.widgets.prompts import choose_files
from desktop_app.ui.window.commands import Command, Group
from desktop_app.ui.window.main_window import MainWindow
from desktop_app.ui.window.navigation import Navigator
from desktop_app.ui.window.status import StatusReporter

if TYPE_CHECKING:
    from desktop_app.formats.clipboard import Clip
    from desktop_app.formats.export import Part
    from desktop_app.research.sharing.sharing import Sharing
    from desktop_app.ui.typesetting.phrase import DocumentRange


class ExportController:
    """Copies answers to the clipboard, exports them to files, and imports bundles."""

    def __init__(
        self,
        window: MainWindow,
        navigator: Navigator,
        status: StatusReporter,
        tasks: Tasks,
        store: ConversationStore,
        sharing: "Callable[[], Sharing]",
    ) -> None:
        self._window = window
        self._navigator = navigator
        self._status = status
        self._tasks = tasks
        self._store = store
        self._sharing = sharing
        self.memo_imported = Event[str]()
        """A bundle has brought this memo and no conversation, so it is the one to open."""
        self.review_wanted = Event[str]()
        """The user would rather review this memo than export it as it stands."""
        self._connect_transcript()

    def commands(self) -> list[Command]:
        navigator = self._navigator
        return [
            Command(
                "answer.export",
                Group.EXPORT,
                "Export this &answer…",
                navigator.with_turn(self.export_answer),
                keys=("Ctrl+Shift+E",),
                when=lambda: navigator.is_reading,
            ),
            Command("bundle.import", Group.BACKUP, "&Import a bundle…", self.import_bundle),
            Command(
                "answer.copy",
                Group.CLIPBOARD,
                "Copy the answer with its &sources",
                navigator.with_turn(self.copy),
                keys=("Ctrl+Shift+C",),
                when=lambda: navigator.is_reading,
            ),
        ]

    def copy(self, turn: Turn, selection: Document | None = None) -> None:
        from desktop_app.formats.clipboard import copy_answer

        text = CitedAnswer(self._navigator.conversation, turn)
        passage = CopiedWords.of(text, selection or text.document)
        self._put(copy_answer(text, selection), passage, "Copied, with its sources.")

    def _copy_across(self, shares: "list[tuple[Turn, DocumentRange]]") -> None:
        from desktop_app.formats.clipboard import copy_answers

        texts = ((CitedAnswer(self._navigator.conversation, turn), share) for turn, share in shares)
        parts = [(text, cut(text.document, *share)) for text, share in texts]
        passage = CopiedWords.of(*parts[0], *(CopiedWords.of(*each) for each in parts[1:]))
        self._put(copy_answers(parts), passage, "Copied, with its sources.")

    async def export_answer(self, turn: Turn, suffix: str | None = None) -> None:
        from desktop_app.formats.export import Part

        await self.export_parts(
            turn.question, (Part.of_turns(self._navigator.conversation, (turn,)),), suffix
        )

    async def export_conversation(self, conversation_id: str) -> None:
        from desktop_app.research.sharing.sharing import whole

        part = whole(await self._store.open(conversation_id))
        await self.export_parts(part.title, (part,))

    async def export_project(self, project: Project) -> None:

        left_out = await self._sharing().left_out_of(project.id)
        if parts := await self._sharing().project_parts(project.id):
            if left_out:
                self._window.banners.say("left out", left_out)
            await self.export_parts(project.name, parts)
        else:
            self._status.say(left_out or "That project is empty.")

    async def import_bundle(self) -> None:

        for path in await choose_files(self._window, "Import a bundle", "Quotetrail bundle (*.zip)"):
            with self._status.working(f"Importing {path.name} and checking its quotes…"):
                imported = await self._sharing().import_bundle(path)
            conversations = [each for each in imported if isinstance(each, Conversation)]
            if conversations:
                self._navigator.show(conversations[0])
            else:
                self.memo_imported.emit(imported[0].id)
            counts = {"conversation": len(conversations), "memo": len(imported) - len(conversations)}
            what = " and ".join(counted(count, kind) for kind, count in counts.items() if count)
            self._status.say(f"Imported {what}.")

    def _connect_transcript(self) -> None:
        transcript = self._navigator.transcript
        transcript.copy_requested.connect(self.copy)
        transcript.copy_across_requested.connect(self._copy_across)
        transcript.copy_table_requested.connect(self._copy_table)
        transcript.export_requested.connect(self._show_formats)

    def _copy_table(self, turn: Turn, table: Table) -> None:
        from desktop_app.formats.clipboard import copy_table

        text = CitedAnswer(self._navigator.conversation, turn)
        self._put(
            copy_table(text, table),
            CopiedWords.of(text, (table,)),
            "Copied the table, ready for a spreadsheet.",
        )

    def _put(self, clip: "Clip", passage: CopiedWords, news: str) -> None:
        put_on_clipboard(clip, passage)
        self._status.say(news)

    def _show_formats(self, turn: Turn, point: QPoint) -> None:
        from desktop_app.formats.export import FORMATS

        items = {
            f"{name}…": self._tasks.later(self.export_answer, turn, suffix)
            for suffix, name in FORMATS.items()
        }
        menu = passing_menu(self._window, items)
        if len(self._navigator.conversation.branch()) > 1:
            menu.addSeparator()
            add_item(
                menu,
                "The whole conversation…",
                self._tasks.later(self.export_conversation, self._navigator.conversation.id),
            )
        menu.popup(point)

    async def export_parts(self, title: str, parts: "tuple[Part, ...]", suffix: str | None = None) -> None:
        """Ask how and where to export, once the user has been told of each memo's open doubts."""
        from desktop_app.formats.export import Selection
        from desktop_app.ui.dialogs.export import choose_export
        from desktop_app.ui.dialogs.readiness import Readiness, ask_if_ready

        for text in (text for part in parts for text in part.texts if isinstance(text, CitedMemo)):
            readiness = await ask_if_ready(self._window, text, is_alone=len(parts) == 1)
            if readiness is Readiness.REVIEW:
                self.review_wanted.emit(text.id)
            if readiness is not Readiness.EXPORT:
                return
        if chosen := await choose_export(self._window, Selection(shorten(title, 200), parts), suffix):
            selection, path = chosen
            with self._status.working(f"Writing {path.name}…"):
                await self._sharing().export(selection, path, overwrite=True)
            self._status.say(f"Saved {path}")
