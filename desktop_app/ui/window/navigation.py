"""What is open in the window. The flows, which join its panes to research, share this."""

from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any, ParamSpec

from desktop_app.model.conversation import Conversation
from desktop_app.model.errors import OverLimit, QuotetrailError
from desktop_app.model.turn import Turn
from desktop_app.research.events import Event
from desktop_app.research.research import Research
from desktop_app.system.faults import report_fault
from desktop_app.system.tasks import Tasks
from desktop_app.text.plain import one_line
from desktop_app.ui.panel.side_panel import SidePanel
from desktop_app.ui.welcome import Welcome
from desktop_app.ui.window.main_window import MainWindow

if TYPE_CHECKING:
    from PySide6.QtWidgets import QWidget

    from desktop_app.ui.chat.transcript import Transcript

P = ParamSpec("P")
_STATUS_MS = 6000


class Desk:
    def __init__(self, window: MainWindow, research: Research) -> None:
        self.window, self.research = window, research
        self.tasks = Tasks(self.report)
        self.conversation = Conversation()
        self.opened = Event[Conversation]()
        """Another conversation is on the desk, or the same one has another branch."""
        self.navigated = Event[()]()
        self.batch_chosen = Event[str]()
        self.open_id = ""
        """Of the conversation or batch in sight."""
        self.library_error = ""
        """Why the library cannot be opened, which stands in the window for as long as it is so."""
        self.transcript_made: Event[Transcript] = Event()
        self.welcome = Welcome()
        self.panel = SidePanel(research.pages, self.tasks)
        self._navigation = 0
        window.fill(window.right, self.panel)
        research.events.trouble.subscribe(self.report)
        research.events.turn_began.subscribe(lambda conversation, _: self._on_branch_changed(conversation))
        research.events.reloaded.subscribe(self._on_branch_changed)
        research.events.turn_changed.subscribe(self._on_turn_changed)
        research.events.turn_waiting.subscribe(lambda _, *wait: self.transcript.set_waiting(*wait))

    @cached_property
    def transcript(self) -> "Transcript":
        from desktop_app.ui.chat.transcript import Transcript

        made = Transcript()
        made.turn_in_view.connect(lambda turn: self.panel.show_turn(self.conversation, turn))
        self.transcript_made.emit(made)
        return made

    @property
    def turn(self) -> Turn | None:
        """The one being read."""
        return self.transcript.current_turn or self.conversation.tip if self.is_reading else None

    @property
    def is_reading(self) -> bool:
        """Whether a saved conversation is in sight."""
        return bool(self.conversation.turns) and self.window.pages.currentWidget() is self.transcript

    def start(self, work: Coroutine[Any, Any, object]) -> None:
        self.tasks.start(work)

    def later(
        self, work: Callable[P, Coroutine[Any, Any, object]], *args: P.args, **kwargs: P.kwargs
    ) -> Callable[[], None]:
        """For a button or a menu item: starts `work` each time that it is called."""
        return lambda: self.start(work(*args, **kwargs))

    def begin_new(self, folder_id: str | None = None) -> None:
        self.show(Conversation(folder_id=folder_id))
        self.window.composer.setFocus()

    async def open(self, conversation_id: str) -> bool:
        """False if the user has gone somewhere else meanwhile."""
        self._navigation = mine = self._navigation + 1
        conversation = await self.research.store.open(conversation_id)
        if is_wanted := mine == self._navigation:
            self.show(conversation)
        return is_wanted

    def show(self, conversation: Conversation) -> None:
        self._navigation += 1
        self.conversation, self.open_id = conversation, conversation.id
        self.window.banners.clear("trouble")
        self.window.show_page(self.transcript if conversation.turns else self.welcome)
        self._redraw()
        self.navigated.emit()

    def show_other(self, page: "QWidget", open_id: str) -> None:
        """A page that is no conversation, such as a batch."""
        self._navigation += 1
        self.window.show_page(page, with_composer=False)
        page.setFocus()
        self.open_id = open_id
        self.show_title()
        self.navigated.emit()

    def show_title(self) -> None:
        title = one_line(self.conversation.title) if self.is_reading else "New question"
        parts = [title] if not self.window.below.isHidden() else []
        parts += ["Demo"] if self.research.is_demo else []
        # Qt reads `[*]` in a title as a placeholder.
        self.window.setWindowTitle(" – ".join([*parts, "Quotetrail"]).replace("[*]", "[*][*]"))

    def say(self, news: str) -> None:
        self.window.statusBar().showMessage(one_line(news), _STATUS_MS)

    @contextmanager
    def working(self, what: str) -> Iterator[None]:
        bar = self.window.statusBar()
        bar.showMessage(message := one_line(what))
        try:
            yield
        finally:
            if bar.currentMessage() == message:
                bar.clearMessage()

    def report(self, error: BaseException) -> None:
        if isinstance(error, OverLimit):  # The user has just been asked, and said no.
            return
        is_expected = isinstance(error, QuotetrailError)
        message = str(error) if is_expected else report_fault(error, self.research.settings.folder)
        if message != self.library_error:
            self.window.banners.say("trouble", message, role="problem")

    def _redraw(self) -> None:
        if self.conversation.turns or "transcript" in vars(self):
            self.transcript.show_conversation(self.conversation)
        self.panel.show_turn(self.conversation, self.turn)
        self.show_title()
        self.opened.emit(self.conversation)

    def _on_branch_changed(self, conversation: Conversation) -> None:
        if conversation is self.conversation:
            if self.window.pages.currentWidget() is self.welcome:
                self.window.show_page(self.transcript)
            self._redraw()

    def _on_turn_changed(self, conversation: Conversation, turn: Turn) -> None:
        if conversation is self.conversation:
            self.transcript.turn_changed(turn)
            self.panel.turn_changed(turn)
