"""RIS and CSL JSON for reference managers: a record for each source.

A page age is a crawl's guess, so it goes in a note and never in a date field.
"""

import json
from typing import Any

from desktop_app.formats.evidence import Evidence
from desktop_app.formats.report import Report, ReportSection
from desktop_app.model.pages.publication import Publication

_Cited = list[tuple[ReportSection, Evidence]]


def ris(report: Report) -> bytes:
    lines = []
    for cited in _sources(report):
        source = cited[0][1]
        stated = source.publication
        fields = [
            ("TY", "ELEC" if source.link else "GEN"),
            ("TI", source.title),
            *(("AU", author) for author in stated.authors),
            ("T2", source.site if source.link else ""),
            ("PB", stated.publisher),
            ("PY", str(stated.date[0]) if stated.date else ""),
            ("DA", stated.iso_date.replace("-", "/")),
            ("UR", source.link or ""),
            ("Y2", f"{source.accessed.astimezone():%Y/%m/%d}"),
            *(("N1", note) for note in _notes(cited)),
        ]
        lines += [f"{tag}  - {value}" for tag, value in fields if value] + ["ER  - ", ""]
    return "\r\n".join(lines).encode()


def csl_json(report: Report) -> bytes:
    items: list[dict[str, Any]] = []
    for cited in _sources(report):
        source = cited[0][1]
        accessed = source.accessed.astimezone()
        item: dict[str, Any] = {
            "id": f"source-{len(items) + 1}",
            "type": "webpage" if source.link else "document",
            "title": source.title,
            "accessed": {"date-parts": [[accessed.year, accessed.month, accessed.day]]},
            "note": "\n".join(_notes(cited)),
        }
        if source.link:
            item |= {"container-title": source.site, "URL": source.link}
        item |= _stated_in_csl(source.publication)
        if len(report.chapters) == 1:  # Each conversation has its own numbers.
            item["citation-number"] = source.number
        items.append(item)
    return json.dumps(items, ensure_ascii=False, indent=2).encode() + b"\n"


def _stated_in_csl(stated: Publication) -> dict[str, Any]:
    fields = {
        # A byline may be a desk or an agency, so no name is split into a given and a family name.
        "author": [{"literal": author} for author in stated.authors],
        "publisher": stated.publisher,
        "issued": stated.date and {"date-parts": [stated.date]},
    }
    return {name: value for name, value in fields.items() if value}


def _sources(report: Report) -> list[_Cited]:
    sources: dict[str, _Cited] = {}
    for _, section in report.sections():
        for evidence in section.evidence:
            sources.setdefault(evidence.source_key, []).append((section, evidence))
    return list(sources.values())


def _notes(cited: _Cited) -> list[str]:
    notes = [cited[0][1].dates]
    for section, evidence in cited:
        parts = [
            f"Cited for “{evidence.claim}”{f' ({evidence.flag})' if evidence.flag else ''}:",
            evidence.quotation,
            *(remark.text for remark in evidence.remarks),
            f"{section.unfinished}." if section.unfinished else "",
        ]
        notes.append(" ".join(filter(None, parts)))
    return list(dict.fromkeys(notes))
