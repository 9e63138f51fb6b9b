"""A claim in the Review tab."""

from msgspec import Struct
from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter

from desktop_app.model.check_wording import Remark, Standing, review_of
from desktop_app.model.checks import Review
from desktop_app.model.claims import Citation, Claim, ClaimHolder
from desktop_app.text.plain import shorten
from desktop_app.ui.panel.claim_order import most_doubtful
from desktop_app.ui.panel.parts import MARGIN
from desktop_app.ui.panel.remarks import claim_words, ink_of, remarks_on, signed
from desktop_app.ui.theme import SMALL, colours, font, px
from desktop_app.ui.widgets.painting import Pill, WrappedText, draw_box, draw_line, paragraph, text_width
from desktop_app.ui.widgets.rows import Look

_PADDING = 12
_GAP = 8


class ClaimRow(Struct, frozen=True):
    text: str
    citation: Citation
    """The one most in need of a look. The remarks are about it."""
    pills: tuple[Pill, ...]
    remarks: tuple[Remark, ...]
    review: Review

    @classmethod
    def of(cls, holder: ClaimHolder, claim: Claim, busy: set[str]) -> "ClaimRow":
        citation = most_doubtful(holder, claim.citations)
        pills = tuple(dict.fromkeys(Pill.of(holder, each) for each in (citation, *claim.citations)))
        remarks = remarks_on(holder, citation, busy)
        return cls(claim_words(claim), citation, pills, remarks, review_of(holder, claim.id))

    @property
    def claim_id(self) -> int:
        return self.citation.claim_id

    @property
    def key(self) -> object:
        return self.claim_id

    def describe(self) -> str:
        lines = (
            shorten(self.text, 1000),
            f"Source {self.citation.number}, {self.citation.source.site}",
            *(remark.text for remark in self.remarks),
            (self.review.decision or "not reviewed").capitalize(),
            self._note(),
        )
        return "\n".join(filter(None, lines))

    def height(self, width: int) -> int:
        return _GAP + 20 + px(24) + sum(words.height + 2 for words, _ in self._paragraphs(width))

    def paint(self, painter: QPainter, area: QRect, look: Look) -> None:
        named = colours()
        card = area.adjusted(MARGIN, 0, -MARGIN, -_GAP)
        outline = named.accent if look.current else named.muted if look.hovered else named.line
        draw_box(painter, card, 10, named.accent if look.focused else named.page, outline)
        if look.focused:
            draw_box(painter, card.adjusted(2, 2, -2, -2), 8, named.page)
        left, top = card.left() + _PADDING, card.top() + 10
        self._paint_head(painter, QRect(left, top, card.width() - 2 * _PADDING, px(18)))
        top += px(24)
        for words, ink in self._paragraphs(area.width()):
            top = words.paint(painter, left, top, ink) + 2

    def _paint_head(self, painter: QPainter, line: QRect) -> None:
        if decision := self.review.decision:
            words, face = f"{Standing(decision).sign} {decision.title()}", font(SMALL, bold=True)
            width = text_width(words, face)
            ink = colours().of_standing(decision)[0]
            draw_line(painter, line.adjusted(line.width() - width, 0, 0, 0), words, face, ink)
            line.setRight(line.right() - width - px(8))
        for pill in self.pills:
            if pill.width > line.width():
                break
            pill.paint(painter, line.left(), line.center().y())
            line.setLeft(line.left() + pill.width + px(5))
        draw_line(painter, line, self.citation.source.site, font(SMALL), colours().muted)

    def _note(self) -> str:
        return f"Note: {shorten(self.review.note, 140)}" if self.review.note.strip() else ""

    def _paragraphs(self, width: int) -> list[tuple[WrappedText, str]]:
        inner = width - 2 * (MARGIN + _PADDING)
        small = [(shorten(signed(remark), 240), ink_of(remark)) for remark in self.remarks]
        small.append((self._note(), colours().muted))
        return [
            (paragraph(shorten(self.text, 600), font(), inner), colours().text),
            *((paragraph(words, font(SMALL), inner), ink) for words, ink in small if words),
        ]
