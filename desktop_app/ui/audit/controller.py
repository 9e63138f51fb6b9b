"""The ways in which a report comes to be audited: a menu, a drop, the clipboard and the demo."""

import asyncio
import re
from collections.abc import Callable, Coroutine
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QApplication

from desktop_app.model.errors import InvalidInput
from desktop_app.research.checks.runner import CheckRunner
from desktop_app.research.events import Events
from desktop_app.system.bundled import resource
from desktop_app.system.tasks import Tasks
from desktop_app.text.plain import shorten
from desktop_app.ui.composer import local_paths
from desktop_app.ui.memo.controller import MemoController
from desktop_app.ui.widgets.prompts import choose_destination, choose_files
from desktop_app.ui.window.commands import Command, Group
from desktop_app.ui.window.main_window import MainWindow
from desktop_app.ui.window.navigation import Navigator

if TYPE_CHECKING:
    from desktop_app.model.memos.memo import Memo
    from desktop_app.research.memos.audit import Audits, HandedReport
    from desktop_app.ui.audit.findings import FindingsController

_SUFFIXES = (".docx", ".pdf", ".md", ".markdown", ".txt", ".html", ".htm", ".mhtml")
_KINDS = f"Reports ({' '.join(f'*{each}' for each in _SUFFIXES)});;All files (*)"
_MARKDOWN = re.compile(r"\]\(http|^#{1,6} |^\[\^?\w+\]: ", re.MULTILINE)


class AuditController:
    """Reads a report into a memo and opens it. `FindingsController` takes over from there."""

    def __init__(
        self,
        window: MainWindow,
        navigator: Navigator,
        tasks: Tasks,
        events: Events,
        checks: CheckRunner,
        audits: "Callable[[], Audits]",
        memo_controller: MemoController,
    ) -> None:
        self._window, self._navigator, self._tasks, self._events = window, navigator, tasks, events
        self._checks, self._audits = checks, audits
        self._memo_controller = memo_controller
        window.dropped_elsewhere.connect(lambda paths: tasks.start(self._on_dropped(paths)))
        navigator.welcome.audit_requested.connect(tasks.later(self.choose_report))
        navigator.welcome.paste_requested.connect(tasks.later(self.paste_report))
        navigator.welcome.demo_report_requested.connect(tasks.later(self.try_demo_report))
        navigator.navigated.subscribe(self._on_navigated)

    def commands(self) -> list[Command]:
        return [
            Command("audit.file", Group.NEW, "A&udit a report…", self.choose_report),
            Command("audit.paste", Group.NEW, "Audit a copied repor&t", self.paste_report),
            Command(
                "audit.original",
                Group.EXPORT,
                "Save the ori&ginal report…",
                self._save_original,
                when=self._audited,
            ),
        ]

    @cached_property
    def findings(self) -> "FindingsController":
        from desktop_app.ui.audit.findings import FindingsController

        panel = self._navigator.panel
        return FindingsController(
            self._window, panel, self._tasks, self._events, self._audits(), self._checks
        )

    async def choose_report(self) -> None:
        for path in await choose_files(self._window, "Audit a report", _KINDS):
            await self._audit_file(path)

    async def paste_report(self) -> None:
        """Audit what is on the clipboard, in the form that still has its links."""
        copied = QApplication.clipboard().mimeData()
        if copied and (paths := local_paths(copied)):
            await self._audit_file(paths[0])
            return
        text, markup = (copied.text(), copied.html()) if copied else ("", "")
        if not (text.strip() or markup):
            raise InvalidInput("The clipboard has no text. Copy the report first.")
        is_html = bool(markup) and not _MARKDOWN.search(text)
        await self._audit(
            "the report", self._audits().read_text(markup if is_html else text, is_html=is_html)
        )

    async def try_demo_report(self) -> None:
        await self._audit_file(resource("demo", "report.md"))

    async def _on_dropped(self, paths: list[Path]) -> None:
        """Audit a dropped file. Where a question can be typed, it may be meant for that instead."""
        from desktop_app.ui.audit.dialogs import wants_audit

        if not self._window.composer.isVisible():
            if len(paths) > 1:
                raise InvalidInput("Drop one report at a time.")
            is_report: bool | None = True
        elif len(paths) == 1 and paths[0].suffix.lower() in _SUFFIXES:
            is_report = await wants_audit(self._window, paths[0].name)
        else:
            is_report = False
        if is_report:
            await self._audit_file(paths[0])
        elif is_report is not None:
            self._window.files_dropped.emit(paths)

    async def _audit_file(self, path: Path) -> None:
        await self._audit(shorten(path.name, 80), self._audits().read_file(path))

    async def _audit(self, name: str, read: "Coroutine[None, None, HandedReport]") -> None:
        project_id, reading = self._navigator.project_id, asyncio.ensure_future(read)
        topic = f"audit {id(reading)}"
        self._window.banners.say(topic, f"Reading {name}…", {"Cancel": reading.cancel}, closable=False)
        try:
            handed, _ = await asyncio.gather(reading, self._memo_controller.prepare())
        finally:
            self._window.banners.clear(topic)
        memo = await self._audits().keep(handed, project_id)
        await self._memo_controller.open(memo.id)
        await self.findings.begin(memo)

    def _audited(self) -> "Memo | None":
        pane = self._memo_controller.pane
        return pane.memo if pane and pane.memo.original else None

    def _on_navigated(self) -> None:
        if self._audited() or "findings" in vars(self):
            self.findings.follow(self._audited())

    async def _save_original(self) -> None:
        memo = self._audited()
        if memo and memo.original:
            name = Path(memo.original.name).name
            if path := await choose_destination(
                self._window, "Save the original report", name, "All files (*)"
            ):
                await self._audits().save_original(memo, path)
