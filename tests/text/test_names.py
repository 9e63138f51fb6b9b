import pytest

from desktop_app.text.names import find_names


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
