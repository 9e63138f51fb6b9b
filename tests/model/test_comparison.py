import pytest

from desktop_app.model.comparison import compare
from tests.support.blocks import cite, conversation_of, text


def compared(old, new):
    one, other = (conversation_of(each if isinstance(each, list) else [text(each)]) for each in (old, new))
    return compare(one.tip, one.answer(one.tip), other.tip, other.answer(other.tip))


def table(*rows):
    return "\n".join(["| Firm | 2025 | 2026 |", "|---|---|---|", *(f"| {' | '.join(row)} |" for row in rows)])


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("Revenue was $1.2bn.", "Sales came to $1,200 million.", []),
        ("The margin is 18%, on sales of $4m.", "On sales of $4m, the margin is 8%.", ["18% → 8%"]),
        ("Growth was +3%.", "Growth was -3%.", ["+3% → -3%"]),
        ("Aldous Wren, since 2019.", "Aldous Wren, since 2021.", ["2019 → 2021"]),
        ("42%", "45%", ["42% → 45%"]),
        ("Its margin is 12%.", "It employs 4,000 people.", ["4,000 is new", "12% is gone"]),
        ("The margin is 12%.", "Inflation reached 4%.", ["4% is new", "12% is gone"]),
        (
            "Last year Alpha had total revenue of $10m. Last year Beta had total revenue of $20m.",
            "Last year Beta had total revenue of $10m. Last year Alpha had total revenue of $20m.",
            ["$20m → $10m", "$10m → $20m"],
        ),
        (
            table(("Alpha", "$5", "$6"), ("Beta", "$7", "$8")),
            table(("Beta", "$7", "$9"), ("Gamma", "$1", "$2"), ("Alpha", "$5", "$6")),
            ["$8 → $9", "$1 is new", "$2 is new"],
        ),
        ("LFP costs $70 per kWh.", "Sodium costs $82 per kWh. LFP is at $70.", ["$82 is new"]),
        ("Alpha has a margin of 12%.", "Beta has a margin of 30%.", ["30% is new", "12% is gone"]),
        (
            table(("Alpha", "$5", "$6")),
            table(("Beta", "$7", "$9")),
            ["$7 is new", "$9 is new", "$5 is gone", "$6 is gone"],
        ),
        ("Alpha's margin is 12%.", "The margin of Alpha has risen to 14%.", ["12% → 14%"]),
        ("收入增长了12%。", "收入增长了15%。", ["12% → 15%"]),
    ],
)
def test_figures_are_paired_by_what_they_are_about(old, new, expected):
    assert list(map(str, compared(old, new).figures)) == expected


def test_sources_that_are_new_or_gone():
    kept, gone, new = (cite(f"https://{name}.example") for name in ("kept", "gone", "new"))
    comparison = compared([text("A.", kept, gone)], [text("A.", new, kept)])
    assert [each.site for each in (*comparison.new_sources, *comparison.gone_sources)] == [
        "new.example",
        "gone.example",
    ]
    assert (comparison.lost_quotes, comparison.unchecked_quotes) == ((), 2)


def test_other_words_are_never_called_the_same_answer():
    assert compared("Aldous Wren.", "Corvin Hale.").summary() == "Other words, same figures and sources"
