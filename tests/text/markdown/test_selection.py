from desktop_app.text.markdown.parse import parse
from desktop_app.text.markdown.piece import Piece
from desktop_app.text.markdown.selection import cut, cut_to_claim
from desktop_app.text.markdown.tree import Listing, Marker, Paragraph, Table, Text

SENTENCES = parse([Piece("Intro. "), Piece("Sales **rose**.", 1), Piece(" "), Piece("Costs fell.", 3)])


def test_part_of_a_claim_keeps_its_marker_and_no_other():
    assert cut(SENTENCES, (0, 7), (0, 15)) == (
        Paragraph((Text("Sales ", claim=1), Text("ro", bold=True, claim=1), Marker(1))),
    )


def test_a_marker_inside_the_selection_is_not_doubled():
    assert cut(SENTENCES, (0, 17), (0, 20)) == (Paragraph((Text(".", claim=1), Marker(1), Text(" "))),)


def test_everything_and_nothing():
    document = parse([Piece("# A\n\n> b\n\n---\n\n1. c\n   - d\n\n|e|f|\n|-|-|\n|g||\n\n```\nh\n```")])
    assert cut(document, (0, 0), (99, 0)) == document
    assert cut(document, (1, 1), (2, 0)) == ()


def test_a_claim_by_itself():
    assert cut_to_claim(SENTENCES, 3) == (Paragraph((Text("Costs fell.", claim=3), Marker(3))),)


def test_items_keep_their_numbers():
    (listing,) = cut(parse([Piece("1. a\n2. b\n3. c")]), (1, 0), (2, 1))
    assert listing == Listing(((Paragraph((Text("b"),)),), (Paragraph((Text("c"),)),)), 2)


def test_rows_keep_their_header_and_one_cell_is_just_text():
    document = parse([Piece("|a|b|\n|-|-|\n|1|2|\n|3|4|")])
    header, _, last = document[0].rows
    assert cut(document, (4, 0), (5, 1)) == (Table(("left", "left"), (header, last)),)
    assert cut(document, (4, 0), (4, 1)) == (Paragraph((Text("3"),)),)
