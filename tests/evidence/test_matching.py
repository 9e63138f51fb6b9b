import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from desktop_app.evidence.indexed_page import IndexedPage
from desktop_app.model.checks import Difference, Reason, Verdict
from tests.benchmarks.evidence import examine, quote_pages
from tests.support.corpus import needs_corpus
from tests.support.pages import html_file, pdf_file

SALES = "Sales at the Tromsø yard rose 18% to $1.25bn in 2025–26, with 1,400 staff on 12 sites."
PAGE = IndexedPage(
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


TABLE = (
    "<table><tr><td>Net revenue<td>$<td>4,812<td>4,377<tr><td>Cost of goods sold<td>2,101<td>(950<td>)"
    "<tr><td>Restructuring<td>—<td>41<tr><td>Alpha<td>Buy<tr><td>Beta<td>Sell</table>"
)


@pytest.mark.parametrize(
    ("page", "true", "altered"),
    [
        (TABLE, "Restructuring | — | 41", "Restructuring | 41 | —"),
        (TABLE, "Net revenue | $ | 4,812", "Net revenue ... 2,101"),
        (TABLE, "Cost of goods sold 2,101 ( 950 )", "Cost of goods sold 2,101 950"),
        (TABLE, "Beta | Sell", "Alpha | Sell"),
        ("It was cut to BBB- in May.", "It was cut to BBB– in May", "It was cut to BBB+ in May"),
        ("It was cut to BBB- in May.", "It was cut to BBB-", "It was cut to BBB"),
        ("Growth was − 3.1% in May.", "Growth was -3.1% in May", "Growth was 3.1% in May"),
        ("The result was -EUR 40m.", "The result was −EUR 40m", "The result was EUR 40m"),
        ("The result was -₹450 crore.", "result was -₹450 crore", "result was ₹450 crore"),
        ("営業利益は△1,200百万円となった。", "営業利益は△1,200百万円", "営業利益は1,200百万円"),
        ("The firm raised $5 million in May.", "The firm raised $5 ...", "The firm raised $5"),
        ("The firm raised $5 million in May.", "The firm ... in May", "The firm raised $5 ... in May"),
        ("It holds HK$9 million in bonds.", "HK$9 million in bonds", "$9 million in bonds"),
        ("It has <5% of the market.", "<5% of the market", "5% of the market"),
        ("There is no weakness in controls.", "... weakness in controls", "weakness in controls"),
        ("Non-recurring costs were high.", "costs were high", "recurring costs were high"),
        ("Sales rose 4%, and costs rose 38%.", "Sales ... costs rose 38%", "Sales rose ... 38%"),
        (
            "We do not, at this stage of the review, expect to raise capital.",
            "We do not ... expect to raise capital",
            "We do ... expect to raise capital",
        ),
    ],
)
def test_what_changes_the_sense_changes_the_verdict(page, true, altered):
    indexed = IndexedPage(html_file(page))
    assert [examine(indexed, quote).verdict for quote in (true, altered)] == [Verdict.FOUND, Verdict.CHANGED]


def test_a_word_cut_off_the_edge_of_a_quote_is_named():
    indexed = IndexedPage(html_file("The auditor saw no weakness in the sum of $5 million."))
    assert examine(indexed, "weakness in the sum of $5").differences == (
        Difference("", "no"),
        Difference("", "million"),
    )


def test_a_quote_reads_on_past_a_running_header_and_footer():
    bodies = ("Demand is firm.\nThe costs of the yard will rise by", "7% in the year.\nThat is all.")
    indexed = IndexedPage(
        pdf_file(*(f"Annual Report\n{body}\nPage {at}" for at, body in enumerate(bodies, 11)))
    )
    finding = examine(indexed, "The costs of the yard will rise by 7% in the year.")
    assert finding.verdict is Verdict.FOUND
    assert finding.passage == "The costs of the yard will rise by … 7% in the year."
    finding = examine(indexed, "The costs of the yard will rise by 9% in the year.")
    assert finding.differences == (Difference("9%", "7%"),)
    assert examine(indexed, "Annual Report Demand is firm.").verdict is Verdict.FOUND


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


def test_the_named_pdf_page_is_preferred():
    indexed = IndexedPage(pdf_file("Costs fell sharply.", "", "Costs fell\nsharply."))
    assert [indexed.look_for("Costs fell sharply.", pdf_page).pdf_page for pdf_page in (None, 2, 9)] == [
        0,
        2,
        0,
    ]


@needs_corpus
def test_no_altered_or_absent_quote_in_the_corpus_is_found():
    for _, file, cases in quote_pages():
        indexed = IndexedPage(file)
        for case in cases:
            assert case["expect"] == "found" or examine(indexed, case["quote"]).verdict != "found", case["id"]


@pytest.mark.parametrize(
    ("on_page", "altered"),
    [
        ("The plant delivers 40 MW to the grid.", "The plant delivers 40 mW to the grid."),
        ("The sample held 10⁶ cells in all.", "The sample held 106 cells in all."),
        ("The firm is not able to pay its debts.", "The firm is notable to pay its debts."),
        ("The balance was 1.200- at the year end.", "The balance was 1.200 at the year end."),
        ("The fine came to 1 200 000 kronor.", "The fine came to 1 200"),
        ("The fine came to two hundred thousand kronor.", "The fine came to two hundred"),
    ],
)
def test_case_spacing_and_edges_count_where_they_change_the_meaning(on_page, altered):
    page = IndexedPage(html_file(SALES, on_page))
    assert examine(page, on_page).verdict is Verdict.FOUND
    assert examine(page, altered).verdict is Verdict.CHANGED
