import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from desktop_app.evidence.exhibit import Exhibit
from desktop_app.model.checks import Difference, Reason, Verdict
from tests.benchmarks.evidence import examine, quote_pages
from tests.support.corpus import needs_corpus
from tests.support.pages import html_file, pdf_file

SALES = "Sales at the Tromsø yard rose 18% to $1.25bn in 2025–26, with 1,400 staff on 12 sites."
PAGE = Exhibit(
    html_file(
        "<h1>Norvane’s year</h1>",
        SALES,
        "The board was unable to agree on a dividend, and the chair said “we can’t promise one”.",
        "The margin in the repair business was -4% and the result was (300) in the period.",
        "<table><tr><td>Bergen<td>41<td>7.5%<tr><td>Oslo<td>63<td>9.25%<tr><td>Bodø<td>8<td>3%</table>",
        "The outlook for the ferry market is not expected to improve.",
        "公司去年的收入增长了百分之八，利润没有变化。",
        head='<meta name="description" content="A shipbuilder reports on a mixed year.">',
    )
)


@pytest.mark.parametrize(
    "quote",
    [
        SALES,
        "SALES at the <strong>Tromsø</strong> yard rose 18 % to $1.25bn in 2025-26",
        "Norvane&#x27;s year · Sales at the Tromsø yard rose 1...",
        "Norvane's yearSales at the Tromsø yard",
        "... Sales at the Tromsø yard ... The outlook for the ferry market",
        "BREAKING NEWS: Norvane's year\n\nThe board was unable to agree",
        "The [board](https://norvane.example/board) was **unable** to agree",
        "| Oslo | 63 | 9.25% |",
        "Bergen · 41 · 7.5% · Bodø · 8 · 3%",
        "A shipbuilder reports on a mixed year.",
        "收入增长了百分之八",
    ],
)
def test_a_true_quote_is_found(quote):
    assert examine(PAGE, quote).verdict is Verdict.FOUND


@pytest.mark.parametrize(
    "quote",
    [
        SALES.replace("18%", "8%"),
        SALES.replace("18%", "1.8%"),
        SALES.replace("18%", "18"),
        SALES.replace("1.25", "125"),
        SALES.replace("1,400", "1.400"),
        SALES.replace("$", "£"),
        "8% to $1.25bn in 2025–26, with 1,400 staff",
        "400 staff on 12 sites.",
        "Sales at the Tromsø yard rose 18% to $1.2",
        "Sales at the Tromsø yard rose 18% to $1.25",
        "able to agree on a dividend",
        "a dividend, and the chair said “we can",
        "The margin in the repair business was 4%",
        "4% and the result was (300) in the period",
        "and the result was 300 in the period",
        "The outlook for the ferry market is expected to improve.",
        "The outlook for the ferry market is ... expected to improve.",
        "The outlook for the ferry market is · expected to improve.",
        "The outlook for the ferry market ... Sales at the Tromsø yard",
        "Bergen | 41 | 9.25%",
        "Bergen | 4 | 17.5%",
        "Bergen 417.5%",
        "公司去年的收入增长了百分之八，利润有变化。",
    ],
)
def test_an_altered_quote_is_never_found(quote):
    assert examine(PAGE, quote).verdict in (Verdict.CHANGED, Verdict.ABSENT)


@given(
    st.sampled_from([digit.start() for digit in re.finditer(r"\d", SALES)]), st.text("0123456789", max_size=2)
)
def test_any_change_to_a_digit_is_a_change(at, digits):
    quote = SALES[:at] + digits + SALES[at + 1 :]
    assert examine(PAGE, quote).verdict is (Verdict.FOUND if quote == SALES else Verdict.CHANGED)


@given(st.text())
def test_any_text_can_be_looked_for(quote):
    finding = examine(PAGE, SALES[:30] + quote)
    assert all(0 <= start < end <= len(PAGE.page.text) for start, end in finding.spans)


def test_a_changed_quote_names_the_words_that_differ():
    finding = examine(PAGE, "Sales at the Tromsø yard rose 8% to $1.25bn in 2025–26, with 1,400 sta...")
    assert finding.differences == (Difference("8%", "18%"),)
    finding = examine(PAGE, "The outlook for the ferry market is expected to improve.")
    assert finding.differences == (Difference("", "not"),)


def test_a_cut_quote_is_highlighted_to_the_end_of_its_word():
    finding = examine(PAGE, "the chair said &quot;we can&#x27;t prom...")
    assert finding.passage == "the chair said “we can’t promise"
    assert PAGE.page.text[slice(*finding.spans[0])] == finding.passage
    assert finding.before.endswith("dividend, and ")
    assert finding.after.startswith(" one”.")


def test_a_quote_from_elsewhere_is_absent_and_an_empty_one_unchecked():
    assert examine(PAGE, "The airline ordered forty new aircraft in the spring.").verdict is Verdict.ABSENT
    assert examine(PAGE, " ... ").reason is Reason.EMPTY_QUOTE


def test_the_named_sheet_is_preferred():
    exhibit = Exhibit(pdf_file("Costs fell sharply.", "", "Costs fell\nsharply."))
    assert [exhibit.examine("Costs fell sharply.", sheet, "", "").sheet for sheet in (None, 2, 9)] == [
        0,
        2,
        0,
    ]


@needs_corpus
def test_no_altered_or_absent_quote_in_the_corpus_is_found():
    for _, file, cases in quote_pages():
        exhibit = Exhibit(file)
        for case in cases:
            assert case["expect"] == "found" or examine(exhibit, case["quote"]).verdict != "found", case["id"]
