"""An answer, a selection or a table for the clipboard, with its markers and just the sources it cites."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from desktop_app.formats import html
from desktop_app.formats.evidence import Evidence, by_source, distinct_markers
from desktop_app.formats.plain import document_text, inline_text, source_line, source_name
from desktop_app.formats.report import ReportSection, build_section, flagged, own_flag
from desktop_app.formats.tables.formula_guard import guard
from desktop_app.formats.tables.sheet import Sheet
from desktop_app.formats.tables.writing import delimited_text
from desktop_app.model.cited_text import CitedText
from desktop_app.model.standing import Standing
from desktop_app.text.markdown import tree
from desktop_app.text.markdown.runs import runs_of
from desktop_app.text.plain import one_line


class Clip(Struct, frozen=True):
    text: str
    html: str


def copy_answer(text: CitedText, document: tree.Document | None = None) -> Clip:
    """Copy the whole text, or the part of its parse that `document` holds."""
    return copy_answers([(text, document)])


def copy_answers(parts: Sequence[tuple[CitedText, tree.Document | None]]) -> Clip:
    """Copy parts of one conversation's answers, with the questions between them and one list of sources."""
    copied: list[tuple[ReportSection, tree.Document]] = []
    for text, part in parts:
        section = build_section(text)
        question = (tree.Paragraph((tree.Text(one_line(text.question), bold=True),)),) if copied else ()
        copied.append((section, question + (section.document if part is None else flagged(text, part))))
    plain = "\n\n".join(document_text(document, section) for section, document in copied if document)
    rich = "\n".join(html.HtmlWriter(section).document(document) for section, document in copied)
    if below := _below(copied):
        plain += "\n\n" + "\n".join(line.text for line in below)
        rich += f"\n<p>{'<br>'.join(line.html for line in below)}</p>"
    return Clip(plain, _page(rich))


def copy_table(text: CitedText, table: tree.Table) -> Clip:
    """Copy a table for a spreadsheet. Markers get their own column, so that figures paste as numbers."""
    section = build_section(text)
    rows = [[one_line(inline_text(_without_markers(cell), section)) for cell in row] for row in table.rows]
    markers = [_row_markers(row, section) for row in table.rows]
    if any(markers):
        markers[0] = f"Sources {markers[0]}".strip()
        rows = [[*row, cited] for row, cited in zip(rows, markers, strict=True)]
    below = _below([(section, (table,))])
    spacer: list[tuple[str, ...]] = [()] if below else []
    sheet = Sheet(tuple(rows[0]), (*map(tuple, rows[1:]), *spacer, *((line.text,) for line in below)))
    rich = "".join(
        "<tr>" + "".join(f"<{tag}>{html.escape(guard(cell))}</{tag}>" for cell in row) + "</tr>"
        for tag, row in zip(["th", *["td"] * (len(rows) - 1)], rows, strict=True)
    )
    notes = "".join(f"<p>{line.html}</p>" for line in below)
    return Clip(
        delimited_text(sheet, "\t").replace("\r\n", "\n"), _page(f"{html.TABLE}{rich}</table>{notes}")
    )


def _page(body: str) -> str:
    return f'<html><head><meta charset="utf-8"></head><body>{body}</body></html>'


def _without_markers(inlines: tree.Inlines) -> tree.Inlines:
    return tuple(inline for inline in inlines if isinstance(inline, tree.Text))


def _cited(runs: Iterable[tree.Inlines], section: ReportSection) -> list[Evidence]:
    """List what the runs cite, by their words as well as their markers: a claim can span rows."""
    claims = dict.fromkeys(inline.claim for run in runs for inline in run if inline.claim is not None)
    return [each for claim in claims for each in section.by_claim[claim]]


def _row_markers(row: tuple[tree.Inlines, ...], section: ReportSection) -> str:
    claims = (
        section.text.claims[part.claim] for cell in row for part in cell if isinstance(part, tree.Marker)
    )
    labels = [each.label for each in distinct_markers(_cited(row, section))]
    labels += dict.fromkeys(own_flag(section.text, claim) for claim in claims)
    return "".join(f"[{label}]" for label in labels if label)


def _below(copied: Sequence[tuple[ReportSection, tree.Document]]) -> list[Clip]:
    """List the lines under the copied text: whether the answer is unfinished, and its sources."""
    groups = by_source(each for section, document in copied for each in _cited(runs_of(document), section))
    unfinished = dict.fromkeys(section.unfinished for section, _ in copied if section.unfinished)
    lines = [Clip(f"[{each}]", f"<b>[{each}]</b>") for each in unfinished]
    if groups:
        lines.append(Clip("Sources", "<b>Sources</b>"))
    return lines + [_source(group) for group in groups]


def _source(group: list[Evidence]) -> Clip:
    source = group[0]
    doubts = (
        remark.text
        for each in group
        for remark in each.remarks
        if each.flag and remark.standing in (Standing.DOUBTED, Standing.REJECTED)
    )
    copies = (each.provenance.text for each in group if each.provenance)
    rest = " ".join([source.dates, *dict.fromkeys((*copies, *doubts))])
    address = html.link(source.link, html.escape(source.link or ""))
    return Clip(
        f"{source_line(source)} {rest}",
        f"[{source.number}] {html.escape(source_name(source))} {address} {html.escape(rest)}",
    )
