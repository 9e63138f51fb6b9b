from selectolax.lexbor import LexborHTMLParser

from tests.formats.samples import PAGE, exported, harbour, whole


def dossier(*conversations):
    return LexborHTMLParser(exported(".html", whole(*conversations)))


def test_a_marker_leads_to_its_passage_in_context_and_back():
    page = dossier(harbour())
    markers = page.css("a.marker")
    assert [marker.text() for marker in markers] == ["1", "2: doubted", "1 ✓", "3: rejected"]
    card = page.css_first(markers[1].attributes["href"])
    assert card.css_first("mark").text() == "Rates were up 8% on the year."
    assert "for repair. Rates were up 8% on the year. The board" in card.css_first("blockquote").text()
    for words in ("18% is not on this page. The passage says 8%.", "2027-01-02 12:00:00 UTC", PAGE.sha256):
        assert words in card.text()
    assert card.css_first(".back").attributes["href"] == f"#{markers[1].id}"


def test_every_link_within_a_project_has_one_target():
    page = dossier(harbour(), harbour(), harbour())
    assert {len(page.css(link.attributes["href"])) for link in page.css("a[href^='#']")} == {1}


def test_it_ends_with_the_search_log():
    log = dossier(harbour()).css_first("main").text().rpartition("Search log")[2]
    assert "claude-sonnet" in log
    assert "Blocked: social.example" in log
    assert "harbour dredging permit Failed: the search service was unavailable" in log
    assert "Ten ports to watch blog.example · page age unknown · not cited" in log
    assert "Freight rates trade.example · page age about 30 Dec 2026 · cited as 2" in log
