"""A citation, or a statement that has none, with all that an export may show of it."""

from collections.abc import Iterable
from datetime import datetime

from msgspec import Struct

from desktop_app.formats import privacy
from desktop_app.model import check_wording
from desktop_app.model.check_wording import Remark
from desktop_app.model.checks import Check, Copy, Decision, Finding, Recheck, Review, Support
from desktop_app.model.cited_text import CitedAnswer, CitedText
from desktop_app.model.claims import Citation, Claim
from desktop_app.model.page_age import PageAge
from desktop_app.model.pages.page import Clipping
from desktop_app.model.pages.publication import NOT_STATED, Publication
from desktop_app.model.quotes import display_quote, link_to_quote
from desktop_app.model.standing import Standing, check_of, citation_standing, citation_support, review_of
from desktop_app.text.plain import capitalised, day_label, one_line, printable, shorten, web_link

UNTITLED = "Untitled"
_LONGEST_WORDING = 600
_UNRESOLVED = Remark(Standing.UNCHECKED, "Not checked: this citation names no address.")


class Evidence(Struct, frozen=True, kw_only=True):
    """One citation, with all that may be shown of it."""

    id: str
    """Unique within the report, and safe in an address or attribute."""
    number: int
    source_key: str
    site: str
    title: str
    address: str
    """As the service gave it, or the name of a document. Only `link` is fit to follow."""
    link: str | None
    publication: Publication
    """What the page states about itself. `age` is only the search engine's guess."""
    age: PageAge
    accessed: datetime
    claim: str
    cited_text: str
    """The quote as the service gave it, or completed from our copy if that was cut short."""
    withheld: bool
    finding: Finding
    copy: Copy | None
    pdf_page: int | None
    support: Support
    standing: Standing
    checks: tuple[Remark, ...]
    corrected: tuple[Remark, ...]
    decision: Decision | None
    note: str
    clipping: Clipping | None = None
    """The passage as it stands in its PDF or picture, if the user asked for that."""
    is_labelled: bool = True
    """Whether its marker tells how the claim stands. In a finished document it does not."""
    is_unresolved: bool = False
    """An outside report cited it by a mark that names no address."""
    was_searched: bool = True
    """Whether Claude saw the page on the day of `accessed`, even if we have no copy."""

    @property
    def page_wording(self) -> str:
        """Return what the page says on the claim: where it differs, the passage, or the closest sentence."""
        finding = self.finding
        differing = [
            sentence.text
            for sentence in finding.closest
            if any(conflict.page in sentence.text for conflict in finding.conflicts)
        ]
        closest = [] if finding.resembles_nothing else [sentence.text for sentence in finding.closest]
        return shorten(next(filter(None, [*differing, finding.passage, *closest]), ""), _LONGEST_WORDING)

    @property
    def quote(self) -> str:
        return display_quote(self.cited_text)

    @property
    def quotation(self) -> str:
        """Return the quote in quotation marks with its PDF page, or why there is none."""
        if self.withheld:
            return privacy.WITHHELD
        page = "" if self.pdf_page is None else f" (page {self.pdf_page + 1})"
        return f"“{self.quote}”{page}" if self.quote else ""

    @property
    def quote_link(self) -> str | None:
        return link_to_quote(self.link, self.cited_text, self.pdf_page)

    @property
    def flag(self) -> str:
        """Return the word that goes beside the marker of a claim that should not be read as it stands."""
        return self.standing.value if self.standing in (Standing.DOUBTED, Standing.REJECTED) else ""

    @property
    def label(self) -> str:
        """Return the marker's words, as in `2` or `2: rejected`."""
        return f"{self.number}: {self.flag}" if self.flag else str(self.number)

    @property
    def dates(self) -> str:
        """Give the page's credit and dates, as in `Gridwire, published 4 Mar 2021. Accessed 2 Jan 2027.`

        The search engine's age is given only where the page states no date. The names are the page's text.
        """
        age = f"Page age: {self.age.fixed_label()}." if self.link and not self.publication.date else ""
        return " ".join(filter(None, (self.publication.credit, age, f"Accessed {day_label(self.accessed)}.")))

    @property
    def provenance(self) -> Remark | None:
        """Say how the copy was got, as in `Copy supplied by the analyst, 2 Jan 2027.`"""
        if self.copy is None:
            return None
        origin = check_wording.origin_label(self.copy, "the analyst")
        return Remark(Standing.PLAIN, f"{capitalised(origin)}, {day_label(self.copy.taken_at)}.")

    @property
    def remarks(self) -> list[Remark]:
        """List what was checked and in which copy, then what the analyst made of it."""
        got = [self.provenance] if self.provenance else []
        return [*self.checks, *got, *self.review_remarks]

    @property
    def review_remarks(self) -> list[Remark]:
        """List the analyst's correction, decision and note, which all the claim's citations share."""
        return [*self.corrected, *check_wording.review_remarks(Review(self.decision, self.note))]


class Unsourced(Struct, frozen=True, kw_only=True):
    """A statement of fact that cites nothing."""

    claim_id: int
    claim: str
    checks: tuple[Remark, ...]
    decision: Decision | None
    note: str

    @property
    def remarks(self) -> list[Remark]:
        return [*self.checks, *check_wording.review_remarks(Review(self.decision, self.note))]


def build_unsourced(text: CitedText, claim: Claim, with_notes: bool) -> Unsourced:
    review = review_of(text.holder, claim.id)
    return Unsourced(
        claim_id=claim.id,
        claim=claim.statement,
        checks=(check_wording.NO_SOURCE, *check_wording.correction_remarks(claim)),
        decision=review.decision,
        note=printable(review.note).strip() if with_notes else "",
    )


def build_evidence(
    text: CitedText,
    claim: Claim,
    citation: Citation,
    name: str,
    age: PageAge,
    with_notes: bool,
    with_attachments: bool,
) -> Evidence:
    holder = text.holder
    source, check = citation.source, check_of(holder, citation)
    review = review_of(holder, claim.id)
    finding, recheck, opinion = check.finding, check.recheck, holder.opinions.get(claim.id)
    withheld = not with_attachments and privacy.cites_attachment(citation)
    if not with_attachments and any(map(privacy.cites_attachment, claim.citations)):
        finding, opinion = privacy.without_page_figures(finding), opinion and privacy.bare_opinion(opinion)
    if withheld:
        finding = privacy.bare_finding(finding)
        recheck = recheck and Recheck(recheck.at, privacy.bare_finding(recheck.finding), None)
    checks = check_wording.check_remarks(Check(finding, check.copy, recheck), opinion)
    if source.is_unresolved:
        checks = [_UNRESOLVED]
    return Evidence(
        id=f"{name}-{citation.claim_id}-{citation.position}",
        number=citation.number,
        source_key=source.key,
        site="Attached file" if source.attachment else source.site,
        title=source.title or UNTITLED,
        address=one_line(source.url or source.title),
        link=web_link(printable(source.url or "")),
        publication=check.finding.publication if source.url or not withheld else NOT_STATED,
        age=age,
        accessed=check.copy.taken_at if check.copy else text.written_at,
        claim=claim.statement,
        cited_text="" if withheld else printable(finding.whole_quote or citation.quote),
        withheld=withheld and not source.is_unresolved,
        is_unresolved=source.is_unresolved,
        was_searched=isinstance(text, CitedAnswer),
        finding=finding,
        copy=check.copy,
        pdf_page=citation.pdf_page if finding.pdf_page is None else finding.pdf_page,
        support=citation_support(holder, citation),
        standing=citation_standing(holder, citation),
        checks=tuple(Remark(remark.standing, one_line(remark.text)) for remark in checks),
        corrected=tuple(check_wording.correction_remarks(claim)),
        decision=review.decision,
        note=printable(review.note).strip() if with_notes else "",
    )


def by_source(evidence: Iterable[Evidence]) -> list[list[Evidence]]:
    """Group citations by their source, in the order of its number."""
    groups: dict[int, list[Evidence]] = {}
    for each in evidence:
        groups.setdefault(each.number, []).append(each)
    return [groups[number] for number in sorted(groups)]


def distinct_markers(evidence: Iterable[Evidence]) -> list[Evidence]:
    """Keep one citation of each source, for formats that write `[1]` and not `[1][1]`."""
    return [max(group, key=lambda each: bool(each.flag)) for group in by_source(evidence)]


def claim_flag(cited: Iterable[Evidence]) -> str:
    """Return a claim's flag. A decision covers all its citations, so their flags never differ."""
    return next((each.flag for each in cited if each.flag and each.is_labelled), "")
