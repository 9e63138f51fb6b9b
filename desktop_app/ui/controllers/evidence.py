"""Markers, sources and reviews: joins the chat pane, the side panel and the checks."""

from collections.abc import Coroutine
from pathlib import Path
from typing import TYPE_CHECKING

from desktop_app.model.checks import Review
from desktop_app.model.cited_text import CitedAnswer, CitedText
from desktop_app.model.claims import Citation
from desktop_app.model.conversation import Conversation
from desktop_app.model.sources import Attachment
from desktop_app.model.turn import Turn
from desktop_app.system.settings import Capture
from desktop_app.ui.controllers.ask import AskController
from desktop_app.ui.controllers.settings import SettingsController
from desktop_app.ui.widgets.soon import Soon
from desktop_app.ui.window.navigation import Desk

if TYPE_CHECKING:
    from desktop_app.ui.chat.transcript import Transcript

_BUSY_MS = 100
_INVITATION = (
    "Shall Quotetrail keep a copy of each cited page and look for the quote in it? "
    "The site sees your network address, as when you visit it."
)


class EvidenceController:
    def __init__(self, desk: Desk, preferences: SettingsController, questioning: AskController) -> None:
        self._desk, self._preferences, self._questioning = desk, preferences, questioning
        self._research, self._panel = desk.research, desk.panel
        self._put_off: set[str] = set()
        self._under_way: set[tuple[str, object]] = set()
        self._checked: dict[str, Turn] = {}
        self._show_checks_soon = Soon(desk.panel, _BUSY_MS, self._show_checks)
        panel, events = desk.panel, desk.research.events
        panel.citation_chosen.connect(self._on_chosen_in_panel)
        panel.review_changed.connect(self._on_reviewed)
        panel.check_requested.connect(self._check_again)
        panel.file_supplied.connect(self._supply)
        panel.opinion_requested.connect(lambda turn, block: desk.start(self.ask_opinions(turn, block)))
        panel.save_result_requested.connect(self._save_result)
        panel.widen_toggled.connect(desk.window.widen_panel)
        panel.return_requested.connect(
            lambda: desk.transcript.focus_answer() if desk.is_reading else desk.window.composer.setFocus()
        )
        events.checks_running.subscribe(self._on_checks_running)
        # A quick answer has its sources numbered only when it is saved, after its last change.
        for event in (events.turn_changed, events.turn_ended):
            event.subscribe(self._on_turn_changed)
        desk.opened.subscribe(lambda _: self._ask_for_consent())
        preferences.changed.subscribe(self._ask_for_consent)
        desk.transcript_made.subscribe(self._connect)

    @property
    def is_capturing(self) -> bool:
        return bool(self._research.consent.choice_for(self._desk.conversation))

    async def set_capture(self, capture: bool) -> None:
        conversation = self._desk.conversation
        await self._research.store.set_capture(conversation, capture)
        self._research.checks.start_branch(conversation)
        self._ask_for_consent()

    def open_citation(self, turn: Turn, citation: Citation) -> None:
        self._desk.window.set_panel_wanted(True)
        self._desk.transcript.set_current_citation(turn, citation)
        self._panel.show_citation(turn, citation, focus=True)

    def review(self, turn: Turn) -> None:
        self._desk.window.set_panel_wanted(True)
        self._panel.show_turn(self._desk.conversation, turn)
        self._panel.show_review()

    async def ask_opinions(self, turn: Turn, block: int | None = None) -> None:
        """Get an opinion on one claim, or on each claim of the answer that has a passage and none yet."""
        text, opinions = self._text_of(turn), self._research.opinions
        wanted = opinions.lacking(text) if block is None else [text.claims[block]]
        if not wanted:
            self._desk.say(
                "Each claim with a passage has its opinion."
                if turn.opinions
                else "An opinion needs a passage from a downloaded page."
            )
        elif await self._questioning.has_key():
            self._once(turn, "opinions", "Asking for a second opinion…", opinions.ask(text, wanted))
            if block is None:
                self.review(turn)

    def _text_of(self, turn: Turn) -> CitedAnswer:
        return CitedAnswer(self._desk.conversation, turn)

    def _connect(self, transcript: "Transcript") -> None:
        transcript.citation_activated.connect(self.open_citation)
        transcript.review_requested.connect(self.review)
        transcript.opinion_requested.connect(lambda turn: self._desk.start(self.ask_opinions(turn)))
        transcript.attachment_activated.connect(self._open_attachment)

    def _open_attachment(self, turn: Turn, attachment: Attachment) -> None:
        self._desk.window.set_panel_wanted(True)
        self._panel.show_copy(attachment.name, None, attachment.copy)

    def _on_chosen_in_panel(self, turn: Turn, citation: Citation) -> None:
        self._desk.transcript.set_current_citation(turn, citation)
        self._desk.transcript.reveal(turn, citation=citation)

    def _on_reviewed(self, turn: Turn, block: int, review: Review) -> None:
        self._desk.start(self._research.annotations.put(self._text_of(turn), {block: review}))

    def _check_again(self, turn: Turn, citation: Citation) -> None:
        checking = self._research.rechecks.check_again(self._text_of(turn), citation)
        self._once(turn, citation.source.key, f"Checking {citation.source.site}…", checking)

    def _supply(self, turn: Turn, citation: Citation, path: Path) -> None:
        checking = self._research.rechecks.supply_file(self._text_of(turn), citation, path)
        self._once(turn, citation.source.key, f"Checking {path.name}…", checking)

    def _save_result(self, turn: Turn, url: str) -> None:
        self._once(
            turn, url, "Saving the page…", self._research.rechecks.save_result(self._text_of(turn), url)
        )

    def _once(self, turn: Turn, subject: object, what: str, work: Coroutine[None, None, None]) -> None:
        """A second click while it is under way would download, or pay, twice."""

        async def run() -> None:
            try:
                with self._desk.working(what):
                    await work
            finally:
                self._under_way.remove((turn.id, subject))

        if (turn.id, subject) in self._under_way:
            work.close()
        else:
            self._under_way.add((turn.id, subject))
            self._desk.start(run())

    def _on_checks_running(self, text: CitedText) -> None:
        if isinstance(text, CitedAnswer):
            self._checked[text.id] = text.turn
            self._show_checks_soon.request()

    def _show_checks(self) -> None:
        while self._checked:
            _, turn = self._checked.popitem()
            self._panel.set_busy(turn, self._research.checks.busy_citations(turn))

    def _on_turn_changed(self, conversation: Conversation, turn: Turn) -> None:
        if conversation is self._desk.conversation:
            self._ask_for_consent()

    def _ask_for_consent(self) -> None:
        conversation, offers = self._desk.conversation, self._desk.window.offers
        is_open = (
            self._research.consent.choice_for(conversation) is None and conversation.id not in self._put_off
        )
        if is_open and any(source.startswith("http") for source in conversation.numbers):
            choices = {
                "Always": self._always,
                "This conversation": self._desk.later(self.set_capture, True),
                "Not now": self._not_now,
            }
            offers.say("capture", _INVITATION, choices, closable=False)
        else:
            offers.clear("capture")

    def _always(self) -> None:
        self._preferences.change(capture=Capture.ALWAYS)
        self._research.checks.start_branch(self._desk.conversation)

    def _not_now(self) -> None:
        self._put_off.add(self._desk.conversation.id)
        self._ask_for_consent()
