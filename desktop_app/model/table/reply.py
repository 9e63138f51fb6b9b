"""Turns the answer to a `CellRequest` into one claim for each cell.

The service cites as it likes: part of a value, a whole line, or several lines at once. So the claims are
drawn anew. Each value becomes one claim, with the citations of every block that touches its line. The values
are set out as a table under the row's name, which gives each claim its row and column as its label. Prose
around the lines stays where it was, with its own claims.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate

from msgspec.structs import replace

from desktop_app.model.claims import Citation, Claim
from desktop_app.model.table.columns import NOT_FOUND, CellReply, CellRequest
from desktop_app.model.table.lines import GivenValue, find_entries
from desktop_app.text.markdown.piece import Piece
from desktop_app.text.spans import Span

_NOTHING = re.compile(
    r"(?i)\W*(?:$|n/a\b|n\.a\.|(?:na|tbd|null|unknown|unclear|unavailable|undisclosed)\s*(?:$|[^\w\s])"
    r"|(?:(?:value|data|information|figure|date) )?not (?:\w+ly |yet )?(?:found|available|known|disclosed"
    r"|stated|reported|given|published|specified|provided|applicable|confirmed|determined)\b"
    r"|(?:no|none|nothing)\b[\w ]{0,40}\b(?:found|available|disclosed|published|given|stated)\s*(?:$|[^\w\s])"
    r"|no (?:\w+ )?(?:data|information|sources?|evidence)\s*(?:$|[^\w\s]|(?:found|on|about|for|in|gives?)\b)"
    r"|(?:I |we )?(?:could ?n[o'’]t|can ?not|did ?n[o'’]t|(?:was |were )?unable to) (?:be )?"
    r"(?:find|found|determine|confirm|locate)|(?:I|we) found no)"
)
_LINE_BREAK = re.compile(r"\s*\n\s*(?:(?:[-*+•]|\d{1,2}[.)])\s+)?")
_FULL_STOP = re.compile(r"(?i)(?<!\binc)(?<!\bltd)(?<!\bco)(?<!\bcorp)(?<!\.\w)\.$|(?<=\d)\.$")
_MARKUP = re.compile(r"[\\`*_|\[\]<>~&]")


def says_not_found(value: str) -> bool:
    return _NOTHING.match(value) is not None


def read_cells(
    request: CellRequest, body: Sequence[Piece], claims: Mapping[int, Claim], *, is_whole: bool
) -> tuple[tuple[Piece, ...], dict[int, Claim], tuple[CellReply, ...]]:
    """Return the answer's body and claims with the cells in them, and the cells."""
    text = "".join(piece.markdown for piece in body)
    starts = list(accumulate((len(piece.markdown) for piece in body), initial=0))
    ids = request.claim_ids()
    entries, taken = find_entries(text, list(ids), starts)
    if not is_whole:  # `€3` may be the start of `€362m`.
        entries = [entry for entry in entries if entry.value[1] < len(text)]
    blocks = [
        (start, start + len(piece.markdown), claims[piece.claim])
        for start, piece in zip(starts, body, strict=False)
        if piece.claim is not None
    ]
    table, cells, own = [Piece(f"\n\n| | {_escaped(request.subject)} |\n|---|---|\n")], [], {}
    for name, claim_id in ids.items():
        given = [
            (_value(text, each), _citations(text, each, blocks)) for each in entries if each.name == name
        ]
        found = [each for each in given if not says_not_found(each[0])]
        found = [each for each in found if each[1]] or found
        values = list({value.casefold(): value for value, _ in found}.values())
        cells.append(CellReply(name, claim_id, bool(given), len(values) > 1))
        if values:
            cited = {(each.source.key, each.quote): each for _, listed in found for each in listed}
            citations = (
                replace(each, claim_id=claim_id, position=at) for at, each in enumerate(cited.values())
            )
            own[claim_id] = Claim(claim_id, "; ".join(values), tuple(citations))
        value = Piece(own[claim_id].markdown, claim_id) if values else Piece(NOT_FOUND if is_whole else "…")
        table += [Piece(f"| {_escaped(name)} | "), value, Piece(" |\n")]
    if not taken:
        return tuple(body), dict(claims), tuple(cells)
    edges = [0, *(edge for span in taken for edge in span), len(text)]
    before, *after = (list(_cut(body, starts, span)) for span in zip(edges[::2], edges[1::2], strict=True))
    pieces = _each_claim_once([*before, *table, *(each for part in after for each in [Piece("\n"), *part])])
    kept = {
        piece.claim: own.get(piece.claim) or replace(claims[piece.claim], markdown=piece.markdown)
        for piece in pieces
        if piece.claim is not None
    }
    return pieces, kept, tuple(cells)


def with_gaps_filled(
    body: Sequence[Piece], claims: Mapping[int, Claim], cells: Sequence[CellReply], filled: Sequence[int]
) -> tuple[tuple[Piece, ...], dict[int, Claim]]:
    """Make a claim of each gap that the analyst has written a value into, so that it can be corrected."""
    pieces, added = list(body), {}
    for cell in (cell for cell in cells if cell.claim_id in filled):
        label = Piece(f"| {_escaped(cell.name)} | ")
        if label in pieces:
            pieces[pieces.index(label) + 1] = Piece(NOT_FOUND, cell.claim_id)
        else:
            pieces += [Piece(f"\n\n{_escaped(cell.name)}: "), Piece(NOT_FOUND, cell.claim_id)]
        added[cell.claim_id] = Claim(cell.claim_id, NOT_FOUND, ())
    every = {**claims, **added}
    return tuple(pieces), {each.claim: every[each.claim] for each in pieces if each.claim is not None}


def _value(text: str, entry: GivenValue) -> str:
    words = _LINE_BREAK.sub("; ", text[slice(*entry.value)].replace("**", "").replace("`", ""))
    words = _FULL_STOP.sub("", " ".join(words.split()).strip(" ;,|"))
    return re.sub(r"(?<!\\)\|", r"\\|", words)


def _citations(text: str, entry: GivenValue, blocks: Sequence[tuple[int, int, Claim]]) -> list[Citation]:
    def touches(start: int, end: int) -> bool:
        if text[start:end].strip():
            return bool(text[max(start, entry.whole[0]) : min(end, entry.whole[1])].strip(" \t\n-*|"))
        return entry.whole[0] < start <= entry.whole[1]  # A citation with no words follows its value.

    return [each for start, end, claim in blocks if touches(start, end) for each in claim.citations]


def _cut(body: Sequence[Piece], starts: Sequence[int], span: Span) -> Iterator[Piece]:
    for start, piece in zip(starts, body, strict=False):
        if words := piece.markdown[max(span[0] - start, 0) : max(span[1] - start, 0)]:
            yield Piece(words, piece.claim if any(map(str.isalnum, words)) else None)


def _each_claim_once(pieces: Sequence[Piece]) -> tuple[Piece, ...]:
    """Keep a block that the cells have cut in two as a claim in its first part only."""
    first = {piece.claim: at for at, piece in reversed(list(enumerate(pieces)))}
    return tuple(each if first[each.claim] == at else Piece(each.markdown) for at, each in enumerate(pieces))


def _escaped(words: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", words)
