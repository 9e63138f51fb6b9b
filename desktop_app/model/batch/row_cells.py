"""Derives a row's cells from its conversation.

Each time that a row is asked, for all its columns or for some, is another version of the conversation's
first question. A cell comes from the latest version that has answered for its column. It is compared with
the version before, or else with the same cell of the run that this one repeats.
"""

from msgspec import Struct

from desktop_app.model.batch.cells import Cell
from desktop_app.model.check_wording import NO_SOURCE, citation_remarks
from desktop_app.model.checks import Review
from desktop_app.model.cited_text import CitedAnswer
from desktop_app.model.claims import Citation, Claim
from desktop_app.model.conversation import Conversation
from desktop_app.model.standing import Standing, citation_standing, claim_standing, review_of
from desktop_app.model.table.columns import (
    NOT_FOUND,
    CellReply,
    CellRequest,
    Column,
    ColumnType,
    read_request,
)
from desktop_app.model.table.reply import says_not_found
from desktop_app.model.table.values import read_value
from desktop_app.model.turn import Status
from desktop_app.text.changes.values import really_differ
from desktop_app.text.plain import counted, one_line

_MISFITS = {
    ColumnType.NUMBER: "This is not one number, so it stays as text.",
    ColumnType.MONEY: "This is not one amount of money, so it stays as text.",
    ColumnType.DATE: "This is not one date, so it stays as text.",
    ColumnType.YES_NO: "This is neither yes nor no, so it stays as text.",
}
_CONTESTED = "Claude gave more than one value."


class Answered(Struct, frozen=True):
    """One answer for one cell."""

    text: CitedAnswer
    column: Column
    reply: CellReply

    @property
    def claim(self) -> Claim | None:
        return self.text.claims.get(self.reply.claim_id)

    @property
    def wording(self) -> str:
        """Return what Claude said, whatever the analyst has made of it."""
        return one_line(self.claim.wording) if self.claim else NOT_FOUND


def answers_by_column(conversation: Conversation | None) -> dict[str, list[Answered]]:
    """List every answer for each of the row's cells, oldest first."""
    found: dict[str, list[Answered]] = {}
    for turn in conversation.turns.values() if conversation else ():
        request = read_request(turn.question) if turn.parent_id is None else None
        if conversation and request and turn.status in (Status.COMPLETE, Status.CUT_SHORT):
            text = CitedAnswer(conversation, turn)
            for column, reply in zip(request.columns, text.answer.cells, strict=True):
                # A reply that skips a column does not take back what an earlier one said.
                if reply.is_given or (turn.status is Status.COMPLETE and column.name not in found):
                    found.setdefault(column.name, []).append(Answered(text, column, reply))
    return found


def cells_of(conversation: Conversation, earlier: Conversation | None) -> dict[str, Cell]:
    """Return the cells that have been answered, by column. `earlier` is the row in the run before."""
    before = answers_by_column(earlier)
    cells = {}
    for name, (*older, latest) in answers_by_column(conversation).items():
        cells[name] = _cell(latest, next(reversed([*before.get(name, ()), *older]), None))
    return cells


def kept_corrections(
    request: CellRequest, conversation: Conversation | None, earlier: Conversation | None
) -> dict[int, Review]:
    """Return the corrections that a new answer starts with, so that it overwrites none of them."""
    reviews: dict[str, Review] = {}
    for row in filter(None, (earlier, conversation)):
        for turn in row.turns.values():  # One that was cut short of a cell still holds its correction.
            asked = read_request(turn.question)
            ids = asked.claim_ids() if asked else {}
            reviews |= {name: turn.reviews[each] for name, each in ids.items() if each in turn.reviews}
        for name, (*_, latest) in answers_by_column(row).items():
            reviews[name] = review_of(latest.text.turn, latest.reply.claim_id)
    return {
        claim_id: Review(note=reviews[name].note, correction=reviews[name].correction)
        for name, claim_id in request.claim_ids().items()
        if name in reviews and reviews[name].correction
    }


def first_citation(text: CitedAnswer, claim: Claim) -> Citation | None:
    """Return the citation that the cell's marker stands for: the one that is most in need of a look."""
    standing = claim_standing(text.turn, claim)
    return next((each for each in claim.citations if citation_standing(text.turn, each) is standing), None)


def _cell(latest: Answered, previous: Answered | None) -> Cell:
    text, claim, kind = latest.text, latest.claim, latest.column.type
    before = previous.wording if previous and _differ(previous.wording, latest.wording, kind) else None
    if claim is None:
        return Cell(text.id, latest.reply.claim_id, remark=_why_not_found(latest), before=before)
    words = one_line(claim.correction) or latest.wording
    replaced = latest.wording if words != latest.wording else None
    if says_not_found(words):
        remark = "You struck the value out." if replaced else _why_not_found(latest)
        return Cell(text.id, claim.id, remark=remark, before=before, replaced=replaced)
    is_contested = latest.reply.is_contested and not claim.correction
    typed = None if is_contested else read_value(words, kind)
    standing, citation = claim_standing(text.turn, claim), first_citation(text, claim)
    remarks = citation_remarks(text.turn, citation) if citation else [NO_SOURCE]
    reasons = [each.text for each in remarks if each.standing is standing is not Standing.FOUND][:1]
    if claim.correction and not citation:
        reasons = ["Filled in by the analyst, with no source."]
    if typed is None:
        reasons.append(_CONTESTED if is_contested else _MISFITS[kind])
    return Cell(
        text.id,
        claim.id,
        words,
        typed.value if typed else words,
        typed.unit if typed else "",
        fits=typed is not None,
        standing=standing,
        number=citation.number if citation else 0,
        remark=" ".join(reasons),
        before=before,
        replaced=replaced,
        cites_file=any(each.source.url is None for each in claim.citations),
    )


def _why_not_found(latest: Answered) -> str:
    if not latest.reply.is_given:
        return "Claude's answer has no line for this column."
    pages = {result.url for search in latest.text.answer.searches for result in search.results}
    return (
        f"Claude found no value in {counted(len(pages), 'search result')}."
        if pages
        else "Claude found no value."
    )


def _differ(old: str, new: str, kind: ColumnType) -> bool:
    if NOT_FOUND in (old, new):
        return old != new
    earlier, later = read_value(old, kind), read_value(new, kind)
    if kind is ColumnType.TEXT or earlier is None or later is None:
        return really_differ(old, new)
    if isinstance(earlier.value, bool):
        return earlier.value != later.value
    if isinstance(earlier.value, str) and isinstance(later.value, str):  # `2019` may become `2019-03`.
        return not (earlier.value.startswith(later.value) or later.value.startswith(earlier.value))
    return earlier != later and really_differ(old, new, first_figure_only=True)
