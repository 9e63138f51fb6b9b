"""Where an answer's markers and links are, and what its words have to say when they are pointed at."""

from collections.abc import Iterator

from msgspec import Struct
from PySide6.QtCore import QPointF, QRectF

from desktop_app.model.check_wording import NO_SOURCE, correction_remarks
from desktop_app.model.cited_text import CitedText
from desktop_app.model.claims import Citation
from desktop_app.text.markdown.runs import Position, runs_of, spans_of
from desktop_app.text.markdown.tree import Document, Marker
from desktop_app.ui.typesetting.claim_look import NoSource
from desktop_app.ui.typesetting.prose import Prose
from desktop_app.ui.typesetting.run_layout import RunLayout
from desktop_app.ui.typesetting.typeset import Typesetter


class Link(Struct, frozen=True):
    address: str
    run: int
    offset: int


Mark = Citation | NoSource
Target = Mark | Link


def targets_between(
    page: Typesetter, top: float = 0, bottom: float = float("inf")
) -> Iterator[tuple[Target, int, list[QRectF]]]:
    """Yield the targets in reading order, each with its band and its place in that band."""
    for band in range(page.band_at(top), page.band_at(bottom) + bool(page.bands)):
        for index, run in enumerate(page.bands[band].runs, page.first_runs[band]):
            for target, boxes in _targets_in(index, run):
                yield target, band, boxes


def target_at(prose: Prose, point: QPointF) -> tuple[Target | None, QRectF | None]:
    for target, band, boxes in targets_between(prose.page, point.y(), point.y()):
        for box in (box.translated(prose.origin(band)) for box in boxes):
            if box.adjusted(-1, -3, 1, 3).contains(point):
                return target, box
    return None, None


def start_of(document: Document, target: Target) -> Position:
    """Return the start of a target's link or claim, where a selection by keyboard begins."""
    if isinstance(target, Link):
        return target.run, target.offset
    starts = (
        (index, start)
        for index, run in enumerate(runs_of(document))
        for start, _, span in spans_of(run)
        if span.claim == target.claim_id
    )
    return next(starts, (0, 0))


def hint_at(prose: Prose, text: CitedText, point: QPointF) -> str:
    """Return a link's address, or why the words at a point are underlined."""
    target, _ = target_at(prose, point)
    if isinstance(target, Link):
        return target.address
    if isinstance(target, NoSource):
        return NO_SOURCE.text
    if found := prose.run_at(point):
        _, run, inside = found
        hints = run.doubted | dict.fromkeys(run.unsourced, NO_SOURCE.text)
        for start, end, span in spans_of(run.inlines):
            if span.corrected and span.claim is not None:
                for remark in correction_remarks(text.claims[span.claim], "you"):
                    hints[start, end] = remark.text
        for place, hint in hints.items():
            if any(line.contains(inside) for line in run.rects(*place)):
                return hint
    return ""


def _targets_in(index: int, run: RunLayout) -> Iterator[tuple[Target, list[QRectF]]]:
    spans = spans_of(run.inlines)
    for part in run.inlines:
        if isinstance(part, Marker):
            yield from (
                (pill.citation, [box]) for pill, box in run.pills if pill.citation.claim_id == part.claim
            )
            continue
        start, end, _ = next(spans)
        if part.link and (boxes := run.rects(start, end)):
            yield Link(part.link, index, start), boxes
