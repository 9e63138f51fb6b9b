"""An answer as plain text, for the terminal and the clipboard."""

from collections.abc import Iterator

from desktop_app.formats.evidence import Evidence, by_source, distinct_markers
from desktop_app.formats.report import ReportSection, build_section
from desktop_app.model.cited_text import CitedText
from desktop_app.text.markdown import tree
from desktop_app.text.plain import one_line, printable


def answer_as_text(text: CitedText) -> str:
    """Write the text with its markers, sources and what was checked.

    It is for the user's own eyes, so it has their notes and the quotes from their files.
    """
    section = build_section(text, with_notes=True, with_attachments=True)
    sources = [line for group in by_source(section.evidence) for line in _source_lines(group)]
    blocks = [
        document_text(section.document, section),
        f"[{section.unfinished}]" if section.unfinished else "",
        "\n".join(["Sources", *sources]) if sources else "",
        section.tally,
    ]
    return "\n\n".join(filter(None, blocks))


def _source_lines(group: list[Evidence]) -> Iterator[str]:
    yield source_line(group[0])
    yield f"    {group[0].dates}"
    for quotation, remarks in dict.fromkeys((each.quotation, tuple(each.remarks)) for each in group):
        if quotation:
            yield f"    {quotation}"
        yield from (f"      {remark.standing.sign or '·'} {remark.text}" for remark in remarks)


def source_line(source: Evidence) -> str:
    return f"[{source.number}] {source_name(source)}" + (f" {source.link}" if source.link else "")


def source_name(source: Evidence) -> str:
    """Name a source, as in `example.com, “A title”.`"""
    return f"{source.site}." if source.title == source.site else f"{source.site}, “{source.title}”."


def document_text(document: tree.Document, section: ReportSection) -> str:
    return "\n\n".join(_node_text(node, section) for node in document)


def inline_text(inlines: tree.Inlines, section: ReportSection) -> str:
    parts = []
    for at, inline in enumerate(inlines):
        if isinstance(inline, tree.Marker):
            parts += [f"[{each.label}]" for each in distinct_markers(section.by_claim[inline.claim])]
            continue
        parts.append(printable(inline.text))
        following = inlines[at + 1] if at + 1 < len(inlines) else None
        link_goes_on = isinstance(following, tree.Text) and following.link == inline.link
        if inline.link and not link_goes_on and inline.text not in inline.link:
            parts.append(f" ({printable(inline.link)})")
    return "".join(parts)


def hanging(prefix: str, text: str) -> str:
    """Put `text` behind a bullet or number, with its later lines indented to match."""
    first, *rest = text.split("\n")
    return "\n".join([prefix + first, *(" " * len(prefix) + line if line else "" for line in rest)])


def bullets(listing: tree.Listing) -> list[str]:
    start = listing.start
    return ["- " if start is None else f"{start + at}. " for at in range(len(listing.items))]


def quoted(text: str) -> str:
    return "\n".join(f"> {line}".rstrip() for line in text.split("\n"))


def _node_text(node: tree.Node, section: ReportSection) -> str:
    match node:
        case tree.Paragraph() | tree.Heading() | tree.Code():
            return inline_text(node.inlines, section).rstrip("\n")
        case tree.Quote():
            return quoted(document_text(node.children, section))
        case tree.Listing():
            items = ("\n".join(_node_text(child, section) for child in item) for item in node.items)
            return "\n".join(map(hanging, bullets(node), items))
        case tree.Table():
            return _table_text([[one_line(inline_text(cell, section)) for cell in row] for row in node.rows])
        case tree.Rule():
            return "---"


def _table_text(rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rule = ["-" * width for width in widths]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in (rows[0], rule, *rows[1:]))
