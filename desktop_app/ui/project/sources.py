"""Keeps the sources on a project's page up to date, and adds and removes them."""

import asyncio
from collections import Counter
from collections.abc import Callable
from typing import TYPE_CHECKING

from desktop_app.model.errors import QuotetrailError
from desktop_app.model.project_sources import Mention, identity_of
from desktop_app.model.sources import Source
from desktop_app.model.standing import Standing, claim_standing
from desktop_app.research.projects.projects import Projects
from desktop_app.system.tasks import Tasks
from desktop_app.text.plain import day_label, shorten
from desktop_app.ui.attaching import choose_documents
from desktop_app.ui.project.page import SOURCES, ProjectPage
from desktop_app.ui.project.rows import PassageRow, SourceRow
from desktop_app.ui.widgets.prompts import ask_text, confirm
from desktop_app.ui.window.status import StatusReporter

if TYPE_CHECKING:
    from desktop_app.ui.project.source_view import SourceView

_MOST_CLAIMS = 200


class SourcesController:
    """Lists the sources at once, and reads the claims and highlights of the chosen one."""

    def __init__(
        self,
        page: ProjectPage,
        status: StatusReporter,
        tasks: Tasks,
        projects: Projects,
        project_id: Callable[[], str],
    ) -> None:
        self._page, self._status, self._tasks = page, status, tasks
        self._projects, self._project_id = projects, project_id
        self._reading: asyncio.Task[None] | None = None
        page.tabs.currentChanged.connect(self._show_current)
        page.sources.currentRowChanged.connect(self._show_current)
        page.add_address.clicked.connect(tasks.later(self._add_address))
        page.add_file.clicked.connect(tasks.later(self._add_files))
        page.source_built.connect(self._on_source_built)

    async def update(self) -> None:
        project_id = self._project_id()
        sources = sorted(await self._projects.sources(project_id), key=lambda each: -each.claims)
        highlights = await self._projects.highlights(copy for each in sources for copy in each.copies)
        counts = Counter(each.sha256 for each in highlights)
        if project_id == self._project_id():
            rows = (SourceRow(each, sum(counts[copy.sha256] for copy in each.copies)) for each in sources)
            self._page.show_sources(list(rows))
            self._show_current()

    async def show(self, source: Source) -> None:
        await self.update()
        self._page.sources.set_current(identity_of(source))
        self._page.tabs.setCurrentIndex(SOURCES)
        self._show_current()

    def _on_source_built(self, view: "SourceView") -> None:
        view.copy_wanted.connect(self._tasks.later(self._save_copy))
        view.removal_wanted.connect(self._tasks.later(self._remove))

    def _show_current(self) -> None:
        if self._reading:
            self._reading.cancel()
        if self._page.tabs.currentIndex() == SOURCES and (row := self._page.sources.current):
            self._page.source.show_source(row)
            self._reading = self._tasks.start(self._read(row))

    async def _read(self, row: SourceRow) -> None:
        claims = [
            each for mention in row.held.mentions[:_MOST_CLAIMS] if (each := await self._claim_row(mention))
        ]
        highlights = [
            PassageRow(each, each.text, f"Highlighted on {day_label(each.at)}")
            for each in await self._projects.highlights(row.held.copies)
        ]
        self._page.source.show_passages(claims, highlights)

    async def _claim_row(self, mention: Mention) -> PassageRow | None:
        title, text = await self._projects.citing(mention)
        if text is None or (claim := text.claims.get(mention.claim_id)) is None:
            return None
        standing = claim_standing(text.holder, claim)
        state = "quote found" if standing is Standing.FOUND else standing
        return PassageRow(mention, claim.statement, f"{title} · {state}")

    async def _add_address(self) -> None:
        message = "Address of the page. It is downloaded now, so the site sees your network address."
        if typed := await ask_text(self._page.window(), "Add a source", message, "Add"):
            await self._download(typed)

    async def _save_copy(self) -> None:
        if (row := self._page.source.shown) and row.held.source.url:
            await self._download(row.held.source.url)

    async def _download(self, address: str) -> None:
        with self._status.working(f"Downloading {shorten(address, 80)}…"):
            source = await self._projects.add_address(self._project_id(), address)
        await self.show(source)

    async def _add_files(self) -> None:
        project_id = self._project_id()
        for path in await choose_documents(self._page.window()):
            try:
                with self._status.working(f"Reading {path.name}…"):
                    await self.show(await self._projects.add_file(project_id, path))
            except QuotetrailError as error:  # The other files are still added.
                self._status.report(error)

    async def _remove(self) -> None:
        if row := self._page.source.shown:
            title = shorten(row.held.source.title, 80)
            message = (
                f"The copies of “{title}” that you added go, with their highlights. Claims keep their own."
            )
            if await confirm(self._page.window(), "Remove this source?", message, "Remove"):
                await self._projects.remove_source(self._project_id(), row.held)
