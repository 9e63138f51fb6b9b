"""Reads a table's row, whose amounts take their subject, period, scale and currency from the headings."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from desktop_app.evidence.claims.statement import Fact, Statement
from desktop_app.evidence.claims.terms import PERIODS, Term
from desktop_app.model.pages.page import Page, PageCell
from desktop_app.text.figures import Figure, FigureKind, Notation
from desktop_app.text.figures.notation import NUMERAL
from desktop_app.text.figures.vocabulary import CURRENCIES, any_of
from desktop_app.text.words import content_words

_SCALE_WORDS = {1e3: "thousand", 1e6: "million", 1e9: "billion"}
_SIGNS = [each for each in CURRENCIES if len(each) <= 3]
_CURRENCY = re.compile(rf"(?<![a-z]){any_of(_SIGNS)}(?=(?:m|bn)?(?![a-z]))", re.IGNORECASE)
_FAR_LARGER = 100
_ROWS_ABOVE = 1500  # Characters. Accounts put the currency sign on their first row only.


class Label(NamedTuple):
    """A cell that holds words, with its place in the row."""

    start: int
    end: int
    stems: frozenset[str]


class TableRow(Statement):
    """A line whose cells are set apart by tabs."""

    def __init__(self, page: Page, start: int, end: int, notation: Notation) -> None:
        super().__init__(page.text[start:end], start, notation)
        self._page = page

    @cached_property
    def heading_terms(self) -> list[Term]:
        headings = {
            each for cell in self._cells for each in (*cell.column_headings, cell.caption, cell.section)
        }
        return Statement("; ".join(sorted(headings))).terms

    @cached_property
    def label(self) -> frozenset[str]:
        """The stems of the words that tell this row from the others."""
        words = [cell.text for cell in self._cells if not any(map(str.isdigit, cell.text))]
        return _stems(" ".join({*words, *(cell.row_heading for cell in self._cells)}))

    @cached_property
    def labels(self) -> list[Label]:
        return [
            Label(cell.start - self.start, cell.end - self.start, _stems(cell.text))
            for cell in self._cells
            if not any(map(str.isdigit, cell.text))
        ]

    @cached_property
    def _cells(self) -> list[PageCell]:
        """The page's cells, or cells with no headings where the row is in no table that we could read."""
        cells = list(self._page.cells(self.start, self.start + len(self.text)))
        return cells or [
            PageCell(each[0], self.start + each.start(), self.start + each.end(), "", (), "")
            for each in re.finditer(r"[^\t]+", self.text)
        ]

    def _read_facts(self) -> Iterator[Fact]:
        for cell in self._cells:
            start, end = cell.start - self.start, cell.end - self.start
            amounts = [each for each in self.figures if start <= each.start < end and _is_amount(each)]
            if not amounts:
                continue
            heading = Statement("; ".join((cell.row_heading, *cell.column_headings)))
            # A heading's offsets are not the row's, so its periods point at the cell.
            periods = tuple(
                term._replace(start=start, end=end) for term in heading.terms if term.family in PERIODS
            )
            subject = self.label | _stems(f"{heading.text} {cell.text}")
            for figure in amounts:
                scale, currency = _scale(figure), self._currency(cell)
                yield Fact(figure, self, subject, periods, is_cell=True, scale=scale, currency=currency)

    def _currency(self, cell: PageCell) -> str:
        """Return the currency that the nearest heading gives, or else the only one in the rows above."""
        above = self._page.text[max(self.start - _ROWS_ABOVE, 0) : self.start].split("\n")[:-1]
        rows = "\n".join(takewhile(lambda line: "\t" in line, reversed(above)))
        for text in (cell.row_heading, " ".join(cell.column_headings), cell.caption, rows):
            if found := set(_CURRENCY.findall(text)):
                return found.pop() if len(found) == 1 else ""
        return ""


def cell_wording(claimed: Figure, cell: Fact) -> str:
    """Write a cell with the currency and scale that its table leaves out, or else in the claim's unit."""
    figure = cell.figure
    sign = "-" if figure.sign < 0 else ""
    text = re.sub(r"[()]|^[-−–]", "", figure.text)
    is_money = claimed.kind is FigureKind.MONEY
    is_scaled = is_money or claimed.amounts[0].value > figure.amounts[0].value * _FAR_LARGER
    scale = f" {cell.scale}" if cell.scale and is_scaled else ""
    numeral = re.search(NUMERAL, claimed.text)
    if figure.kind is not FigureKind.NUMBER or not numeral:
        return f"{sign}{text}{scale}"
    if is_money:
        currency = f"{cell.currency} " if cell.currency.isalpha() else cell.currency
        return f"{sign}{currency or claimed.text[: numeral.start()].lstrip('+-−–')}{text}{scale}"
    marks_percents = "%" in cell.statement.text and claimed.kind is FigureKind.PERCENT
    unit = "" if marks_percents else claimed.text[numeral.end() :]
    return f"{sign}{text}{scale or unit}"


def _is_amount(figure: Figure) -> bool:
    return bool(figure.amounts) and not figure.days and not figure.spelled


def _stems(text: str) -> frozenset[str]:
    return frozenset(word.stem for word in content_words(text) if not word.stem[0].isdigit())


def _scale(figure: Figure) -> str:
    scales = {round(each.value / (figure.amounts[0].value or 1)) for each in figure.amounts} - {1}
    return _SCALE_WORDS.get(scales.pop(), "") if len(scales) == 1 else ""
