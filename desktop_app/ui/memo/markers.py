"""Makes room for a memo's markers in its lines, and paints them as an answer does.

The room is letter spacing in a block's layout, which is no part of the document. A cited claim's widens its
marker. A statement with no source has no marker in the text, so there the room follows its last letter.
"""

from collections.abc import Iterator, Mapping
from itertools import compress, count
from operator import ne

from msgspec import Struct
from msgspec.structs import replace
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QTextBlock, QTextFormat, QTextLayout, QTextLine

from desktop_app.model.changes import changed_keys
from desktop_app.model.claims import Claim, ClaimHolder
from desktop_app.model.memos.memo import CitedMemo
from desktop_app.model.per_claim import per_claim
from desktop_app.model.standing import Standing, awaits_check, review_of
from desktop_app.text.markdown.runs import runs_of, spans_of
from desktop_app.text.markdown.tree import Document, Inlines, Marker
from desktop_app.text.plain import is_right_to_left
from desktop_app.text.spans import Span
from desktop_app.ui.chat.marker_styles import claim_looks
from desktop_app.ui.memo.lines import Line, Lines, common_ends
from desktop_app.ui.memo.rendering import face_of
from desktop_app.ui.theme import px
from desktop_app.ui.typesetting.claim_look import ClaimLook, MarkerPill, NoSource, claim_spans, doubted_words
from desktop_app.ui.typesetting.painting import paint_dots, paint_insertion, paint_pill, paint_wave
from desktop_app.ui.typesetting.run_layout import (
    PILL_GAP,
    PILL_HEIGHT,
    Face,
    baseline,
    edges_in,
    format_range,
    pill_width,
    qt_length,
    room_for,
)

_SPACING = QTextFormat.Property.FontLetterSpacing


class UnsourcedSpan(Struct, frozen=True):
    """Where a statement with no source stands in its line."""

    claim: int
    start: int
    end: int


class PlacedPills(Struct, frozen=True):
    """The pills of one claim."""

    offset: int
    """Of the character that is widened for them."""
    pills: tuple[MarkerPill, ...]
    is_after_line: bool = False
    """Whether no character is widened, since the layout leaves the room. See `_ends_backwards_line`."""


class Markers:
    """Knows the pills and underlines of each line, from the checks and from the typing since."""

    def __init__(self, text: CitedMemo) -> None:
        self.text = text
        self.edited: set[int] = set()
        """The claims that have just been edited, and whose old check is about to be withdrawn."""
        self.unsourced: list[tuple[UnsourcedSpan, ...]] = []
        """By line."""
        self._looks: Mapping[int, ClaimLook] = {}
        self._awaited: set[int] = set()
        self._reworded: set[int] = set()
        """Since the last `refresh`."""
        self._seen: tuple[Document, Lines] | None = None
        """What `unsourced` was worked out from."""

    def refresh(self, lines: Lines) -> list[int]:
        """Catch up with the claims and their checks. Return the indexes of the lines that look different."""
        looks, is_awaited = claim_looks(self.text), per_claim(self.text, _is_rechecking)
        awaited = self.edited | set(compress(is_awaited, is_awaited.values()))
        changed = {*changed_keys(self._looks, looks), *(awaited ^ self._awaited), *self._reworded}
        self._looks, self._awaited, self._reworded = looks, awaited, set()
        was, seen = self.unsourced, (self.text.document, lines)
        if seen != self._seen:
            shown = filter(None, runs_of(self.text.document))
            self.unsourced = [_unsourced(next(shown, ()), line) if line.parts else () for line in lines]
            self._seen = seen
        if len(was) != len(lines):
            return list(range(len(lines)))
        different = set(compress(count(), map(ne, was, self.unsourced)))
        for parts in ((line.parts for line in lines), self.unsourced) if changed else ():
            different.update(at for at, each in enumerate(parts) for part in each if part.claim in changed)
        return sorted(different)

    def follow(self, old: Lines, new: Lines) -> None:
        """Move what is known along with an edit, until the next `refresh`."""
        self._seen, (head, tail) = None, common_ends(old, new)
        gone, come = old[head : len(old) - tail], new[head : len(new) - tail]
        known = dict(zip(gone, self.unsourced[head:], strict=False))
        if len(gone) == len(come) == 1:
            known[come[0]] = tuple(_shifted(known[gone[0]], gone[0].text, come[0].text))
        self.unsourced[head : len(old) - tail] = [known.get(line, ()) for line in come]
        before, after = _words_by_claim(gone), _words_by_claim(come)
        self._reworded |= {claim for claim, words in after.items() if before.get(claim, words) != words}
        self.edited |= self._reworded

    def make_room(self, block: QTextBlock, at: int, line: Line) -> None:
        text, layout = line.text, block.layout()
        composing = layout.formats() if layout.preeditAreaText() else ()
        ranges = [each for each in composing if not each.format.hasProperty(_SPACING)]
        for placed in self._placed(at, line):
            if not placed.is_after_line:
                start, end = _in_layout(layout, text, (placed.offset, placed.offset + 1))
                room = room_for(sum(pill_width(pill.label) for pill in placed.pills))
                ranges.append(format_range(start, end - start, room))
        layout.setFormats(ranges)

    def pills(self, block: QTextBlock, at: int, line: Line) -> Iterator[tuple[MarkerPill, QRectF]]:
        """Yield each pill of a line with its box, counted from the corner of the block's layout."""
        text, height = line.text, px(PILL_HEIGHT)
        for placed in self._placed(at, line):
            for room in _rects(block, text, (placed.offset, placed.offset + 1), face_of(line.style)):
                widths = [pill_width(pill.label) for pill in placed.pills]
                right = _last_row(block).naturalTextRect().left() if placed.is_after_line else room.right()
                left = right - sum(widths) - px(PILL_GAP) * is_right_to_left(text)
                top = round(room.center().y() - height / 2)
                for pill, width in zip(placed.pills, widths, strict=True):
                    yield pill, QRectF(round(left) + px(PILL_GAP), top, width - px(PILL_GAP), height)
                    left += width

    def paint(
        self, painter: QPainter, block: QTextBlock, at: int, line: Line, current: tuple[object, ...]
    ) -> None:
        text, face = line.text, face_of(line.style)
        underlines = [(span, paint_wave) for span in self.doubted(line)]
        underlines += [
            ((start, end), paint_insertion) for start, end, part in spans_of(line.parts) if part.corrected
        ]
        for span, paint in underlines:
            for box in _rects(block, text, span, face):
                paint(painter, box, face)
        for each in self.unsourced[at]:
            look = self._looks.get(each.claim)
            if (
                look
                and look.is_unsourced
                and (boxes := list(_rects(block, text, (each.start, each.end), face)))
            ):
                room = 0 if _ends_backwards_line(each, text) else pill_width(look.pills[0].label)
                boxes[-1].adjust(*((room, 0, 0, 0) if is_right_to_left(text) else (0, 0, -room, 0)))
                for box in boxes:
                    paint_dots(painter, box, face)
        for pill, box in self.pills(block, at, line):
            paint_pill(painter, pill, box, current=pill.citation in current)

    def doubted(self, line: Line) -> dict[Span, str]:
        """Return the words of a line that a check doubts, each with the reason."""
        found: dict[Span, str] = {}
        for claim, (start, end) in claim_spans(line.parts).items():
            if (look := self._looks.get(claim)) and look.doubts and claim not in self.edited:
                found.update(doubted_words(line.text, start, end, look))
        return found

    def pills_of(self, claim: int) -> tuple[MarkerPill, ...]:
        pills = self._looks[claim].pills if claim in self._looks else ()
        if pills and isinstance(pills[0].citation, NoSource):
            return (replace(pills[0], is_own_view=pills[0].standing is Standing.ACCEPTED),)
        if claim in self.edited or claim in self._awaited:
            return tuple(replace(pill, standing=Standing.UNCHECKED, is_rechecking=True) for pill in pills)
        return pills

    def room_after(self, at: int, line: Line) -> int:
        """Return the room that the layout must leave after a line's last word."""
        if (statements := self.unsourced[at]) and _ends_backwards_line(statements[-1], line.text):
            return sum(pill_width(pill.label) for pill in self.pills_of(statements[-1].claim))
        return 0

    def _placed(self, at: int, line: Line) -> Iterator[PlacedPills]:
        offset = 0
        for part in line.parts:
            if isinstance(part, Marker):
                yield PlacedPills(offset, self.pills_of(part.claim))
            offset += 1 if isinstance(part, Marker) else len(part.text)
        for each in self.unsourced[at]:
            if each.end <= offset:
                yield PlacedPills(
                    each.end - 1, self.pills_of(each.claim), _ends_backwards_line(each, line.text)
                )


def _ends_backwards_line(statement: UnsourcedSpan, text: str) -> bool:
    """Say whether it ends a right-to-left line. Spacing, on a letter's right, would split the word."""
    return statement.end == len(text) and is_right_to_left(text)


def _is_rechecking(holder: ClaimHolder, claim: Claim) -> bool:
    """Say whether a claim awaits its check, and no decision outranks that."""
    return awaits_check(holder, claim) and review_of(holder, claim.id).decision is None


def _unsourced(shown: Inlines, line: Line) -> tuple[UnsourcedSpan, ...]:
    """Find the statements with no source in a run as it is shown. Their markers take up no offset."""
    if shown == line.parts:
        return ()
    found, offset = [], 0
    starts: dict[int | None, int] = {}
    for part in shown:
        starts.setdefault(part.claim, offset)
        if isinstance(part, Marker) and part.unsourced:
            found.append(UnsourcedSpan(part.claim, starts[part.claim], offset))
        else:
            offset += 1 if isinstance(part, Marker) else len(part.text)
    return tuple(found)


def _shifted(statements: tuple[UnsourcedSpan, ...], old: str, new: str) -> Iterator[UnsourcedSpan]:
    if not statements:
        return
    head, tail = common_ends(old, new)
    growth = len(new) - len(old)
    for each in statements:
        is_open = old[each.end - 1 : each.end] not in (".", "!", "?", "。")
        if each.end < head or (each.end == head and not is_open):
            yield each
        elif each.start >= len(old) - tail:
            yield UnsourcedSpan(each.claim, each.start + growth, each.end + growth)
        elif each.start <= head and len(old) - tail <= each.end and each.end + growth > each.start:
            yield UnsourcedSpan(each.claim, each.start, each.end + growth)


def _words_by_claim(lines: Lines) -> dict[int, str]:
    words: dict[int, str] = {}
    for part in (part for line in lines for part in line.parts):
        if not isinstance(part, Marker) and part.claim is not None:
            words[part.claim] = words.get(part.claim, "") + part.text
    return words


def _in_layout(layout: QTextLayout, text: str, span: Span) -> Span:
    """Return a span as its layout counts, which includes what an input method is composing."""
    start, end = (qt_length(text[:offset]) for offset in span)
    place, composed = layout.preeditAreaPosition(), qt_length(layout.preeditAreaText())
    return start + composed * (start >= place), end + composed * (end > place)


def _last_row(block: QTextBlock) -> QTextLine:
    return block.layout().lineAt(block.layout().lineCount() - 1)


def _rects(block: QTextBlock, text: str, span: Span, face: Face) -> Iterator[QRectF]:
    """Yield a box for each row that a span is on, with its baseline where the painters expect it."""
    layout = block.layout()
    start, end = _in_layout(layout, text, span)
    first, last = layout.lineForTextPosition(start), layout.lineForTextPosition(end - 1)
    if not (first.isValid() and last.isValid()):
        return
    for row in map(layout.lineAt, range(first.lineNumber(), last.lineNumber() + 1)):
        if edges := edges_in(row, start, end):
            top = row.y() + row.ascent() - baseline(face)
            yield QRectF(min(edges), top, max(edges) - min(edges), face.line_height)
