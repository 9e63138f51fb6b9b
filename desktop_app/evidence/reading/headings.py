"""Works out which parts of a table say what its cells mean. Most real tables do not mark them."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from itertools import takewhile

from msgspec import Struct

from desktop_app.model.pages.page import LineKind

_DEEPEST_HEADER = 5
_SAMPLE = 30
_LONGEST_CAPTION = 300
_ROWS = (LineKind.TABLE_ROW, LineKind.TABLE_HEADER)
_NOTE_MARK = r"(?: ?(?:[*†⁰¹²³⁴-⁹⁽⁾ᵃ-ᵉ]+|[(\[]\w[)\]]))?"
_AMOUNT = re.compile(
    r"[-+−–(<>~≈▲▼ ]*(?:[A-Z]{0,3} ?[$€£¥₹₩]|[A-Z]{3} )?[-−( ]*\.?\d[\d.,'’\s]*"
    rf"(?:[%)x×€$£ ]|[kKmMB]|bn|mn|pp|bps|[mb]illion)*{_NOTE_MARK}"
)
_YEAR = re.compile(rf"(?:19|20)\d\d{_NOTE_MARK}|\d\d?\.\d\d?\.(?:19|20)\d\d")
_PERIOD = re.compile(r".{0,30}(?<!\d)(?:19|20)\d\d(?!\d).{0,6}|(?:Q[1-4]|H[12]|FY).{0,6}")
_UNIT = re.compile(
    r"\b(?:in|en|of) (?:\S{1,4} ?)?(?:thousand|million|billion|trillion|crore|lakh|millier|milliard"
    r"|tausend|mio\b|mrd\b|tsd\b|per ?cent\b|%)"
    r"|\b(?:thousands|millions|billions) of (?:\S+ )?(?:dollars|euros|pounds)"
    r"|(?:[$€£¥₹]|\b(?:usd|eur|gbp|chf|jpy|rmb|cny|sek|nok|dkk|cad|aud|inr)) ?"
    r"(?:['’]?000s?|k|m|mm|mn|bn|(?:thousand|million|billion)s?)\b|\(['’]?000s?\b"
    r"|\((?:(?:thousand|million|billion)s?\b|%\))|\b(?:figures|amounts|values) (?:are )?in\b"
    r"|^units?:|单位|単位",
    re.IGNORECASE,
)
_NAMED = re.compile(r"(?:table|tab\.|tabelle|tableau|tabla|exhibit|schedule|表) ?[\dA-Z]", re.IGNORECASE)
_NOTE = re.compile(r"[(*]|(?:notes?|units?|all|figures|amounts|values|in|source)\b", re.IGNORECASE)


class PlacedCell(Struct, gc=False):
    """A cell that holds text, with the first and last column that it covers."""

    text: str
    first: int
    last: int
    is_header: bool

    @property
    def is_amount(self) -> bool:
        return len(self.text) < 40 and bool(_AMOUNT.fullmatch(self.text)) and not _YEAR.fullmatch(self.text)

    @property
    def is_unit_note(self) -> bool:
        return _gives_unit(self.text)


class PlacedRow(Struct):
    """The cells that begin in a row, and those that reach into it from above."""

    cells: list[PlacedCell]
    from_above: list[PlacedCell]

    @property
    def is_label(self) -> bool:
        return len(self.cells) == 1 and self.cells[0].first == 0 and not self.from_above

    @property
    def values(self) -> list[PlacedCell]:
        return self.cells[1:] if self.cells[0].first == 0 else self.cells


class RowRole(Enum):
    TITLE = auto()
    HEADER = auto()
    BODY = auto()


def roles_of(rows: list[PlacedRow], width: int) -> list[RowRole]:
    """Say of each row whether it is a title above the table, holds column headings, or is in the body."""
    if width < 2:
        return [RowRole.BODY] * len(rows)
    titles = sum(1 for _ in takewhile(lambda row: row.is_label, rows[:_DEEPEST_HEADER]))
    if titles == len(rows) or not (_opens_header(rows, titles, width) or rows[0].cells[0].last == width - 1):
        titles = 0
    roles, depth = [RowRole.TITLE] * titles, 0
    for index in range(titles, len(rows)):
        row = rows[index]
        if depth:
            is_header = depth < _DEEPEST_HEADER and _continues_header(row, rows[index - 1])
        elif index == titles:
            is_header = _opens_header(rows, index, width)
        else:
            is_header = _starts_again(row)
        depth = depth + 1 if is_header and index + 1 < len(rows) else 0
        roles.append(RowRole.HEADER if depth else RowRole.BODY)
    return roles


def heading_columns(body: list[PlacedRow], width: int) -> int:
    """Return how many columns name the rows: the first, and the next too after a rank or a group."""
    rows = [row for row in body[:_SAMPLE] if not row.is_label]
    if width < 2 or not rows:
        return min(width - 1, 1)
    leading = 1
    while leading < min(width - 1, 3):
        last = [cell for row in rows for cell in row.cells if cell.first == leading - 1]
        following = [cell for row in rows for cell in row.cells if cell.first == leading]
        if not following or any(cell.is_amount for cell in following):
            break
        is_rank = all(cell.text.rstrip(".").isdecimal() and len(cell.text) < 4 for cell in last)
        is_group = len({cell.text for cell in last}) < len(rows)
        if not (is_rank or is_group or all(cell.is_header for cell in following)):
            break
        leading += 1
    return leading


def caption_from(
    own: str, before: Sequence[tuple[LineKind, str]], after: Sequence[tuple[LineKind, str]]
) -> str:
    """Add to a table's own caption the title above it, and the notes around it that give its unit."""
    above: list[str] = []
    for kind, text in takewhile(lambda line: line[0] not in _ROWS, reversed(before)):
        is_title = kind is LineKind.HEADING or _NAMED.match(text) is not None
        introduces = all(map(_gives_unit, above)) and not own and not text.endswith((".", "。"))
        if len(text) <= _LONGEST_CAPTION and (is_title or introduces or _gives_unit(text)):
            above.insert(0, text)
        elif not above:
            above.append("")  # Prose stands between, so a plain line further up is not the table's.
        if is_title:
            break
    known = [*above, own]
    below = [text for _, text in takewhile(lambda line: line[0] not in (*_ROWS, LineKind.HEADING), after)]
    leads_to_table = len(below) < len(after) and after[len(below)][0] in _ROWS
    if not any(map(_gives_unit, known)):
        # A bracketed note just above the next table is that table's.
        notes = takewhile(_NOTE.match, below)
        known += [text for text in notes if _gives_unit(text) and not (leads_to_table and text[0] == "(")]
    return " ".join(text for text in dict.fromkeys(known) if text and (text == own or text not in own))


def _gives_unit(text: str) -> bool:
    return len(text) <= _LONGEST_CAPTION and _UNIT.search(text) is not None


def _is_marked(row: PlacedRow) -> bool:
    return bool(row.values) and all(cell.is_header for cell in row.values)


def _holds_words(row: PlacedRow) -> bool:
    return bool(row.values) and not any(cell.is_amount for cell in row.values)


def _opens_header(rows: list[PlacedRow], index: int, width: int) -> bool:
    row = rows[index]
    if _is_marked(row):
        return True
    if row.cells[0].first > 0 and len(row.cells) > 1 and rows[-1].cells[0].first == 0:
        return True  # Only a header leaves the corner empty.
    if not _holds_words(row) or row.cells[0].is_header:
        return False
    # Two columns are as often a list of names and values.
    below = [cell for other in rows[index + 1 : index + _SAMPLE] for cell in other.values]
    return width > 2 or sum(cell.is_amount for cell in below) > 0.7 * len(below)


def _continues_header(row: PlacedRow, above: PlacedRow) -> bool:
    if row.is_label:
        return False
    if _is_marked(row):
        return row.cells[0].first > 0 or not _is_total(row)
    if not _holds_words(row):
        return False
    if row.cells[0].first > 0 or row.cells[0].is_unit_note:
        return True
    splits = any(cell.last > cell.first for cell in above.values) and len(row.values) > len(above.values)
    lacks_corner = above.cells[0].first > 0 and not above.from_above
    return splits or (lacks_corner and all(_PERIOD.fullmatch(cell.text) for cell in row.values))


def _starts_again(row: PlacedRow) -> bool:
    """Tell whether a row within the body brings new column headings."""
    if row.cells[-1].is_header and _is_marked(row):
        return not _is_total(row)
    if row.cells[0].first == 0 or row.from_above:
        return False
    return (
        _holds_words(row)
        and all(_PERIOD.fullmatch(cell.text) for cell in row.cells)
        and (len(row.cells) > 1 or row.cells[0].last > row.cells[0].first)
    )


def _is_total(row: PlacedRow) -> bool:
    """Tell whether header cells are only there to make a row of figures bold."""
    return any(cell.is_amount for cell in row.values)
