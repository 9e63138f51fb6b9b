"""The page that becomes the PDF, in the HTML and CSS that Qt's text engine knows."""

from desktop_app.formats import html
from desktop_app.formats.plain import source_name
from desktop_app.formats.report import Evidence, Report, Section, by_source
from desktop_app.system.bundled import resource
from desktop_app.text.bidi import isolated
from desktop_app.text.plain import shorten

_TABLE = '<table class="grid" width="100%" cellspacing="0" cellpadding="5">'
_LONGEST_CLAIM = 90


def printed_page(report: Report) -> str:
    title = html.escape(report.title)
    style = resource("export", "printed.css").read_text(encoding="utf-8")
    blocks = [f"<html><head><title>{title}</title><style>{style}</style></head><body>"]
    blocks.append(f"<section><h1{html.direction(report.title)}>{title}</h1>")
    for level, heading, section in report.outline():
        blocks += (
            [f"<h{level + 1}{html.direction(heading)}>{html.lines(heading)}</h{level + 1}>"]
            if heading
            else []
        )
        blocks += [*_section(section), "</section><section>"] if section else []
    return "\n".join(blocks).removesuffix("<section>") + "</body></html>"


def _section(section: Section) -> list[str]:
    writer = html.HtmlWriter(
        section, heading_offset=section.heading_offset(3), table_tags=(_TABLE, "</table>"), is_paged=True
    )
    groups = by_source(section.evidence)
    return [
        f'<p class="byline">{html.escape(section.byline)}</p>',
        f'<p class="unfinished">{section.unfinished}.</p>' if section.unfinished else "",
        writer.document(section.document),
        f'<p class="byline">{section.tally}</p>' if section.tally else "",
        "<h6>Sources</h6>" if groups else "",
        *(line for group in groups for line in (_source(group[0]), *map(_quote, group))),
    ]


def _source(source: Evidence) -> str:
    address = html.link(source.link, html.escape(source.link or ""))
    name = html.escape(source_name(source))
    return f'<p class="source"><b>[{source.number}] {name}</b> {address} {html.escape(source.dates)}</p>'


def _quote(evidence: Evidence) -> str:
    claim = html.escape(isolated(shorten(evidence.claim, _LONGEST_CLAIM)))
    return (
        f'<p class="quote"><span class="unchecked">For: {claim}</span><br>'
        f"<i>{html.escape(isolated(evidence.quotation))}</i> {html.remark_spans(evidence.remarks)}</p>"
    )
