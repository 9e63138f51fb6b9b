"""The lines of a project's lists of sources, claims and highlights."""

from msgspec import Struct
from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter

from desktop_app.model.project_sources import Highlight, Mention, ProjectSource, identity_of
from desktop_app.text.plain import counted, one_line, shorten
from desktop_app.ui.icons import draw_icon
from desktop_app.ui.library.rows import source_icon
from desktop_app.ui.theme import NORMAL, SMALL, colours, font, px
from desktop_app.ui.widgets.painting import WrappedText, draw_box, draw_line, paragraph
from desktop_app.ui.widgets.rows import RowState

_INSET = 10


class SourceRow(Struct, frozen=True):
    """A source with who published it and when, and how much the project uses it."""

    held: ProjectSource
    highlights: int = 0

    @property
    def key(self) -> object:
        return identity_of(self.held.source)

    @property
    def use(self) -> str:
        held = self.held
        facts = [counted(held.claims, "claim") if held.claims else "Not cited"]
        facts.append(counted(len(held.copies), "copy", "copies") if held.copies else "no copy")
        if self.highlights:
            facts.append(counted(self.highlights, "highlight"))
        return " · ".join(facts)

    def describe(self) -> str:
        return "\n".join((self.held.source.title, self.held.credit, self.use))

    def height(self, width: int) -> int:
        return px(68)

    def paint(self, painter: QPainter, area: QRect, look: RowState) -> None:
        named, source = colours(), self.held.source
        box = _paint_ground(painter, area, look, is_chosen=look.current)
        line = QRect(box.left() + 8 + px(24), box.top() + px(5), box.width() - 14 - px(24), px(20))
        draw_icon(painter, source_icon(source.url), box.left() + 8, line.center().y() + 1, named.muted)
        draw_line(painter, line, source.title, font(NORMAL), named.text)
        draw_line(painter, line.translated(0, px(19)), self.held.credit, font(SMALL), named.muted)
        draw_line(painter, line.translated(0, px(36)), self.use, font(SMALL), named.muted)


class PassageRow(Struct, frozen=True):
    """A claim that cites the source, or words that were highlighted in it."""

    subject: Mention | Highlight
    text: str
    note: str

    @property
    def key(self) -> object:
        return self.subject

    def describe(self) -> str:
        return f"{self.text}\n{self.note}"

    def height(self, width: int) -> int:
        return self._wrapped(width).height + px(34)

    def paint(self, painter: QPainter, area: QRect, look: RowState) -> None:
        box = _paint_ground(painter, area, look)
        below = self._wrapped(area.width()).paint(painter, box.left() + 8, box.top() + px(6), colours().text)
        line = QRect(box.left() + 8, below, box.width() - 16, px(20))
        draw_line(painter, line, one_line(self.note), font(SMALL), colours().muted)

    def _wrapped(self, width: int) -> WrappedText:
        return paragraph(shorten(self.text, 600), font(NORMAL), width - 2 * _INSET - 16)


def _paint_ground(painter: QPainter, area: QRect, look: RowState, *, is_chosen: bool = False) -> QRect:
    named, box = colours(), area.adjusted(_INSET, 1, -_INSET, -1)
    if is_chosen or look.hovered or look.focused:
        fill = named.accent_wash if is_chosen else named.hover
        draw_box(painter, box, 7, fill, named.accent if look.focused else None)
    return box
