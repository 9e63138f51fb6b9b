"""Parts what Claude says about its searching from the answer itself."""

from collections.abc import Container, Sequence

from desktop_app.text.markdown.piece import Piece

GAP = Piece("\n\n")
"""Stands where a search or a thought came between two pieces, which have no space between them."""


def fold_narration(
    pieces: Sequence[Piece], before_search: Container[int], after_search: Container[int]
) -> tuple[tuple[Piece, ...], tuple[str, ...]]:
    """Return the pieces without their narration, and the narration. The containers hold indexes of pieces."""
    from desktop_app.text.prose import narration_at_end, narration_at_start  # Slow to import.

    body: list[Piece] = []
    notes: list[str] = []
    for at, piece in enumerate(pieces):
        if piece.claim is None and (at in before_search or at in after_search):
            text, end = piece.markdown, len(piece.markdown)
            if at in before_search:
                lead = body[-1].markdown if body else ""
                end = narration_at_end(lead + text, len(lead)) - len(lead)
            start = narration_at_start(text[:end]) if at in after_search else 0
            notes += filter(None, (text[:start].strip(), text[end:].strip()))
            piece = Piece(text[start:end])
        if piece.claim is not None or (
            piece.markdown and (piece is not GAP or (body and body[-1] is not GAP))
        ):
            body.append(piece)
    return tuple(body), tuple(notes)


def before_narration(arriving: str, *, has_stalled: bool) -> int:
    """Return how much of an uncited text that is still arriving can no longer turn out to be narration.

    Its last sentence may yet go either way, so it is judged as it stands only once the stream has stalled.
    """
    from desktop_app.text.prose import narration_at_end, narration_at_start
    from desktop_app.text.sentences import sentence_spans

    starts = [start for start, _ in sentence_spans(arriving)]
    whole = arriving if has_stalled or not starts else arriving[: starts[-1]]
    if narration_at_start(f"{whole}\n\nAnswer."):
        return 0
    return narration_at_end(whole.rstrip())
