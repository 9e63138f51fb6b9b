import io

import openpyxl
import pytest

from desktop_app.formats.tables.quotes import QuoteRow, read_quote_table
from tests.formats.samples import PAGE, TRADE, UNCITED, exported, harbour, whole
from tests.support.blocks import cite, conversation_of, text


def records(sheet):
    header, *rows = sheet.values
    return [dict(zip(header, row, strict=True)) for row in rows]


def test_the_workbook_has_a_row_for_each_citation_and_a_search_log():
    evidence, log, unsourced = openpyxl.load_workbook(io.BytesIO(exported(".xlsx", whole(harbour()))))
    rows = records(evidence)
    assert [(row["No."], row["Verdict"], row["Decision"]) for row in rows] == [
        ("1", "found", None),
        ("2", "found", None),
        ("1", "found", "accepted"),
        ("3", "unchecked", "rejected"),
    ]
    assert (rows[1]["Missing figures"], rows[1]["SHA-256"]) == ("18%", PAGE.sha256)
    assert evidence["C3"].hyperlink.target == TRADE
    assert (evidence.auto_filter.ref, evidence.freeze_panes) == ("A1:R5", "A2")
    assert {row["What was checked"] for row in records(unsourced)} == {
        "No source is cited for this statement."
    }
    *_, uncited, failed = records(log)
    assert (uncited["Address"], uncited["Cited as"]) == (UNCITED, "not cited")
    assert failed["Outcome"].startswith("Failed")


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_check_reads_it_back(suffix):
    cited = cite(TRADE, "- Costs &amp; fees\n\nfell by <strong>5</strong>; then ro...")
    conversation = conversation_of([text("=5 is **the** fall", cited)])
    assert read_quote_table(f"evidence{suffix}", exported(suffix, whole(conversation))).rows == [
        QuoteRow(TRADE, "- Costs & fees\n\nfell by 5; then ro...", "=5 is the fall", "Question 1?")
    ]
