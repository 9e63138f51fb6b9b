import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from desktop_app.model.checks import Review
from desktop_app.model.cited_text import CitedAnswer
from desktop_app.model.claims import Claim
from desktop_app.model.statements import AnswerParser, StatementReader
from desktop_app.model.turn import Status
from desktop_app.text.markdown.parse import parse
from desktop_app.text.markdown.piece import Piece
from tests.support.blocks import cite, conversation_of, results, text, use
from tests.support.chat import words
from tests.support.corpus import needs_corpus, recorded_conversation, recorded_messages

TABLE = "| Cells | Q3 2025 | Q3 2026 |\n|---|---|---|\n"


def answer(marked, status=Status.COMPLETE):
    """What stands between « and » is cited, and § is a search."""
    blocks = []
    for at, stretch in enumerate(marked.split("§")):
        blocks += [use("q", str(at)), results(use_id=str(at))] if at else []
        for index, part in enumerate(re.split("[«»]", stretch)):
            blocks += [text(part, cite("https://a.example"))] if index % 2 else [text(part)] if part else []
    conversation = conversation_of(blocks, status=status)
    return CitedAnswer(conversation, conversation.tip)


def cited(marked):
    return [claim for claim in answer(marked).claims.values() if claim.citations]


@pytest.mark.parametrize(
    ("marked", "statements"),
    [
        ("Hello. Revenue was «$1.25 billion» in 2025. Is it?", ["Revenue was $1.25 billion in 2025."]),
        ("- 💰 **Revenue:** «$1.25 billion»", ["Revenue: $1.25 billion"]),
        ("- **Revenue** — «$1.25 billion»", ["Revenue: $1.25 billion"]),
        ("- **Acme**\n  - Revenue: «$5bn»\n  - «12 plants»", ["Acme, Revenue: $5bn", "Acme: 12 plants"]),
        ("**Revenue**\n«$5bn»", ["Revenue: $5bn"]),
        (
            "### Revenue\n\n- «$5bn»\n- «The firm has grown for years.»",
            ["Revenue: $5bn", "The firm has grown for years."],
        ),
        (TABLE + "| **Sales** | «€71m» | «€104m» |", ["Sales, Q3 2025: €71m", "Sales, Q3 2026: €104m"]),
        (TABLE + "«| Sales | €71m | €104m |»", ["Sales, Q3 2025: €71m; Sales, Q3 2026: €104m"]),
        ("«Sales rose. Costs fell.»«Output held.»", ["Sales rose. Costs fell.", "Output held."]),
        ("**Sales «rose** by 5%» at 10:30.", ["Sales rose by 5% at 10:30."]),
        ("Sales rose by 5%.«»", ["Sales rose by 5%."]),
        ("公司成立于上海。收入为«12亿元»。", ["收入为12亿元。"]),
    ],
)
def test_a_fragment_takes_its_sentence_and_its_label(marked, statements):
    assert [claim.statement for claim in cited(marked)] == statements


def test_each_claim_of_a_sentence_answers_for_its_own_figures():
    claims = cited("Sales: «$5bn» in 2024, and in 2025 «$6bn», a record.")
    assert [claim.text for claim in claims] == ["Sales: $5bn in 2024", "Sales: and in 2025 $6bn, a record."]
    assert {claim.statement for claim in claims} == {"Sales: $5bn in 2024, and in 2025 $6bn, a record."}


@pytest.mark.parametrize(
    ("marked", "unsourced"),
    [
        (
            "«Sales rose.» Kestrane will undercut it within a year.",
            ["Kestrane will undercut it within a year."],
        ),
        (
            "Based on the search results, Oslo is the largest port.",
            ["Based on the search results, Oslo is the largest port."],
        ),
        ("- **Staff:** 450\n- Oslo\n- CEO: Jane Roe\n- CFO: Unknown", ["Staff: 450", "CEO: Jane Roe"]),
        ("In short, sales doubled in 2025. Overall, it is mixed.", ["In short, sales doubled in 2025."]),
        ("Diversify your suppliers. My advice is to wait. Hope that helps!", []),
        (TABLE + "| Sales | 4,500 | Volume |", ["Sales, Q3 2025: 4,500"]),
        ("Der Umsatz stieg im dritten Quartal.", ["Der Umsatz stieg im dritten Quartal."]),
        ("## Sales rose 9% in 2025\n\n**A hawkish shift**\n\nDid sales rise by 9%?", []),
        ("Here are the main points:\n\nConsider a second supplier. You should read the filing.", []),
        ("I could not find the filing. Let me know if you want more. Check the latest report.", []),
        ("```\nlimit = 500 for all\n```\n\nhttps://a.example/700", []),
    ],
)
def test_only_statements_of_fact_have_no_source(marked, unsourced):
    assert [claim.statement for claim in answer(marked).unsourced] == unsourced


def test_an_unsourced_claim_keeps_its_id_and_a_repeat_gets_another():
    (alone,) = answer("Oslo has 12 berths.").unsourced
    _, first, second = answer("Bergen has 9 berths. Oslo has 12 berths. Oslo has 12 berths.").unsourced
    assert alone.id == first.id != second.id


def test_nothing_is_unsourced_or_checked_while_its_sentence_may_grow():
    arriving = answer("«Sales rose.» Costs were «$5bn» in", Status.ANSWERING)
    assert [arriving.is_whole(claim) for claim in arriving.claims.values()] == [True, False]
    arriving = answer("Oslo has 12 berths. «Sales rose.» Bergen has 9 berths.", Status.ANSWERING)
    assert [claim.statement for claim in arriving.unsourced] == ["Oslo has 12 berths."]


@pytest.mark.parametrize(
    ("marked", "shown", "narration"),
    [
        (
            "I'll search for it.§Let me try again:§«Sales rose.»",
            "Sales rose.",
            ("I'll search for it.", "Let me try again:"),
        ),
        (
            "Oslo is a port. Let me check its size.§It is big.",
            "Oslo is a port.\nIt is big.",
            ("Let me check its size.",),
        ),
        ("«Sales rose 5%», so let me see why.§Prices.", "Sales rose 5%, so let me see why.\nPrices.", ()),
        (
            "That didn't help.§Good, that confirms it. Now for Bolt.§Yes.",
            "Yes.",
            ("That didn't help.", "Good, that confirms it. Now for Bolt."),
        ),
        (
            "It opened in 2021 and employs 450 people, but I need to check.§",
            "It opened in 2021 and employs 450 people, but I need to check.",
            (),
        ),
        ("Sales were $5bn.§Costs fell.", "Sales were $5bn.\nCosts fell.", ()),
        (
            "§Perfect! I have enough information.\n\nSales rose.",
            "Sales rose.",
            ("Perfect! I have enough information.",),
        ),
        ("Ich suche nach den Zahlen.§Ja.", "Ja.", ("Ich suche nach den Zahlen.",)),
        ("Let me explain. It rose.", "Let me explain. It rose.", ()),
    ],
)
def test_narration_is_folded_away_and_content_is_not(marked, shown, narration):
    read = answer(marked)
    assert (words(read.document), read.answer.narration) == (shown, narration)
    assert all(note in read.answer.markdown for note in narration)


def test_a_correction_changes_what_is_shown_and_checked_but_not_the_record():
    read = answer("**Price:** It rose «**5%**» in May, and «costs held».")
    first, second = read.claims.values()
    read.holder.annotate({first.id: Review(correction="It fell 5% in May")})
    assert words(read.document) == "Price: It fell 5% in May, and costs held."
    assert (read.claims[first.id].text, read.claims[first.id].wording) == (
        "Price: It fell 5% in May",
        "It rose 5% in May",
    )
    assert {claim.statement for claim in read.claims.values()} == {
        "Price: It fell 5% in May, and costs held."
    }
    assert read.claims[second.id].text == second.text
    parts = [part for part in read.document[0].inlines if getattr(part, "text", "")]
    assert [part.text for part in parts if part.corrected] == ["fell"]
    assert [part.text for part in parts if part.bold] == ["Price:", "5%"]
    assert "rose" in read.answer.markdown


_BITS = [
    "«",
    "»",
    "Sales rose 5%",
    ". ",
    ", and ",
    ": ",
    "\n",
    "\n\n",
    "- ",
    "  - ",
    "**",
    "|",
    "|-|-|\n",
    "## ",
    "`",
    "Oslo",
    " — ",
]


@given(st.lists(st.sampled_from(_BITS), max_size=25).map("".join))
def test_marking_claims_never_changes_the_words_and_any_claim_can_be_corrected(marked):
    read = answer(marked)
    assert words(read.document) == words(parse(read.answer.body))
    assert read.cited_claims.keys() <= read.claims.keys()
    for claim in list(read.claims.values()):
        read.holder.annotate({claim.id: Review(correction=f"Fixed{claim.id}.")})
        assert f"Fixed{claim.id}." in words(read.document)
        assert f"Fixed{claim.id}." in read.claims[claim.id].text


@needs_corpus
def test_recorded_answers_lose_no_citation_and_keep_no_narration():
    for path in recorded_messages():
        conversation = recorded_conversation(path)
        read = CitedAnswer(conversation, conversation.tip)
        assert [each for claim in read.claims.values() for each in claim.citations] == read.answer.citations
        assert not re.search("Let me (search|try)|I'll (search|fetch)", words(read.document)), path.name


def test_a_growing_table_reads_as_it_would_whole_at_every_step():
    rows = ["| Plant | Output | Note |\n|---|---|---|\n"]
    for number in (1, 2, 2, 3, 1):  # Rows that repeat ask for the same ids.
        rows += [f"| Site {number} | ", f"{number}0 tonnes", f" | It grew {number}% in 2025. |\n"]
    parser, reader, pieces, cited = AnswerParser(), StatementReader(), [], {}
    for at, markdown in enumerate(rows):
        if "tonnes" in markdown:
            cited[at] = Claim(at, markdown, ())
        pieces.append(Piece(markdown, at if at in cited else None))
        for is_arriving in (True, False, True):
            document = parser.parse(tuple(pieces), True)
            fresh = StatementReader().read(document, cited, {}, is_arriving)
            kept = reader.read(document, cited, {}, is_arriving)
            assert (kept, list(kept.claims)) == (fresh, list(fresh.claims))
    assert len(reader.read(document, cited, {}, False).claims) == 10
