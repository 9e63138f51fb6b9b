"""What the evidence appendix says: each claim in reading order, with its quotes and what was checked."""

from collections.abc import Iterator

from msgspec import Struct

from desktop_app.formats.evidence import Evidence
from desktop_app.formats.footnotes import short_name
from desktop_app.formats.report import Report, ReportSection
from desktop_app.model.check_wording import Remark
from desktop_app.model.checks import Verdict
from desktop_app.model.standing import Standing
from desktop_app.text.plain import one_line, shorten

TITLE = "Appendix: evidence"
PREFACE = (
    "Each claim was compared with a saved copy of its source, where there was one. "
    "That a page says something does not make it so."
)
_LONGEST_HEADING = 140


class AppendixClaim(Struct, frozen=True):
    """One claim of the appendix."""

    claim_id: int
    claim: str
    cited: tuple[Evidence, ...]
    remarks: list[Remark]
    """What holds for the whole claim: that it has no source, and what the analyst made of it."""


def parts(report: Report) -> Iterator[tuple[str, list[AppendixClaim]]]:
    """Yield the entries of each text that has claims, under a heading if there are several such texts."""
    listed = [(chapter, section) for chapter, section in report.sections() if section.by_claim]
    for chapter, section in listed if report.has_appendix else ():
        heading = shorten(section.question or chapter.title, _LONGEST_HEADING) if len(listed) > 1 else ""
        # Elsewhere than in a finished document, the body itself says that a statement has no source.
        found = [each for each in entries(section) if report.is_finished or each.cited or each.remarks[1:]]
        if found:
            yield heading, found


def entries(section: ReportSection) -> list[AppendixClaim]:
    unsourced = {each.claim_id: each for each in section.unsourced}
    found = []
    for claim_id, cited in section.by_claim.items():
        if cited:
            found.append(AppendixClaim(claim_id, cited[0].claim, cited, cited[0].review_remarks))
        elif statement := unsourced.get(claim_id):
            found.append(AppendixClaim(claim_id, statement.claim, (), statement.remarks))
    return found


def quotations(evidence: Evidence) -> list[str]:
    """List the quote, and the page's own words where the quote does not stand for them."""
    lines = [evidence.quotation] if evidence.quotation else []
    wording = evidence.page_wording
    is_told = evidence.finding.verdict is Verdict.FOUND and not evidence.finding.conflicts
    if wording and not is_told and wording not in one_line(evidence.quote):
        lines.append(f"On the page: “{wording}”")
    return lines


def source_label(evidence: Evidence) -> str:
    return short_name(evidence).removesuffix(".") + "."


def findings(evidence: Evidence) -> list[Remark]:
    """List what was checked, in which copy, and the page's age if it states no date."""
    remarks = [*evidence.checks, *filter(None, [evidence.provenance])]
    if evidence.link and not evidence.publication.date and evidence.age.fixed_label() != "unknown":
        remarks.append(Remark(Standing.PLAIN, f"Page age: {evidence.age.fixed_label()}."))
    return remarks
