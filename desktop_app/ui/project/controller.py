"""Making, opening and removing projects."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import TYPE_CHECKING

from msgspec import structs

from desktop_app.model.checks import Copy
from desktop_app.model.cited_text import CitedAnswer
from desktop_app.model.conversation import MEMO, PROJECT, SOURCE, Hit, Project, Summary
from desktop_app.model.memos.memo import Reference
from desktop_app.research.conversation_store import ConversationStore
from desktop_app.research.events import Event, Events
from desktop_app.research.listing import LibraryListing
from desktop_app.research.pages.store import PageStore
from desktop_app.system.settings import SettingsFile
from desktop_app.system.tasks import Tasks
from desktop_app.text.plain import day_label, shorten
from desktop_app.ui.controllers.export import ExportController
from desktop_app.ui.icons import icon_button
from desktop_app.ui.library.entry_list import EntryList
from desktop_app.ui.library.kinds import EntryKind, EntryKinds
from desktop_app.ui.library.rows import Entry, entry_of, progress_of
from desktop_app.ui.widgets.prompts import confirm
from desktop_app.ui.widgets.soon import Soon
from desktop_app.ui.window.commands import Command, CommandTable, Group
from desktop_app.ui.window.main_window import MainWindow
from desktop_app.ui.window.navigation import Navigator
from desktop_app.ui.window.status import StatusReporter

if TYPE_CHECKING:
    from desktop_app.model.project_sources import Mention
    from desktop_app.research.projects.projects import Projects
    from desktop_app.ui.project.page import ProjectPage
    from desktop_app.ui.project.source_view import SourceView
    from desktop_app.ui.project.sources import SourcesController

_UPDATE_MS = 200
_STARTS = {"memo.new": "file-plus", "project.ask": "quote"}
"""The commands that the page offers beside New question, if the window has them, with their icons."""


class ProjectController:
    """Shows a project's page, which is built when the first project is opened."""

    def __init__(
        self,
        window: MainWindow,
        navigator: Navigator,
        status: StatusReporter,
        tasks: Tasks,
        events: Events,
        settings: SettingsFile,
        store: ConversationStore,
        listing: LibraryListing,
        pages: PageStore,
        projects: "Callable[[], Projects]",
        kinds: EntryKinds,
        table: CommandTable,
        export_controller: ExportController,
    ) -> None:
        self._window, self._navigator, self._status, self._tasks = window, navigator, status, tasks
        self._events, self._settings, self._store, self._listing = events, settings, store, listing
        self._pages, self._projects, self._kinds, self._table = pages, projects, kinds, table
        self._export_controller = export_controller
        self._project_id = ""
        self.cite_requested = Event[Reference, Copy]()
        self.list_built = Event[EntryList]()
        """The page has a list whose entries need their menu and keys."""

    def commands(self) -> list[Command]:
        return [
            Command("project.new", Group.NEW, "New &project…", self._make_and_open, keys=("Ctrl+Shift+N",))
        ]

    def entry_kinds(self) -> list[EntryKind]:
        def more(project_id: str) -> dict[str, Callable[[], object]]:
            return {
                "New question here": partial(self._navigator.begin_new, project_id),
                "Project settings…": self._tasks.later(self.edit, project_id),
            }

        project = EntryKind(
            PROJECT,
            "folder",
            self.open,
            rename=self._rename,
            export=self._export,
            delete=self._remove,
            more=more,
        )
        return [project, EntryKind(SOURCE, "globe", self._open_holder_of, open_hit=self._open_source)]

    async def edit(self, project_id: str = "") -> Project | None:
        """Ask for the settings of a project, or of a new one, and save them."""
        from desktop_app.ui.project.dialog import edit_project

        profiles, projects = list(self._settings.current.profiles()), self._store.projects
        taken = [each.name for each in projects.values() if each.id != project_id]
        if edited := await edit_project(self._window, projects.get(project_id), profiles, taken):
            await self._store.save_project(edited)
        return edited

    async def open(self, project_id: str) -> None:
        if project_id != self._project_id:
            self._project_id = project_id
            self.page.clear()
        self._navigator.show_other(self.page, project_id)
        await self._update()

    @cached_property
    def page(self) -> "ProjectPage":
        from desktop_app.ui.project.page import ProjectPage

        page = ProjectPage(self._pages, self._tasks)
        self._navigator.header.add(page, page.tabs, leading=True)
        page.starts.addWidget(
            icon_button("plus", "New question", lambda: self._navigator.begin_new(self._project_id))
        )
        for command in self._table.all():
            if command.id in _STARTS:
                page.starts.addWidget(
                    icon_button(_STARTS[command.id], command.title, partial(command.start, self._tasks))
                )
        for entries in (page.conversations, page.memos):
            entries.chosen.connect(self._open_entry)
            self.list_built.emit(entries)
        page.source_built.connect(self._on_source_built)
        soon = Soon(page, _UPDATE_MS, self._tasks.later(self._update))
        self._events.library_changed.subscribe(soon.request)
        self._pages.own_highlights.changed.subscribe(soon.request)
        return page

    @cached_property
    def _sources(self) -> "SourcesController":
        from desktop_app.ui.project.sources import SourcesController

        return SourcesController(
            self.page, self._status, self._tasks, self._projects(), lambda: self._project_id
        )

    def _on_source_built(self, view: "SourceView") -> None:
        view.reader.citer.cited.connect(self.cite_requested.emit)
        view.claim_opened.connect(lambda mention: self._tasks.start(self._open_claim(mention)))

    async def _update(self) -> None:
        project_id, sources = self._project_id, self._sources
        if self._navigator.open_id != project_id:
            return
        if project_id not in self._store.projects:
            self._navigator.begin_new()
            return
        held = await self._listing.entries(project_id)
        if project_id == self._project_id:
            entries = [self._entry(each) for each in held if each.kind in self._kinds]
            memos = [each for each in entries if each.kind == MEMO]
            self.page.show_entries([each for each in entries if each.kind != MEMO], memos)
            await sources.update()

    def _entry(self, summary: Summary) -> Entry:
        detail = " · ".join(filter(None, (day_label(summary.updated_at), progress_of(summary))))
        return structs.replace(entry_of(summary, self._kinds[summary.kind].icon, ""), detail=detail)

    def _open_entry(self, entry: Entry) -> None:
        async def open_entry() -> None:
            await self._kinds[entry.kind].open(entry.id)

        self._tasks.start(open_entry())

    async def _open_claim(self, mention: "Mention") -> None:
        _, text = await self._projects().citing(mention)
        entry = await self._listing.summary_of(mention.entry_id)
        if text is None or entry is None or entry.kind not in self._kinds:
            return
        await self._kinds[entry.kind].open(entry.id)
        if self._navigator.open_id == entry.id and (claim := text.cited_claims.get(mention.claim_id)):
            citation = claim.citations[mention.position]
            if isinstance(text, CitedAnswer):
                self._navigator.transcript.reveal(text.turn, citation=citation)
            self._window.set_panel_wanted(True)
            self._navigator.panel.show_citation(text, citation)

    async def _open_holder_of(self, source_id: str) -> None:
        if (added := await self._listing.summary_of(source_id)) and added.project_id:
            await self.open(added.project_id)

    async def _open_source(self, hit: Hit) -> None:
        await self._open_holder_of(hit.summary.id)
        if hit.source and self._navigator.open_id == hit.summary.project_id:
            await self._sources.show(hit.source)
            self.page.source.show_words(hit.copy, hit.match)

    async def _make_and_open(self) -> None:
        if project := await self.edit():
            await self.open(project.id)

    async def _rename(self, project_id: str, name: str) -> None:
        await self._projects().rename(project_id, name)

    async def _export(self, project_id: str) -> None:
        await self._export_controller.export_project(self._store.projects[project_id])

    async def _remove(self, project_id: str) -> None:
        name = shorten(self._store.projects[project_id].name, 80)
        message = (
            f"The conversations, tables and memos in “{name}” stay"
            " in the library. Sources that you added to the project yourself are deleted."
        )
        if await confirm(self._window, "Remove this project?", message, "Remove"):
            await self._store.remove_project(project_id)
