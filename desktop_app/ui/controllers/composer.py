"""What is waiting in the composer: its text, options and files, kept for each conversation."""

import re
from pathlib import Path

from msgspec import Struct, structs
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QMenu, QPushButton

from desktop_app.model.catalog import model_name
from desktop_app.model.conversation import Conversation
from desktop_app.model.options import Options
from desktop_app.model.turn import Turn
from desktop_app.research.attachments import AttachedFile, Attachments
from desktop_app.research.connection import ServiceConnection
from desktop_app.research.conversation_store import ConversationStore
from desktop_app.research.questions.asking import Asking
from desktop_app.system.settings import SettingsFile
from desktop_app.system.tasks import Tasks
from desktop_app.text.plain import counted
from desktop_app.ui.attaching import SEARCH_IS_OFF, choose_documents, new_documents
from desktop_app.ui.options.buttons import AttachedFiles, OptionButtons
from desktop_app.ui.widgets.menus import add_item, passing_menu
from desktop_app.ui.widgets.soon import Soon
from desktop_app.ui.window.commands import Command, Group
from desktop_app.ui.window.main_window import MainWindow
from desktop_app.ui.window.navigation import Navigator
from desktop_app.ui.window.status import StatusReporter

_SAVE_MS = 400
_LINK = re.compile(r"https?://\S")


class QuestionDraft(Struct):
    text: str = ""
    options: Options | None = None
    """None until the user changes them."""
    documents: list[AttachedFile] = []
    editing: Turn | None = None
    set_aside: "QuestionDraft | None" = None
    """What was in the composer before the edit began."""
    reading: int = 0
    """How many files are still being read."""


class ComposerController:
    """Keeps a draft for each conversation, shows the open one in the composer, and saves its text."""

    def __init__(
        self,
        window: MainWindow,
        navigator: Navigator,
        status: StatusReporter,
        tasks: Tasks,
        settings: SettingsFile,
        store: ConversationStore,
        connection: ServiceConnection,
        asking: Asking,
        attachments: Attachments,
    ) -> None:
        self._window = window
        self._navigator = navigator
        self._status = status
        self._tasks = tasks
        self._settings = settings
        self._store = store
        self._connection = connection
        self._asking = asking
        self._attachments = attachments
        self._composer = window.composer
        self._key = ""
        self._drafts: dict[str, QuestionDraft] = {}
        self._unsaved: set[str] = set()
        self._save_soon = Soon(self._composer, _SAVE_MS, tasks.later(self.save))
        self._drafts[""] = QuestionDraft(self._composer.field.toPlainText())
        tasks.start(self._load(""))
        navigator.opened.subscribe(self._on_opened)
        window.files_dropped.connect(lambda paths: tasks.start(self.attach(paths)))
        self._composer.field.files_dropped.connect(window.files_dropped)
        self._composer.field.textChanged.connect(self._on_typed)
        self._composer.field.escaped.connect(self.cancel_edit)
        self._attached, self.buttons = AttachedFiles(), OptionButtons()
        self._composer.add_options(self._attached, self.buttons)
        self._attached.removed.connect(self._detach)
        self.buttons.attach.clicked.connect(tasks.later(self.choose_files))
        self.buttons.model.clicked.connect(self._show_models)
        self.buttons.sources.clicked.connect(self._show_sources)

    def commands(self) -> list[Command]:
        navigator = self._navigator
        return [
            Command(
                "question.edit",
                Group.QUESTION,
                "&Edit the question",
                navigator.with_turn(self.begin_edit),
                when=lambda: navigator.is_reading,
            ),
            Command(
                "question.attach",
                Group.QUESTION,
                "A&ttach files…",
                self.choose_files,
                keys=("Ctrl+O",),
                when=self._window.composer.isVisible,
            ),
            Command(
                "project.ask",
                Group.QUESTION,
                "Ask t&hese sources",
                self._ask_sources,
                when=lambda: navigator.project_id,
            ),
            Command(
                "question.options",
                Group.QUESTION,
                "&Options…",
                self.edit_options,
                keys=("Ctrl+Shift+O",),
                long_title="Options for the question",
                when=self._window.composer.isVisible,
            ),
        ]

    @property
    def draft(self) -> QuestionDraft:
        return self._drafts[self._key]

    @property
    def options(self) -> Options:
        return self.draft.options or self._asking.options_for(self._navigator.conversation)

    def set_options(self, options: Options) -> None:
        self.draft.options = options
        self.show()

    def follow_last_turn(self) -> None:
        """Drop the changed options, unless they are keeping search off for a file."""
        if not self.draft.documents:
            self.draft.options = None
            self.show()

    def replace(self, draft: QuestionDraft) -> None:
        self._drafts[self._key] = draft
        self._changed(self._key)
        self.show()

    def mark_sent(self, draft: QuestionDraft, text: str, conversation: Conversation) -> None:
        """Clear what was sent.

        Whatever has been typed since stays, and goes with the conversation if that is new.
        """
        for key in [key for key, held in self._drafts.items() if held is draft]:
            self._drafts[key] = QuestionDraft()
            self._drafts[conversation.id] = draft.set_aside or QuestionDraft(draft.text.removeprefix(text))
            self._changed(key, conversation.id)
        self.show()

    async def begin_edit(self, turn: Turn) -> None:
        key, documents = self._key, await self._attachments.of(turn)
        if key == self._key:
            self.replace(
                QuestionDraft(
                    turn.question, turn.options, documents, turn, self.draft.set_aside or self.draft
                )
            )
            self._composer.setFocus()

    def cancel_edit(self) -> None:
        if self.draft.set_aside:
            self.replace(self.draft.set_aside)

    async def edit_options(self) -> bool:
        from desktop_app.ui.options.dialog import edit_options

        if options := await edit_options(
            self._window, self._connection.catalog, self._settings.current.profiles(), self.options
        ):
            self.set_options(structs.replace(options, from_sources=self.options.from_sources))
        return options is not None

    async def choose_files(self) -> None:
        await self.attach(await choose_documents(self._window))

    async def attach(self, paths: list[Path]) -> None:
        draft, options = self.draft, self.options
        draft.reading += 1
        try:
            with self._status.working(f"Reading {counted(len(paths), 'file')}…"):
                async for document in new_documents(self._attachments, paths, draft.documents):
                    draft.documents.append(document)
                    draft.options = (draft.options or options).with_files_attached()
                    self.show()
        finally:
            draft.reading -= 1

    async def save(self) -> None:
        keys, self._unsaved = self._unsaved, set()
        for key in keys:
            if draft := self._drafts.get(key):
                texts = (draft.set_aside.text if draft.set_aside else "", draft.text)
                await self._store.save_draft(key, "\n\n".join(filter(None, texts)))

    def show(self) -> None:
        draft, options, offers = self.draft, self.options, self._window.offers
        if self._composer.field.toPlainText() != draft.text:
            self._composer.field.set_text(draft.text)
        effort = f" · {options.effort}" if options.effort else ""
        pages = " · whole pages" if options.search and options.read_pages else ""
        self.buttons.show_options(model_name(options.model) + effort, options.search_summary() + pages)
        self._attached.show_names([each.attachment.name for each in draft.documents])
        for topic in ("editing", "private"):
            offers.clear(topic)
        if draft.editing:
            message = "You are editing an earlier question. Its old answer is kept."
            offers.say("editing", message, {"Cancel": self.cancel_edit}, closable=False)
        if draft.documents and not options.search:
            offers.say("private", SEARCH_IS_OFF, {"Turn search on": lambda: self._change(search=True)})
        self._offer_search_instead()
        self._offer_to_read_link()

    def _ask_sources(self) -> None:
        """Begin a question that is answered from the saved sources of the project in sight."""
        self._navigator.begin_new(self._navigator.project_id)
        self.set_options(self.options.with_saved_sources())

    def _offer_search_instead(self) -> None:
        offers = self._window.offers
        if self.options.sends_sources and not self._navigator.conversation.turns:
            message = "Passages of this project's sources and added files go to Claude. Your notes do not."
            choices = {"Search the web instead": lambda: self._change(search=True, from_sources=False)}
            offers.say("sources", message, choices, closable=False)
        else:
            offers.clear("sources")

    def _change(self, **changes: object) -> None:
        self.set_options(structs.replace(self.options, **changes))

    def _offer_to_read_link(self) -> None:
        options, offers = self.options, self._window.offers
        if options.search and not options.read_pages and _LINK.search(self.draft.text):
            message = "Your question holds a link. Claude can read whole pages, which costs more."
            offers.say("link", message, {"Let Claude read it": lambda: self._change(read_pages=True)})
        else:
            offers.clear("link")

    def _on_opened(self, conversation: Conversation) -> None:
        left, self._key = self._key, conversation.id if conversation.turns else ""
        if left != self._key and self._drafts.get(left) == QuestionDraft() and left not in self._unsaved:
            del self._drafts[left]
        if self._key not in self._drafts:
            self._drafts[self._key] = QuestionDraft()
            self._tasks.start(self._load(self._key))
        if not conversation.turns and self.options.from_sources:  # That choice was for another question.
            usual = self._asking.options_for(conversation)
            self.draft.options = usual.with_files_attached() if self.draft.documents else None
        self.show()

    async def _load(self, key: str) -> None:
        saved = await self._store.draft(key)
        if saved and (draft := self._drafts.get(key)):
            draft.text = "\n\n".join(dict.fromkeys(filter(None, (saved, draft.text))))
            self.show()

    def _on_typed(self) -> None:
        if (text := self._composer.field.toPlainText()) != self.draft.text:
            self.draft.text = text
            self._changed(self._key)
            self._offer_to_read_link()

    def _changed(self, *keys: str) -> None:
        self._unsaved.update(keys)
        self._save_soon.request()

    def _detach(self, position: int) -> None:
        del self.draft.documents[position]
        self.show()
        self._composer.setFocus()

    def _show_models(self) -> None:
        from desktop_app.ui.options.menus import fill_model_menu

        menu = passing_menu(self._composer)
        fill_model_menu(menu, self._connection.catalog, self.options, self.set_options)
        _pop_up(menu, self.buttons.model)

    def _show_sources(self) -> None:
        from desktop_app.ui.options.menus import fill_sources_menu

        menu = passing_menu(self._composer)
        fill_sources_menu(menu, self._settings.current.profiles(), self.options, self.set_options)
        add_item(menu, "Sites, location and more…", self._tasks.later(self.edit_options))
        _pop_up(menu, self.buttons.sources)


def _pop_up(menu: QMenu, control: QPushButton) -> None:
    menu.popup(control.mapToGlobal(QPoint(0, -menu.sizeHint().height() - 4)))
