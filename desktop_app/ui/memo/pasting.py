"""Reads what other programs put on the clipboard into nodes. Nothing that it names is ever loaded."""

import re

from PySide6.QtCore import QMimeData, QUrl
from PySide6.QtGui import QFont, QTextBlock, QTextCursor, QTextDocument, QTextListFormat

from desktop_app.model.errors import QuotetrailError
from desktop_app.text.markdown.runs import MARKER
from desktop_app.text.markdown.tree import Alignment, Document, Inlines, Table, Text
from desktop_app.text.plain import printable, web_link
from desktop_app.ui.memo.lines import Line, Nest, Style, body_of, joined, lines_of
from desktop_app.ui.memo.rendering import fragments_of

_LONGEST_TEXT, _LONGEST_HTML, _MOST_CELLS = 1_000_000, 5_000_000, 20_000
_BULLETS = (
    QTextListFormat.Style.ListDisc,
    QTextListFormat.Style.ListCircle,
    QTextListFormat.Style.ListSquare,
)


class _Offline(QTextDocument):
    def loadResource(self, kind: int, name: QUrl | str) -> None:
        """Load no picture and no style sheet, not even from this computer."""


def pasted_nodes(content: QMimeData) -> Document:
    if len(content.text()) > _LONGEST_TEXT:
        raise QuotetrailError(f"Up to {_LONGEST_TEXT:,} characters can be pasted at once.")
    if content.hasHtml() and len(content.html()) <= _LONGEST_HTML and (nodes := _from_html(content.html())):
        return nodes
    return body_of(
        [Line(joined([Text(_cleaned(each))])) for each in re.split("[\r\n\u2029]+", content.text())]
    )


def _from_html(html: str) -> Document:
    document = _Offline()
    document.setLayoutEnabled(False)
    document.setHtml(html)
    lines: list[Line] = []
    block = document.begin()
    while block.isValid():
        table = QTextCursor(block).currentTable()
        if not table:
            if block.text().strip():
                lines.append(Line(_parts(block), _style(block)))
            block = block.next()
            continue
        if table.rows() * table.columns() > _MOST_CELLS:
            raise QuotetrailError(f"A pasted table can have up to {_MOST_CELLS:,} cells.")
        rows: list[list[Inlines]] = [[() for _ in range(table.columns())] for _ in range(table.rows())]
        while block.isValid() and block.position() <= table.lastPosition():
            cell = table.cellAt(block.position())
            so_far, parts = rows[cell.row()][cell.column()], _parts(block)
            rows[cell.row()][cell.column()] = (
                (*so_far, Text("\n"), *parts) if so_far and parts else so_far or parts
            )
            block = block.next()
        if len(rows) == len(rows[0]) == 1:  # One cell of a spreadsheet is only its text.
            lines.append(Line(rows[0][0]))
        else:
            alignments: tuple[Alignment, ...] = tuple("left" for _ in rows[0])
            lines += lines_of((Table(alignments, tuple(map(tuple, rows))),))
    return body_of(lines)


def _style(block: QTextBlock) -> Style:
    if level := block.blockFormat().headingLevel():
        return Style("heading", level)
    if listing := block.textList():
        nest: Nest = "bullet" if listing.format().style() in _BULLETS else "number"
        return Style(nest=(nest,) * max(1, min(listing.format().indent(), 6)), is_item=True)
    return Style()


def _parts(block: QTextBlock) -> Inlines:
    is_heading = bool(block.blockFormat().headingLevel())
    return joined(
        Text(
            _cleaned(fragment.text()),
            bold=look.fontWeight() >= QFont.Weight.DemiBold and not is_heading,
            italic=look.fontItalic(),
            struck=look.fontStrikeOut(),
            link=web_link(look.anchorHref()),
        )
        for fragment in fragments_of(block)
        for look in [fragment.charFormat()]
    )


def _cleaned(text: str) -> str:
    return printable(text.replace(MARKER, "").replace("\u2028", "\n"))
