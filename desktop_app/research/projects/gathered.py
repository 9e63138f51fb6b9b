"""Chooses what Claude is given of a project's saved sources."""

from collections.abc import Mapping, Sequence

from desktop_app.library.database import Database
from desktop_app.library.library import Library
from desktop_app.library.pages import passages
from desktop_app.model.catalog import ModelInfo
from desktop_app.model.errors import InvalidInput
from desktop_app.model.passages import Passage
from desktop_app.model.project_sources import ProjectSource
from desktop_app.research.projects.projects import Projects
from desktop_app.text.spans import Span

_MOST_BYTES = 200_000
"""About 50,000 tokens, which keeps one question to some cents."""
_FOLLOW_UP_SHARE = 4


class GatheredSources:
    """Picks passages from our copies. Nothing is downloaded or sent."""

    def __init__(self, library: Library, projects: Projects) -> None:
        self._library, self._projects = library, projects

    async def of_project(self, project_id: str | None) -> list[ProjectSource]:
        return await self._projects.sources(project_id) if project_id else []

    async def for_question(
        self, project_id: str | None, question: str, model: ModelInfo, sent: Sequence[Passage]
    ) -> tuple[Passage, ...]:
        """Choose passages for a question. A follow-up gets fewer, and none that were `sent` before it."""
        room, sent = room_for(model), [passage for passage in sent if passage.sentences]
        if sent:
            used = sum(len(each.text.encode(errors="replace")) for each in sent)
            room = min(room // _FOLLOW_UP_SHARE, 2 * model.context_tokens - used)
        chosen = await self.choose(await self.of_project(project_id), question, room, {}, sent)
        if not (chosen or sent):
            raise InvalidInput(
                "This project has no saved pages to answer from. Add a source, or let pages be downloaded."
            )
        return tuple(chosen)

    async def choose(
        self,
        sources: Sequence[ProjectSource],
        words: str,
        room: int,
        needed: Mapping[str, Sequence[Span]],
        sent: Sequence[Passage] = (),
    ) -> list[Passage]:
        """Choose about `room` bytes: the `needed` places of copies, by hash, then the best for `words`."""
        return await self._library.read(
            lambda db: passages.choose(db, _readable(db, sources, needed), words, room, needed, sent)
        )

    async def closest_to(self, sources: Sequence[ProjectSource], statement: str, limit: int) -> list[Passage]:
        return await self._library.read(
            lambda db: passages.best_sentences(db, _readable(db, sources, {}), statement, limit)
        )


def room_for(model: ModelInfo) -> int:
    """Return how many bytes of passages one request carries: at most a third of what the model can read."""
    return min(_MOST_BYTES, model.context_tokens)


def _readable(
    db: Database, sources: Sequence[ProjectSource], needed: Mapping[str, object]
) -> list[passages.Saved]:
    """Take one copy of each source: one that is needed, or else the newest that has text."""
    found = []
    for each in sources:
        copies = [copy for copy in each.copies if passages.has_text(db, copy)]
        if copies:
            found.append((each.source, next((copy for copy in copies if copy.sha256 in needed), copies[0])))
    return found
