"""A tree of turns, of which one branch is being read."""

from collections.abc import Iterator
from datetime import UTC, datetime
from functools import cached_property

from msgspec import Struct, field

from desktop_app.model.answer import Answer, read_answer
from desktop_app.model.checks import Copy
from desktop_app.model.costs import Cost, total_cost
from desktop_app.model.ids import new_id, now
from desktop_app.model.searches import Result, Search, addresses_found, read_searches
from desktop_app.model.sources import Source
from desktop_app.model.turn import Turn

CONVERSATION, BATCH, MEMO, SOURCE, PROJECT = "conversation", "batch", "memo", "source", "project"
"""The kinds of entry in the library. A source is one only if it was added to a project."""
RUN = "run"
"""A research run is an entry too. Its sections are listed with it."""


class Conversation(Struct, kw_only=True, dict=True, weakref=True):
    """Questions that follow on from each other. Editing or retrying one starts another branch."""

    id: str = field(default_factory=new_id)
    title: str = ""
    created_at: datetime = field(default_factory=now)
    project_id: str | None = field(default=None, name="folder_id")  # As bundles spell it.
    batch_id: str | None = None
    capture: bool | None = None
    """Whether cited pages are downloaded. None follows the project, then Settings."""
    again_of: tuple[str, str] | None = None
    """The conversation and turn that this one asks afresh."""
    turns: dict[str, Turn] = {}
    """Every turn of every branch, oldest first."""
    tip_id: str | None = None
    numbers: dict[str, int] = {}
    """Source numbers by `Source.key`: given at the first citation, and kept for good."""

    @property
    def tip(self) -> Turn | None:
        return self.turns.get(self.tip_id or "")

    @property
    def cost(self) -> Cost:
        """Add up the cost of all branches, since all were paid for."""
        return total_cost(cost for turn in self.turns.values() for cost in (turn.cost, turn.opinions_cost))

    @property
    def summary(self) -> "Summary":
        """Return its name and place. Only the library knows its pin and its counts."""
        return Summary(
            id=self.id,
            title=self.title,
            updated_at=self.created_at,
            project_id=self.project_id,
            batch_id=self.batch_id,
        )

    def add(self, turn: Turn) -> None:
        self.turns[turn.id] = turn
        self.tip_id = turn.id

    def lineage(self, turn: Turn | None) -> Iterator[Turn]:
        """Yield `turn`, then its parent, and so on back to the first question."""
        while turn is not None:
            yield turn
            turn = self.turns.get(turn.parent_id or "")

    def branch(self) -> list[Turn]:
        return list(self.lineage(self.tip))[::-1]

    def before(self, turn: Turn) -> list[Turn]:
        """List the turns that led to `turn`, oldest first."""
        return list(reversed(list(self.lineage(turn))[1:]))

    def versions(self, turn: Turn) -> list[Turn]:
        """List `turn` with its edits and retries, oldest first."""
        return [other for other in self.turns.values() if other.parent_id == turn.parent_id]

    def switch_to(self, turn: Turn) -> None:
        """Read the newest branch that passes through `turn`."""
        descendants = {turn.id}
        self.tip_id = turn.id
        for other in self.turns.values():
            if other.parent_id in descendants:
                descendants.add(other.id)
                self.tip_id = other.id

    def answer(self, turn: Turn) -> Answer:
        """Return what `turn` shows. It is derived once for each revision, so calling again is cheap."""
        of, revision, answer = self._answers.get(turn.id, (None, None, None))
        if answer is None or of is not turn or revision != turn.revision:
            answer = read_answer(turn, self.lineage, self.numbers, answer if of is turn else None)
            self._answers[turn.id] = (turn, turn.revision, answer)
        return answer

    def find_result(self, turn: Turn, url: str | None) -> tuple[Search, Result] | None:
        """Return the search that found a cited page, which may belong to an earlier turn."""
        for earlier in self.lineage(turn) if url else ():
            for search in read_searches(earlier) if url in addresses_found(earlier) else ():
                for result in search.results:
                    if result.url == url:
                        return search, result
        return None

    @cached_property
    def _answers(self) -> dict[str, tuple[Turn, int, Answer]]:
        return {}


class Project(Struct, frozen=True, kw_only=True):
    id: str = field(default_factory=new_id)
    name: str
    capture: bool | None = None
    profile: str = ""
    """The source profile that new questions in it start with."""

    @property
    def summary(self) -> "Summary":
        return Summary(kind=PROJECT, id=self.id, title=self.name, updated_at=datetime.min.replace(tzinfo=UTC))


class Summary(Struct, frozen=True, kw_only=True):
    """A line of the library list."""

    kind: str = CONVERSATION
    id: str
    title: str
    updated_at: datetime
    project_id: str | None = None
    batch_id: str | None = None
    pinned: bool = False
    answering: bool = False
    sources: int = 0
    claims: int = 0
    reviewed: int = 0
    doubts: int = 0
    """Claims that a check doubts and the analyst has not decided on."""
    is_exportable: bool = True
    """A research run is not, until it has a report."""


class Restored(Struct, frozen=True):
    """What a restore did, in conversations and memos."""

    came_back: int
    updated: int
    """These were here already, and gained answers, reviews or checks."""
    memos: int = 0
    """These came back, or gained a text, a version or reviews."""


class Hit(Struct, frozen=True):
    """An entry that a library search found, and where."""

    summary: Summary
    turn_id: str | None
    """The turn, or whatever else holds the words or the page."""
    snippet: str
    match: str
    """The words that matched, as the text writes them."""
    page_sha256: str | None = None
    """Set when the match is in a saved page."""
    source: Source | None = None
    copy: Copy | None = None
    """In a grouped search, the hit stands for this source, and `summary` for the newest entry that has it."""
    others: int = 0
    """In a grouped search, how many more entries have the source, or more rows of the batch match."""
