"""Markers and reviews: joins the chat pane to the Source and Review tabs."""

from collections.abc import Callable
from functools import partial

from desktop_app.model.checks import Review
from desktop_app.model.cited_text import CitedAnswer, CitedText
from desktop_app.model.claims import Citation
from desktop_app.model.sources import Attachment
from desktop_app.model.turn import Turn
from desktop_app.research.annotations import AnnotationStore
from desktop_app.research.corrections import Corrections
from desktop_app.system.tasks import Tasks
from desktop_app.ui.typesetting.claim_look import NoSource
from desktop_app.ui.window.commands import Command, Group
from desktop_app.ui.window.main_window import MainWindow
from desktop_app.ui.window.navigation import Navigator

_REVIEW_KEYS = (
    ("next", "next claim", "J"),
    ("previous", "previous claim", "K"),
    ("accept", "accept the claim", "A"),
    ("reject", "reject the claim", "R"),
    ("use", "use the page's wording", "U"),
    ("correct", "correct the claim", "C"),
    ("note", "write a note", "N"),
)


class ReviewController:
    """Opens claims in the side panel, follows it in the answer, and saves decisions and corrections."""

    def __init__(
        self,
        window: MainWindow,
        navigator: Navigator,
        tasks: Tasks,
        annotations: AnnotationStore,
        corrections: Corrections,
    ) -> None:
        self._window, self._navigator, self._tasks = window, navigator, tasks
        self._annotations, self._corrections = annotations, corrections
        panel, transcript = navigator.panel, navigator.transcript
        panel.citation_chosen.connect(self._on_marker_chosen)
        panel.unsourced_chosen.connect(self._on_unsourced_chosen)
        panel.review_changed.connect(self._on_reviewed)
        panel.claim_corrected.connect(self._on_corrected)
        panel.widen_toggled.connect(window.widen_panel)
        panel.room_wanted.connect(window.lend_to_panel)
        navigator.navigated.subscribe(window.end_loan)
        panel.return_requested.connect(self._leave_panel)
        transcript.citation_activated.connect(self.open_citation)
        transcript.unsourced_activated.connect(self._open_unsourced)
        transcript.review_requested.connect(lambda turn: self.review(self._text_of(turn)))
        transcript.attachment_activated.connect(self._open_attachment)

    def commands(self) -> list[Command]:
        navigator, panel = self._navigator, self._navigator.panel
        tabs = (
            ("go.searches", "Go to &Searches", panel.show_searches, "Ctrl+1"),
            ("go.source", "Go to S&ource", panel.show_source, "Ctrl+2"),
            ("go.review", "Go to &Review", panel.show_review, "Ctrl+3"),
        )
        in_answers = (
            ("claim.next", "&Next claim", partial(panel.step_claim, 1), ("F8",)),
            ("claim.previous", "&Previous claim", partial(panel.step_claim, -1), ("Shift+F8",)),
            ("review.all", "Review the whole con&versation", partial(panel.set_review_scope, True), ()),
        )

        def has_panel() -> bool:
            return self._window.has_panel

        return [
            *(
                Command(name, Group.GO_TO, words, self._in_panel(show), keys=(key,), when=has_panel)
                for name, words, show, key in tabs
            ),
            *(
                Command(
                    name,
                    Group.EVIDENCE,
                    words,
                    self._in_panel(act),
                    keys=keys,
                    when=lambda: navigator.has_claims,
                )
                for name, words, act, keys in in_answers
            ),
            *(
                Command(f"review.{name}", Group.REVIEW_KEYS, f"In Source and Review: {words}", keys=(key,))
                for name, words, key in _REVIEW_KEYS
            ),
        ]

    def open_citation(self, turn: Turn, citation: Citation) -> None:
        self._window.set_panel_wanted(True)
        self._navigator.transcript.set_current_citation(turn, citation)
        self._navigator.panel.show_citation(self._text_of(turn), citation, focus=True)

    def review(self, text: CitedText) -> None:
        self._window.set_panel_wanted(True)
        self._navigator.panel.show_text(text)
        self._navigator.panel.show_review()

    def _in_panel(self, act: Callable[[], object]) -> Callable[[], None]:
        """Return a callback that brings the side panel into sight and then acts."""

        def run() -> None:
            self._window.set_panel_wanted(True)
            act()

        return run

    def _text_of(self, turn: Turn) -> CitedAnswer:
        return CitedAnswer(self._navigator.conversation, turn)

    def _leave_panel(self) -> None:
        if self._navigator.is_reading:
            self._navigator.transcript.focus_answer()
        elif self._window.composer.isVisible():
            self._window.composer.setFocus()
        elif page := self._window.pages.currentWidget():
            page.setFocus()

    def _open_unsourced(self, turn: Turn, claim_id: int) -> None:
        self._window.set_panel_wanted(True)
        self._navigator.transcript.set_current_citation(turn, NoSource(claim_id))
        self._navigator.panel.review_claim(self._text_of(turn), claim_id)

    def _open_attachment(self, turn: Turn, attachment: Attachment) -> None:
        self._window.set_panel_wanted(True)
        self._navigator.panel.show_copy(attachment.name, None, attachment.copy)

    def _on_marker_chosen(self, text: CitedText, citation: "Citation | NoSource") -> None:
        if isinstance(text, CitedAnswer):
            self._navigator.transcript.set_current_citation(text.turn, citation)
            self._navigator.transcript.reveal(text.turn, citation=citation)

    def _on_unsourced_chosen(self, text: CitedText, claim_id: int) -> None:
        self._on_marker_chosen(text, NoSource(claim_id))

    def _on_reviewed(self, text: CitedText, claim_id: int, review: Review) -> None:
        self._tasks.start(self._annotations.put(text, {claim_id: review}))

    def _on_corrected(self, text: CitedText, claim_id: int, wording: str) -> None:
        self._tasks.start(self._corrections.correct(text, claim_id, wording))
