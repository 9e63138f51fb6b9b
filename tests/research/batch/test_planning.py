import pytest

from desktop_app.claude.catalog import Catalog
from desktop_app.formats.tables.sheet import Sheet
from desktop_app.model.errors import InvalidInput
from desktop_app.model.jobs import MOST_PARTS
from desktop_app.model.options import Options
from desktop_app.research.batch.planning import plan_batch, read_list, seems_to_have_header
from tests.support.batches import TEMPLATE, companies


def plan(sheet, template=TEMPLATE, options=None, **terms):
    return plan_batch(Catalog(), sheet, template, options or Options(), **terms)


def test_a_template_is_never_a_format_string():
    sheet = Sheet(("a.b[0]!r", "Net %"), (("{Net %}", "\\1"),))
    assert plan(sheet, "{{{a.b[0]!r}}} and {net%}").questions == ("{{Net %}} and \\1",)


@pytest.mark.parametrize(
    ("sheet", "template", "says"),
    [
        (companies(1), "Who audits {Company?", "“{”"),
        (companies(1), "Who audits {}?", "“{}”"),
        (companies(1), "Who audits {Firm}?", "can use {Company}, {Code}"),
        (Sheet(("Company", "company"), (("a", "b"),)), TEMPLATE, "More than one"),
        (Sheet(("Company", "Code"), (("", "1"),)), TEMPLATE, "No row"),
        (companies(MOST_PARTS + 1), TEMPLATE, "at most 10,000"),
    ],
)
def test_what_cannot_be_asked_is_named(sheet, template, says):
    with pytest.raises(InvalidInput) as raised:
        plan(sheet, template)
    assert says in str(raised.value)


def test_the_estimate_follows_the_options_and_is_unknown_without_prices():
    sheet, unknown = companies(10), Options(model="claude-next")
    no_search = plan(sheet, options=Options(search=False))
    assert no_search.likely_usd < plan(sheet, queued=True).likely_usd < plan(sheet).likely_usd
    assert plan(sheet, cap_usd=0.2).likely_usd == 0.2
    assert "unknown" in plan(sheet, options=unknown).notes()[0]
    with pytest.raises(InvalidInput, match="cap could not be kept"):
        plan(sheet, options=unknown, cap_usd=5)


def test_repeated_rows_are_pointed_out():
    assert plan(read_list("A\n\nB\nA\n"), "Who audits {Item}?").notes()[1:] == [
        "1 row repeats an earlier question."
    ]


@pytest.mark.parametrize(
    ("pasted", "expected"),
    [("Acme, Inc.\nBeta", False), ("Acme\nBeta", False), ("company\nAcme", True), ("Name\tCode\nA\t1", True)],
)
def test_a_pasted_list_keeps_its_first_line(pasted, expected):
    assert seems_to_have_header(pasted, TEMPLATE) is expected
