"""Short ways to make a table, answer its rows, and read its cells."""

from desktop_app.model.conversation import Conversation
from desktop_app.model.table.columns import read_column, read_request, write_request
from desktop_app.model.turn import Status, Turn
from tests.support.blocks import cite, result, results, text, use
from tests.support.service import Message, question_in

COLUMNS = tuple(
    map(read_column, ("Auditor", "Since:date", "Revenue:money", "Staff:number", "Listed?:yes-no"))
)
VALUES = {"Auditor": "Aldous Wren", "Since": "2019", "Revenue": "€362m", "Staff": "1,840", "Listed?": "Yes"}
URL = "https://source.example/report"


def row_of(*answers, columns=COLUMNS, status=Status.COMPLETE):
    """A row that was asked once for each list of blocks."""
    conversation, question = Conversation(), write_request("Who audits Norvane?", "Norvane", columns)
    for blocks in answers:
        conversation.add(Turn(question=question, blocks=blocks, status=status))
    return conversation


def filling(values=VALUES, url=URL, quotes=None, **how):
    """Answer the columns that a request asks for, each with a citation."""

    def answer(params):
        blocks = [use("facts"), results(result(url))]
        for name in (column.name for column in read_request(question_in(params)).columns):
            quote = (quotes or {}).get(name, f"The {name} is given.")
            said = text(values[name], cite(url, quote)) if name in values else text("not found")
            blocks += [text(f"{name}: "), said, text("\n")]
        return Message(blocks, **how)

    return answer


def requests(service):
    """List the subject and the columns of each request."""
    read = (read_request(question_in(params)) for params in service.accepted)
    return [(each.subject, *(column.name for column in each.columns)) for each in read]


async def texts(research, batch_id):
    rows = await research.batches.rows(batch_id)
    return [{name: cell.text for name, cell in row.values.items()} for row in rows]
