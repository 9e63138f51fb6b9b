import pytest

from desktop_app.evidence.indexed_page import IndexedPage
from desktop_app.model.checks import Place
from tests.benchmarks.evidence import examine
from tests.support.pages import html_file


@pytest.mark.parametrize(
    ("page", "claim", "missing"),
    [
        ("The iPhone 15 sold well.", "The iPhone 16 sold well.", ["iPhone 16"]),
        ("The new phone sold well.", "The iPhone 16 sold well.", []),
        ("It flies the A320neo.", "It flies the A380.", ["A380"]),
        ("It flies the A320neo and a 5-year-old jet.", "It flies the A320.", []),
        ("Boeing's 737 and the Boeing 787.", "The Boeing 737.", []),
        ("Its 5G network.", "It has a 6G network.", ["6G"]),
        ("Scope 1, 2 and 3 emissions.", "Its Scope 3 emissions.", []),
        ("Phase III follows Phase 2.", "A Phase 3 trial.", []),
        ("Third-quarter sales beat Q2.", "Q3 beat the second quarter.", []),
        ("Third-quarter sales beat 2Q.", "Q4 was better.", ["Q4"]),
        ("In the three months ended 30 June, sales beat Q1.", "Q2 was better.", []),
        ("It has 95 stores and 1,249 employees.", "It has 1,249 stores.", ["1,249 stores"]),
        ("It has 95 stores and 12 outlets.", "It has 12 stores.", []),
        ("It has 1,249 workers and 30 employees.", "It has 1,249 employees.", []),
    ],
)
def test_a_number_is_held_to_the_word_that_goes_with_it(page, claim, missing):
    assert examine(IndexedPage(html_file(page)), page, claim).missing_figures == missing


def test_a_name_from_the_question_is_exempt():
    indexed = IndexedPage(html_file("The iPhone 15 sold well in Q2."))
    assert not examine(indexed, "", "The iPhone 16 sold well in Q3.", "Q3 sales of the iPhone 16?").figures


def test_a_passage_takes_the_scale_of_its_own_table():
    prose = "The notes are part of these statements. " * 10
    tables = [f"<table><tr><td>{row}<td>450<td>7</table>" for row in ("Shares", "Sales")]
    indexed = IndexedPage(html_file("(in thousands)", tables[0], prose, "(in millions)", tables[1]))
    finding = examine(indexed, "Sales | 450", "Sales were $450m, not $450,000.")
    assert [check.place for check in finding.figures] == [Place.PASSAGE, Place.ELSEWHERE]
