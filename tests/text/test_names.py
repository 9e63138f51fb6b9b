import pytest

from desktop_app.text.names import find_names, may_be_known_as


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (
            "On Monday, CEO Ines Brandt met Dr. Jan de Wit in São Paulo.",
            ["Ines Brandt", "Jan de Wit", "São Paulo"],
        ),
        ("Sales in Q3 FY25 were US$4.8B, and EBITDA was EUR 3m.", []),
        ("KPMG audits AT&T in the U.S.", ["KPMG", "AT&T", "U.S."]),
        ("The iPhone is Apple's.", ["iPhone", "Apple"]),
    ],
)
def test_names_are_told_by_their_capitals(text, names):
    assert [name.text for name in find_names(text) if name.is_certain] == names


@pytest.mark.parametrize(
    ("name", "text", "is_known"),
    [
        ("World Trade Organization", "The WTO ruled.", True),
        ("WTO", "The World Trade Organization ruled.", True),
        ("Dutch", "Made in the Netherlands.", True),
        ("Oskar Lindgren", "POLITICS", False),
    ],
)
def test_a_name_is_known_by_its_initials_and_other_forms(name, text, is_known):
    assert may_be_known_as(find_names(name)[0], text) is is_known
