"""The page that becomes the PDF, in the HTML and CSS that Qt's text engine knows."""

import re
from collections.abc import Iterator

from desktop_app.formats import appendix, html
from desktop_app.formats.evidence import Evidence, by_source
from desktop_app.formats.footnotes import listed_source
from desktop_app.formats.report import Chapter, Report, ReportSection
from desktop_app.system.bundled import resource

_TABLE = '<table class="grid" width="100%" cellspacing="0" cellpadding="5">'
_BLOCKS_IN_A_SECTION = 60
_OPENER = re.compile(r'<h\d(?! class="claim")|<p class="byline"')


def printed_page(report: Report) -> str:
    title = html.escape(report.title)
    style = resource("export", "printed.css").read_text(encoding="utf-8")
    blocks = [f"<h1{html.direction(report.title)}>{title}</h1>", *_body(report), *_appendix(report)]
    head = f"<html><head><title>{title}</title><style>{style}</style></head>"
    return f"{head}<body><section>{''.join(_in_sections(blocks))}</section></body></html>"


def _in_sections(blocks: list[str]) -> Iterator[str]:
    """Keep each section short, since Qt's cost grows with the square of one. None ends with a heading."""
    count = 0
    for block in filter(None, blocks):
        yield f"{block}\n"
        count += 1
        if count >= _BLOCKS_IN_A_SECTION and not _OPENER.match(block):
            yield "</section><section>"
            count = 0


def _body(report: Report) -> Iterator[str]:
    ending = {id(chapter.sections[-1]): chapter for chapter in report.chapters if chapter.sections}
    for level, heading, section in report.outline():
        if heading:
            yield _heading(level + 1, heading)
        if section:
            yield from _section(section, 1 if report.is_finished else 3)
            if id(section) in ending:
                yield from _sources(ending[id(section)], 2 if report.is_finished else 6)


def _section(section: ReportSection, above: int) -> Iterator[str]:
    writer = html.HtmlWriter(
        section, heading_offset=section.heading_offset(above), table_tags=(_TABLE, "</table>"), is_paged=True
    )
    yield f'<p class="byline">{html.escape(section.byline)}</p>'
    if section.unfinished:
        yield f'<p class="unfinished">{section.unfinished}.</p>'
    yield from (writer.document((node,)) for node in section.document)
    if section.tally:
        yield f'<p class="tally">{section.tally}</p>'


def _sources(chapter: Chapter, level: int) -> Iterator[str]:
    groups = by_source(each for section in chapter.sections for each in section.evidence)
    if groups:
        yield _heading(level, "Sources")
    for group in groups:
        yield f'<p class="source"><b>[{group[0].number}]</b> {html.reference(listed_source(group))}</p>'


def _appendix(report: Report) -> Iterator[str]:
    for at, (heading, entries) in enumerate(appendix.parts(report)):
        if not at:
            page = ' style="page-break-before:always"' if report.is_finished else ""
            yield f"<h2{page}>{appendix.TITLE}</h2>"
            yield f'<p class="byline">{appendix.PREFACE}</p>'
        if heading:
            yield _heading(5, heading)
        for entry in entries:
            claim = f'<h6 class="claim"{html.direction(entry.claim)}>{html.escape(entry.claim)}</h6>'
            remarks = f'<p class="evidence">{html.remark_spans(entry.remarks)}</p>' if entry.remarks else ""
            yield claim + "".join(map(_evidence, entry.cited)) + remarks


def _evidence(evidence: Evidence) -> str:
    name = html.escape(appendix.source_label(evidence))
    quotes = "".join(
        f'<p class="quote"{html.direction(line)}>{html.escape(line)}</p>'
        for line in appendix.quotations(evidence)
    )
    return (
        f'<p class="evidence"><b>[{evidence.number}]</b> {name}</p>{quotes}'
        f'<p class="evidence">{html.remark_spans(appendix.findings(evidence))}</p>'
    )


def _heading(level: int, text: str) -> str:
    return f"<h{level}{html.direction(text)}>{html.lines(text)}</h{level}>"
