"""The text of a Word file: its headings, paragraphs, lists and tables."""

from msgspec import Struct, structs

from desktop_app.formats.evidence import Evidence, claim_flag
from desktop_app.formats.paged_tables import FittedTable, fitted
from desktop_app.formats.report import Report, ReportSection, heading_level
from desktop_app.formats.word.comments import Comments
from desktop_app.formats.word.markup import BOLD, ITALIC, Links, paragraph, plain_paragraph, run
from desktop_app.formats.word.notes import Notes
from desktop_app.text.markdown import tree
from desktop_app.text.markdown.runs import runs_of, words_of
from desktop_app.text.plain import is_right_to_left

_INDENT = 425  # In twentieths of a point.
_DEEPEST = 8
_LIST_KINDS = ("bullet", "decimal")


class _Place(Struct, frozen=True):
    """Where a paragraph stands."""

    style: str = "BodyText"
    depth: int = 0

    @property
    def indent(self) -> str:
        return f'<w:ind w:left="{self.depth * _INDENT}"/>' if self.depth else ""


class Body:
    """Writes a report, and collects the lists, links, footnotes and comments that it refers to."""

    def __init__(self, text_width: int, first_list_id: int) -> None:
        self.lists: list[str] = []
        self.links, self.notes, self.comments = Links(), Notes(text_width), Comments()
        self._text_width, self._first_list_id = text_width, first_list_id
        self._by_claim: dict[int, tuple[Evidence, ...]] = {}
        self._heading_offset = 0

    def write(self, report: Report) -> str:
        title = (
            self.comments.on_title(report, run(report.title)) if report.has_comments else run(report.title)
        )
        parts = [paragraph("Title", title, "<w:bidi/>" if is_right_to_left(report.title) else "")]
        for level, heading, section in report.outline():
            if heading:
                parts.append(plain_paragraph(f"Heading{level}", heading))
            if section:
                if report.has_comments:
                    self.comments.expect(section)
                parts.append(self._section(section, level - (not heading)))
        return "".join([*parts, *self.notes.appendix(report)])

    def list_definitions(self) -> str:
        return "".join(
            f'<w:abstractNum w:abstractNumId="{number}"><w:multiLevelType w:val="hybridMultilevel"/>'
            f"{_levels(kind)}</w:abstractNum>"
            for number, kind in enumerate(_LIST_KINDS, self._first_list_id)
        )

    def _section(self, section: ReportSection, level: int) -> str:
        self._by_claim, self._heading_offset = section.by_claim, section.heading_offset(level)
        parts = [
            paragraph("Byline", run(section.byline), "<w:keepNext/>"),
            paragraph("Unfinished", run(f"{section.unfinished}.")) if section.unfinished else "",
            self._document(section.document, _Place()),
            paragraph("Byline", run(section.tally)) if section.tally else "",
        ]
        return "".join(parts)

    def _document(self, document: tree.Document, place: _Place) -> str:
        return "".join(self._node(node, place) for node in document)

    def _node(self, node: tree.Node, place: _Place) -> str:
        match node:
            case tree.Paragraph():
                # A line in bold stands for a heading, and one that ends in a colon leads into what follows.
                is_bold = all(each.bold for each in node.inlines if isinstance(each, tree.Text))
                keep = "<w:keepNext/>" if is_bold or words_of(node.inlines).endswith(":") else ""
                return self._paragraph(place.style, node.inlines, place.indent, before=keep)
            case tree.Heading():
                level = heading_level(node, self._heading_offset)
                return self._paragraph(f"Heading{level}", node.inlines, place.indent)
            case tree.Code():
                return self._paragraph("SourceCode", node.inlines, place.indent)
            case tree.Quote():
                return self._document(node.children, structs.replace(place, style="Quote"))
            case tree.Listing():
                return self._listing(node, min(place.depth, _DEEPEST))
            case tree.Table():
                return "".join(map(self._table, fitted(node)))
            case tree.Rule():
                return paragraph("Rule", "")

    def _listing(self, listing: tree.Listing, depth: int) -> str:
        # Each list has a numbering of its own, or Word would count on from the one before.
        list_id = self._first_list_id + len(self.lists)
        kind = self._first_list_id + _LIST_KINDS.index("bullet" if listing.start is None else "decimal")
        start = 1 if listing.start is None else listing.start
        self.lists.append(
            f'<w:num w:numId="{list_id}"><w:abstractNumId w:val="{kind}"/>'
            f'<w:lvlOverride w:ilvl="{depth}"><w:startOverride w:val="{start}"/></w:lvlOverride></w:num>'
        )
        numbering = f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{list_id}"/></w:numPr>'
        parts = []
        for item in listing.items:
            lead = item[0] if item and isinstance(item[0], tree.Paragraph) else None
            parts.append(self._paragraph("ListParagraph", lead.inlines if lead else (), before=numbering))
            parts.append(self._document(item[1:] if lead else item, _Place("ListParagraph", depth + 1)))
        return "".join(parts)

    def _table(self, part: FittedTable) -> str:
        table, widths = part.table, [int(self._text_width * share) for share in part.shares]
        is_mirrored = is_right_to_left(" ".join(map(words_of, runs_of((table,)))))
        rows = []
        for at, row in enumerate(table.rows):
            cells = "".join(
                f'<w:tc><w:tcPr><w:tcW w:w="{width}" w:type="dxa"/></w:tcPr>'
                + self._paragraph("TableText", cell, f'<w:jc w:val="{side}"/>', rtl=is_mirrored)
                + "</w:tc>"
                for cell, side, width in zip(row, table.alignments, widths, strict=True)
            )
            rows.append(
                f"<w:tr><w:trPr><w:cantSplit/>{'' if at else '<w:tblHeader/>'}</w:trPr>{cells}</w:tr>"
            )
        grid = "".join(f'<w:gridCol w:w="{width}"/>' for width in widths)
        return (
            f'<w:tbl><w:tblPr><w:tblStyle w:val="AnswerTable"/>{"<w:bidiVisual/>" if is_mirrored else ""}'
            '<w:tblW w:w="5000" w:type="pct"/>'
            f'<w:tblLook w:val="0620"/></w:tblPr><w:tblGrid>{grid}</w:tblGrid>{"".join(rows)}</w:tbl>'
        ) + paragraph("AfterTable", "")

    def _paragraph(
        self, style: str, inlines: tree.Inlines, after: str = "", *, before: str = "", rtl: bool = False
    ) -> str:
        """Write a paragraph. Word wants its direction between the properties `before` and `after`."""
        rtl = rtl or is_right_to_left(words_of(inlines))
        runs = [
            self._marker(self._by_claim[each.claim], words_of(inlines[max(at - 3, 0) : at]))
            if isinstance(each, tree.Marker)
            else self._text(each, rtl)
            for at, each in enumerate(inlines)
        ]
        content = "".join(self.comments.anchored(inlines, runs))
        return paragraph(style, content, before + ("<w:bidi/>" if rtl else "") + after)

    def _text(self, text: tree.Text, rtl: bool) -> str:
        style = "Hyperlink" if text.link else "VerbatimChar" if text.code else ""
        styles = {BOLD: text.bold, ITALIC: text.italic, "<w:strike/>": text.struck}
        looks = "".join(tag for tag, applies in styles.items() if applies)
        return self.links.around(text.link, run(text.text, style, looks, rtl=rtl))

    def _marker(self, cited: tuple[Evidence, ...], after: str) -> str:
        flag = claim_flag(cited)
        return self.notes.references(cited, after) + (run(f" [{flag}]", flag.capitalize()) if flag else "")


def _levels(kind: str) -> str:
    return "".join(
        f'<w:lvl w:ilvl="{depth}"><w:start w:val="1"/><w:numFmt w:val="{kind}"/>'
        f'<w:lvlText w:val="{"•–"[depth % 2] if kind == "bullet" else f"%{depth + 1}."}"/>'
        f'<w:pPr><w:ind w:left="{(depth + 1) * _INDENT}" w:hanging="340"/></w:pPr></w:lvl>'
        for depth in range(_DEEPEST + 1)
    )
