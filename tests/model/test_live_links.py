import pytest

from desktop_app.model.quotes import link_to_quote


@pytest.mark.parametrize(
    ("address", "pdf_page", "link"),
    [
        ("app#/filings/7?tab=2", None, "app#/filings/7?tab=2:~:text=Sales%20rose"),
        ("app#!/filings", None, "app#!/filings:~:text=Sales%20rose"),
        ("app#/filings:~:text=other", None, "app#/filings:~:text=Sales%20rose"),
        ("a.pdf#page=4", None, "a.pdf#page=4"),
        ("a.pdf", 0, "a.pdf#page=1"),
        ("a.pdf#page=4&zoom=150", 11, "a.pdf#page=12&zoom=150"),
        ("get?id=3#nameddest=intro", 2, "get?id=3#page=3"),
    ],
)
def test_a_link_keeps_its_route_and_opens_a_pdf_at_the_passage(address, pdf_page, link):
    assert (
        link_to_quote(f"https://x.example/{address}", "Sales rose", pdf_page) == f"https://x.example/{link}"
    )
