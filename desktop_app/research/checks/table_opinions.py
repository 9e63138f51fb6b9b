"""Gets second opinions on a table of quotes as its rows are checked, a few dozen claims at a time."""

from collections.abc import Sequence

from desktop_app.claude.opinion import MOST_CLAIMS, share_out
from desktop_app.model.checks import Finding, Opinion
from desktop_app.model.costs import Cost, total_cost
from desktop_app.model.errors import QuotetrailError
from desktop_app.model.pages.page import PageFile
from desktop_app.research.checks.opinion_reader import OpinionReader, Reading, reading_of
from desktop_app.research.spending import Permit


class TableOpinions:
    """Holds a claim's pages only until it has been read. After one failed request it sends no more."""

    def __init__(self, reader: OpinionReader) -> None:
        self._reader, self._permit = reader, Permit()
        self._waiting: list[tuple[Sequence[int], Reading]] = []
        self._costs: list[Cost] = []
        self.by_row: dict[int, Opinion] = {}
        self.failure: QuotetrailError | None = None

    @property
    def cost(self) -> Cost:
        return total_cost(self._costs)

    async def add(
        self, rows: Sequence[int], claim: str, findings: Sequence[Finding], files: Sequence[PageFile]
    ) -> None:
        """Take a checked claim and the positions of its rows."""

        async def load_pages() -> Sequence[PageFile]:
            return files

        if reading := reading_of(claim, claim, [("", finding) for finding in findings], load_pages):
            self._waiting.append((rows, reading))
        if len(self._waiting) >= MOST_CLAIMS:
            await self.send()

    async def send(self) -> None:
        """Have the claims that are waiting read."""
        waiting, self._waiting = self._waiting, []
        for positions in share_out([reading.case for _, reading in waiting]):
            if self.failure is None:
                await self._read([waiting[each] for each in positions])

    async def _read(self, claims: Sequence[tuple[Sequence[int], Reading]]) -> None:
        try:
            opinions = await self._reader.read([reading for _, reading in claims], self._permit)
        except QuotetrailError as error:
            self.failure = error
            return
        for (rows, _), opinion in zip(claims, opinions, strict=True):
            self._costs.append(opinion.cost)
            if not opinion.is_void:
                self.by_row |= dict.fromkeys(rows, opinion)
