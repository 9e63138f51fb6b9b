"""Projects, and the sources that have been gathered in them."""

from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import structs

from desktop_app.library import listing, projects
from desktop_app.library.library import Library
from desktop_app.model.check_wording import explain_reason
from desktop_app.model.checks import Copy, Reason, Unreadable
from desktop_app.model.cited_text import CitedAnswer, CitedText
from desktop_app.model.conversation import Project
from desktop_app.model.errors import InvalidInput, NotInLibrary, QuotetrailError
from desktop_app.model.memos.memo import CitedMemo, Memo
from desktop_app.model.pages.page import PageFile
from desktop_app.model.pages.publication import NOT_STATED
from desktop_app.model.project_sources import Highlight, Mention, ProjectSource, each_once
from desktop_app.model.sources import Source
from desktop_app.research.attachments import Attachments
from desktop_app.research.conversation_store import ConversationStore, tidy_name
from desktop_app.research.events import Events
from desktop_app.research.pages.consent import Occasion, Why
from desktop_app.research.pages.sources import Wanted
from desktop_app.research.pages.store import PageStore
from desktop_app.text.plain import one_line, site_of, web_link

if TYPE_CHECKING:
    from desktop_app.research.pages.finder import PageFinder

_ENTRIES_AT_ONCE = 20
"""So many are read in one go, so that other reads get their turn."""


class Projects:
    """Finds a project by its name, and gathers the sources of all that it holds."""

    def __init__(
        self,
        library: Library,
        events: Events,
        store: ConversationStore,
        pages: PageStore,
        attachments: Attachments,
        finder: Callable[[], "PageFinder"],
        open_memo: Callable[[str], Awaitable[Memo]],
    ) -> None:
        self._library, self._events, self._store = library, events, store
        self._pages, self._attachments, self._open_memo = pages, attachments, open_memo
        self._finder = finder
        self._known: dict[str, tuple[str, list[ProjectSource]]] = {}
        """The version and sources of each entry of the project that was last asked about."""

    async def find(self, name: str) -> Project | None:
        """Return the project of this name. Capitals count only where two names differ in nothing else."""
        await self._store.refresh()
        name = tidy_name(name)
        alike = [each for each in self._store.projects.values() if each.name.casefold() == name.casefold()]
        return min(alike, key=lambda each: each.name != name, default=None)

    async def find_or_make(self, name: str) -> Project:
        if project := await self.find(name):
            return project
        project_id = await self._library.write(projects.make_once, Project(name=tidy_name(name)))
        await self._store.refresh(force=True)
        return self._store.projects[project_id]

    async def rename(self, project_id: str, name: str) -> None:
        """Rename a project. Names stay apart, since the commands find a project by its name."""
        if (other := await self.find(name)) and other.id != project_id:
            raise InvalidInput(f"There is a project “{other.name}” already.")
        await self._store.save_project(structs.replace(self._store.projects[project_id], name=name))

    async def move_job(self, job_id: str, project_id: str | None) -> None:
        """Put a batch or other job in a project, or in none, with its conversations."""
        await self._library.write(listing.move_job, job_id, project_id)
        await self._store.refresh(force=True)

    async def sources(self, project_id: str) -> list[ProjectSource]:
        """List each source once, across the project's conversations, tables, memos and added sources.

        Only what has changed since the last call is read again.
        """
        versions = await self._library.read(projects.versions, project_id)
        known = {key: held for key, held in self._known.items() if versions.get(key) == held[0]}
        due = [entry_id for entry_id in versions if entry_id not in known]
        for start in range(0, len(due), _ENTRIES_AT_ONCE):
            read = await self._library.read(projects.sources_of, due[start : start + _ENTRIES_AT_ONCE])
            known |= {entry_id: (versions[entry_id], found) for entry_id, found in read.items()}
        self._known = known
        cited = [source for entry_id in versions for source in known[entry_id][1]]
        return each_once([*cited, *await self._library.read(projects.added_sources, project_id)])

    async def add_address(self, project_id: str, typed: str) -> Source:
        """Keep a page in a project, by any way in that is allowed. Raises `QuotetrailError` without text."""
        typed = typed.strip()
        url = web_link(typed if "://" in typed else f"https://{typed}")
        if not url or not site_of(url):
            raise InvalidInput("That is not a web address.")
        got = await self._finder().get(Wanted(url), Occasion(Why.CLICKED))
        try:
            if isinstance(got, Reason):
                raise Unreadable(got)
            page = await self._pages.checker.read(got.file)
        except Unreadable as failure:
            raise QuotetrailError(f"The page was not added: {explain_reason(failure.reason)}.") from None
        source = Source(url, one_line(page.title) or site_of(url), url)
        return await self._add(project_id, source, got.as_copy(), got.file)

    async def add_file(self, project_id: str, path: Path) -> Source:
        """Keep one of the analyst's own files in a project. It is as private as an attachment."""
        read = await self._attachments.read(path)
        return await self._add(project_id, Source.of_file(read.attachment), read.attachment.copy, read.file)

    async def remove_source(self, project_id: str, added: ProjectSource) -> None:
        """Take an added source out of a project. What cites it keeps its own copy."""
        await self._library.write(projects.remove_source, project_id, [copy.sha256 for copy in added.copies])
        self._events.library_changed.emit()

    async def citing(self, mention: Mention) -> tuple[str, CitedText | None]:
        """Open the text in which a source is cited, with the title of its entry. It may have been deleted."""
        with suppress(NotInLibrary):
            if mention.entry_id == mention.holder_id:
                memo = await self._open_memo(mention.entry_id)
                return memo.title, CitedMemo(memo)
            conversation = await self._store.open(mention.entry_id)
            if turn := conversation.turns.get(mention.holder_id):
                return conversation.title, CitedAnswer(conversation, turn)
        return "", None

    async def highlights(self, copies: Iterable[Copy]) -> list[Highlight]:
        return await self._pages.own_highlights.of(copies)

    async def _add(self, project_id: str, source: Source, copy: Copy, file: PageFile) -> Source:
        stated = NOT_STATED
        with suppress(Unreadable):
            stated = (await self._pages.checker.read(file)).publication
        added = ProjectSource(source, (copy,), is_added=True, publication=stated)
        await self._library.write(projects.add_source, project_id, added, file)
        with suppress(Unreadable):  # A scan is kept, although it has no text to index.
            await self._pages.page(copy)
        self._events.library_changed.emit()
        return source
