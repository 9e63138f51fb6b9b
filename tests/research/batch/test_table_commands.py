"""`quotetrail batch --column`, as a real process."""

import asyncio
import sqlite3
import threading
from contextlib import closing

from desktop_app.library import listing
from desktop_app.model.conversation import BATCH
from tests.formats.readers import everything_in
from tests.support.blocks import text
from tests.support.commands import json_of, launch, run
from tests.support.pages import html_page
from tests.support.service import Message, no_views
from tests.support.streams import document_cite
from tests.support.tables import filling, requests
from tests.support.waiting import until


def firms(folder, *names):
    (path := folder / "firms.csv").write_text("\n".join(["Company", *names]))
    return path


def killed_when(is_due, *arguments):
    with launch("batch", *map(str, arguments)) as process:
        asyncio.run(until(is_due))
        process.kill()
    return json_of(run("batch", "--list", "--json"))[0]["id"]


def test_values_are_typed_and_a_table_grows_and_is_corrected(service, tmp_path):
    service.responder = filling()
    columns = ("--column", "Revenue:money", "--column", "Listed?:yes-no", "--column", "Owner")
    table = json_of(run("batch", firms(tmp_path, "A"), *columns, "--json"))
    values = table["rows"][0]["values"]
    assert [(each["text"], each["value"], len(each["citations"])) for each in values.values()] == [
        ("€362m", 362_000_000, 1),
        ("Yes", True, 1),
        ("not found", None, 0),
    ]
    assert run("batch", "--resume", table["id"], "--add-rows", firms(tmp_path, "A", "B")).returncode == 0
    assert run("batch", "--resume", table["id"], "--cell", "2:revenue").returncode == 0
    shown = run("batch", "--show", table["id"], "--cell", "1:Owner", "--correct", "The state")
    assert "Owner: The state  Corrected by you." in shown.stdout
    assert requests(service)[1:] == [("B", "Revenue", "Listed?", "Owner"), ("B", "Revenue")]
    assert run("batch", "--resume", table["id"], "--cell", "9:Owner").returncode == 2


def test_a_kill_while_answering_checking_or_adding_a_column_asks_nothing_finished_twice(
    service, site, tmp_path
):
    url = site.add("/firm", html_page("Aldous Wren has been the auditor since 2019."))
    quotes = dict.fromkeys(("Auditor", "Since"), "Aldous Wren has been the auditor since 2019.")
    answer, hang = filling(url=url, quotes=quotes), filling(url=url, quotes=quotes, hang_after=3)
    reading, released = threading.Event(), threading.Event()
    service.responder = lambda params: hang(params) if "is: B" in str(params) else answer(params)
    service.opine = lambda params: (reading.set(), released.wait(30), no_views(params))[-1]
    start = firms(tmp_path, "A", "B"), "--column", "Auditor", "--capture"
    table = killed_when(lambda: reading.is_set() and service.hanging, *start)
    released.set()
    service.responder = answer
    assert run("batch", "--resume", table).returncode == 0
    assert sorted(requests(service)) == [("A", "Auditor"), ("B", "Auditor"), ("B", "Auditor")]

    service.accepted.clear()
    service.responder, adding = hang, ("--resume", table, "--column", "Since:date")
    killed_when(lambda: len(service.accepted) == 2, *adding)
    service.responder = answer
    rows = json_of(run("batch", *adding, "--json"))["rows"]
    assert {each[1:] for each in requests(service)} == {("Since",)}
    found = [
        (cell["value"], cell["citations"][0]["verdict"]) for row in rows for cell in row["values"].values()
    ]
    assert found == [("Aldous Wren", "found"), ("2019", "found")] * 2


def test_the_library_counts_a_tables_doubts_as_the_table_does(service, tmp_path, home):
    def counts(*arguments):
        table = json_of(run("batch", *arguments, "--json"))
        with closing(sqlite3.connect(home / "library.db")) as db:
            db.row_factory = sqlite3.Row
            return table, [each.doubts for each in listing.newest(db, [BATCH])]

    service.reply(Message([text("Since: long ago\nOwner: The state")]), Message([text("Staff: 12")]))
    table, listed = counts(firms(tmp_path, "A"), "--column", "Since:date", "--column", "Owner")
    assert [table["doubted"]] == listed == [2]
    table, listed = counts("--resume", table["id"], "--column", "Staff:number")
    assert [table["doubted"]] == listed == [3]
    table, listed = counts("--show", table["id"], "--cell", "1:Since", "--correct", "2019")
    assert [table["doubted"]] == listed == [2]

    run("export", table["rows"][0]["conversation"]["id"], "-o", tmp_path / "row.md")
    assert "This fills one row" not in (tmp_path / "row.md").read_text()


def test_an_exported_table_holds_no_figure_of_an_attached_file(service, tmp_path):
    (plan := tmp_path / "plan.txt").write_text(quote := "The board asks a price of $77 million for the unit.")
    service.reply(Message([text("Price: "), text("$78 million", document_cite(quote, "plan.txt"))]))
    table = json_of(run("batch", firms(tmp_path, "A"), "--column", "Price:money", "--attach", plan, "--json"))
    assert "$77" in table["rows"][0]["values"]["Price"]["remark"]
    for path in (tmp_path / "out.csv", tmp_path / "out.xlsx"):
        run("batch", "--show", table["id"], "-o", path)
        written = everything_in(path.read_bytes())
        assert ("Doubted." in written, "$77" in written) == (True, False)
