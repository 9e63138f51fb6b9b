import pytest

from desktop_app.text.prose import states_fact


@pytest.mark.parametrize(
    "sentence",
    [
        "Renew the facility.",
        "Renew the facility for 12 months at $40 million.",
        "Renegotiate pricing before the contract lapses.",
        "Then extend the maturity by a year.",
        "Hold off until the audit is published.",
        "Recommendation: approve the loan.",
        "Limit our exposure to a single supplier.",
        "We suggest a shorter term.",
    ],
)
def test_advice_needs_no_source(sentence):
    assert not states_fact(sentence)


@pytest.mark.parametrize(
    "sentence",
    [
        "The bank renewed the facility.",
        "Renew Power raised $1 billion.",
        "Renewables supply a third of the grid.",
        "Limit orders are filled first.",
        "Exit polls favoured the incumbent.",
        "Price increases drove most of the growth.",
    ],
)
def test_a_fact_that_opens_like_an_order_still_needs_one(sentence):
    assert states_fact(sentence)
