import re
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from desktop_app.text.markdown.inlines import MAX_STYLED
from desktop_app.text.markdown.parse import MAX_LENGTH, StreamParser, one_line_of, parse
from desktop_app.text.markdown.piece import Piece
from desktop_app.text.markdown.runs import runs_of, words_of
from desktop_app.text.markdown.source import with_bold_closed
from desktop_app.text.markdown.tree import (
    Code,
    Heading,
    Listing,
    Marker,
    Paragraph,
    Quote,
    Rule,
    Table,
    Text,
)
from tests.support.corpus import needs_corpus, recorded_conversation, recorded_messages


def pieces(marked):
    """What stands between « and » is a claim. Claims are numbered 1, 3, 5 and so on."""
    parts = re.split("[«»]", marked)
    return [Piece(part, index if index % 2 else None) for index, part in enumerate(parts)]


def parts(document):
    return [part for run in runs_of(document) for part in run]


def shown(marked):
    """Runs joined by ¦, with markers as ^ and bold text in braces."""

    def show(part):
        return "^" if isinstance(part, Marker) else f"{{{part.text}}}" if part.bold else part.text

    return "¦".join("".join(map(show, run)) for run in runs_of(parse(pieces(marked)))).replace("}{", "")


def test_every_kind_of_block():
    document = parse([Piece("## H\n\n> q\n\n3. a\n4. b\n\n---\n```py\nx\n```\n|a|b|\n|-:|:-:|\n|*1*|`2`|")])
    a, b = (Text("a"),), (Text("b"),)
    assert document == (
        Heading(2, (Text("H"),)),
        Quote((Paragraph((Text("q"),)),)),
        Listing(((Paragraph(a),), (Paragraph(b),)), 3),
        Rule(),
        Code((Text("x", code=True),), "py"),
        Table(("right", "center"), ((a, b), ((Text("1", italic=True),), (Text("2", code=True),)))),
    )


@pytest.mark.parametrize(
    "text",
    [
        "Capex (~$9bn), debt (~$4bn), growth 3~5% or 6~8%",
        "2*3*4 and (1+2)*3*(4) and price*units*rate and 2**3**2",
        "margins of 5%*, 6%* and snake_case_name",
        "[1]: note",
        "As [1] says",
        "![chart](http://127.0.0.1:9/a.png) <img src='http://127.0.0.1:9/a.png'> <b>x</b>",
        "[run](javascript:alert(1)) [file](file:///etc/passwd) <mailto:a@b.example>",
    ],
)
def test_stays_as_typed(text):
    assert parse([Piece(text)]) == (Paragraph((Text(text),)),)


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("EPS went from **$2.10** to $2.45", "EPS went from {$2.10} to $2.45"),
        ("**结论：**收入增长", "{结论：}收入增长"),
        ("US**$2.10**", "US{$2.10}"),
        ("**Sales «rose.** Costs fell.» Then", "{Sales rose.} Costs fell.^ Then"),
        ("«**Up 5%**»«, down 2%»", "{Up 5%}^, down 2%^"),
        ("2*«3»*4", "2*3^*4"),
        ("|a|b|\n|-|-|\n|1|2|3|", "a¦b¦1¦2 | 3"),
        ("|a|b|\n|-|-|\n«| 1 | 2 |\n»| «3 |» 4<br>5 |\nAfter", "a¦b¦1¦2^¦3^¦4\n5¦After"),
        ("«|a|b|\n|-|-|\n»|1|", "a¦b^¦1¦"),
        ("«## Title\n\n- one\n- »two", "Title¦one^¦two"),
        ("«```py\nx = 1\n```\n»after", "x = 1^¦after"),
        ("Done.\n\n«»# Next", "Done.^¦Next"),
        ("[a](https://a.example/«b»)", "[a](https://a.example/b^)"),
        ('[a](https://a.example "title") [](https://b.example)', "a (title) https://b.example"),
        ("\uffff1\uffff &#xffff;1&#xffff; &#x202e;x", "1 \ufffd1\ufffd x"),
    ],
)
def test_markers_and_bold_land_where_meant(marked, expected):
    assert shown(marked) == expected


def test_text_knows_its_claim_across_blocks():
    claims = {p.text: p.claim for p in parts(parse(pieces("a «b\n\n- c» d"))) if isinstance(p, Text)}
    assert claims == {"a ": None, "b": 1, "c": 1, " d": None}


def test_web_addresses_are_links():
    document = parse([Piece("[a](https://a.example/x_(y)) (see https://b.example/p?q=1).")])
    assert [p.link for p in parts(document) if p.link] == [
        "https://a.example/x_(y)",
        "https://b.example/p?q=1",
    ]


def test_numbers_out_of_sequence_are_kept():
    assert [node.start for node in parse([Piece("2019. Founded\n2024. Listed\n2025. Sold")])] == [2019, 2024]


@pytest.mark.parametrize(
    ("fragment", "reads"),
    [
        ("- **Sales** rose\n  5%", "Sales rose 5%"),
        ("|a|b|\n|-|-|\n|1|2|", "a | b | 1 | 2"),
        ("-5% in [2024](https://a.example)", "-5% in 2024"),
    ],
)
def test_a_fragment_as_it_reads(fragment, reads):
    assert one_line_of(parse([Piece(fragment)])) == reads


@pytest.mark.parametrize(
    "text",
    [
        ">" * 5000,
        "- " * 3000,
        "[" * 3000,
        "*a **b " * 2000,
        "|a" * 500 + "\n" + "|-" * 500 + "\n" + "|\n" * 200,
        "**a** " * MAX_STYLED,
        "# a\n\n" * (MAX_LENGTH // 5 + 1),
    ],
    ids=["quotes", "lists", "brackets", "stars", "columns", "paragraph", "answer"],
)
def test_past_a_limit_nothing_is_lost(text):
    assert parts(parse([Piece(text + " "), Piece("end", 1)]))[-2:] == [Text("end", claim=1), Marker(1)]


FRAGMENTS = [
    *["甲", "乙", "丙", "1", " ", "  ", "    ", "\t", "\n", "\n", "\n\n", "\r\n", "\\", "&amp;", "\uffff"],
    *["*", "**", "_", "`", "~~", "[", "]", "](https://a.example)", "](", ' "', '")', "![", "<", ">", "|"],
    *["\n- ", "\n  - ", "\n1. ", "\n2. ", "\n> ", "\n# ", "\n```", "\n---", "\n|甲|乙|", "\n|-|-|\n"],
]
markdown = st.lists(st.sampled_from(FRAGMENTS), max_size=12).map("".join)
answers = st.lists(st.tuples(markdown, st.booleans()), max_size=6).map(
    lambda drawn: [Piece(text, index if cited else None) for index, (text, cited) in enumerate(drawn)]
)


@settings(max_examples=400)
@given(answers)
def test_no_word_or_marker_is_lost(answer):
    document = parse(answer)
    assert [p.claim for p in parts(document) if isinstance(p, Marker)] == [
        piece.claim for piece in answer if piece.claim is not None
    ]
    # A fence's language is kept in its own field, so the words are counted in the whole tree.
    typed = "".join(piece.markdown for piece in answer)
    assert not Counter(re.findall("[甲乙丙]", typed)) - Counter(repr(document))


def assert_streams_alike(answer, step):
    parser = StreamParser()
    for index, piece in enumerate(answer):
        for length in [*range(0, len(piece.markdown), step), len(piece.markdown)]:
            so_far = [*answer[:index], Piece(piece.markdown[:length], piece.claim)]
            assert parser.parse(so_far) == parse(so_far)


@settings(max_examples=150)
@given(answers, st.integers(1, 5))
def test_streaming_gives_the_same_document(answer, step):
    assert_streams_alike(answer, step)


def test_stars_never_show_while_bold_text_arrives():
    whole = "So **sales rose** and **costs** fell"
    for length in range(1, len(whole) + 1):
        (run,) = runs_of(parse(with_bold_closed([Piece(whole[:length])])))
        assert words_of(run) == whole[:length].replace("*", "").strip()


def test_streaming_keeps_the_rows_that_it_has_read():
    parser, table = StreamParser(), "|a|b|\n|-|-|\n" + "|1|2|\n" * 9
    before, after = parser.parse([Piece(table)]), parser.parse([Piece(table + "|3|")])
    assert after[0].rows[5] is before[0].rows[5]


@needs_corpus
@pytest.mark.parametrize("path", recorded_messages(), ids=lambda path: path.name)
def test_recorded_answers(path):
    conversation = recorded_conversation(path)
    answer = conversation.answer(conversation.tip)
    document = parse(answer.pieces)
    assert [p.claim for p in parts(document) if isinstance(p, Marker)] == list(answer.claims)
    assert not any("**" in words_of(run) for run in runs_of(document))
    assert_streams_alike(answer.pieces, 400)
