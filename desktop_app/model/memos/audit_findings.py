"""What an audit found, in the order in which it matters. The window and the terminal both lead with this."""

from enum import Enum

from msgspec import Struct

from desktop_app.model.check_wording import citation_remarks, copy_label
from desktop_app.model.checks import Reason, Support
from desktop_app.model.cited_text import CitedText
from desktop_app.model.claims import Citation, Claim, ClaimHolder
from desktop_app.model.per_claim import per_claim
from desktop_app.model.standing import Standing, check_of, citation_support, review_of
from desktop_app.text.plain import counted

NO_CITATIONS = "This report has no citations: none of its statements points to a source."


class Concern(Enum):
    """Why a statement needs a look, and how one and several are counted. The most urgent comes first."""

    DIFFERS = Standing.DOUBTED, "claim differs from its page", "claims differ from their page"
    DEAD_LINK = Standing.DOUBTED, "claim cites a dead link", "claims cite a dead link"
    NOT_ON_PAGE = Standing.DOUBTED, "claim is not on its page", "claims are not on their page"
    NO_SOURCE = Standing.UNSOURCED, "statement has no source", "statements have no source"
    UNRESOLVED = (
        Standing.UNCHECKED,
        "claim cites a mark with no address",
        "claims cite a mark with no address",
    )
    UNCHECKED = Standing.UNCHECKED, "claim could not be checked", "claims could not be checked"
    EARLIER_COPY = Standing.UNCHECKED, "claim rests on an earlier copy", "claims rest on an earlier copy"
    NOT_DOWNLOADED = Standing.PLAIN, "claim awaits its page", "claims await their pages"

    @property
    def standing(self) -> Standing:
        return self.value[0]

    def counted(self, number: int) -> str:
        return counted(number, self.value[1], self.value[2])


class Concerned(Struct, frozen=True):
    """A claim, with those of its citations that raise one concern."""

    claim: Claim
    citations: tuple[Citation, ...] = ()


class AuditFindings(Struct, frozen=True):
    """The claims that are still to be decided, by concern. One can stand under several."""

    concerns: dict[Concern, list[Concerned]]
    cited: int
    """How many claims have a citation."""
    unconcerned: int

    def counts(self) -> list[str]:
        lines = [concern.counted(len(found)) for concern, found in self.concerns.items()]
        if self.unconcerned:
            lines.append(counted(self.unconcerned, "claim raises nothing", "claims raise nothing"))
        return lines


def audit_findings(text: CitedText) -> AuditFindings:
    concerns: dict[Concern, list[Concerned]] = {concern: [] for concern in Concern}
    unconcerned = 0
    for raised in per_claim(text, _raised_by).values():
        unconcerned += raised == ()
        for concern, concerned in raised or ():
            concerns[concern].append(concerned)
    found = {concern: claims for concern, claims in concerns.items() if claims}
    return AuditFindings(found, len(text.cited_claims), unconcerned)


def reasons_for(holder: ClaimHolder, citation: Citation) -> list[str]:
    """Return the remarks on a citation that call for a look."""
    remarks = citation_remarks(holder, citation)
    reasons = [each.text for each in remarks if each.standing in (Standing.DOUBTED, Standing.UNCHECKED)]
    copy = check_of(holder, citation).copy
    return [*reasons, f"Checked on {copy_label(copy)}."] if copy and copy.is_earlier else reasons


def _raised_by(holder: ClaimHolder, claim: Claim) -> tuple[tuple[Concern, Concerned], ...] | None:
    """Return the concerns that a claim raises, or None once it has been decided."""
    if review_of(holder, claim.id).decision:
        return None
    raised: dict[Concern, list[Citation]] = {} if claim.citations else {Concern.NO_SOURCE: []}
    for citation in claim.citations:
        if concern := _concern(holder, citation):
            raised.setdefault(concern, []).append(citation)
    return tuple((concern, Concerned(claim, tuple(citations))) for concern, citations in raised.items())


def _concern(holder: ClaimHolder, citation: Citation) -> Concern | None:
    support, check = citation_support(holder, citation), check_of(holder, citation)
    if support is Support.DIFFERS:
        return Concern.DIFFERS
    if support is Support.UNBACKED:
        return Concern.NOT_ON_PAGE
    if support is not Support.UNCHECKED:
        return Concern.EARLIER_COPY if check.copy and check.copy.is_earlier else None
    if citation.source.is_unresolved and check.copy is None:
        return Concern.UNRESOLVED
    reasons = {Reason.GONE: Concern.DEAD_LINK, Reason.NOT_CAPTURED: Concern.NOT_DOWNLOADED}
    return reasons.get(check.finding.reason or Reason.NOT_CAPTURED, Concern.UNCHECKED)
