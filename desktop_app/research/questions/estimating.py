"""Tells the spending guard how large a question's documents are, and how far its answer has run."""

from collections.abc import Sequence

from desktop_app.claude.catalog import Catalog
from desktop_app.claude.counting import count_tokens
from desktop_app.claude.estimates import likely_so_far, tokens_in
from desktop_app.model.turn import Status, Turn
from desktop_app.research.attachments import AttachedFile
from desktop_app.research.connection import ServiceConnection
from desktop_app.research.spending import Reservation, Spending

_TOKENS_PER_PDF_PAGE = 4_000
"""Its text and its image, on the high side."""


def guess_tokens(documents: Sequence[AttachedFile]) -> int:
    """Guess the tokens of documents without sending them anywhere."""
    return sum(
        each.attachment.pdf_pages * _TOKENS_PER_PDF_PAGE or tokens_in(each.file.body) for each in documents
    )


class DocumentSizes:
    """Has the service count documents, once for each model. That sends them, so wait until the user asks."""

    def __init__(self, connection: ServiceConnection) -> None:
        self._connection = connection
        self._counted: dict[tuple[str, ...], int] = {}

    async def tokens(self, documents: Sequence[AttachedFile], model: str) -> int:
        if not documents:
            return 0
        key = (model, *(each.file.sha256 for each in documents))
        if key not in self._counted:
            client = await self._connection.client()
            counted = await count_tokens(client, model, [each.file for each in documents])
            self._counted[key] = counted or guess_tokens(documents)
        return self._counted[key]


class Meter:
    """Keeps an answer's reservation in step with its searches, and settles it when the answer ends."""

    def __init__(self, spending: Spending, catalog: Catalog, turn: Turn, reservation: Reservation) -> None:
        self._spending, self._catalog, self._turn, self._reservation = spending, catalog, turn, reservation
        self._settled_before = len(turn.charges)  # A paused answer was charged for its first part.
        self._likely_usd = 0.0

    def update(self) -> None:
        likely_usd = likely_so_far(self._catalog, self._turn)
        if likely_usd > self._likely_usd:
            self._likely_usd = likely_usd
            self._spending.expect(self._reservation, likely_usd)

    async def settle(self) -> None:
        turn = self._turn
        self._reservation.charges = charges = turn.charges[self._settled_before :]
        # A request that failed before any content came has done no work beyond what it reported.
        did_work = bool(turn.blocks) or turn.status is Status.STOPPED
        broken = did_work and not all(charge.cost.exact for charge in charges)
        if broken:
            self.update()
        await self._spending.settle(self._reservation, broken=broken)
