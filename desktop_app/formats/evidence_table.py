"""A row for each claim and source. `tables.quotes` reads it back."""

from datetime import UTC, datetime

from desktop_app.formats.privacy import WITHHELD
from desktop_app.formats.report import Chapter, Evidence, Report, Section
from desktop_app.formats.search_log import search_log_sheet
from desktop_app.formats.tables.sheet import Sheet
from desktop_app.formats.tables.writing import write_table, write_workbook
from desktop_app.model.quotes import clean_quote

_COLUMNS = (
    *("Claim", "No.", "Source", "Title", "Quote", "Verdict", "Missing figures", "Decision", "Note"),
    *("What was checked", "Passage", "Page age", "Captured", "SHA-256", "Answer", "Question", "Conversation"),
    "Copy",
)


def evidence_csv(report: Report) -> bytes:
    return write_table(".csv", _evidence_sheet(report))


def evidence_workbook(report: Report) -> bytes:
    sheets = {"Evidence": _evidence_sheet(report), "Search log": search_log_sheet(report)}
    unsourced = _unsourced_sheet(report)
    return write_workbook(sheets | ({"No source": unsourced} if unsourced.rows else {}))


def time_label(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC"


def _evidence_sheet(report: Report) -> Sheet:
    rows = (
        _row(chapter, section, each) for chapter, section in report.sections() for each in section.evidence
    )
    return Sheet(_COLUMNS, tuple(rows))


def _unsourced_sheet(report: Report) -> Sheet:
    """List the claims that cite nothing. They stand apart, so that each row of evidence has a source."""
    rows = (
        (
            *(each.claim, each.decision or "", each.note),
            *(" ".join(remark.text for remark in each.checks), section.question, chapter.title),
        )
        for chapter, section in report.sections()
        for each in section.unsourced
    )
    return Sheet(("Claim", "Decision", "Note", "What was checked", "Question", "Conversation"), tuple(rows))


def _row(chapter: Chapter, section: Section, evidence: Evidence) -> tuple[str, ...]:
    # Three dots, as the service writes a cut, so that checking this table allows for a broken last word.
    quote, was_cut = clean_quote(evidence.cited_text)
    checks = [remark.text for remark in (*evidence.checks, *evidence.corrected)]
    checks += [WITHHELD] if evidence.withheld else []
    return (
        evidence.claim,
        str(evidence.number),
        evidence.address,
        evidence.title,
        quote + ("..." if was_cut else ""),
        evidence.finding.verdict.value,
        "; ".join(evidence.finding.missing_figures),
        evidence.decision or "",
        evidence.note,
        " ".join(checks),
        evidence.finding.passage or "",
        evidence.age.fixed_label(),
        time_label(evidence.copy.taken_at) if evidence.copy else "",
        evidence.copy.sha256 if evidence.copy else "",
        section.unfinished or "Complete",
        section.question,
        chapter.title,
        evidence.provenance.text if evidence.provenance else "",
    )
