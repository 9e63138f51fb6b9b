import msgspec

from desktop_app.model.memos.memo import CitedMemo, Memo, Reference
from desktop_app.model.sources import Source
from desktop_app.text.markdown.parse import parse
from desktop_app.text.markdown.piece import Piece


def reference(site):
    return Reference(Source(f"https://{site}", site, f"https://{site}"), "Sales rose 5%")


def test_a_memo_has_claims_like_an_answer_and_survives_being_stored():
    memo = Memo(title="Harbour")
    first, second = (
        memo.cite([reference("a.example")]),
        memo.cite([reference("b.example"), reference("a.example")]),
    )
    table = "| Firm | Sales |\n|---|---|\n| Alpha | "
    memo.body = parse(
        [
            Piece("Sales rose 5%.", first),
            Piece(f" Costs fell 2% in 2026 [1].\n\n{table}"),
            Piece("$5m", second),
            Piece(" |"),
        ]
    )
    text = CitedMemo(msgspec.json.decode(msgspec.json.encode(memo), type=Memo))
    assert [
        (claim.statement, [each.number for each in claim.citations]) for claim in text.claims.values()
    ] == [
        ("Sales rose 5%.", [1]),
        ("Costs fell 2% in 2026 [1].", []),
        ("Alpha, Sales: $5m", [2, 1]),
    ]


def test_citations_come_back_with_their_text():
    memo = Memo(title="Harbour")
    body = parse([Piece("Sales rose 5%.", memo.cite([reference("a.example")]))])
    text, counts = CitedMemo(memo), []
    for memo.body in (body, (), body):
        counts.append(len(text.citations))
    assert counts == [1, 0, 1]
