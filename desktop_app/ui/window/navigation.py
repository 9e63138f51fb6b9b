"""What is open in the window."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from desktop_app.model.cited_text import CitedAnswer, CitedText
from desktop_app.model.conversation import PROJECT, Conversation, Summary
from desktop_app.model.turn import Turn
from desktop_app.research.conversation_store import ConversationStore
from desktop_app.research.events import Event, Events
from desktop_app.text.plain import one_line
from desktop_app.ui.chat.transcript import Transcript
from desktop_app.ui.panel.side_panel import SidePanel
from desktop_app.ui.welcome import Welcome
from desktop_app.ui.window.header import Header
from desktop_app.ui.window.main_window import MainWindow


class Navigator:
    """Knows which conversation or other page is open, and keeps the transcript and side panel on it."""

    def __init__(
        self, window: MainWindow, panel: SidePanel, store: ConversationStore, events: Events
    ) -> None:
        self._window, self._store = window, store
        self.conversation = Conversation()
        self.open_id = ""
        """The id of the entry or project in sight."""
        self.entry: Summary | None = None
        """What the library lists for that, if anything. The header's controller keeps it up to date."""
        self.header = Header()
        window.fill(window.top, self.header)
        self.opened = Event[Conversation]()
        """Another conversation is open, or the same one shows another branch."""
        self.navigated = Event[()]()
        self.batch_chosen = Event[str]()
        self.welcome, self.transcript, self.panel = Welcome(), Transcript(), panel
        self._navigation = 0
        window.fill(window.right, panel)
        self.transcript.turn_in_view.connect(self._on_turn_in_view)
        events.turn_began.subscribe(lambda conversation, _: self._on_branch_changed(conversation))
        events.reloaded.subscribe(self._on_branch_changed)
        events.turn_changed.subscribe(self._on_turn_changed)
        events.annotated.subscribe(panel.text_changed)
        events.turn_waiting.subscribe(lambda _, *wait: self.transcript.set_waiting(*wait))

    @property
    def turn(self) -> Turn | None:
        """Return the turn that is being read."""
        if not self.is_reading:
            return None
        return self.transcript.current_turn or self.conversation.tip

    @property
    def is_reading(self) -> bool:
        """Tell whether a saved conversation is in sight."""
        return bool(self.conversation.turns) and self._window.pages.currentWidget() is self.transcript

    @property
    def project_id(self) -> str | None:
        """Return the project in sight, or the one that holds what is."""
        if self.open_id == self.conversation.id:
            return self.conversation.project_id
        if self.entry is None:
            return None
        return self.entry.id if self.entry.kind == PROJECT else self.entry.project_id

    @property
    def has_claims(self) -> bool:
        """Tell whether the page in sight has claims to review, as a saved conversation or a memo has."""
        return self._window.has_panel and self._window.pages.currentWidget() is not self.welcome

    def with_turn(self, act: Callable[[Turn], object]) -> Callable[[], object]:
        """Return a callback that acts on the turn being read, if there is one."""
        return lambda: act(turn) if (turn := self.turn) else None

    def begin_new(self, project_id: str | None = None) -> None:
        self.show(Conversation(project_id=project_id))
        self._window.composer.setFocus()

    async def open(self, conversation_id: str) -> bool:
        """Open a saved conversation. Returns False if the user has gone somewhere else meanwhile."""
        is_still_wanted = self.set_out()
        conversation = await self._store.open_to_read(conversation_id)
        if is_wanted := is_still_wanted():
            self.show(conversation)
        return is_wanted

    def set_out(self) -> Callable[[], bool]:
        """Begin to open something. The result tells whether the user has gone nowhere else since."""
        self._navigation = mine = self._navigation + 1
        return lambda: mine == self._navigation

    def show(self, conversation: Conversation) -> None:
        self._navigation += 1
        self.conversation, self.open_id = conversation, conversation.id
        self._window.banners.clear("trouble")
        self._window.show_page(self.transcript if conversation.turns else self.welcome)
        self._redraw()
        self.navigated.emit()

    def show_other(
        self, page: QWidget, open_id: str, text: CitedText | None = None, *, with_panel: bool = False
    ) -> None:
        """Show a page that is no conversation, such as a batch. The side panel stays if it has a `text`."""
        self._navigation += 1
        self._window.show_page(page, with_composer=False, with_panel=with_panel or text is not None)
        if text:
            self.panel.review_text(text)
        self.open_id = open_id
        self.show_title()
        self.navigated.emit()

    def show_title(self) -> None:
        if self._window.pages.currentWidget() is self.welcome:
            parts = ["New question"]
        else:
            parts = [one_line(self.entry.title)] if self.entry else []
        if self._window.is_demo:
            parts.append("Demo")
        # Qt reads `[*]` in a title as a placeholder.
        self._window.setWindowTitle(" – ".join([*parts, "Quotetrail"]).replace("[*]", "[*][*]"))

    def _show_in_panel(self, turn: Turn | None) -> None:
        if self.open_id == self.conversation.id:
            self.panel.show_text(CitedAnswer(self.conversation, turn) if turn else None)

    def _on_turn_in_view(self, turn: Turn) -> None:
        if self.open_id == self.conversation.id:
            self.panel.scroll_to_text(CitedAnswer(self.conversation, turn))

    def _redraw(self) -> None:
        self.transcript.show_conversation(self.conversation)
        self._show_in_panel(self.turn)
        self.show_title()
        self.opened.emit(self.conversation)

    def _on_branch_changed(self, conversation: Conversation) -> None:
        if conversation is self.conversation:
            if self._window.pages.currentWidget() is self.welcome:
                self._window.show_page(self.transcript)
            self._redraw()

    def _on_turn_changed(self, conversation: Conversation, turn: Turn) -> None:
        if conversation is self.conversation:
            self.transcript.turn_changed(turn)
            self.panel.text_changed(CitedAnswer(conversation, turn))
