import csv
import json
from pathlib import Path

import pytest

from tests.support.blocks import text
from tests.support.commands import json_of
from tests.support.office import FILES, sample, workbook
from tests.support.pages import PageServer
from tests.support.service import Message
from tests.support.streams import document_cite


@pytest.mark.parametrize(
    ("name", "question", "count", "words"),
    [
        ("xlsx-refused.xlsx", "Who audits {Company}?", 2, "Havbris"),
        ("xlsx-merged.xlsx", "Who audits {Company} in {Country}?", 4, "Nordlaks Vest in Norway"),
        ("xlsx-filtered.xlsx", "Who audits {Company}?", 5, "495 rows are hidden"),
        ("xlsx-formulas.xlsx", "What is {Ticker}?", 0, "no saved results"),
        ("windows-1250.csv", "Who audits {Company}?", 4, "Łódź Spółka"),
    ],
)
def test_a_batch_asks_the_rows_that_its_user_sees(quotetrail, name, question, count, words):
    outcome = quotetrail("batch", str(FILES / name), "--question", question, "--dry-run")
    assert len(outcome.stdout.splitlines()) == count
    assert words in outcome.stdout + outcome.stderr


def test_check_reads_word_and_excel_from_disk_and_from_the_web(quotetrail, monkeypatch):
    monkeypatch.setenv("QUOTETRAIL_TRUSTED_HOSTS", PageServer.host)
    with PageServer() as site:
        rows = [
            (FILES / "word-superscript.docx", "The licence fee is $450", True),
            (FILES / "word-superscript.docx", "The licence fee is $4502 per seat.", False),
            (FILES / "word-struck.docx", "The price is $750 a month.", True),
            (FILES / "word-struck.docx", "The price is $900", False),
            (FILES / "word-numbering.docx", "7.1 Invoices fall due in 45 days.", True),
            (FILES / "word-checkbox.docx", "Litigation pending: ☐ Yes ☒ No", True),
            (FILES / "word-checkbox.docx", "Litigation pending: ☒ Yes ☐ No", False),
            (site.add("/a", sample("word-online.docx")), "The board met on Tuesday.", True),
            (site.add("/b", sample("xlsx-refused.xlsx")), "Havbris 2024", True),
            (FILES / "xlsx-refused.xlsx", "Havbris 2023", False),
        ]
        with Path("quotes.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([("source", "quote"), *(row[:2] for row in rows)])
        outcome = quotetrail("check", "quotes.csv", "--json")
    verdicts = [json.loads(line)["verdict"] for line in outcome.stdout.splitlines()]
    assert [(row[1], verdict == "found") for row, verdict in zip(rows, verdicts, strict=True)] == [
        row[1:] for row in rows
    ]
    assert "unchecked" not in verdicts


def test_check_keeps_the_users_columns_and_writes_no_formula(quotetrail):
    Path("a.html").write_text("<p>Sales rose;=6*7;and so on</p>")
    Path("quotes.csv").write_text("Ref,source,quote\n007,a.html,Sales rose;=6*7;and so on\n")
    quotetrail("check", "quotes.csv", "-o", "out.csv")
    quotetrail("check", "out.csv", "-o", "again.jsonl")
    lines = Path("out.csv").read_text(encoding="utf-8-sig").splitlines()
    (row,) = csv.DictReader(lines)
    assert (row["Ref"], row["verdict"]) == ("007", "found")
    assert not [cell for cells in csv.reader(lines, delimiter=";") for cell in cells if cell.startswith("=")]
    again = json.loads(Path("again.jsonl").read_text())
    assert (again["verdict"], again["cells"]["Ref"]) == ("found", "007")


def test_an_attached_workbook_is_sent_and_cited(quotetrail, service):
    Path("sales.xlsx").write_bytes(workbook([["Region", 2023, 2024], ["North", 30, 38]]))
    service.reply(
        Message([text("North sold 38 in 2024.", document_cite("| North | 30 | 38 |", "sales.xlsx"))])
    )
    answered = json_of(quotetrail("ask", "Well?", "--attach", "sales.xlsx", "--json"))
    assert answered["turns"][0]["citations"][0]["verdict"] == "found"
