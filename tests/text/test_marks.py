import pytest

from desktop_app.text.marks import live_text, lowered, raised, struck, unreadable


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("2", "²"),
        ("(1)", "⁽¹⁾"),
        ("-3", "⁻³"),
        ("b", "ᵇ"),
        ("th", "th"),
        ("[4]", "[4]"),
        ("2 notes", " 2 notes"),
    ],
)
def test_raised_text_never_joins_a_number(text, written):
    assert raised(text) == written


def test_lowered_digits():
    assert "CO" + lowered("2") == "CO₂"


def test_marked_parts_are_not_live():
    text = f"Pay{struck(' $900 ')}$750 {unreadable('an equation')}"
    assert text == "Pay ⟦struck out: $900⟧ $750 ⟦an equation could not be read⟧"
    assert live_text(text).split() == ["Pay", "$750"]
    assert len(live_text(text)) == len(text)
