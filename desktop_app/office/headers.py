"""Finds the header among the rows of a file: below titles and comments, and in one row or several."""

from collections.abc import Sequence
from itertools import zip_longest
from statistics import median_low

from desktop_app.office.rows import FileRow, column_key

HEADER_WITHIN = 50
"""How many rows, blank ones aside, are searched for the header."""
_DEEPEST = 3


def from_header(rows: Sequence[FileRow], wanted: Sequence[str]) -> list[FileRow]:
    """Return the header, as one row, and the rows below it."""
    named = named_header(rows, wanted)
    at = likely_header(rows) if named is None else named
    for start, depth, header in _stacked_headers(rows):
        is_the_header = start <= at < start + depth or (named is None and bool(wanted))
        if is_the_header and _has_all(header, wanted):
            return [header, *rows[start + depth :]]
    return list(rows[at:])


def holds_names(rows: Sequence[FileRow], wanted: Sequence[str]) -> bool:
    """Tell whether names are wanted, and the rows have a header with all of them."""
    if named_header(rows, wanted) is not None:
        return True
    return bool(wanted) and any(_has_all(header, wanted) for _, _, header in _stacked_headers(rows))


def _has_all(header: FileRow, wanted: Sequence[str]) -> bool:
    return set(map(column_key, wanted)) <= set(map(column_key, header.cells))


def _stacked_headers(rows: Sequence[FileRow]) -> list[tuple[int, int, FileRow]]:
    """Return the position, depth and names of each header of several rows, the deepest first."""
    found = []
    for start in range(min(len(rows), likely_header(rows) + _DEEPEST)):
        for depth in range(_DEEPEST, 1, -1):
            if start + depth < len(rows) and (header := _joined(rows[start : start + depth])):
                found.append((start, depth, header))
    return found


def _joined(rows: Sequence[FileRow], *, is_whole: bool = True) -> FileRow | None:
    """Make `Revenue` over `2023` and `2024` into `Revenue 2023` and `Revenue 2024`.

    Two rows are one header only if a name stands over several columns, and some column has a name in
    just one of them, and no other column has two. A row of data under a header never looks like that.
    """
    upper = rows[0]
    lower = rows[1] if len(rows) == 2 else _joined(rows[1:], is_whole=False)
    if lower is None or rows[1].number != upper.number + 1:
        return None
    pairs = list(zip_longest(upper.cells, lower.cells, fillvalue=""))
    names: list[str] = []
    has_group = has_single = False
    while len(names) < len(pairs):
        above, below = pairs[len(names)]
        width = _group_width(pairs, len(names), upper.widths) if above and below not in ("", above) else 0
        if width == 1:
            return None
        if width:
            names += [f"{above} {name}".strip() for _, name in pairs[len(names) : len(names) + width]]
            has_group = True
        else:
            names.append(above or below)
            has_single = has_single or bool(above or below)
    # A lone cell at the left is a title.
    is_title = upper.filled == 1 and next(bool(above) for above, below in pairs if above or below)
    is_header = has_group and (not is_whole or (has_single and not is_title))
    return FileRow(upper.number, names) if is_header else None


def _group_width(pairs: Sequence[tuple[str, str]], first: int, merged: dict[int, int]) -> int:
    """Count the columns under a name. Where nothing is merged, as in CSV, it reaches to the next name."""
    if merged:
        return max(merged.get(first, 1), 1)
    end = first + 1
    while end < len(pairs) and not pairs[end][0] and pairs[end][1]:
        end += 1
    return end - first


def named_header(rows: Sequence[FileRow], wanted: Sequence[str]) -> int | None:
    """Return the position of the first row that holds every wanted name."""
    keys = {column_key(name) for name in wanted}
    found = [at for at, row in enumerate(rows[:HEADER_WITHIN]) if keys <= set(map(column_key, row.cells))]
    if not keys or not found or (len(keys) == 1 and _is_inside_table(rows, found)):
        return None
    # A title can be the same word as a column.
    likely = likely_header(rows)
    return likely if likely in found and rows[found[0]].filled == 1 else found[0]


def _is_inside_table(rows: Sequence[FileRow], found: Sequence[int]) -> bool:
    """Tell whether a supposed header is a row of data.

    A single name can also be a value, as `Company` is in a column of legal forms.
    """
    row, above = rows[found[0]], rows[max(found[0] - 2, 0) : found[0]]
    if not above or above[-1].number + 1 < row.number:
        return False
    full_rows_above = sum(each.filled >= row.filled > 1 for each in above)
    return full_rows_above == 2 or (full_rows_above == 1 and len(found) > 1)


def likely_header(rows: Sequence[FileRow]) -> int:
    """Return the position of the first row that is no title, comment or line of group names."""
    top = rows[:HEADER_WITHIN]
    usual = median_low(row.filled for row in top[len(top) // 2 :]) if top else 0
    for at, row in enumerate(top[:-1]):
        below = top[at + 1]
        is_comment = row.filled == 1 and row.cells[0].startswith("# ")
        stands_apart = below.number > row.number + 1 and below.filled > row.filled
        if row.filled * 2 > usual and not is_comment and not stands_apart:
            return at
    return 0
