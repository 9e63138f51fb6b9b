import io

import openpyxl
import pytest

from desktop_app.formats.tables.quotes import QuoteRow, read_quote_table
from tests.formats.readers import everything_in
from tests.formats.samples import PAGE, TRADE, UNCITED, exported, harbour, whole
from tests.support.blocks import cite, conversation_of, text


def records(sheet):
    header, *rows = sheet.values
    return [dict(zip(header, row, strict=True)) for row in rows]


def test_the_workbook_has_a_row_for_each_citation_and_a_search_log():
    evidence, log = openpyxl.load_workbook(io.BytesIO(exported(".xlsx", whole(harbour()))))
    rows = [row for row in records(evidence) if row["Source"]]
    unsourced = [row for row in records(evidence) if row["Verdict"] == "no source"]
    assert [(row["No."], row["Verdict"], row["Decision"]) for row in rows] == [
        ("1", "found", None),
        ("2", "found", None),
        ("1", "found", "accepted"),
        ("3", "unchecked", "rejected"),
    ]
    assert (rows[1]["Missing figures"], rows[1]["SHA-256"]) == ("18%", PAGE.sha256)
    assert [cell.hyperlink.target for cell in evidence["G"] if cell.hyperlink][1] == TRADE
    assert (evidence.auto_filter.ref, evidence.freeze_panes) == (f"A1:S{5 + len(unsourced)}", "A2")
    assert {row["What was checked"] for row in unsourced} == {"No source is cited for this statement."}
    assert [cell.value for cell in evidence[1][:4]] == ["Claim", "Verdict", "Support", "Decision"]
    assert sum(evidence.column_dimensions[letter].width for letter in "ABCD") < 100
    *_, uncited, failed = records(log)
    assert (uncited["Address"], uncited["Cited as"]) == (UNCITED, "not cited")
    assert failed["Outcome"].startswith("Failed")


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_check_reads_it_back(suffix):
    cited = cite(TRADE, "- Costs &amp; fees\n\nfell by <strong>5</strong>; then ro...")
    conversation = conversation_of([text("=5 is **the** fall", cited), text("\n\nSales rose 9% in 2026.")])
    assert "Sales rose 9% in 2026." in everything_in(exported(suffix, whole(conversation)))
    assert read_quote_table(f"evidence{suffix}", exported(suffix, whole(conversation))).rows == [
        QuoteRow(TRADE, "- Costs & fees\n\nfell by 5; then ro...", "=5 is the fall", "Question 1?")
    ]
