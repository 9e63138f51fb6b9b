"""Gets more evidence when the user asks: a page anew, a supplied file, a second opinion."""

from collections.abc import Callable, Coroutine
from pathlib import Path
from typing import TYPE_CHECKING

from desktop_app.model.cited_text import CitedAnswer, CitedText
from desktop_app.model.claims import Citation
from desktop_app.model.turn import Turn
from desktop_app.research.checks.runner import CheckRunner
from desktop_app.research.events import Events
from desktop_app.research.pages.store import PageStore
from desktop_app.system.tasks import Tasks
from desktop_app.ui.controllers.ask import AskController
from desktop_app.ui.controllers.review import ReviewController
from desktop_app.ui.widgets.prompts import choose_files
from desktop_app.ui.widgets.soon import Soon
from desktop_app.ui.window.commands import Command, Group
from desktop_app.ui.window.main_window import MainWindow
from desktop_app.ui.window.navigation import Navigator
from desktop_app.ui.window.status import StatusReporter

if TYPE_CHECKING:
    from desktop_app.research.checks.opinions import Opinions
    from desktop_app.research.checks.recheck import Rechecks
    from desktop_app.research.pages.finder import PageFinder

_BUSY_MS = 100


class EvidenceController:
    """Starts the checks and opinions that are asked for, and tells the panel which are under way."""

    def __init__(
        self,
        window: MainWindow,
        navigator: Navigator,
        status: StatusReporter,
        tasks: Tasks,
        events: Events,
        pages: PageStore,
        checks: CheckRunner,
        ask_controller: AskController,
        review_controller: ReviewController,
        rechecks: "Callable[[], Rechecks]",
        opinions: "Callable[[], Opinions]",
        finder: "Callable[[], PageFinder]",
    ) -> None:
        self._finder = finder
        self._window, self._navigator, self._status, self._tasks = window, navigator, status, tasks
        self._pages, self._checks, self._rechecks, self._opinions = pages, checks, rechecks, opinions
        self._ask_controller, self._review_controller = ask_controller, review_controller
        self._under_way: set[tuple[str, object]] = set()
        self._checked: dict[str, CitedText] = {}
        panel = navigator.panel
        self._show_checks_soon = Soon(panel, _BUSY_MS, self._show_checks)
        panel.check_requested.connect(self._check_again)
        panel.file_supplied.connect(self._supply)
        panel.opinion_requested.connect(lambda text, claim_id: tasks.start(self.ask_opinions(text, claim_id)))
        panel.save_result_requested.connect(self._save_result)
        navigator.transcript.opinion_requested.connect(
            lambda turn: tasks.start(self.ask_opinions(self._text_of(turn)))
        )
        events.checks_running.subscribe(self._on_checks_running)

    def commands(self) -> list[Command]:
        return [
            Command(
                "answer.opinions",
                Group.EVIDENCE,
                "Second op&inion on the answer",
                self._navigator.with_turn(lambda turn: self.ask_opinions(self._text_of(turn))),
                when=lambda: self._navigator.is_reading,
            ),
            Command("quotes.check", Group.TOOLS, "&Check a table of quotes…", self._check_table),
        ]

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
            self._once(text, claim_id, "Asking for a second opinion…", opinions.ask(text, wanted))
            if claim_id is None:
                self._review_controller.review(text)

    async def _check_table(self) -> None:
        from desktop_app.ui.dialogs.quote_check import check_table

        title = "Choose a table with the columns source and quote. Its addresses will be downloaded."
        for path in await choose_files(self._window, title, "Tables (*.csv *.tsv *.xlsx *.jsonl *.txt)"):
            await check_table(self._window, self._pages, self._finder(), self._status.report, path)

    def _text_of(self, turn: Turn) -> CitedAnswer:
        return CitedAnswer(self._navigator.conversation, turn)

    def _check_again(self, text: CitedText, citation: Citation) -> None:
        checking = self._rechecks().check_again(text, citation)
        self._once(text, citation.source.key, f"Checking {citation.source.site}…", checking)

    def _supply(self, text: CitedText, citation: Citation, path: Path) -> None:
        checking = self._rechecks().supply_file(text, citation, path)
        self._once(text, citation.source.key, f"Checking {path.name}…", checking)

    def _save_result(self, text: CitedText, url: str) -> None:
        self._once(text, url, "Saving the page…", self._rechecks().save_result(text, url))

    def _once(self, text: CitedText, subject: object, what: str, work: Coroutine[None, None, None]) -> None:
        """Do the work unless it is under way.

        A second click while it is under way would download, or pay, twice.
        """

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
