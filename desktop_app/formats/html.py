"""The parse as HTML that a browser, Word, a mail program and Qt all read. It never loads anything."""

import html
from collections.abc import Callable, Iterable

from msgspec import Struct

from desktop_app.formats.report import Evidence, Section, claim_flag, distinct_markers, heading_level
from desktop_app.model.check_wording import Remark
from desktop_app.text.markdown import tree
from desktop_app.text.plain import printable, web_link

TABLE = '<table border="1" cellspacing="0" cellpadding="5" style="border-collapse:collapse">'


def escape(text: str) -> str:
    return html.escape(printable(text))


def lines(text: str) -> str:
    return escape(text).replace("\n", "<br>")


def link(url: str | None, content: str) -> str:
    """Return `content`, which is HTML, as a link if `url` is a web address."""
    address = web_link(url)
    return f'<a href="{escape(address)}">{content}</a>' if address else content


def remark_spans(remarks: Iterable[Remark]) -> str:
    return " ".join(f'<span class="{remark.standing}">{escape(remark.text)}</span>' for remark in remarks)


def linked_markers(cited: tuple[Evidence, ...]) -> str:
    """Write `[1][2]`, each opening the live page at its quote, and then any flag at full size."""
    markers = "".join(link(each.quote_link, f"[{each.number}]") for each in distinct_markers(cited))
    flag = claim_flag(cited)
    return f"<sup>{markers}</sup>" + (f' <b class="{flag}">[{flag}]</b>' if flag else "")


class HtmlWriter(Struct, frozen=True):
    """Writes a parsed answer as HTML."""

    section: Section
    markers: Callable[[tuple[Evidence, ...]], str] = linked_markers
    heading_offset: int = 0
    table_tags: tuple[str, str] = (TABLE, "</table>")

    def document(self, document: tree.Document) -> str:
        return "\n".join(map(self._node, document))

    def _node(self, node: tree.Node) -> str:
        match node:
            case tree.Paragraph():
                return f"<p>{self._inlines(node.inlines)}</p>"
            case tree.Heading():
                level = heading_level(node, self.heading_offset)
                return f"<h{level}>{self._inlines(node.inlines)}</h{level}>"
            case tree.Code():
                return f"<pre>{self._inlines(node.inlines)}</pre>"
            case tree.Quote():
                return f"<blockquote>{self.document(node.children)}</blockquote>"
            case tree.Listing():
                items = "".join(map(self._item, node.items))
                return f"<ul>{items}</ul>" if node.start is None else f'<ol start="{node.start}">{items}</ol>'
            case tree.Table():
                header, *rows = node.rows
                body = "".join(self._row("td", row, node) for row in rows)
                opening, closing = self.table_tags
                return (
                    f"{opening}<thead>{self._row('th', header, node)}</thead><tbody>{body}</tbody>{closing}"
                )
            case tree.Rule():
                return "<hr>"

    def _item(self, item: tree.Document) -> str:
        if item and isinstance(item[0], tree.Paragraph):
            return f"<li>{self._inlines(item[0].inlines)}{self.document(item[1:])}</li>"
        return f"<li>{self.document(item)}</li>"

    def _row(self, tag: str, row: tuple[tree.Inlines, ...], table: tree.Table) -> str:
        cells = zip(table.alignments, map(self._inlines, row), strict=True)
        return "<tr>" + "".join(f'<{tag} align="{side}">{cell}</{tag}>' for side, cell in cells) + "</tr>"

    def _inlines(self, inlines: tree.Inlines) -> str:
        return "".join(
            self.markers(self.section.by_claim[each.claim]) if isinstance(each, tree.Marker) else _text(each)
            for each in inlines
        )


def _text(run: tree.Text) -> str:
    text = lines(run.text)
    for wanted, tag in ((run.code, "code"), (run.struck, "s"), (run.italic, "i"), (run.bold, "b")):
        if wanted:
            text = f"<{tag}>{text}</{tag}>"
    return link(run.link, text)
