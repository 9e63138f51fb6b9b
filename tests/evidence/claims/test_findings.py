"""What a finding tells besides its conflicts, and how several cited pages bear on one claim."""

import pytest

from desktop_app.evidence.claims.report import conclude, unread
from desktop_app.evidence.indexed_page import IndexedPage
from desktop_app.model.check_wording import finding_summary
from desktop_app.model.checks import Opinion, Reason, Stance, Support
from desktop_app.model.costs import total_cost
from desktop_app.model.standing import support_of
from tests.benchmarks.evidence import examine
from tests.support.pages import html_file

SALES = "Sales rose 5% to $210 million, from $200 million."
YARD = "The yard in Aldport launched eleven ferries during the year, its best result so far."
PAGE = IndexedPage(html_file("Menu", SALES, "The weather was mild.", YARD))


def test_the_closest_sentences_come_first_whatever_was_quoted():
    finding = examine(PAGE, "Menu", "Aldport's yard launched 11 ferries.")
    assert finding.closest[0].text == PAGE.page.text[slice(*finding.closest[0].span)] == YARD


def test_a_cut_quote_is_completed_and_a_whole_one_is_not():
    assert examine(PAGE, "The yard in Aldport launched elev...").whole_quote == YARD
    assert examine(PAGE, YARD).whole_quote is None


def test_figures_and_conflicts_lead_to_their_places():
    finding = examine(PAGE, SALES, "Sales fell 5% to $0.21bn.")
    spans = [each.span for each in (*finding.figures, *finding.conflicts)]
    assert [PAGE.page.text[slice(*span)] for span in spans] == ["5%", "$210 million", "rose 5%"]
    assert finding_summary(finding).startswith("The page says rose 5%. The claim says fell 5%.")


def test_a_figure_that_follows_from_two_others_is_missing_but_not_doubted():
    finding = examine(PAGE, SALES, "Sales gained $10 million.")
    assert (finding.missing_figures, support_of(finding)) == (["$10 million"], Support.QUOTED)
    assert support_of(examine(PAGE, SALES, "Sales gained $13 million.")).is_doubted


@pytest.mark.parametrize(
    ("claim", "question", "names"),
    [
        ("With help from Siemens, the yard launched ferries.", "", ("Siemens",)),
        ("With help from Siemens, the yard launched ferries.", "What does Siemens do?", ()),
        ("Record Output: the yard launched ferries.", "", ()),
    ],
)
def test_a_name_that_the_page_lacks_is_noticed(claim, question, names):
    assert examine(PAGE, YARD, claim, question).missing_names == names


@pytest.mark.parametrize(
    ("claim", "support"),
    [
        ("Sales rose 5%.", Support.QUOTED),
        ("Sales fell 5%.", Support.DIFFERS),
        ("Penguins nest on volcanic beaches.", Support.UNBACKED),
        ("", Support.UNCHECKED),
    ],
)
def test_a_claim_without_a_quote_is_held_against_the_closest_sentences(claim, support):
    assert support_of(examine(PAGE, "", claim)) is support


def test_an_objection_falls_if_another_citation_has_the_words():
    claim, other = "Sales rose 7%.", "Sales rose 7% at constant prices."
    ours = PAGE.examine(SALES, None, claim, "")
    read = IndexedPage(html_file(other)).examine(other, None, claim, "")
    for second in (read, unread(Reason.BLOCKED, claim, other)):
        assert conclude(claim, [ours, second])[0].conflicts == ()
    assert conclude(claim, [ours, unread(Reason.BLOCKED, claim, "Costs fell.")])[0].conflicts


@pytest.mark.parametrize(
    ("claim", "stance", "support"),
    [
        ("Sales rose 5%.", Stance.SUPPORTS, Support.BACKED),
        ("Sales rose 5%.", Stance.CONTRADICTS, Support.DIFFERS),
        ("Sales fell 5%.", Stance.SUPPORTS, Support.DIFFERS),
        ("Sales rose 5% at 77 shops.", Stance.SUPPORTS, Support.UNBACKED),
    ],
)
def test_an_opinion_raises_a_doubt_but_never_clears_one(claim, stance, support):
    opinion = Opinion(stance, "", SALES, True, "a model", total_cost([]))
    assert support_of(examine(PAGE, SALES, claim), opinion) is support
