"""The columns of a table, and the request that asks for them.

The request is ordinary text, and a turn's question is its only record. So a row that is retried, edited or
sent to someone in a bundle still has its cells.
"""

import re
from collections.abc import Sequence
from enum import StrEnum
from functools import lru_cache
from itertools import combinations

from msgspec import Struct

from desktop_app.model.errors import InvalidInput
from desktop_app.text.plain import one_line, printable, shorten

MOST_COLUMNS = 30
NOT_FOUND = "not found"
_LONGEST_NAME, _LONGEST_INSTRUCTION = 60, 1_000
_FIRST_CELL_ID = 2**20
"""Above the index of any block, which is the id of a claim that stands outside the cells."""

_OPENING = "\n\nThis fills one row of a table. The row is: "
_RULES = (
    "Answer with one line for each column below, in the form `Name: value`, and cite the source of each "
    "value. Give the value alone, as the source states it, and put any remarks after the last line. "
    f"Where no source gives a value, write `Name: {NOT_FOUND}`, never a guess, an estimate or a zero."
)
_LISTED = re.compile(r"(?m)^- ([^:\n]+): \[([^\]\n]+)\] ?(.*)$")


class ColumnType(StrEnum):
    TEXT = "text"
    NUMBER = "number"
    MONEY = "money"
    DATE = "date"
    YES_NO = "yes-no"

    @property
    def label(self) -> str:
        return "Yes or no" if self is ColumnType.YES_NO else self.capitalize()


_WANTED = {
    ColumnType.TEXT: "a few words",
    ColumnType.NUMBER: "one number, with its unit if it has one",
    ColumnType.MONEY: "one amount, with its currency",
    ColumnType.DATE: "a date, a month or a year",
    ColumnType.YES_NO: "yes or no",
}
_TYPES = {wanted: kind for kind, wanted in _WANTED.items()}


class Column(Struct, frozen=True, omit_defaults=True):
    """One fact that is asked about every row."""

    name: str
    type: ColumnType = ColumnType.TEXT
    instruction: str = ""
    renamed: str = ""
    """What the analyst calls it now. Requests, cells and corrections go on using `name`."""

    @property
    def heading(self) -> str:
        return self.renamed or self.name


class CellRequest(Struct, frozen=True):
    """What one turn asks of a row: all of its columns, or those that were added or are asked again."""

    headline: str
    """The question as it is shown and checked against: without the rules, and with the columns' names."""
    subject: str
    columns: tuple[Column, ...]

    def claim_ids(self) -> dict[str, int]:
        """Return the id of each cell's claim, by its column. They are known before the answer comes."""
        return {column.name: _FIRST_CELL_ID + at for at, column in enumerate(self.columns)}


class CellReply(Struct, frozen=True):
    """What an answer has for one column. Its words are those of its claim, which a gap lacks."""

    name: str
    claim_id: int
    is_given: bool
    """Whether the reply has a line for it at all."""
    is_contested: bool = False
    """Whether the reply gives it different values."""


def name_key(name: str) -> str:
    """Return a column's name without what Claude may write otherwise: case, spacing and emphasis."""
    return re.sub(r"[\s*_`\\?]", "", name).replace("’", "'").casefold()


def new_column(name: str, kind: ColumnType = ColumnType.TEXT, instruction: str = "") -> Column:
    """Make a column of what the user typed. Raises `InvalidInput`."""
    name, instruction = one_line(printable(name)), one_line(printable(instruction))
    if not name_key(name):
        raise InvalidInput("A column needs a name.")
    if len(name) > _LONGEST_NAME or re.search("[:：|]", name):
        raise InvalidInput(
            f"“{shorten(name, 40)}” cannot name a column: use up to {_LONGEST_NAME} characters, with no "
            "colon or bar. The rest can go in its instruction."
        )
    if len(instruction) > _LONGEST_INSTRUCTION:
        raise InvalidInput(f"A column's instruction can have up to {_LONGEST_INSTRUCTION:,} characters.")
    return Column(name, kind, instruction)


def read_column(typed: str) -> Column:
    """Read `NAME[:TYPE[:INSTRUCTION]]`. Raises `InvalidInput`."""
    name, _, rest = typed.partition(":")
    kind, _, instruction = rest.partition(":")
    spelled = re.sub(r"[\s/_-]+(?:or\s+)?", "-", kind.strip().lower()) or ColumnType.TEXT
    if spelled not in list(ColumnType):
        raise InvalidInput(f"“{shorten(kind, 40)}” is no type of column. Use {', '.join(ColumnType)}.")
    return new_column(name, ColumnType(spelled), instruction)


def check_columns(columns: Sequence[Column]) -> None:
    if len(columns) > MOST_COLUMNS:
        raise InvalidInput(f"A table has at most {MOST_COLUMNS} columns.")
    for earlier, column in combinations(columns, 2):
        if name_key(earlier.heading) == name_key(column.heading):
            raise InvalidInput(f"More than one column is called “{column.heading}”.")
        if name_key(earlier.name) == name_key(column.name):
            raise InvalidInput(
                f"Claude is asked for “{earlier.heading}” as “{earlier.name}”. Give the column another name."
            )


def find_column(columns: Sequence[Column], typed: str) -> Column | None:
    """Find a column by the name that it is asked under, or else by its heading."""
    by_key = {name_key(each.heading): each for each in columns}
    return (by_key | {name_key(each.name): each for each in columns}).get(name_key(typed))


def write_request(question: str, subject: str, columns: Sequence[Column]) -> str:
    names = ", ".join(column.name for column in columns)
    listed = (f"- {each.name}: [{_WANTED[each.type]}] {each.instruction}".rstrip() for each in columns)
    return "\n".join([f"{question}\nColumns: {names}{_OPENING}{one_line(subject)}", _RULES, *listed])


@lru_cache(maxsize=64)
def read_request(question: str) -> CellRequest | None:
    """Return what `write_request` was given, or None if this is any other question."""
    headline, opening, rest = question.rpartition(_OPENING)
    if not opening:
        return None
    subject, _, rules = rest.partition("\n")
    columns = {
        name_key(name): Column(name, _TYPES.get(wanted, ColumnType.TEXT), instruction)
        for name, wanted, instruction in _LISTED.findall(rules)[:MOST_COLUMNS]
        if name_key(name) and len(name) <= _LONGEST_NAME
    }
    return CellRequest(headline, subject, tuple(columns.values())) if columns else None
