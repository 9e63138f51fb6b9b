import pytest

from desktop_app.text.directions import find_directions, is_negated


@pytest.mark.parametrize(
    ("one", "other", "opposed"),
    [
        ("Sales rose", "Sales fell", True),
        ("Sales were up", "Der Umsatz sank", True),
        ("a profit", "a loss", True),
        ("Sales rose", "Sales climbed", False),
        ("a profit", "a decline", False),
    ],
)
def test_opposites_lie_on_one_axis(one, other, opposed):
    [ours], [theirs] = find_directions(one), find_directions(other)
    assert ours.opposes(theirs) is opposed


@pytest.mark.parametrize(
    "text", ["It holds up to 40.", "She declined to comment.", "He will step down.", "They make up a third."]
)
def test_an_idiom_has_no_direction(text):
    assert find_directions(text) == []


def test_negation_is_a_whole_word():
    assert is_negated("It didn’t grow")
    assert not is_negated("A notable note")
