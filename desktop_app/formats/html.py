"""The parse as HTML that a browser, Word, a mail program and Qt all read. It never loads anything."""

import html
from collections.abc import Callable, Iterable, Sequence

from msgspec import Struct

from desktop_app.formats.evidence import Evidence, claim_flag, distinct_markers
from desktop_app.formats.footnotes import Footnote
from desktop_app.formats.paged_tables import fitted
from desktop_app.formats.report import ReportSection, heading_level
from desktop_app.model.check_wording import Remark
from desktop_app.text.markdown import tree
from desktop_app.text.markdown.runs import runs_of, words_of
from desktop_app.text.plain import is_right_to_left, printable, web_link

TABLE = '<table border="1" cellspacing="0" cellpadding="5" style="border-collapse:collapse">'
_MIRRORED = {"left": "right", "center": "center", "right": "left"}


def escape(text: str) -> str:
    return html.escape(printable(text))


def lines(text: str) -> str:
    return escape(text).replace("\n", "<br>")


def direction(text: str) -> str:
    """Write the attribute that an element with `text` in it needs, if that runs from right to left."""
    return ' dir="rtl"' if is_right_to_left(text) else ""


def link(url: str | None, content: str) -> str:
    """Return `content`, which is HTML, as a link if `url` is a web address."""
    address = web_link(url)
    return f'<a href="{escape(address)}">{content}</a>' if address else content


def remark_spans(remarks: Iterable[Remark]) -> str:
    return " ".join(f'<span class="{remark.standing}">{escape(remark.text)}</span>' for remark in remarks)


def reference(note: Footnote) -> str:
    parts = [escape(note.name), link(note.link, escape(note.link or "")), escape(note.access)]
    return " ".join(filter(None, parts))


def linked_markers(cited: tuple[Evidence, ...]) -> str:
    """Write `[1][2]`, each opening the live page at its quote, and then any flag at full size."""
    markers = "".join(link(each.quote_link, f"[{each.number}]") for each in distinct_markers(cited))
    flag = claim_flag(cited)
    return f"<sup>{markers}</sup>" + (f' <b class="{flag}">[{flag}]</b>' if flag else "")


class HtmlWriter(Struct, frozen=True):
    """Writes a parsed answer as HTML."""

    section: ReportSection
    markers: Callable[[tuple[Evidence, ...]], str] = linked_markers
    heading_offset: int = 0
    table_tags: tuple[str, str] = (TABLE, "</table>")
    is_paged: bool = False
    """Whether a wide table must fit a page, since nobody can scroll it."""

    def document(self, document: tree.Document) -> str:
        return "\n".join(map(self._node, document))

    def _node(self, node: tree.Node) -> str:
        match node:
            case tree.Paragraph():
                return f"<p{_direction_of(node)}>{self._inlines(node.inlines)}</p>"
            case tree.Heading():
                level = heading_level(node, self.heading_offset)
                return f"<h{level}{_direction_of(node)}>{self._inlines(node.inlines)}</h{level}>"
            case tree.Code():
                return f"<pre>{self._inlines(node.inlines)}</pre>"
            case tree.Quote():
                return f"<blockquote{_direction_of(node)}>{self.document(node.children)}</blockquote>"
            case tree.Listing():
                items = "".join(map(self._item, node.items))
                if node.start is None:
                    return f"<ul{_direction_of(node)}>{items}</ul>"
                return f'<ol start="{node.start}"{_direction_of(node)}>{items}</ol>'
            case tree.Table() if self.is_paged:
                return "\n".join(self._table(part.table, part.shares) for part in fitted(node))
            case tree.Table():
                return self._table(node)
            case tree.Rule():
                return "<hr>"

    def _item(self, item: tree.Document) -> str:
        if item and isinstance(item[0], tree.Paragraph):
            return (
                f"<li{_direction_of(item[0])}>{self._inlines(item[0].inlines)}{self.document(item[1:])}</li>"
            )
        return f"<li>{self.document(item)}</li>"

    def _table(self, table: tree.Table, shares: Sequence[float] = ()) -> str:
        is_mirrored = bool(_direction_of(table))
        widths = [f' width="{share:.1%}"' for share in shares] or [""] * len(table.alignments)

        sides = [_MIRRORED[side] if is_mirrored else side for side in table.alignments]

        def row(tag: str, cells: tuple[tree.Inlines, ...]) -> str:
            written = [
                f'<{tag} align="{side}"{width}{direction(words_of(cell))}>{self._inlines(cell)}</{tag}>'
                for cell, side, width in zip(cells, sides, widths, strict=True)
            ]
            if is_mirrored and self.is_paged:  # Qt lays out every table from the left.
                written.reverse()
            return f"<tr>{''.join(written)}</tr>"

        header, *rows = table.rows
        opening, closing = self.table_tags
        if is_mirrored and not self.is_paged:
            opening = opening.replace("<table", '<table dir="rtl"')
        body = "".join(row("td", cells) for cells in rows)
        return f"{opening}<thead>{row('th', header)}</thead><tbody>{body}</tbody>{closing}"

    def _inlines(self, inlines: tree.Inlines) -> str:
        return "".join(
            self.markers(self.section.by_claim[each.claim]) if isinstance(each, tree.Marker) else _text(each)
            for each in inlines
        )


def _direction_of(node: tree.Node) -> str:
    return direction(" ".join(map(words_of, runs_of((node,)))))


def _text(run: tree.Text) -> str:
    text = lines(run.text)
    for wanted, tag in ((run.code, "code"), (run.struck, "s"), (run.italic, "i"), (run.bold, "b")):
        if wanted:
            text = f"<{tag}>{text}</{tag}>"
    return link(run.link, text)
