"""JSON Lines, or one JSON array of objects."""

import json
from collections.abc import Iterator
from typing import Any

from desktop_app.office.rows import BadTable, FileRow, check_size, column_key, tidy_rows


def read_json_rows(text: str) -> list[FileRow]:
    """Return a header of every key that occurs, and a row for each object."""
    names: dict[str, str] = {}
    records: list[tuple[int, dict[str, Any]]] = []
    for number, record in _values(text):
        if not isinstance(record, dict):
            raise BadTable(f'has something other than an object such as {{"name": "value"}} in row {number}.')
        cells = {}
        for name, value in record.items():
            key = column_key(name)
            names.setdefault(key, name)
            if key in cells:
                raise BadTable(f"has the key “{names[key]}” twice in row {number}.")
            cells[key] = value
        records.append((number, cells))
        check_size(len(records), len(records) * len(names))
    rows = ((number, [_cell(cells.get(key)) for key in names]) for number, cells in records)
    return tidy_rows([(0, names.values()), *rows])


def _values(text: str) -> Iterator[tuple[int, Any]]:
    if text.lstrip().startswith("["):
        yield from enumerate(_decode(text, 1), 1)
        return
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            yield number, _decode(line, number)


def _decode(text: str, first_line: int) -> Any:
    try:
        # Numbers stay as they are written, so that 1.10 does not become 1.1.
        return json.loads(text, parse_float=str, parse_int=str, parse_constant=str, strict=False)
    except json.JSONDecodeError as error:
        raise BadTable(f"is not valid JSON on line {first_line + error.lineno - 1}: {error.msg}.") from error
    except RecursionError as error:
        raise BadTable(f"is nested too deeply on line {first_line}.") from error


def _cell(value: Any) -> str:
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
