"""Keeps the bar on the audited report in sight, and acts on its buttons."""

from desktop_app.model.cited_text import CitedText
from desktop_app.model.memos.audit_findings import Concern, audit_findings
from desktop_app.model.memos.memo import CitedMemo, Memo
from desktop_app.research.checks.runner import CheckRunner
from desktop_app.research.events import Events
from desktop_app.research.memos.audit import Audits
from desktop_app.system.tasks import Tasks
from desktop_app.ui.audit.bar import AuditBar
from desktop_app.ui.audit.dialogs import agrees_to_download
from desktop_app.ui.panel.side_panel import SidePanel
from desktop_app.ui.widgets.soon import Soon
from desktop_app.ui.window.main_window import MainWindow

_REFRESH_MS = 200


class FindingsController:
    """Shows an audit's progress and findings, and asks before any of its sites is contacted."""

    def __init__(
        self,
        window: MainWindow,
        panel: SidePanel,
        tasks: Tasks,
        events: Events,
        audits: Audits,
        checks: CheckRunner,
    ) -> None:
        self._window, self._panel, self._tasks, self._audits, self._checks = (
            window,
            panel,
            tasks,
            audits,
            checks,
        )
        self._memo: Memo | None = None
        self._last_shown: dict[Concern, int] = {}
        self.bar = AuditBar()
        window.fill(window.top, self.bar)
        self.bar.concern_chosen.connect(self._show_next)
        self.bar.download_requested.connect(self._on_download)
        self.bar.stop_requested.connect(self._on_stop)
        self._refresh_soon = Soon(self.bar, _REFRESH_MS, self._refresh)
        events.annotated.subscribe(self._on_changed)
        events.checks_running.subscribe(self._on_changed)
        events.memo_changed.subscribe(lambda memo: self._on_changed(CitedMemo(memo)))

    def follow(self, memo: Memo | None) -> None:
        if memo is not self._memo:
            self._last_shown.clear()
        self._memo = memo
        self._refresh()
        self.bar.setVisible(memo is not None)

    async def begin(self, memo: Memo) -> None:
        """Start on a new audit. Where downloads are turned off, the question waits for a click."""
        if self._audits.standing_choice(memo) is False:
            await self._audits.check(memo, may_download=False)
        else:
            await self._ask(memo)

    async def _ask(self, memo: Memo) -> None:
        sites = self._audits.sites_to_contact(memo)
        agreed = bool(sites) and await agrees_to_download(self._window, sites)
        await self._audits.check(memo, may_download=agreed)
        self._refresh()

    def _on_download(self) -> None:
        if self._memo:
            self._tasks.start(self._ask(self._memo))

    def _on_stop(self) -> None:
        if self._memo:
            self._tasks.start(self._audits.stop(self._memo))

    def _on_changed(self, text: CitedText) -> None:
        if text.holder is self._memo:
            self._refresh_soon.request()

    def _refresh(self) -> None:
        if self._memo:
            text, busy = CitedMemo(self._memo), self._checks.busy_citations(self._memo)
            self.bar.show_findings(audit_findings(text), len(text.citations), len(busy))

    def _show_next(self, concern: Concern) -> None:
        if self._memo is None:
            return
        text, panel = CitedMemo(self._memo), self._panel
        found = audit_findings(text).concerns.get(concern)
        if not found:
            return
        places = {claim_id: place for place, claim_id in enumerate(text.claims)}
        last = self._last_shown.get(concern, -1)
        chosen = next((each for each in found if places[each.claim.id] > last), found[0])
        self._last_shown[concern] = places[chosen.claim.id]
        self._window.set_panel_wanted(True)
        if chosen.citations:
            panel.show_citation(text, chosen.citations[0])
            panel.citation_chosen.emit(text, chosen.citations[0])
        else:
            panel.review_claim(text, chosen.claim.id)
            panel.unsourced_chosen.emit(text, chosen.claim.id)
