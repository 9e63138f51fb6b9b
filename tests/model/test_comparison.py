import pytest

from desktop_app.model.checks import Decision, Review
from desktop_app.model.cited_text import CitedAnswer
from desktop_app.model.comparison import carried_reviews, compare
from desktop_app.text.changes.redline import as_plain_text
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
    assert compared("It went well.", "All was fine.").summary() == "Other words, same figures and sources"


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("The policy rate is 2.5%.", "The policy rate is 2%.", ["2.5% → 2%"]),
        ("The rate is 10.25%.", "The rate is 10%.", ["10.25% → 10%"]),
        ("It raised $2.4bn.", "It raised $2bn.", ["$2.4bn → $2bn"]),
        ("It made a profit of $40m.", "It made a loss of $40m.", ["profit → loss"]),
        (
            "Sales rose 5% and costs fell 2%.",
            "Sales fell 5% and costs rose 2%.",
            ["rose → fell", "fell → rose"],
        ),
        ("Alpha has 30% and Beta has 20%.", "Alpha has 20% and Beta has 30%.", ["30% → 20%", "20% → 30%"]),
        ("Alpha holds 30% of it, Beta 20%.", "Beta holds 30% of it, Alpha 20%.", ["20% → 30%", "30% → 20%"]),
        (
            "Shares are 30% for Alpha and 20% for Beta.",
            "Shares are 30% for Beta and 20% for Alpha.",
            ["20% → 30%", "30% → 20%"],
        ),
        (
            "Alpha and Beta hold 30% and 20% respectively.",
            "Alpha and Beta hold 20% and 30% respectively.",
            ["30% → 20%", "20% → 30%"],
        ),
        (
            "It was $5m in 2024 and $7m in 2025.",
            "It was $7m in 2024 and $5m in 2025.",
            ["$5m → $7m", "$7m → $5m"],
        ),
        ("Aldous Wren.", "Corvin Hale.", ["Aldous Wren → Corvin Hale"]),
        (
            "The chief executive is Anna Wren. It makes cells.",
            "It makes cells. Anna Hale is its CEO.",
            ["Anna Wren → Anna Hale"],
        ),
        (
            "Its head is Aldous Wren.",
            "Its head is Corvin Hale, who succeeded Aldous Wren.",
            ["Aldous Wren → Corvin Hale"],
        ),
        ("Quillmere audits it.", "Vantrel audits it.", ["Quillmere → Vantrel"]),
        ("Last year Alpha bought Beta.", "Last year Beta bought Alpha.", ["Alpha → Beta"]),
        (
            "The merger is pending. Sales rose.",
            "Sales rose. The merger was approved.",
            ["pending → approved"],
        ),
        ("The plant is certified.", "The plant is not certified.", ["is certified → is not certified"]),
        (
            table(("Alpha", "Yes", "Ostrel")),
            table(("Alpha", "No", "Vantrel")),
            ["Yes → No", "Ostrel → Vantrel"],
        ),
        # The same facts in other words.
        ("The margin is 8.4%.", "The margin is about 8%.", []),
        ("Revenue was $1.23bn.", "Sales were $1.2 billion.", []),
        ("Revenue rose 5%.", "Sales climbed 5%.", []),
        ("Sales rose and costs fell.", "Costs fell, while sales rose.", []),
        ("Alpha has 30% and Beta has 20%.", "Beta has 20% and Alpha has 30%.", []),
        ("Norvane Cells is led by Aldous Wren.", "Wren leads Norvane.", []),
        ("The European Central Bank cut rates.", "The ECB lowered rates.", []),
        ("It grew, according to Gridwire.", "It grew, according to Ledgerpost.", []),
        ("Alpha and Beta make cells.", "Beta and Alpha make cells.", []),
    ],
)
def test_what_changed_is_named_in_both_wordings(old, new, expected):
    comparison = compared(old, new)
    assert list(map(str, (*comparison.words, *comparison.figures))) == expected
    assert comparison.has_news == bool(expected)
    assert all(each in comparison.summary() for each in expected)


def test_the_redline_follows_the_new_answer_and_keeps_what_is_gone():
    old = "Sales rose 5% in March. A strike is likely. It employs 40 people."
    new = "It employs 40 people. Sales fell 5% in March. Nobody knows why."
    assert list(map(as_plain_text, compared(old, new).redline)) == [
        "It employs 40 people.",
        "Sales [-rose-] {+fell+} 5% in March.",
        "[-A strike is likely.-]",
        "{+Nobody knows why.+}",
    ]


def test_a_decision_goes_only_to_a_claim_that_is_unchanged():
    here, there = cite("https://here.example"), cite("https://there.example")
    claims = ["Sales rose 5%. ", "Costs fell 2%. ", "It has 40 staff. ", "It has 9 ships."]
    old = conversation_of([text(each, here) for each in claims])
    accepted, rejected = Review(Decision.ACCEPTED, "Seen"), Review(Decision.REJECTED)
    old.tip.reviews = {0: accepted, 1: accepted, 2: accepted, 3: rejected}
    new = conversation_of(
        [
            text("It has 9 ships. ", there),
            text("Costs fell 3%. ", here),
            text(claims[0], here),
            text(claims[2], there),
        ]
    )
    assert carried_reviews(CitedAnswer(old, old.tip), CitedAnswer(new, new.tip)) == {0: rejected, 2: accepted}
