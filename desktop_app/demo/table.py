"""The demo's table. Each row has prepared lines, of which a request gets those that it asks for."""

from functools import cache

import msgspec
from msgspec import structs

from desktop_app.demo.content import PreparedExchange, Topic
from desktop_app.model.table.columns import NOT_FOUND, CellRequest, name_key, read_column, read_request
from desktop_app.system.bundled import resource

SAMPLE_QUESTION = "Key facts on {Company}"
SAMPLE_COLUMNS = tuple(map(read_column, ("Auditor", "Since:date", "Revenue 2026:money", "Employees:number")))


def look_up_row(question: str) -> tuple[Topic, PreparedExchange] | None:
    """Find the prepared answer to a request for cells."""
    request = read_request(question)
    for row in _rows().exchanges if request else ():
        if request and name_key(row.question) == name_key(request.subject):
            return _rows(), _as_asked(row, request)
    return None


@cache
def _rows() -> Topic:
    return msgspec.toml.decode(resource("demo", "table.toml").read_bytes(), type=Topic)


def _as_asked(row: PreparedExchange, request: CellRequest) -> PreparedExchange:
    known = {
        name_key(name): value for name, _, value in (line.partition(": ") for line in row.answer.splitlines())
    }
    lines = (f"{each.name}: {known.get(name_key(each.name), NOT_FOUND)}" for each in request.columns)
    return structs.replace(row, answer="\n".join(lines), again=row.again and _as_asked(row.again, request))
