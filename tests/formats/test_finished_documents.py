"""A memo's exports: the body, the footnotes, the appendix and the comments."""

import io

import docx
import pytest
from msgspec.structs import replace
from selectolax.lexbor import LexborHTMLParser

from desktop_app.model.checks import Decision, Review
from desktop_app.model.memos.memo import CitedMemo
from tests.formats.memos import LONG_TITLE, MARK, NO_SOURCE, ON_THE_PAGE, TITLE, alone, harbour_memo
from tests.formats.readers import WORD, footnotes, members, word_part
from tests.formats.samples import (
    NOTE,
    REPORT,
    TRADE,
    WIRE,
    conversation_from,
    exported,
    harbour,
    memo_turn,
    whole,
)
from tests.support.blocks import cite, conversation_of, text

every_document = pytest.mark.parametrize("suffix", [".docx", ".pdf", ".md", ".html"])


def words(suffix, selection):
    body = exported(suffix, selection)
    if suffix == ".docx":
        return " ".join(["".join(word_part(body, "document").itertext()), *footnotes(body)])
    return body.decode() if suffix == ".md" else LexborHTMLParser(body).body.text()


def comments(body):
    """Return the words of each comment by the words that it is on."""
    document, found = word_part(body, "document"), {}
    for comment in docx.Document(io.BytesIO(body)).comments:
        own = f"[@w:id={comment.comment_id}]"
        within = f"[preceding-sibling::w:commentRangeStart{own}][following-sibling::w:commentRangeEnd{own}]"
        anchor = "".join(document.xpath(f"//w:r{within}/w:t/text()", namespaces=WORD))
        found[anchor.strip()] = comment.text
    return found


@every_document
def test_a_memo_holds_its_authors_words_and_says_how_each_copy_was_got(suffix):
    written = words(suffix, alone(harbour_memo(), with_evidence=False))
    for ours in ("doubted", "rejected", "no source", "Claude", "Written", "The page says", "Volume was up"):
        assert ours.lower() not in written.lower()
    assert (written.count(TITLE), written.count(REPORT), written.count(NO_SOURCE)) == (1, 1, 1)
    for origin in ("(our copy)", "(copy supplied by the analyst)", "(our copy from a browser)"):
        assert origin in written


@every_document
def test_the_appendix_has_the_quotes_and_checks(suffix):
    body, _, appendix = words(suffix, alone(harbour_memo(), with_evidence=True)).partition("Each claim was")
    for told in (
        "Volume was up by 8%",
        "The page says fell 5%",
        "Rejected by the analyst",
        "No source is cited",
    ):
        assert (told in body, told in appendix) == (False, True)


@every_document
def test_a_conversation_keeps_its_labels_without_the_appendix(suffix):
    written = words(suffix, whole(harbour(), with_evidence=False))
    assert ("doubted" in written, "rejected" in written, "The quote is on" in written) == (True, True, False)


@every_document
def test_a_memo_among_conversations_keeps_its_labels(suffix):
    selection = whole(conversation_of([text("Nothing.")]), title="Project", with_evidence=False)
    written = words(suffix, replace(selection, parts=selection.parts + alone(harbour_memo()).parts))
    assert ("doubted" in written, "rejected" in written) == (True, True)


@pytest.mark.parametrize("suffix", [".docx", ".pdf", ".md"])
def test_the_appendix_comes_unasked_only_with_notes_or_an_audit_that_has_no_comments(suffix):
    assert "Appendix" not in words(suffix, alone(harbour_memo()))
    assert NOTE in words(suffix, alone(harbour_memo(), with_notes=True))
    assert ("Appendix" in words(suffix, alone(harbour_memo(is_audited=True)))) == (suffix != ".docx")


def test_a_source_is_cited_in_full_once_and_another_copy_is_told():
    title = LONG_TITLE.removesuffix(" | Harbour Post")
    short = "Harbour Post, “Annual report and accounts of the harbour…”."
    assert footnotes(exported(".docx", alone(harbour_memo()))) == [
        f"Ada Quill, “{title}”, Harbour Post, 2 Mar 2026. {REPORT} Accessed 2 Jan 2027 (our copy).",
        f"trade.example, “Freight rates”. {TRADE} Accessed 2 Jan 2027 (copy supplied by the analyst).",
        f"{short} Accessed 2 Jan 2027 (our copy from a browser).",
        short,
        f"wire.example, “Dredging”. {WIRE}",
        f"{MARK}.",
    ]


def test_two_pages_of_one_name_are_told_apart_and_two_quotes_share_a_footnote():
    first, second = (cite(f"https://a.example/{page}", "Words.", "Results") for page in (1, 2))
    blocks = [text("A.", first, {**first, "cited_text": "More."}), text(" B.", second), text(" C.", second)]
    notes = footnotes(exported(".docx", whole(conversation_of(blocks))))
    assert notes[2:] == ["a.example, “Results”. https://a.example/2"]


def test_an_audit_has_a_comment_on_each_claim_that_needs_a_look():
    said = comments(exported(".docx", alone(harbour_memo(is_audited=True))))
    assert list(said) == [
        "Freight rates rose 5%.",
        NO_SOURCE,
        "Two cranes were sold.",
        "Dredging is late.",
        "The lease ends in 2031.",
    ]
    differs, unsourced, rejected, dead, unresolved = said.values()
    assert differs.splitlines() == [
        "The page says fell 5%. The claim says rose 5%.",
        f"On the page: “{ON_THE_PAGE}”",
        TRADE,
        "Copy supplied by the analyst, 2 Jan 2027.",
    ]
    assert unsourced == "No source is cited for this statement."
    assert rejected.splitlines()[0] == "Rejected by the analyst."
    assert dead == f"Dead link. Not checked: the page was not found.\n{WIRE}"
    assert unresolved == f"Not checked: this citation names no address.\n{MARK}"


def test_comments_are_an_option_and_spare_what_the_analyst_accepted():
    memo = harbour_memo(is_audited=True)
    for selection in (alone(harbour_memo()), alone(memo, with_comments=False), whole(harbour())):
        assert "word/comments.xml" not in members(exported(".docx", selection))
    assert "up 18%[] [doubted]" in comments(exported(".docx", whole(harbour(), with_comments=True)))
    memo.reviews |= dict.fromkeys(CitedMemo(memo).claims, Review(Decision.ACCEPTED))
    assert comments(exported(".docx", alone(memo))) == {}


def test_a_comment_keeps_an_attached_files_words_to_itself():
    (said,) = comments(exported(".docx", whole(conversation_from(memo_turn), with_comments=True))).values()
    assert ("400 million is not on this page." in said, "412" in said) == (True, False)


def test_the_title_says_how_many_claims_await_their_pages():
    memo = harbour_memo(is_audited=True)
    memo.checks.clear()
    said = comments(exported(".docx", alone(memo)))
    assert said[TITLE] == "Not checked: 4 claims cite pages that we have not downloaded."


@pytest.mark.parametrize(
    ("title", "short"),
    [
        ("Institute for Ports and Rivers – Why the berths were closed", "Institute for Ports and Rivers"),
        (
            "The Institute – Why two of the berths were closed in spring",
            "Why two of the berths were closed in spring",
        ),
        ("The harbour in 2026: volumes, rates and the outlook for cranes", "The harbour in 2026"),
        ("Rates - a.example", "Rates"),
        ("港" * 60, "港" * 48 + "…"),
    ],
)
def test_a_short_title(title, short):
    cited = cite("https://a.example", "Words.", title)
    body = exported(".docx", whole(conversation_of([text("A.", cited), text(" B.", cited)])))
    assert footnotes(body)[1] == f"a.example, “{short}”."


def test_a_marker_in_html_cannot_be_read_as_a_power():
    markers = LexborHTMLParser(exported(".html", alone(harbour_memo()))).css("article a.marker")
    assert markers
    assert [each.text() for each in markers if not each.text().startswith("[")] == []
