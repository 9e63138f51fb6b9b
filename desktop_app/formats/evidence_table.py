"""A row for each claim and source. `tables.quotes` reads it back."""

from datetime import UTC, datetime

from desktop_app.formats.evidence import Evidence, Unsourced
from desktop_app.formats.privacy import WITHHELD
from desktop_app.formats.report import Report
from desktop_app.formats.search_log import search_log_sheet
from desktop_app.formats.tables.quotes import NO_SOURCE
from desktop_app.formats.tables.sheet import Sheet
from desktop_app.formats.tables.writing import write_table, write_workbook
from desktop_app.model.quotes import clean_quote

_COLUMNS = (
    *("Claim", "Verdict", "Support", "Decision", "What was checked", "No.", "Source", "Title", "Quote"),
    *("Missing figures", "Note", "Passage", "Page age", "Captured", "SHA-256", "Answer", "Question"),
    *("Conversation", "Copy"),
)


def evidence_csv(report: Report) -> bytes:
    return write_table(".csv", _evidence_sheet(report))


def evidence_workbook(report: Report) -> bytes:
    return write_workbook({"Evidence": _evidence_sheet(report), "Search log": search_log_sheet(report)})


def time_label(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC"


def _evidence_sheet(report: Report) -> Sheet:
    rows = []
    for chapter, section in report.sections():
        place = {
            "Answer": section.unfinished or "Complete",
            "Question": section.question,
            "Conversation": chapter.title,
        }
        unsourced = {each.claim_id: each for each in section.unsourced}
        for claim_id, cited in section.by_claim.items():
            rows += [place | _cited_cells(each) for each in cited]
            if claim_id in unsourced:
                rows.append(place | _unsourced_cells(unsourced[claim_id]))
    return Sheet(_COLUMNS, tuple(tuple(row.get(name, "") for name in _COLUMNS) for row in rows))


def _unsourced_cells(statement: Unsourced) -> dict[str, str]:
    return {
        "Claim": statement.claim,
        "Verdict": NO_SOURCE,
        "Decision": statement.decision or "",
        "What was checked": " ".join(remark.text for remark in statement.checks),
        "Note": statement.note,
    }


def _cited_cells(evidence: Evidence) -> dict[str, str]:
    # Three dots, as the service writes a cut, so that checking this table allows for a broken last word.
    quote, was_cut = clean_quote(evidence.cited_text)
    checks = [remark.text for remark in (*evidence.checks, *evidence.corrected)]
    if evidence.withheld:
        checks.append(WITHHELD)
    return {
        "Claim": evidence.claim,
        "Verdict": evidence.finding.verdict.value,
        "Support": evidence.support.value,
        "Decision": evidence.decision or "",
        "What was checked": " ".join(checks),
        "No.": str(evidence.number),
        "Source": evidence.address,
        "Title": evidence.title,
        "Quote": quote + ("..." if was_cut else ""),
        "Missing figures": "; ".join(evidence.finding.missing_figures),
        "Note": evidence.note,
        "Passage": evidence.finding.passage or "",
        "Page age": evidence.age.fixed_label(),
        "Captured": time_label(evidence.copy.taken_at) if evidence.copy else "",
        "SHA-256": evidence.copy.sha256 if evidence.copy else "",
        "Copy": evidence.provenance.text if evidence.provenance else "",
    }
