"""A claim in the Review tab."""

from collections.abc import Callable
from functools import cached_property, lru_cache

from msgspec import Struct
from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from desktop_app.model.check_wording import Remark, opinion_remark
from desktop_app.model.checks import Review, Stance
from desktop_app.model.claims import Citation, ClaimHolder
from desktop_app.model.standing import Standing, claim_standing, opinion_of
from desktop_app.text.plain import shorten
from desktop_app.ui.icons import draw_icon
from desktop_app.ui.panel.claim_order import ClaimKey, ListedClaim
from desktop_app.ui.panel.parts import MARGIN
from desktop_app.ui.panel.remarks import claim_words, ink_of, remarks_on
from desktop_app.ui.theme import NORMAL, SMALL, colours, font, px
from desktop_app.ui.widgets.painting import Pill, draw_box, draw_centred, draw_line, paragraph, text_width
from desktop_app.ui.widgets.rows import RowState

_PADDING = 12
_GAP = 8
_RADIUS = 10
_NO_SOURCE = "no source"
_STANCES = {Stance.CONTRADICTS: "the page says otherwise", Stance.PARTLY: "backed only in part"}


class ClaimRow(Struct, frozen=True, dict=True):
    """Paints a claim: in full while it waits for a decision, and on one line once it has one.

    The current row paints only its frame and its sources, and leaves the rest to the card that lies on it.
    What a row says is worked out when it is first needed, so that thousands are quick to list.
    """

    key: ClaimKey
    listed: ListedClaim
    review: Review
    is_busy: bool
    heading: str = ""
    """The heading of the section, if the row is its first."""
    is_folded: bool = False
    """Whether its section is folded away, which leaves the heading and the current row."""
    begins_box: bool = False
    ends_box: bool = False
    """Neighbouring rows share one box, with a line between them."""
    card_height: Callable[[int], int] | None = None
    """On the current row, this gives the height of the card for its width."""

    @cached_property
    def text(self) -> str:
        return shorten(claim_words(self.listed.claim), 1000)

    @cached_property
    def citation(self) -> Citation | None:
        """Return the citation most in need of a look. Its pill is first, and the remarks are on it."""
        return self.listed.citation

    @cached_property
    def pills(self) -> tuple[Pill, ...]:
        citations = (self.citation, *self.listed.claim.citations) if self.citation else ()
        return tuple(dict.fromkeys(Pill.of(self.listed.text.holder, each) for each in citations))

    @cached_property
    def remarks(self) -> tuple[Remark, ...]:
        return remarks_on(self.listed.text.holder, self.citation, is_busy=self.is_busy)

    @cached_property
    def in_brief(self) -> str:
        return _in_brief(self.listed.text.holder, self.citation, self.remarks[0]) if self.citation else ""

    @property
    def site(self) -> str:
        return self.citation.source.site if self.citation else ""

    @property
    def standing(self) -> Standing:
        return claim_standing(self.listed.text.holder, self.listed.claim)

    @property
    def claim_id(self) -> int:
        return self.key[1]

    @property
    def heading_height(self) -> int:
        return px(28) if self.heading else 0

    def describe(self) -> str:
        lines = (
            self.text,
            f"Source {self.pills[0].number}, {self.site}" if self.pills else "",
            *(remark.text for remark in self.remarks),
            "Corrected" if self.review.correction else "",
            (self.review.decision or "not reviewed").capitalize(),
            f"Note: {shorten(self.review.note, 140)}" if self.review.note.strip() else "",
        )
        return "\n".join(filter(None, lines))

    def height(self, width: int) -> int:
        around, inner = self.heading_height + _GAP * self.ends_box, inner_width(width)
        if self.card_height:
            return around + px(24) + self.card_height(inner) + 20
        if self.is_folded:
            return self.heading_height
        if self.review.decision:
            return around + px(18) + 14
        return around + self._brief_height(inner) + _text_height(self.text, NORMAL, inner, px(100)) + 16

    def card_area(self, area: QRect) -> QRect:
        """Return where the card lies, given the area of the whole row."""
        return self._box(area).adjusted(_PADDING, 10 + px(24), -_PADDING, -10)

    def paint(self, painter: QPainter, area: QRect, look: RowState) -> None:
        named, box = colours(), self._box(area)
        if self.heading:
            self._paint_heading(painter, QRect(box.left(), area.top(), box.width(), self.heading_height))
        if self.is_folded and not self.card_height:
            return
        self._paint_box(painter, box, look)
        line = QRect(box.left() + _PADDING, box.top() + (10 if self.card_height else 7), 0, px(18))
        line.setRight(box.right() - _PADDING)
        self._paint_pills(painter, line)
        self._paint_tags(painter, line)
        if self.card_height:
            draw_line(painter, line, self.site, font(SMALL), named.muted)
        elif self.review.decision:
            draw_line(painter, line, self.text, font(), named.text)
        else:
            inner = box.width() - 2 * _PADDING
            brief = paragraph(self.in_brief, font(SMALL), self._brief_width(inner))
            brief.paint(painter, line.left(), line.top(), ink_of(self.remarks[0]))
            statement = paragraph(self.text, font(), inner)
            statement.paint(
                painter, box.left() + _PADDING, line.top() + self._brief_height(inner), named.text
            )

    @property
    def _tags(self) -> str:
        tags = (("Corrected", self.review.correction), ("Note", self.review.note.strip()))
        return " · ".join(tag for tag, is_there in tags if is_there)

    def _brief_width(self, inner: int) -> int:
        """Return the room between the widest likely marker and the tags."""
        return inner - px(48) - (text_width(self._tags, font(SMALL)) + px(8) if self._tags else 0)

    def _brief_height(self, inner: int) -> int:
        return max(_text_height(self.in_brief, SMALL, self._brief_width(inner), px(100)), px(18)) + px(6)

    def _paint_heading(self, painter: QPainter, line: QRect) -> None:
        chevron, ink = "chevron-right" if self.is_folded else "chevron-down", colours().muted
        draw_icon(painter, chevron, line.left(), line.center().y() + 1, ink, 14)
        draw_line(painter, line.adjusted(px(18), 0, 0, 0), self.heading, font(SMALL, bold=True), ink)

    def _paint_box(self, painter: QPainter, box: QRect, look: RowState) -> None:
        named = colours()
        # Where the box goes on into a neighbour, its corners lie outside the row and are clipped.
        whole = box.adjusted(0, 0 if self.begins_box else -_RADIUS, 0, 0 if self.ends_box else _RADIUS)
        fill = named.hover if look.hovered and not look.current else named.page
        outline = named.accent if look.current else named.line
        draw_box(painter, whole, _RADIUS, named.accent if look.focused else fill, outline)
        if look.focused:
            draw_box(painter, whole.adjusted(2, 2, -2, -2), _RADIUS - 2, named.page)
        if not self.begins_box:
            painter.fillRect(box.left(), box.top(), box.width(), 1, QColor(named.line))

    def _box(self, area: QRect) -> QRect:
        return area.adjusted(MARGIN, self.heading_height, -MARGIN, -_GAP * self.ends_box)

    def _paint_pills(self, painter: QPainter, line: QRect) -> None:
        """Paint the markers at the left of `line`, and take their room from it."""
        if not self.pills:
            self._paint_no_source(painter, line)
        for pill in self.pills if self.card_height else self.pills[:1]:
            if pill.width > line.width():
                break
            pill.paint(painter, line.left(), line.center().y())
            line.setLeft(line.left() + pill.width + px(6))

    def _paint_no_source(self, painter: QPainter, line: QRect) -> None:
        words, face = f"{_NO_SOURCE} {self.standing.sign}".strip(), font(SMALL - 1, bold=True)
        ink, wash = colours().of_standing(self.standing)
        pill = QRect(line.left(), line.top(), text_width(words, face) + px(14), line.height())
        painter.setBrush(QColor(wash))
        painter.setPen(QPen(QColor(ink), 1, Qt.PenStyle.DashLine))
        painter.drawRoundedRect(QRectF(pill).adjusted(0.5, 0.5, -0.5, -0.5), px(9), px(9))
        draw_centred(painter, pill, words, face, ink)
        line.setLeft(pill.right() + px(6))

    def _paint_tags(self, painter: QPainter, line: QRect) -> None:
        """Say at the right of `line` what the analyst has added, and take that room from it."""
        if words := self._tags:
            width = text_width(words, font(SMALL))
            draw_line(
                painter, line.adjusted(line.width() - width, 0, 0, 0), words, font(SMALL), colours().muted
            )
            line.setRight(line.right() - width - px(8))


def inner_width(width: int) -> int:
    """Return the room for words in a row that is so wide."""
    return width - 2 * (MARGIN + _PADDING)


def _in_brief(holder: ClaimHolder, citation: Citation, remark: Remark) -> str:
    """Say in a few words why a claim is to be looked at, or else name its site."""
    opinion = opinion_of(holder, citation.claim_id)
    if opinion and remark == opinion_remark(opinion):
        return f"Second opinion: {_STANCES.get(opinion.stance, opinion.stance)}"
    return citation.source.site if remark.standing is Standing.FOUND else shorten(remark.text, 140)


@lru_cache(maxsize=8192)
def _text_height(text: str, size: int, width: int, zoom: int) -> int:
    """Measure a statement. The answer is kept, since a row is measured again whenever it moves."""
    return paragraph(text, font(size), width).height
