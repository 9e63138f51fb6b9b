"""From a table and a template to a batch that is ready to run, before anything is saved or paid for."""

import re
from collections import defaultdict
from collections.abc import Sequence

from msgspec import Struct, structs

from desktop_app.claude.catalog import Catalog
from desktop_app.claude.estimates import estimate_answer, tokens_in
from desktop_app.formats.tables.reading import Sheet, read_table
from desktop_app.model.batch.batch import Batch, Row, Terms
from desktop_app.model.batch.template import columns_in
from desktop_app.model.budget import Budget, Estimate, check_cap_can_be_kept
from desktop_app.model.costs import Cost
from desktop_app.model.errors import InvalidInput, QuotetrailError
from desktop_app.model.jobs import MOST_PARTS, State
from desktop_app.model.options import Options
from desktop_app.model.table.columns import Column, check_columns, write_request
from desktop_app.model.turn import title_from
from desktop_app.office.rows import column_key, tidy_rows
from desktop_app.research.attachments import AttachedFile, check_room
from desktop_app.research.questions.asking import MOST_QUESTION_CHARACTERS, tidy_question
from desktop_app.research.questions.estimating import guess_tokens
from desktop_app.text.plain import counted, shorten

LIST_COLUMN = "Item"
_USUAL_ROUNDS = 2


class Plan(Struct, frozen=True):
    """A batch that has been checked and priced, but not saved."""

    batch: Batch
    rows: tuple[Row, ...]
    documents: tuple[AttachedFile, ...]
    questions: tuple[str, ...]
    """The questions of the rows that are not skipped."""
    most_row_usd: float = 0.0
    """What each row reserves."""
    table_notes: tuple[str, ...] = ()

    @property
    def likely_usd(self) -> float | None:
        return self.batch.likely_usd(len(self.questions))

    def notes(self) -> list[str]:
        """List what the user should know before they start it."""
        count, each, cap = len(self.questions), self.batch.terms.row_usd, self.batch.cap_usd
        cost = "at a cost that is unknown for this model"
        if each is not None:
            cost = f"roughly {Cost(each)} each and {Cost(each * count)} in all"
        notes = [f"{counted(count, 'question')}, {cost}."]
        if each and cap is not None and each * count > cap:
            notes.append(
                f"The cap of {Cost(cap)} is likely to stop it after {counted(int(cap / each), 'row')}."
            )
        if (rounds := self._rounds()) > _USUAL_ROUNDS:
            notes.append(
                f"A row could cost up to {Cost(self.most_row_usd)}, so to keep to the cap the rows are "
                f"queued in about {rounds:,} rounds, each of which can take an hour or more. A higher cap "
                "or a lower search limit is quicker."
            )
        if skipped := len(self.rows) - count:
            notes.append(f"{counted(skipped, 'row')} with an empty cell will be skipped.")
        if repeats := count - len(set(self.questions)):
            notes.append(f"{counted(repeats, 'row repeats', 'rows repeat')} an earlier question.")
        return [*notes, *self.table_notes]

    def _rounds(self) -> int:
        """Count the submissions that a queued batch would need, if its rows cost what is likely."""
        terms, left, rounds = self.batch.terms, len(self.questions), 0
        if not (terms.queued and terms.row_usd):
            return 0
        budget, estimate = Budget(limit_usd=self.batch.cap_usd), Estimate(terms.row_usd, self.most_row_usd)
        while sent := budget.room_for(estimate, left):
            budget = structs.replace(budget, paid_usd=budget.paid_usd + sent * terms.row_usd)
            left, rounds = left - sent, rounds + 1
        return rounds


def read_rows(name: str, body: bytes, template: str) -> Sheet:
    try:
        return read_table(name, body, wanted=columns_in(template) if template.strip() else ())
    except QuotetrailError as error:  # Either the table or the question is to be put right.
        raise InvalidInput(str(error)) from error


def read_list(text: str) -> Sheet:
    """Read lines that have no header, each as one item."""
    rows = tidy_rows((number, [line]) for number, line in enumerate(text.splitlines(), 1))
    return Sheet((LIST_COLUMN,), tuple((" ".join(row.cells[0].split()),) for row in rows))


def seems_to_have_header(text: str, template: str) -> bool:
    """Tell whether the first line has several cells, or is a name that the question uses."""
    first = text.lstrip().partition("\n")[0]
    return bool(re.search(r"\t|[,;|]\S", first)) or column_key(f"{{{first}}}") in column_key(template)


def plan_batch(
    catalog: Catalog,
    sheet: Sheet,
    template: str,
    options: Options,
    documents: Sequence[AttachedFile] = (),
    *,
    queued: bool = False,
    cap_usd: float | None = None,
    capture: bool | None = None,
    columns: Sequence[Column] = (),
) -> Plan:
    """Plan a batch, without saving or asking anything.

    With `columns`, the batch is a table, and its question may be left empty.
    """
    check_columns(columns)
    if columns and not template.strip() and sheet.columns:
        template = f"{{{sheet.columns[0]}}}"
    template = tidy_question(template)
    options.check()
    check_room(documents, catalog.info(options.model))
    if len(sheet.rows) > MOST_PARTS:
        raise InvalidInput(f"A batch has at most {MOST_PARTS:,} rows, and this has {len(sheet.rows):,}.")
    terms = Terms(
        template=template,
        columns=sheet.columns,
        positions={name: _position(sheet, name) for name in columns_in(template)},
        options=options,
        attachments=tuple(document.attachment for document in documents),
        queued=queued,
        capture=capture,
        asked=tuple(columns),
    )
    rows, questions = rows_for(terms, sheet.rows)
    batch = Batch(title=_title(terms), terms=terms, cap_usd=cap_usd)
    plan = priced(
        catalog,
        Plan(batch, tuple(rows), tuple(documents), tuple(questions), table_notes=sheet.notes),
        guess_tokens(documents),
    )
    check_cap(cap_usd, plan.batch.terms)
    return plan


def rows_for(terms: Terms, table: Sequence[tuple[str, ...]]) -> tuple[list[Row], list[str]]:
    """Return a row for each line of `table`, and the questions of those that are not skipped."""
    rows, questions = [], []
    for position, cells in enumerate(table):
        if question := terms.question(cells):
            if len(question) > MOST_QUESTION_CHARACTERS:
                raise InvalidInput(
                    f"Row {position + 1} makes a question over {MOST_QUESTION_CHARACTERS:,} characters."
                )
            questions.append(question)
        rows.append(Row(position=position, cells=cells, state=State.WAITING if question else State.SKIPPED))
    if not questions:
        raise InvalidInput("No row has a value in every column that the question names.")
    return rows, questions


def fitted(terms: Terms, sheet: Sheet) -> list[tuple[str, ...]]:
    """Put more rows into a batch's own columns. A bare list fills the one column that its question uses."""
    used = set(terms.positions.values())
    places = [sheet.find(name) for name in terms.columns]
    if sheet.columns == (LIST_COLUMN,) and len(used) == 1:
        places = [0 if at in used else None for at in range(len(terms.columns))]
    if lacking := [terms.columns[at] for at in sorted(used) if places[at] is None]:
        raise InvalidInput(f"The new rows need a first line that names their columns: {', '.join(lacking)}.")
    return [tuple("" if at is None else cells[at] for at in places) for cells in sheet.rows]


def _title(terms: Terms) -> str:
    is_bare = terms.asked and re.fullmatch(r"\{[^{}]*\}", terms.template)
    names = ", ".join(column.name for column in terms.asked)
    return title_from(f"{terms.template[1:-1]}: {names}" if is_bare else terms.template)


def priced(catalog: Catalog, plan: Plan, attached_tokens: int) -> Plan:
    """Work out what a row of the plan costs, if its attachments are so many tokens."""
    question, asked = max(plan.questions, key=len), plan.batch.terms.asked
    longest = tokens_in(write_request(question, "", asked) if asked else question)
    terms = structs.replace(plan.batch.terms, question_tokens=longest, attached_tokens=attached_tokens)
    estimate = estimate_row(catalog, terms)
    is_priced = catalog.info(terms.options.model).prices is not None
    # Every row but the first is likely to find the attachments in the cache.
    first_usd = estimate_answer(
        catalog, terms.options, longest + attached_tokens, queued=terms.queued
    ).likely_usd
    row_usd = estimate.likely_usd + (first_usd - estimate.likely_usd) / len(plan.questions)
    terms = structs.replace(terms, row_usd=row_usd if is_priced else None)
    return structs.replace(
        plan, batch=structs.replace(plan.batch, terms=terms), most_row_usd=estimate.most_usd
    )


def estimate_row(catalog: Catalog, terms: Terms) -> Estimate:
    prompt, shared = terms.question_tokens + terms.attached_tokens, terms.attached_tokens
    return estimate_answer(catalog, terms.options, prompt, shared_tokens=shared, queued=terms.queued)


def asking_again(plan: Plan, earlier: Batch, earlier_rows: Sequence[Row]) -> Plan:
    """Link each row of `plan` to the same row of `earlier`, so that their answers are compared."""
    rows = tuple(
        structs.replace(row, earlier_id=_last_answered(old, is_table=bool(earlier.terms.asked)))
        for row, old in zip(plan.rows, earlier_rows, strict=True)
    )
    title = earlier.title if earlier.terms.again_of else f"Again: {earlier.title}"
    terms = structs.replace(
        plan.batch.terms, again_of=earlier.id, declines_opinions=earlier.terms.declines_opinions
    )
    batch = structs.replace(plan.batch, title=title, terms=terms, project_id=earlier.project_id)
    return structs.replace(plan, batch=batch, rows=rows)


def latest_of(rows: Sequence[Row], later: Sequence[Row]) -> list[Row]:
    """Replace each of `rows` by the row of a later run that has the same cells, if there is one."""
    by_cells = defaultdict(list)
    for row in reversed(later):
        by_cells[row.cells].append(row)
    return [by_cells[row.cells].pop() if by_cells[row.cells] else row for row in rows]


def _last_answered(row: Row, *, is_table: bool) -> str | None:
    """Return the conversation in which a row was last answered.

    A table's row that failed or was never reached must not cut the way to its corrections.
    """
    if is_table:
        return row.conversation_id if row.values else row.earlier_id
    return row.conversation_id if row.outcome else None


def check_cap(cap_usd: float | None, terms: Terms) -> None:
    if cap_usd is not None:
        check_cap_can_be_kept(cap_usd, has_prices=terms.row_usd is not None)


def _position(sheet: Sheet, name: str) -> int:
    if (position := sheet.find(name)) is None:
        there = shorten(", ".join(f"{{{column}}}" for column in sheet.columns), 200)
        raise InvalidInput(f"There is no column “{shorten(name, 40)}”. The question can use {there}.")
    if [column_key(column) for column in sheet.columns].count(column_key(name)) > 1:
        raise InvalidInput(f"More than one column is called “{name}”. Rename those that are not meant.")
    return position
