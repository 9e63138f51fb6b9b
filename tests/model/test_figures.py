import pytest
from hypothesis import given
from hypothesis import strategies as st

from desktop_app.model.figures import find_figures, notable_figures, same_figure


def gives(page, claim):
    written = find_figures(page)
    claimed = find_figures(claim)
    assert claimed
    return all(any(same_figure(ours, theirs) for theirs in written) for ours in claimed)


@pytest.mark.parametrize(
    ("claim", "page"),
    [
        ("$1.2bn", "1,200 million dollars"),
        ("$1.2bn", "US$1,234m"),
        ("€1.2 billion", "1,2 Mrd. Euro"),
        ("3.5%", "3,5 %"),
        ("18%", "17.6 per cent"),
        ("1,456 hours", "1\xa0456 heures"),
        ("12,500", "12.500 Stück zu 3,5 kg"),
        ("1,234,567", "12,34,567"),
        ("a loss of $1.2bn", "(in millions)\nNet loss\t(1,200)"),
        ("$4.5 million", "$'000\nSales\t4,512"),
        ("0.25 points", "25 basis points"),
        ("0.25 percentage points", "25bps"),
        ("$0.45", "45 cents"),
        ("25 stores", "twenty-five stores"),
        ("250", "two hundred and fifty"),
        ("500,000", "half a million"),
        ("50%", "half of them"),
        ("3% to 5%", "3-5%"),
        ("$1.2 billion", "$1.2 to $1.5 billion"),
        ("about 1,200 staff", "1,234 staff"),
        ("more than 300 sites", "312 sites"),
        ("8 km", "five miles"),
        ("120 million", "1.2亿"),
        ("March 4, 2021", "4th of March 2021"),
        ("4 March 2021", "2021-03-04T10:00"),
        ("4 March 2021", "04.03.2021"),
        ("March 2021", "4. März 2021"),
        ("in 2021", "Mar. 4, 2021"),
        ("in 2020", "the 2019–20 season"),
        ("fiscal 2024", "FY24"),
        ("the 1990s", "in 1994"),
        ("340", "120 340 560"),
        ("18 years old", "Berg, 18, said"),
        ("18%", "Margin, %\t18\t17"),
    ],
)
def test_one_figure_in_two_spellings(claim, page):
    assert gives(page, claim)


@pytest.mark.parametrize(
    ("claim", "page"),
    [
        ("18%", "8%"),
        ("18%", "18 stores"),
        ("18%", "$18"),
        ("18%", "see page 18."),
        ("$5 million", "5 million people"),
        ("$18", "€18"),
        ("$1.2bn", "$1.2m"),
        ("$1.2bn", "(1,200)"),
        ("$1,200", "$1.2"),
        ("17.6%", "18%"),
        ("1 456 hours", "1 hour"),
        ("1,200 staff", "1,234 staff"),
        ("+5%", "−5%"),
        ("5 km", "5 kg"),
        ("25%", "25 basis points"),
        ("4 stores", "March 4"),
        ("March 4, 2021", "March 5, 2021"),
        ("March 4, 2021", "March 4, 2020"),
        ("March 4, 2021", "March 2021"),
        ("in 2021", "2,021.5"),
    ],
)
def test_different_figures(claim, page):
    assert not gives(page, claim)


@pytest.mark.parametrize(
    ("text", "notable"),
    [
        ("Sales rose about 18% to $1.2bn by 4 March 2021.", ["18%", "$1.2bn", "4 March 2021"]),
        ("1. The 10-K and Form 8-K for Q3 mention COVID-19, 5G and the S&P 500 [2].", []),
        ("One of the two grew five percent, open 24/7.", ["five percent"]),
        ("The Boeing 737 is sold in Norway 45 times a year.", ["45"]),
        ("See https://example.org/2021/45 for 45 more.", ["45"]),
    ],
)
def test_names_and_numbering_are_not_notable(text, notable):
    assert [figure.text for figure in notable_figures(text, "")] == notable


def test_the_questions_own_figures_are_exempt():
    figures = notable_figures("In 2023 it grew 4%.", "How did it do in 2023?")
    assert [figure.text for figure in figures] == ["4%"]


PIECES = [
    *"0159.,-/ $%(İ²٣",
    "000",
    "2021",
    "May",
    "a ",
    "half ",
    "one",
    " hundred",
    "m",
    "bn",
    "about ",
    "st",
]


@given(st.lists(st.sampled_from(PIECES), max_size=20).map("".join))
def test_figures_lie_where_they_say_and_equal_themselves(text):
    end = 0
    for figure in find_figures(text):
        assert figure.start >= end
        assert text[figure.start : figure.end] == figure.text
        assert same_figure(figure, figure)
        end = figure.end
