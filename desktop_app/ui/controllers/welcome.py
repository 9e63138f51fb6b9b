"""The welcome page, and the first start."""

from collections.abc import Callable
from contextlib import suppress

from desktop_app.model.errors import QuotetrailError
from desktop_app.research.connection import ServiceConnection
from desktop_app.research.conversation_store import ConversationStore
from desktop_app.research.listing import LibraryListing
from desktop_app.system.tasks import Tasks
from desktop_app.ui.controllers.ask import AskController
from desktop_app.ui.controllers.settings import SettingsController
from desktop_app.ui.window.main_window import MainWindow
from desktop_app.ui.window.navigation import Navigator
from desktop_app.ui.window.status import StatusReporter


class WelcomeController:
    """Fills the page of an empty conversation: the key form on a first start, or an invitation."""

    def __init__(
        self,
        window: MainWindow,
        navigator: Navigator,
        status: StatusReporter,
        tasks: Tasks,
        store: ConversationStore,
        listing: LibraryListing,
        connection: ServiceConnection,
        settings_controller: SettingsController,
        ask_controller: AskController,
        new_batch: Callable[[], None],
        open_demo: Callable[[], None],
    ) -> None:
        self._window = window
        self._navigator = navigator
        self._status = status
        self._tasks = tasks
        self._store = store
        self._listing = listing
        self._connection = connection
        self._ask_controller = ask_controller
        self._new_batch = new_batch
        self._open_demo = open_demo
        self._needs_key = False
        navigator.opened.subscribe(lambda _: self._greet())
        settings_controller.changed.subscribe(tasks.later(self._look_for_key))

    async def notice_first_start(self) -> None:
        """Look for a key only if the library is empty, since a locked keyring asks for its password."""
        if not await self._listing.entries(None, 1):
            self._needs_key = not self._store.projects and not self._window.is_demo
            self._tasks.start(self._look_for_key())

    async def _look_for_key(self) -> None:
        if self._needs_key:
            with suppress(QuotetrailError):
                self._needs_key = await self._connection.key() is None
            self._greet()

    def _greet(self) -> None:
        welcome, conversation = self._navigator.welcome, self._navigator.conversation
        if conversation.turns:
            return
        if self._window.is_demo:
            from desktop_app.demo.questions import first_questions

            welcome.demo(first_questions(), self._ask_controller.ask_prepared, self._new_batch)
        elif self._needs_key:
            from desktop_app.ui.settings.key_form import KeyForm

            form = KeyForm(self._connection, self._tasks)
            form.key_ready.connect(self._on_key_ready)
            welcome.first_start(form, self._open_demo)
        else:
            project = self._store.projects.get(conversation.project_id or "")
            welcome.invite(project.name if project else "")

    def _on_key_ready(self) -> None:
        self._tasks.start(self._look_for_key())
        self._status.say("The key is ready. Ask your first question.")
        self._window.composer.setFocus()
