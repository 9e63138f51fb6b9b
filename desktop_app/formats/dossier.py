"""One HTML file that shows each claim beside its evidence, with no scripts and no network."""

from collections.abc import Iterator
from string import Template

from desktop_app.formats.evidence_table import time_label
from desktop_app.formats.html import HtmlWriter, direction, escape, lines, link, remark_spans
from desktop_app.formats.report import Evidence, Report, Section, Unsourced
from desktop_app.formats.search_log import NO_SEARCH, cited_numbers, filters_label, query_label
from desktop_app.model.check_wording import Standing, origin_label
from desktop_app.model.ids import now
from desktop_app.model.searches import Result, Search, SearchState
from desktop_app.system.bundled import resource
from desktop_app.text.plain import counted, day_label, one_line, shorten

_TABLE_TAGS = ('<div class="wide" tabindex="0"><table>', "</table></div>")
_LONGEST_ENTRY = 140


def dossier(report: Report) -> bytes:
    sections = [section for _, section in report.sections()]
    evidence = [each for section in sections for each in section.evidence]
    counts = [
        counted(len(sections), "answer"),
        counted(sum(len(section.text.cited_claims) for section in sections), "cited claim"),
        counted(len({each.source_key for each in evidence}), "source"),
        f"exported {day_label(now())}",
    ]
    page = Template(resource("export", "dossier.html").read_text(encoding="utf-8")).substitute(
        style=resource("export", "dossier.css").read_text(encoding="utf-8"),
        title=escape(report.title),
        counts=" · ".join(counts),
        contents=_contents(sections),
        answers="\n".join(_answers(report)),
        evidence="\n".join(_evidence(sections)) or "<p>These answers cite nothing.</p>",
        log="\n".join(_search_log(report)),
    )
    return page.encode()


def _entry(section: Section) -> str:
    return escape(shorten(section.question or section.byline, _LONGEST_ENTRY))


def _contents(sections: list[Section]) -> str:
    entries = (f'<li><a href="#answer-{at}">{_entry(each)}</a></li>' for at, each in enumerate(sections, 1))
    return f"<ol>{''.join(entries)}</ol>" if len(sections) > 2 else ""


def _answers(report: Report) -> Iterator[str]:
    count = 0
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
        yield f'<article id="answer-{count}">{title}<p class="meta">{escape(section.byline)}</p>'
        if section.unfinished:
            yield f'<p class="unfinished">{section.unfinished}.</p>'
        offset = section.heading_offset(level + bool(heading))
        yield HtmlWriter(section, _markers, offset, _TABLE_TAGS).document(section.document)
        yield f'<p class="meta tally">{section.tally}</p></article>'


def _markers(cited: tuple[Evidence, ...]) -> str:
    return "".join(
        f'<a class="marker {each.standing}" id="marker-{each.id}" href="#evidence-{each.id}" '
        f'title="{escape(each.title)}">{_badge(each)}</a>'
        for each in cited
    )


def _badge(evidence: Evidence) -> str:
    """Write a badge, with a sign wherever the colour says something that the label does not."""
    needs_sign = evidence.standing in (Standing.UNCHECKED, Standing.ACCEPTED)
    return f"{evidence.label} {evidence.standing.sign}" if needs_sign else evidence.label


def _evidence(sections: list[Section]) -> Iterator[str]:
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
<a class="back" href="#marker-{evidence.id}">Back to the answer</a></section>"""


def _passage(evidence: Evidence) -> str:
    finding = evidence.finding
    if not finding.passage:
        return ""
    before, after = lines(finding.before.lstrip()), lines(finding.after.rstrip())
    passage = f"{before}<mark>{lines(finding.passage)}</mark>{after}"
    return f"\n<dt>On the page</dt><dd><blockquote{direction(finding.passage)}>{passage}</blockquote></dd>"


def _record(evidence: Evidence) -> Iterator[str]:
    yield f"{link(evidence.link, escape(evidence.address))} · {escape(evidence.dates)}"
    if copy := evidence.copy:
        origin = origin_label(copy, "the analyst")
        yield f"{origin[0].upper()}{origin[1:]}, {time_label(copy.taken_at)}"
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
