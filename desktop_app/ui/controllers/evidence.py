"""Markers, sources and reviews: joins the chat pane, the side panel and the checks."""

from collections.abc import Callable, Coroutine
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from desktop_app.model.checks import Review
from desktop_app.model.cited_text import CitedAnswer, CitedText
from desktop_app.model.claims import Citation
from desktop_app.model.conversation import Conversation
from desktop_app.model.sources import Attachment
from desktop_app.model.turn import Turn
from desktop_app.research.annotations import AnnotationStore
from desktop_app.research.checks.runner import CheckRunner
from desktop_app.research.conversation_store import ConversationStore
from desktop_app.research.events import Events
from desktop_app.research.pages.consent import Consent
from desktop_app.research.pages.store import PageStore
from desktop_app.system.settings import Capture
from desktop_app.system.tasks import Tasks
from desktop_app.ui.controllers.ask import AskController
from desktop_app.ui.controllers.settings import SettingsController
from desktop_app.ui.widgets.prompts import choose_files
from desktop_app.ui.widgets.soon import Soon
from desktop_app.ui.window.commands import Command, Group
from desktop_app.ui.window.main_window import MainWindow
from desktop_app.ui.window.navigation import Navigator
from desktop_app.ui.window.status import StatusReporter

if TYPE_CHECKING:
    from desktop_app.research.checks.opinions import Opinions
    from desktop_app.research.checks.recheck import Rechecks

_BUSY_MS = 100
_INVITATION = (
    "Shall Quotetrail keep a copy of each cited page and look for the quote in it? "
    "The site sees your network address, as when you visit it."
)


class EvidenceController:
    """Opens markers in the side panel, saves reviews, starts checks, and asks for consent to download."""

    def __init__(
        self,
        window: MainWindow,
        navigator: Navigator,
        status: StatusReporter,
        tasks: Tasks,
        events: Events,
        store: ConversationStore,
        annotations: AnnotationStore,
        consent: Consent,
        pages: PageStore,
        checks: CheckRunner,
        settings_controller: SettingsController,
        ask_controller: AskController,
        rechecks: "Callable[[], Rechecks]",
        opinions: "Callable[[], Opinions]",
    ) -> None:
        self._window = window
        self._navigator = navigator
        self._status = status
        self._tasks = tasks
        self._store = store
        self._annotations = annotations
        self._consent = consent
        self._pages = pages
        self._checks = checks
        self._settings_controller = settings_controller
        self._ask_controller = ask_controller
        self._rechecks = rechecks
        self._opinions = opinions
        self._put_off: set[str] = set()
        self._under_way: set[tuple[str, object]] = set()
        self._checked: dict[str, CitedText] = {}
        self._show_checks_soon = Soon(navigator.panel, _BUSY_MS, self._show_checks)
        panel, events = navigator.panel, events
        panel.citation_chosen.connect(self._on_chosen_in_panel)
        panel.review_changed.connect(self._on_reviewed)
        panel.check_requested.connect(self._check_again)
        panel.file_supplied.connect(self._supply)
        panel.opinion_requested.connect(lambda text, claim_id: tasks.start(self.ask_opinions(text, claim_id)))
        panel.save_result_requested.connect(self._save_result)
        panel.widen_toggled.connect(window.widen_panel)
        panel.return_requested.connect(
            lambda: (
                navigator.transcript.focus_answer() if navigator.is_reading else window.composer.setFocus()
            )
        )
        events.checks_running.subscribe(self._on_checks_running)
        # A quick answer has its sources numbered only when it is saved, after its last change.
        for event in (events.turn_changed, events.turn_ended):
            event.subscribe(self._on_turn_changed)
        navigator.opened.subscribe(lambda _: self._ask_for_consent())
        settings_controller.changed.subscribe(self._ask_for_consent)
        self._connect_transcript()

    def commands(self) -> list[Command]:
        navigator = self._navigator
        return [
            Command(
                "go.searches",
                Group.GO_TO,
                "Go to &Searches",
                self._in_panel(navigator.panel.show_searches),
                keys=("Ctrl+1",),
                when=self._window.composer.isVisible,
            ),
            Command(
                "go.source",
                Group.GO_TO,
                "Go to S&ource",
                self._in_panel(navigator.panel.show_source),
                keys=("Ctrl+2",),
                when=self._window.composer.isVisible,
            ),
            Command(
                "go.review",
                Group.GO_TO,
                "Go to &Review",
                self._in_panel(navigator.panel.show_review),
                keys=("Ctrl+3",),
                when=self._window.composer.isVisible,
            ),
            Command(
                "pages.capture",
                Group.EVIDENCE,
                "&Download cited pages in this conversation",
                lambda: self.set_capture(not self.is_capturing),
                when=self._window.composer.isVisible,
                checked=lambda: self.is_capturing,
            ),
            Command(
                "claim.next",
                Group.EVIDENCE,
                "&Next claim",
                self._step(1),
                keys=("F8",),
                when=lambda: navigator.is_reading,
            ),
            Command(
                "claim.previous",
                Group.EVIDENCE,
                "&Previous claim",
                self._step(-1),
                keys=("Shift+F8",),
                when=lambda: navigator.is_reading,
            ),
            Command(
                "answer.opinions",
                Group.EVIDENCE,
                "Second op&inion on the answer",
                navigator.with_turn(lambda turn: self.ask_opinions(self._text_of(turn))),
                when=lambda: navigator.is_reading,
            ),
            Command("quotes.check", Group.TOOLS, "&Check a table of quotes…", self._check_table),
            Command("review.next", Group.REVIEW_KEYS, "In Source and Review: next claim", keys=("J",)),
            Command(
                "review.previous", Group.REVIEW_KEYS, "In Source and Review: previous claim", keys=("K",)
            ),
            Command(
                "review.accept", Group.REVIEW_KEYS, "In Source and Review: accept the claim", keys=("A",)
            ),
            Command(
                "review.reject", Group.REVIEW_KEYS, "In Source and Review: reject the claim", keys=("R",)
            ),
            Command("review.note", Group.REVIEW_KEYS, "In Source and Review: write a note", keys=("N",)),
        ]

    @property
    def is_capturing(self) -> bool:
        return bool(self._consent.choice_for(self._navigator.conversation))

    async def set_capture(self, capture: bool) -> None:
        conversation = self._navigator.conversation
        await self._store.set_capture(conversation, capture)
        self._checks.start_branch(conversation)
        self._ask_for_consent()

    def open_citation(self, turn: Turn, citation: Citation) -> None:
        self._window.set_panel_wanted(True)
        self._navigator.transcript.set_current_citation(turn, citation)
        self._navigator.panel.show_citation(self._text_of(turn), citation, focus=True)

    def review(self, text: CitedText) -> None:
        self._window.set_panel_wanted(True)
        self._navigator.panel.show_text(text)
        self._navigator.panel.show_review()

    async def ask_opinions(self, text: CitedText, claim_id: int | None = None) -> None:
        """Get an opinion on one claim, or on each claim of the answer that has a passage and none yet."""
        opinions = self._opinions()
        wanted = opinions.lacking(text) if claim_id is None else [text.claims[claim_id]]
        if not wanted:
            self._status.say(
                "Each claim with a passage has its opinion."
                if text.holder.opinions
                else "An opinion needs a passage from a downloaded page."
            )
        elif await self._ask_controller.has_key():
            self._once(text, "opinions", "Asking for a second opinion…", opinions.ask(text, wanted))
            if claim_id is None:
                self.review(text)

    def _in_panel(self, act: Callable[[], object]) -> Callable[[], None]:
        """Return a callback that brings the side panel into sight and then acts."""

        def run() -> None:
            self._window.set_panel_wanted(True)
            act()

        return run

    def _step(self, steps: int) -> Callable[[], None]:
        return self._in_panel(partial(self._navigator.panel.step_claim, steps))

    async def _check_table(self) -> None:
        from desktop_app.ui.dialogs.quote_check import check_table

        title = "Choose a table with the columns source and quote. Its addresses will be downloaded."
        for path in await choose_files(self._window, title, "Tables (*.csv *.tsv *.xlsx *.jsonl *.txt)"):
            await check_table(self._window, self._pages, self._status.report, path)

    def _text_of(self, turn: Turn) -> CitedAnswer:
        return CitedAnswer(self._navigator.conversation, turn)

    def _connect_transcript(self) -> None:
        transcript = self._navigator.transcript
        transcript.citation_activated.connect(self.open_citation)
        transcript.unsourced_activated.connect(lambda turn, _: self.review(self._text_of(turn)))
        transcript.review_requested.connect(lambda turn: self.review(self._text_of(turn)))
        transcript.opinion_requested.connect(
            lambda turn: self._tasks.start(self.ask_opinions(self._text_of(turn)))
        )
        transcript.attachment_activated.connect(self._open_attachment)

    def _open_attachment(self, turn: Turn, attachment: Attachment) -> None:
        self._window.set_panel_wanted(True)
        self._navigator.panel.show_copy(attachment.name, None, attachment.copy)

    def _on_chosen_in_panel(self, text: CitedText, citation: Citation) -> None:
        if isinstance(text, CitedAnswer):
            self._navigator.transcript.set_current_citation(text.turn, citation)
            self._navigator.transcript.reveal(text.turn, citation=citation)

    def _on_reviewed(self, text: CitedText, claim_id: int, review: Review) -> None:
        self._tasks.start(self._annotations.put(text, {claim_id: review}))

    def _check_again(self, text: CitedText, citation: Citation) -> None:
        checking = self._rechecks().check_again(text, citation)
        self._once(text, citation.source.key, f"Checking {citation.source.site}…", checking)

    def _supply(self, text: CitedText, citation: Citation, path: Path) -> None:
        checking = self._rechecks().supply_file(text, citation, path)
        self._once(text, citation.source.key, f"Checking {path.name}…", checking)

    def _save_result(self, text: CitedText, url: str) -> None:
        self._once(text, url, "Saving the page…", self._rechecks().save_result(text, url))

    def _once(self, text: CitedText, subject: object, what: str, work: Coroutine[None, None, None]) -> None:
        """A second click while it is under way would download, or pay, twice."""

        async def run() -> None:
            try:
                with self._status.working(what):
                    await work
            finally:
                self._under_way.remove((text.id, subject))

        if (text.id, subject) in self._under_way:
            work.close()
        else:
            self._under_way.add((text.id, subject))
            self._tasks.start(run())

    def _on_checks_running(self, text: CitedText) -> None:
        self._checked[text.id] = text
        self._show_checks_soon.request()

    def _show_checks(self) -> None:
        while self._checked:
            _, text = self._checked.popitem()
            self._navigator.panel.set_busy(text, self._checks.busy_citations(text.holder))

    def _on_turn_changed(self, conversation: Conversation, turn: Turn) -> None:
        if conversation is self._navigator.conversation:
            self._ask_for_consent()

    def _ask_for_consent(self) -> None:
        conversation, offers = self._navigator.conversation, self._window.offers
        is_open = self._consent.choice_for(conversation) is None and conversation.id not in self._put_off
        if is_open and any(source.startswith("http") for source in conversation.numbers):
            choices = {
                "Always": self._always,
                "This conversation": self._tasks.later(self.set_capture, True),
                "Not now": self._not_now,
            }
            offers.say("capture", _INVITATION, choices, closable=False)
        else:
            offers.clear("capture")

    def _always(self) -> None:
        self._settings_controller.change(capture=Capture.ALWAYS)
        self._checks.start_branch(self._navigator.conversation)

    def _not_now(self) -> None:
        self._put_off.add(self._navigator.conversation.id)
        self._ask_for_consent()
