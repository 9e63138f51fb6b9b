import msgspec

from desktop_app.evidence.reading.grid import GridCell, build_grid
from desktop_app.evidence.reading.plain import page_of
from desktop_app.model.pages.page import LineKind, Page


def cell_at(page, text):
    start = page.text.index(text)
    return next(page.cells(start, start + 1))


def page_with(rows, before=(), after=()):
    above, below = ([(LineKind.PARAGRAPH, text) for text in texts] for texts in (before, after))
    return page_of("", [*above, build_grid(rows), *below])


def meaning(page, text):
    cell = cell_at(page, text)
    assert page.text[cell.start : cell.end] == cell.text
    return cell.row_heading, cell.column_headings


def test_spans_keep_cells_under_a_header_of_two_rows():
    page = page_with(
        [
            [GridCell("Region", rows=2), GridCell("Unit", rows=2), GridCell("Revenue", columns=2)],
            ["2023", "2024"],
            [GridCell("North", rows=2), "Pumps", "31", "38"],
            ["Valves", "11", "14"],
            ["South", "Pumps", GridCell("77", columns=2)],
        ]
    )
    assert page.text.split("\n")[1:4] == ["\t\t2023\t2024", "North\tPumps\t31\t38", "\tValves\t11\t14"]
    assert page.kinds == "ttrrr"
    assert meaning(page, "14") == ("North Valves", ("Revenue", "2024"))
    assert meaning(page, "77") == ("South Pumps", ("Revenue", "2023", "2024"))
    assert not list(page.cells(0, 1))
    assert msgspec.msgpack.decode(msgspec.msgpack.encode(page), type=Page) == page


def test_a_filing_has_its_signs_rejoined_and_its_unit_kept():
    page = page_with(
        [
            ["", "", GridCell("Year ended June 30,", columns=6)],
            ["", "", GridCell("2024", columns=2), "", "", GridCell("2023", columns=2)],
            ["Operations:"],
            ["Sales", "", "$", "1,200", "", "", "$", "(950", ")"],
            ["Costs", "", "", "800", "", "", GridCell("700", columns=2)],
        ],
        before=["Sales grew.", "Statement of income", "(In millions)"],
    )
    assert page.text.endswith("Sales\t$1,200\t$(950)\nCosts\t800\t700")
    assert meaning(page, "800") == ("Costs", ("Year ended June 30,", "2024"))
    cell = cell_at(page, "950")
    assert (cell.section, cell.column_headings[-1]) == ("Operations:", "2023")
    assert cell.caption == "Statement of income (In millions)"


def test_headings_change_within_a_table():
    rows = [["", "2024", "2023"], ["Sales", "55", "66"], ["", "2022", "2021"], ["Sales", "77", "88"]]
    page = page_with(rows, after=["Note: figures in thousands."])
    assert [meaning(page, text)[1] for text in ("66", "88")] == [("2023",), ("2021",)]
    assert [cell.text for cell in page.cells(page.text.index("66"), page.text.index("88"))] == [
        *("66", "Sales", "77")
    ]
    assert page.tables[0].caption == "Note: figures in thousands."


def test_names_and_values_have_no_header():
    page = page_with([["Founder", "Ada Marsh"], ["Seat", "Leeds"], ["Staff", "410"]])
    assert meaning(page, "Ada") == ("Founder", ())


def test_a_rank_is_not_the_whole_heading():
    page = page_with([["#", "Maker", "Cells"], ["1", "Voltara", "900"], ["2", "Kestrel", "750"]])
    assert meaning(page, "750") == ("2 Kestrel", ("Cells",))


def test_an_empty_table_adds_nothing():
    assert page_with([[], ["", ""]]) == Page("", "", "")
