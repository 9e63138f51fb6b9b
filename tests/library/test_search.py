import pytest
from hypothesis import given
from hypothesis import strategies as st

from desktop_app.library import conversations, erasing, listing, search
from desktop_app.library.database import connect, migrate
from desktop_app.library.pages import copies
from desktop_app.model.checks import Copy, Origin, Review
from desktop_app.model.conversation import BATCH, CONVERSATION
from desktop_app.model.errors import InvalidInput
from desktop_app.model.ids import now
from desktop_app.model.pages.page import Page, PageFile
from desktop_app.model.search_filter import SearchFilter
from tests.support.blocks import cite, conversation_of, result, results, text, use
from tests.support.streams import A

TEXTS = {
    "french": "La Société Générale a publié ses résultats.",
    "chinese": "宁德时代的钠离子电池收入增长了。",
    "japanese": "トヨタは全固体電池を発表した。",
    "signs": "AT&T wrote it in C++ and filed a 10-K with growth of 3.5%.",
    "near misses": "At the T junction, plan C had 10 of K and 3.5 more.",
    "operators": 'This is NOT advice on a 27" screen, OR near it.',
}


def add(db, title, *blocks):
    conversation = conversation_of(list(blocks), title=title)
    conversations.add_whole(db, conversation, {}, "owner")
    return conversation


@pytest.fixture
def db(tmp_path):
    db = connect(tmp_path / "library.db")
    db.execute("PRAGMA synchronous = OFF")
    migrate(db, tmp_path / "library.db", may_be_new=True)
    for title, words in TEXTS.items():
        add(db, title, text(words))
    yield db
    db.close()


def titles(db, words, **options):
    return [hit.summary.title for hit in search.find(db, words, **options)]


@pytest.mark.parametrize(
    ("words", "title", "match"),
    [
        ("societe GENERALE", "french", "Société"),
        ("re\u0301sultats", "french", "résultats"),
        ("publ", "french", "publié"),
        ('"a publie"', "french", "a publié"),
        ('"societe gen', "french", "Société"),
        ("收入", "chinese", "收入"),
        ("钠", "chinese", "钠"),
        ("固体電池", "japanese", "固体電池"),
        ("ﾄﾖﾀ", "japanese", "トヨタ"),
        ("AT&T", "signs", "AT&T"),
        ("c++", "signs", "C++"),
        ("10-K", "signs", "10-K"),
        ("3.5%", "signs", "3.5%"),
        ("NOT", "operators", "NOT"),
        ("advice OR", "operators", "advice"),
        ('"', "operators", '"'),
    ],
)
def test_words_are_only_ever_text(db, words, title, match):
    (hit,) = search.find(db, words)
    assert (hit.summary.title, hit.match) == (title, match)
    assert match in hit.snippet
    assert hit.snippet.lstrip("…") in TEXTS[title]


@pytest.mark.parametrize("words", ["入收", '"generale societe"', "societe toyota", "text:advice", "§"])
def test_what_is_not_there_is_not_found(db, words):
    assert titles(db, words) == []


@given(st.lists(st.sampled_from([*'"“*^:(){}+-\x00\x1f\ud800_ %', "NEAR", "AND", "at", "池", "\u0301"])))
def test_no_typing_is_an_error(db, pieces):
    assert set(titles(db, "".join(pieces))) <= TEXTS.keys()


def test_a_search_has_a_limit(db):
    with pytest.raises(InvalidInput, match="1,000"):
        search.find(db, "a " * 600)


def test_questions_queries_titles_quotes_and_notes_lead_to_their_turn(db):
    blocks = [use("zebra"), results(result(A, "Yak")), text("Up.", cite(A, "<strong>Wombat</strong>"))]
    conversation = conversation_of([text("First.")], blocks, title="Vole")
    conversation.tip.question = "Unicorn?"
    conversation.tip.reviews[2] = Review(note="Ask Tapir")
    conversations.add_whole(db, conversation, {}, "owner")
    for word in ("zebra", "yak", "wombat", "unicorn", "tapir"):
        assert [hit.turn_id for hit in search.find(db, word)] == [conversation.tip_id]
    listing.rename(db, conversation.id, "Shrew")
    assert (titles(db, "vole"), titles(db, "shrew"), titles(db, "strong")) == ([], ["Shrew"], [])


def test_a_saved_page_is_found_for_every_conversation_that_keeps_it(db):
    file = PageFile.of(b"page", "text/plain")
    for title in ("older", "newer"):
        conversation = conversation_of([text("Pangolin." if title == "older" else "Up.")], title=title)
        conversation.tip.saved_pages[A] = Copy(file.sha256, file.content_type, A, now(), Origin.DOWNLOADED)
        conversations.add_whole(db, conversation, {file.sha256: file}, "owner")
    copies.keep_page(db, file, Page("", "Filler words.\n" * 3000 + "A pangolin at the end.", "p" * 3001))
    hits = [(hit.summary.title, hit.page_sha256, hit.snippet) for hit in search.find(db, "pangolin")]
    assert hits == [("newer", file.sha256, "A pangolin at the end."), ("older", None, "Pangolin.")]


def test_the_newest_come_first_and_hidden_ones_not_at_all(db):
    made = [add(db, f"Okapi {number}", text("Up.")) for number in range(4)]
    erasing.hide(db, made[0].id, "owner")
    assert titles(db, "okapi", limit=2) == ["Okapi 3", "Okapi 2"]
    assert titles(db, "okapi", limit=None) == ["Okapi 3", "Okapi 2", "Okapi 1"]


def test_punctuation_is_found_in_any_part_of_a_run(db):
    add(db, "section", text("See (§§ 12) -- or not."))
    assert [titles(db, words) for words in ("§", "(§", ") --", "§§§")] == [["section"]] * 3 + [[]]


def test_a_grouped_search_gives_a_source_and_a_batch_once(db):
    file = PageFile.of(b"page", "text/plain")
    for number in range(5):
        conversation = conversation_of([text("Okapi.")], title=f"Row {number}")
        conversation.batch_id = "batch"
        conversation.tip.saved_pages[A] = Copy(file.sha256, file.content_type, A, now(), Origin.DOWNLOADED)
        conversations.add_whole(db, conversation, {file.sha256: file}, "owner")
    copies.keep_page(db, file, Page("", "A pangolin.", "p"))
    (source,) = search.find(db, "pangolin", grouped=True)
    assert (source.source.url, source.snippet, source.others) == (A, "A pangolin.", 4)
    assert [(hit.summary.title, hit.others) for hit in search.find(db, "okapi", grouped=True)] == [
        ("Row 4", 4)
    ]
    assert len(titles(db, "okapi", only=SearchFilter(kind=BATCH), grouped=True)) == 5
    assert titles(db, "okapi", only=SearchFilter(kind=CONVERSATION)) == []


def test_a_snippet_has_no_marks_of_headings(db):
    add(db, "headed", text("## Layoffs\n\nMany.\n\n### Where\n\n> In #1 plants."))
    assert search.find(db, "layoffs")[0].snippet == "Layoffs Many. Where In #1 plants."
