import pytest

from desktop_app.model.errors import InvalidInput
from desktop_app.model.options import Location
from desktop_app.model.sites import MOST_SITES, tidy_hosts, tidy_location, tidy_sites


@pytest.mark.parametrize(
    ("typed", "sites"),
    [
        ("https://www.SEC.gov/", ["sec.gov"]),
        ("*.example.com", ["example.com"]),
        ("münchen.de", ["xn--mnchen-3ya.de"]),
        ("ｓｅｃ．ｇｏｖ", ["sec.gov"]),
        ("site:ft.com", ["ft.com"]),
        ("HTTP://Data.BLS.gov/News/?page=2#top", ["data.bls.gov/News"]),
        ("example.com/blog/*", ["example.com/blog/*"]),
        ("example.com/büro", ["example.com/b%C3%BCro"]),
        ("a.com, b.com;c.com\r\nd.com\te.com\u00a0a.com", ["a.com", "b.com", "c.com", "d.com", "e.com"]),
        ("- a.com\n• b.com\n* `c.com`", ["a.com", "b.com", "c.com"]),
        ('["a.com", “b.com”, <https://c.com/news>].', ["a.com", "b.com", "c.com/news"]),
        ("\ufeffa.com\u200b，b.com。", ["a.com", "b.com"]),
        (["a.com b.com", "c.com"], ["a.com", "b.com", "c.com"]),
        (" \n", []),
    ],
)
def test_sites_as_people_paste_them(typed, sites):
    assert list(tidy_sites(typed)) == sites


@pytest.mark.parametrize(
    "entry", ["Reuters", "ftp://a.com", "press@a.com", "a.com:8080", "a*.com", "a..com", "10.0.0.1", "😀.com"]
)
def test_what_is_unclear_is_named(entry):
    with pytest.raises(InvalidInput) as refusal:
        tidy_sites(f"sec.gov {entry}")
    assert f"Not a site: “{entry}”." in str(refusal.value)


def test_the_list_has_a_limit():
    with pytest.raises(InvalidInput, match="limit"):
        tidy_sites("a.com " * (MOST_SITES + 1))


def test_places():
    assert tidy_location(" uk ", city=" London\n", timezone="Europe/London") == Location(
        "GB", "", "London", "Europe/London"
    )
    for wrong in ({"country": "Germany"}, {"timezone": "CET+1"}):
        with pytest.raises(InvalidInput):
            tidy_location(**wrong)


def test_trusted_hosts_are_spelled_as_a_download_spells_them():
    typed = "HTTPS://Wiki.Corp.example:8443/start?a=1, wiki.corp.example.; "
    typed += "intranet\n10.0.0.7 [fd00::1] bücher.example"
    assert tidy_hosts(typed) == (
        "wiki.corp.example",
        "intranet",
        "10.0.0.7",
        "fd00::1",
        "xn--bcher-kva.example",
    )
