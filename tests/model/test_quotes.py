import pytest

from desktop_app.model.quotes import clean_quote, display_quote, link_to_quote, without_links


@pytest.mark.parametrize(
    ("cited", "text", "was_cut"),
    [
        ("It&#x27;s <strong>up</strong> 8% ", "It's up 8%", False),
        ("Sales ro...", "Sales ro", True),
        ("Sales <st...", "Sales ", True),
        ("Smith &am...", "Smith ", True),
        ("a &lt;b&gt; tag, and 3 < 4", "a <b> tag, and 3 < 4", False),
    ],
)
def test_tags_entities_and_the_cut_are_removed(cited, text, was_cut):
    assert clean_quote(cited) == (text, was_cut)


def test_a_quote_is_shown_on_one_line_with_its_cut():
    assert display_quote("One\n\ntwo thr...") == "One two thr…"


def test_links_leave_their_words():
    text = "[a](https://x.example/b_(c)) [1](2) [d](https://x.exa"
    assert without_links(text) == "a [1](2) d"


def test_a_link_points_at_whole_words_of_the_longest_piece():
    link = link_to_quote("https://x.example/a#top", "Home · Year-end sales ro...")
    assert link == "https://x.example/a#:~:text=Year%2Dend%20sales"
    assert link_to_quote("javascript:void(0)", "words") is None
