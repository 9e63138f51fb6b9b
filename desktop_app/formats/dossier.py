"""One HTML file that shows each claim beside its evidence, with no scripts and no network."""

from collections.abc import Iterator
from string import Template

from desktop_app.formats import appendix
from desktop_app.formats.evidence import Evidence, Unsourced, by_source, distinct_markers
from desktop_app.formats.evidence_table import time_label
from desktop_app.formats.footnotes import listed_source
from desktop_app.formats.html import HtmlWriter, direction, escape, lines, link, reference, remark_spans
from desktop_app.formats.html_clippings import clipping_figure
from desktop_app.formats.report import Report, ReportSection
from desktop_app.formats.search_log import NO_SEARCH, cited_numbers, filters_label, query_label
from desktop_app.model.check_wording import origin_label
from desktop_app.model.ids import now
from desktop_app.model.searches import Result, Search, SearchState
from desktop_app.model.standing import Standing
from desktop_app.system.bundled import resource
from desktop_app.text.plain import capitalised, counted, day_label, one_line, shorten

_TABLE_TAGS = ('<div class="wide" tabindex="0"><table>', "</table></div>")
_LONGEST_ENTRY = 140
_PREFACE = f"{appendix.PREFACE} A page age is a search engine's estimate, not a publication date."
_FOOTER = '<footer class="meta">Answers by Claude. Exported from Quotetrail.</footer>'


def dossier(report: Report) -> bytes:
    sections = [section for _, section in report.sections()]
    parts = [*_answers(report), *_sources(report)]
    if report.has_appendix:
        parts += [f'<h2 id="evidence" class="part">Evidence</h2><p class="meta">{_PREFACE}</p>']
        parts += list(_evidence(sections)) or ["<p>Nothing is cited.</p>"]
    has_log = report.has_appendix and any(section.turn for section in sections)
    if has_log:
        parts += ['<h2 id="search-log" class="part">Search log</h2>', *_search_log(report)]
    page = Template(resource("export", "dossier.html").read_text(encoding="utf-8")).substitute(
        style=resource("export", "dossier.css").read_text(encoding="utf-8"),
        title=escape(report.title),
        direction=direction(report.title),
        lead=f'<p class="meta">{sections[0].byline}</p>' if report.is_finished else _lead(sections, has_log),
        main="\n".join(parts),
        footer="" if report.is_finished else _FOOTER,
    )
    return page.encode()


def _lead(sections: list[ReportSection], has_log: bool) -> str:
    evidence = [each for section in sections for each in section.evidence]
    counts = [
        counted(len(sections), "answer"),
        counted(sum(len(section.text.cited_claims) for section in sections), "cited claim"),
        counted(len({each.source_key for each in evidence}), "source"),
        f"exported {day_label(now())}",
    ]
    links = '<a href="#evidence">Evidence</a> <a href="#search-log">Search log</a>' if has_log else ""
    contents = f'<nav aria-label="Contents">{_contents(sections)}{links}</nav>'
    return f'<p class="meta">{" · ".join(counts)}</p>{contents}'


def _sources(report: Report) -> Iterator[str]:
    """List each source once, in full. Each chapter has its own numbers, and so its own list."""
    cited = [by_source(e for each in chapter.sections for e in each.evidence) for chapter in report.chapters]
    if any(cited):
        yield '<h2 id="sources" class="part">Sources</h2>'
    for chapter, groups in zip(report.chapters, cited, strict=True):
        if groups and len(cited) > 1:
            yield f"<h3>{escape(chapter.title)}</h3>"
        items = "".join(
            f'<li id="{_source_id(group[0])}" value="{group[0].number}">'
            f"{reference(listed_source(group))}</li>"
            for group in groups
        )
        yield f'<ol class="sources">{items}</ol>' if items else ""


def _source_id(evidence: Evidence) -> str:
    chapter = evidence.id.partition("-")[0]
    return f"source-{chapter}-{evidence.number}"


def _entry(section: ReportSection) -> str:
    return escape(shorten(section.question or section.byline, _LONGEST_ENTRY))


def _contents(sections: list[ReportSection]) -> str:
    entries = (f'<li><a href="#answer-{at}">{_entry(each)}</a></li>' for at, each in enumerate(sections, 1))
    return f"<ol>{''.join(entries)}</ol>" if len(sections) > 2 else ""


def _answers(report: Report) -> Iterator[str]:
    count = 0
    markers = _markers if report.has_appendix else _source_markers
    for level, heading, section in report.outline():
        title = (
            f'<h{level + 1} class="question"{direction(heading)}>{lines(heading)}</h{level + 1}>'
            if heading
            else ""
        )
        if section is None:
            yield title
            continue
        count += 1
        yield f'<article id="answer-{count}">{title}'
        if not report.is_finished:
            yield f'<p class="meta">{escape(section.byline)}</p>'
        if section.unfinished:
            yield f'<p class="unfinished">{section.unfinished}.</p>'
        offset = section.heading_offset(level + bool(heading))
        yield HtmlWriter(section, markers, offset, _TABLE_TAGS).document(section.document)
        if section.tally:
            yield f'<p class="meta tally">{section.tally}</p>'
        yield "</article>"


def _markers(cited: tuple[Evidence, ...]) -> str:
    return "".join(_marker(each, f"evidence-{each.id}") for each in cited)


def _source_markers(cited: tuple[Evidence, ...]) -> str:
    return "".join(_marker(each, _source_id(each)) for each in distinct_markers(cited))


def _marker(evidence: Evidence, target: str) -> str:
    if evidence.is_labelled:
        look, words = evidence.standing.value, _badge(evidence)
    else:  # In brackets, or after a figure it would read as a power.
        look, words = "raised", f"[{evidence.number}]"
    return (
        f'<a class="marker {look}" id="marker-{evidence.id}" href="#{target}" '
        f'title="{escape(evidence.title)}">{words}</a>'
    )


def _badge(evidence: Evidence) -> str:
    """Write a badge, with a sign wherever the colour says something that the label does not."""
    needs_sign = evidence.standing in (Standing.UNCHECKED, Standing.ACCEPTED)
    return f"{evidence.label} {evidence.standing.sign}" if needs_sign else evidence.label


def _evidence(sections: list[ReportSection]) -> Iterator[str]:
    for section in sections:
        if section.by_claim and len(sections) > 1:
            yield f"<h3>{_entry(section)}</h3>"
        yield from map(_card, section.evidence)
        yield from map(_unsourced_card, section.unsourced)


def _unsourced_card(statement: Unsourced) -> str:
    return f"""<section class="card unsourced">
<dl><dt>Claim</dt><dd{direction(statement.claim)}>{escape(statement.claim)}</dd>
<dt>Checked</dt><dd>{remark_spans(statement.remarks)}</dd></dl></section>"""


def _card(evidence: Evidence) -> str:
    remarks = "".join(
        f'<li class="{remark.standing}"><span aria-hidden="true">{remark.standing.sign or "·"}</span>'
        f"{escape(remark.text)}</li>"
        for remark in evidence.remarks
        if remark != evidence.provenance  # The record below gives it in full.
    )
    return f"""<section class="card" id="evidence-{evidence.id}">
<p class="source"><span class="marker {evidence.standing}">{_badge(evidence)}</span>
<b>{link(evidence.quote_link, escape(evidence.title))}</b>
<span class="meta">{escape(evidence.site)}</span></p>
<dl><dt>Claim</dt><dd{direction(evidence.claim)}>{escape(evidence.claim)}</dd>
<dt>Quote</dt><dd{direction(evidence.quotation)}>{escape(evidence.quotation) or "None given."}</dd>
{_passage(evidence)}
<dt>Checked</dt><dd><ul class="remarks">{remarks}</ul></dd></dl>
<p class="meta record">{"<br>".join(_record(evidence))}</p>
<a class="back" href="#marker-{evidence.id}">Back to the text</a></section>"""


def _passage(evidence: Evidence) -> str:
    finding = evidence.finding
    if not finding.passage:
        return ""
    before, after = lines(finding.before.lstrip()), lines(finding.after.rstrip())
    passage = f"{before}<mark>{lines(finding.passage)}</mark>{after}"
    quoted = f"<blockquote{direction(finding.passage)}>{passage}</blockquote>"
    return f"\n<dt>On the page</dt><dd>{quoted}{clipping_figure(evidence.clipping)}</dd>"


def _record(evidence: Evidence) -> Iterator[str]:
    yield f"{link(evidence.link, escape(evidence.address))} · {escape(evidence.dates)}"
    if copy := evidence.copy:
        origin = origin_label(copy, "the analyst")
        yield f"{capitalised(origin)}, {time_label(copy.taken_at)}"
        yield f"SHA-256 <code>{escape(copy.sha256)}</code>"


def _search_log(report: Report) -> Iterator[str]:
    for chapter in report.chapters:
        numbers = cited_numbers(chapter.sections)
        for section in chapter.sections:
            if section.turn is None:
                continue
            yield f"<h3>{_entry(section)}</h3>"
            filters = filters_label(section.turn.options)
            yield f'<p class="meta">{escape(section.byline)} · {escape(filters)}</p>'
            if section.unfinished:
                yield f'<p class="doubted">{section.unfinished}.</p>'
            if not section.searches:
                yield f"<p>{NO_SEARCH}</p>"
            yield from (_search(search, numbers) for search in section.searches)


def _search(search: Search, numbers: dict[str, int]) -> str:
    went_wrong = search.state in (SearchState.FAILED, SearchState.INTERRUPTED)
    results = "".join(_result(result, numbers.get(result.url)) for result in search.results)
    return (
        f'<p class="query"><b>{escape(query_label(search))}</b> '
        f'<span class="{"doubted" if went_wrong else "meta"}">{escape(search.outcome())}</span></p>'
        + (f'<ul class="results">{results}</ul>' if results else "")
    )


def _result(result: Result, number: int | None) -> str:
    use = f"<b>cited as {number}</b>" if number else "not cited"
    return (
        f"<li>{link(result.url, escape(result.title or one_line(result.url)))} "
        f'<span class="meta">{escape(result.site)} · page age {result.age.fixed_label()} · {use}</span></li>'
    )
