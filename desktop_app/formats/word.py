"""A Word file with real headings, lists, tables and footnotes.

The XML is written directly: python-docx has no footnotes, and its cost per paragraph grows with the document.
The parts that never change, such as the styles, are in `resources/export/word`.
"""

from collections.abc import Iterable
from string import Template

from msgspec import Struct, structs

from desktop_app.formats.archives import zipped
from desktop_app.formats.html import escape
from desktop_app.formats.plain import source_name
from desktop_app.formats.report import Evidence, Report, Section, claim_flag, heading_level
from desktop_app.model.check_wording import Standing
from desktop_app.model.ids import now
from desktop_app.system.bundled import resource
from desktop_app.text.markdown import tree
from desktop_app.text.plain import web_link

_PARTS = {
    "[Content_Types].xml": "content-types.xml",
    "_rels/.rels": "package-links.xml",
    "docProps/core.xml": "properties.xml",
    "word/document.xml": "document.xml",
    "word/_rels/document.xml.rels": "document-links.xml",
    "word/footnotes.xml": "footnotes.xml",
    "word/_rels/footnotes.xml.rels": "footnote-links.xml",
    "word/footer.xml": "footer.xml",
    "word/numbering.xml": "numbering.xml",
    "word/settings.xml": "settings.xml",
    "word/styles.xml": "styles.xml",
}
_HYPERLINK = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/hyperlink"
_LONGEST_LINK = 2_000
_TEXT_WIDTH, _INDENT = 9026, 425  # In twentieths of a point.
_DEEPEST = 8
_BULLETS, _NUMBERS = 0, 1  # The two kinds of list in numbering.xml.
_REMARK_STYLES = {Standing.DOUBTED: "Doubted", Standing.REJECTED: "Rejected"}


def word_document(report: Report) -> bytes:
    writer = _Writer()
    body = [_paragraph("Title", _run(report.title))]
    for level, heading, section in report.outline():
        body += [_paragraph(f"Heading{level}", _run(heading))] if heading else []
        body += [writer.section(section, level - (not heading))] if section else []
    values = {
        "title": escape(report.title),
        "created": f"{now():%Y-%m-%dT%H:%M:%SZ}",
        "body": "".join(body),
        "footnotes": "".join(writer.footnotes),
        "lists": "".join(writer.lists),
        "levels_of_bullets": _levels("bullet"),
        "levels_of_numbers": _levels("decimal"),
        "body_links": writer.body_links.xml(),
        "footnote_links": writer.footnote_links.xml(),
    }
    templates = {part: resource("export", "word", name).read_text("utf-8") for part, name in _PARTS.items()}
    return zipped({part: Template(template).substitute(values) for part, template in templates.items()})


class _Links:
    """The addresses that one part of the file links to."""

    def __init__(self) -> None:
        self._ids: dict[str, str] = {}

    def around(self, url: str | None, runs: str) -> str:
        address = web_link(url)
        if address is None or len(address) > _LONGEST_LINK:
            return runs
        # Word calls the whole file corrupt if an address has a second #.
        page, mark, fragment = address.partition("#")
        link_id = self._ids.setdefault(page + mark + fragment.replace("#", "%23"), f"link{len(self._ids)}")
        return f'<w:hyperlink r:id="{link_id}">{runs}</w:hyperlink>'

    def xml(self) -> str:
        return "".join(
            f'<Relationship Id="{link_id}" Type="{_HYPERLINK}" Target="{escape(url)}" TargetMode="External"/>'
            for url, link_id in self._ids.items()
        )


class _Place(Struct, frozen=True):
    """Where a paragraph stands."""

    style: str = "BodyText"
    depth: int = 0

    @property
    def indent(self) -> str:
        return f'<w:ind w:left="{self.depth * _INDENT}"/>' if self.depth else ""


class _Writer:
    def __init__(self) -> None:
        self.footnotes: list[str] = []
        self.lists: list[str] = []
        self.body_links, self.footnote_links = _Links(), _Links()
        self._by_claim: dict[int, tuple[Evidence, ...]] = {}
        self._heading_offset = 0

    def section(self, section: Section, level: int) -> str:
        self._by_claim, self._heading_offset = section.by_claim, section.heading_offset(level)
        parts = [
            _paragraph("Byline", _run(section.byline), "<w:keepNext/>"),
            _paragraph("Unfinished", _run(f"{section.unfinished}.")) if section.unfinished else "",
            self._document(section.document, _Place()),
            _paragraph("Byline", _run(section.tally)) if section.tally else "",
        ]
        return "".join(parts)

    def _document(self, document: tree.Document, place: _Place) -> str:
        return "".join(self._node(node, place) for node in document)

    def _node(self, node: tree.Node, place: _Place) -> str:
        match node:
            case tree.Paragraph():
                return _paragraph(place.style, self._inlines(node.inlines), place.indent)
            case tree.Heading():
                level = heading_level(node, self._heading_offset)
                return _paragraph(f"Heading{level}", self._inlines(node.inlines), place.indent)
            case tree.Code():
                return _paragraph("SourceCode", self._inlines(node.inlines), place.indent)
            case tree.Quote():
                return self._document(node.children, structs.replace(place, style="Quote"))
            case tree.Listing():
                return self._listing(node, min(place.depth, _DEEPEST))
            case tree.Table():
                return self._table(node)
            case tree.Rule():
                return _paragraph("Rule", "")

    def _listing(self, listing: tree.Listing, depth: int) -> str:
        # Each list has a numbering of its own, or Word would count on from the one before.
        list_id = len(self.lists) + 1
        kind, start = (_BULLETS, 1) if listing.start is None else (_NUMBERS, listing.start)
        self.lists.append(
            f'<w:num w:numId="{list_id}"><w:abstractNumId w:val="{kind}"/>'
            f'<w:lvlOverride w:ilvl="{depth}"><w:startOverride w:val="{start}"/></w:lvlOverride></w:num>'
        )
        numbering = f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{list_id}"/></w:numPr>'
        parts = []
        for item in listing.items:
            lead = item[0] if item and isinstance(item[0], tree.Paragraph) else None
            parts.append(_paragraph("ListParagraph", self._inlines(lead.inlines) if lead else "", numbering))
            parts.append(self._document(item[1:] if lead else item, _Place("ListParagraph", depth + 1)))
        return "".join(parts)

    def _table(self, table: tree.Table) -> str:
        widths = _column_widths(table)
        rows = []
        for at, row in enumerate(table.rows):
            cells = "".join(
                f'<w:tc><w:tcPr><w:tcW w:w="{width}" w:type="dxa"/></w:tcPr>'
                + _paragraph("TableText", self._inlines(cell), f'<w:jc w:val="{side}"/>')
                + "</w:tc>"
                for cell, side, width in zip(row, table.alignments, widths, strict=True)
            )
            rows.append(
                f"<w:tr><w:trPr><w:cantSplit/>{'' if at else '<w:tblHeader/>'}</w:trPr>{cells}</w:tr>"
            )
        grid = "".join(f'<w:gridCol w:w="{width}"/>' for width in widths)
        return (
            '<w:tbl><w:tblPr><w:tblStyle w:val="AnswerTable"/><w:tblW w:w="5000" w:type="pct"/>'
            f'<w:tblLook w:val="0620"/></w:tblPr><w:tblGrid>{grid}</w:tblGrid>{"".join(rows)}</w:tbl>'
        ) + _paragraph("AfterTable", "")

    def _inlines(self, inlines: tree.Inlines) -> str:
        return "".join(
            self._marker(self._by_claim[each.claim]) if isinstance(each, tree.Marker) else self._text(each)
            for each in inlines
        )

    def _text(self, run: tree.Text) -> str:
        style = "Hyperlink" if run.link else "VerbatimChar" if run.code else ""
        styles = {"<w:b/>": run.bold, "<w:i/>": run.italic, "<w:strike/>": run.struck}
        looks = "".join(tag for tag, applies in styles.items() if applies)
        return self.body_links.around(run.link, _run(run.text, style, looks))

    def _marker(self, cited: tuple[Evidence, ...]) -> str:
        references = _run(",", "FootnoteReference").join(map(self._footnote, cited))
        flag = claim_flag(cited)
        return references + (_run(f" [{flag}]", flag.capitalize()) if flag else "")

    def _footnote(self, evidence: Evidence) -> str:
        number = len(self.footnotes) + 1
        link = evidence.link
        parts = [
            _styled("<w:footnoteRef/>", "FootnoteReference"),
            _run(source_name(evidence)),
            self.footnote_links.around(link, _run(link, "Hyperlink")) if link else "",
            _run(evidence.dates),
            _run(evidence.quotation, looks="<w:i/>") if evidence.quotation else "",
            *(_run(remark.text, _REMARK_STYLES.get(remark.standing, "")) for remark in evidence.remarks),
        ]
        text = _paragraph("FootnoteText", _run(" ").join(filter(None, parts)))
        self.footnotes.append(f'<w:footnote w:id="{number}">{text}</w:footnote>')
        return _styled(f'<w:footnoteReference w:id="{number}"/>', "FootnoteReference")


def _paragraph(style: str, runs: str, properties: str = "") -> str:
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/>{properties}</w:pPr>{runs}</w:p>'


def _run(text: str, style: str = "", looks: str = "") -> str:
    opening = '<w:t xml:space="preserve">'
    content = escape(text).replace("\n", f"</w:t><w:br/>{opening}").replace("\t", f"</w:t><w:tab/>{opening}")
    return _styled(f"{opening}{content}</w:t>", style, looks)


def _styled(content: str, style: str, looks: str = "") -> str:
    properties = (f'<w:rStyle w:val="{style}"/>' if style else "") + looks
    return f"<w:r><w:rPr>{properties}</w:rPr>{content}</w:r>" if properties else f"<w:r>{content}</w:r>"


def _column_widths(table: tree.Table) -> list[int]:
    def length(cell: Iterable[tree.Text | tree.Marker]) -> int:
        return sum(len(each.text) if isinstance(each, tree.Text) else 2 for each in cell)

    weights = [min(max(*map(length, column), 8), 40) + 4 for column in zip(*table.rows, strict=True)]
    return [_TEXT_WIDTH * weight // sum(weights) for weight in weights]


def _levels(kind: str) -> str:
    return "".join(
        f'<w:lvl w:ilvl="{depth}"><w:start w:val="1"/><w:numFmt w:val="{kind}"/>'
        f'<w:lvlText w:val="{"•–"[depth % 2] if kind == "bullet" else f"%{depth + 1}."}"/>'
        f'<w:pPr><w:ind w:left="{(depth + 1) * _INDENT}" w:hanging="340"/></w:pPr></w:lvl>'
        for depth in range(_DEEPEST + 1)
    )
