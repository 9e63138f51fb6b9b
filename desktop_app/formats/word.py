"""A Word file with real headings, lists, tables and footnotes.

The XML is written directly: python-docx has no footnotes, and its cost per paragraph grows with the document.
The parts that never change, such as the styles, are in `resources/export/word`.
"""

from string import Template

from msgspec import Struct, structs

from desktop_app.formats.archives import zipped
from desktop_app.formats.html import escape
from desktop_app.formats.paged_tables import FittedTable, fitted
from desktop_app.formats.plain import source_name
from desktop_app.formats.report import Evidence, Report, Section, claim_flag, heading_level
from desktop_app.model.check_wording import Standing
from desktop_app.model.ids import now
from desktop_app.system.bundled import resource
from desktop_app.text.bidi import is_right_to_left, stretches
from desktop_app.text.markdown import tree
from desktop_app.text.markdown.runs import runs_of, words_of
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
    body = [_heading("Title", report.title)]
    for level, heading, section in report.outline():
        body += [_heading(f"Heading{level}", heading)] if heading else []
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
                return self._paragraph(place.style, node.inlines, place.indent)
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
            parts.append(self._paragraph("ListParagraph", lead.inlines if lead else (), before=numbering))
            parts.append(self._document(item[1:] if lead else item, _Place("ListParagraph", depth + 1)))
        return "".join(parts)

    def _table(self, part: FittedTable) -> str:
        table, widths = part.table, [int(_TEXT_WIDTH * share) for share in part.shares]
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
        ) + _paragraph("AfterTable", "")

    def _paragraph(
        self, style: str, inlines: tree.Inlines, after: str = "", *, before: str = "", rtl: bool = False
    ) -> str:
        """Write a paragraph. Word wants its direction between the properties `before` and `after`."""
        rtl = rtl or is_right_to_left(words_of(inlines))
        runs = "".join(
            self._marker(self._by_claim[each.claim])
            if isinstance(each, tree.Marker)
            else self._text(each, rtl)
            for each in inlines
        )
        return _paragraph(style, runs, before + ("<w:bidi/>" if rtl else "") + after)

    def _text(self, run: tree.Text, rtl: bool) -> str:
        style = "Hyperlink" if run.link else "VerbatimChar" if run.code else ""
        styles = {"<w:b/><w:bCs/>": run.bold, "<w:i/><w:iCs/>": run.italic, "<w:strike/>": run.struck}
        looks = "".join(tag for tag, applies in styles.items() if applies)
        return self.body_links.around(run.link, _run(run.text, style, looks, rtl=rtl))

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
        ]
        quote = _run(evidence.quotation, looks="<w:i/><w:iCs/>")
        remarks = [_run(remark.text, _REMARK_STYLES.get(remark.standing, "")) for remark in evidence.remarks]
        if is_right_to_left(evidence.quotation):  # Inside an English line, its parts would be swapped.
            text = _note(parts) + _paragraph("FootnoteText", quote, "<w:bidi/>") + _note(remarks)
        else:
            text = _note([*parts, quote, *remarks])
        self.footnotes.append(f'<w:footnote w:id="{number}">{text}</w:footnote>')
        return _styled(f'<w:footnoteReference w:id="{number}"/>', "FootnoteReference")


def _paragraph(style: str, runs: str, properties: str = "") -> str:
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/>{properties}</w:pPr>{runs}</w:p>'


def _note(parts: list[str]) -> str:
    return _paragraph("FootnoteText", _run(" ").join(filter(None, parts)))


def _heading(style: str, text: str) -> str:
    return _paragraph(style, _run(text), "<w:bidi/>" if is_right_to_left(text) else "")


def _run(text: str, style: str = "", looks: str = "", *, rtl: bool | None = None) -> str:
    """Write a run for each direction in `text`, since Word does not work that out from the letters."""
    opening, runs = '<w:t xml:space="preserve">', []
    for part, is_rtl in stretches(text, right_to_left=is_right_to_left(text) if rtl is None else rtl):
        content = (
            escape(part).replace("\n", f"</w:t><w:br/>{opening}").replace("\t", f"</w:t><w:tab/>{opening}")
        )
        runs.append(_styled(f"{opening}{content}</w:t>", style, looks + ("<w:rtl/>" if is_rtl else "")))
    return "".join(runs)


def _styled(content: str, style: str, looks: str = "") -> str:
    properties = (f'<w:rStyle w:val="{style}"/>' if style else "") + looks
    return f"<w:r><w:rPr>{properties}</w:rPr>{content}</w:r>" if properties else f"<w:r>{content}</w:r>"


def _levels(kind: str) -> str:
    return "".join(
        f'<w:lvl w:ilvl="{depth}"><w:start w:val="1"/><w:numFmt w:val="{kind}"/>'
        f'<w:lvlText w:val="{"•–"[depth % 2] if kind == "bullet" else f"%{depth + 1}."}"/>'
        f'<w:pPr><w:ind w:left="{(depth + 1) * _INDENT}" w:hanging="340"/></w:pPr></w:lvl>'
        for depth in range(_DEEPEST + 1)
    )
