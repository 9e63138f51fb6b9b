import pytest
from hypothesis import given
from hypothesis import strategies as st

from desktop_app.text.figures import find_figures, notable_figures, notation_of, same_figure
from desktop_app.text.figures.index import FigureIndex


def gives(page, claim):
    written = find_figures(page)
    claimed = find_figures(claim)
    assert claimed
    given = [any(same_figure(ours, theirs) for theirs in written) for ours in claimed]
    index = FigureIndex(page, notation_of(page))
    assert [any(index.matches(ours)) for ours in claimed] == given
    return all(given)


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
        ("₹123.45 billion", "(Rs. crore)\nSales\t12,345"),
        ("₹2.5 trillion", "₹2.5 lakh crore"),
        ("SEK 845 million", "MSEK\nSales\t845"),
        ("€845m", "en millions d'euros\nVentes\t845"),
        ("NOK 8.45 million", "NOK 1 000\nSales\t8 450"),
        ("RMB 124 million", "单位：万元\n收入\t12,400"),
        ("¥1.23 trillion", "1兆2,345億円"),
        ("5.2%", "５．２％"),
        ("$500 million", "HK$500 million"),
        ("5.5 pence", "5.5p"),
        ("2.1 million tonnes", "2.1m tonnes"),
        ("more than 1,000 staff", "1,249 staff"),
        ("FY2025", "Q2FY25"),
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
        ("US$500 million", "HK$500 million"),
        ("40 million yen", "40 million yuan"),
        ("$14 million", "14 million pounds"),
        ("2%", "2 percentage points"),
        ("$5 million", "(in millions)\nIt pays $5 a share."),
        ("$2,450", "(in thousands)\nEarnings per share\t$2.45"),
        ("+$1.2bn", "(in millions)\nResult\t(1,200)"),
        ("$1bn", "$1.49bn"),
        ("more than $1.5bn", "$1.49bn"),
        ("5M users", "5 users"),
        ("50%", "the second half"),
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
        assert any(FigureIndex(text, notation_of(text)).matches(figure))
        end = figure.end
