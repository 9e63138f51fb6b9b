"""A quote or passage from an attached file is that file's content, and is left out with it."""

from msgspec import structs

from desktop_app.model.checks import Finding, Opinion
from desktop_app.model.claims import Citation, Claim, ClaimHolder

WITHHELD = "The quote is left out, since it comes from an attached file."
_UNNAMED_FIGURES = ("one cited figure", "another")


def cites_attachment(citation: Citation) -> bool:
    """Tell whether an attachment is cited. A document that we cannot place may be one."""
    return citation.source.url is None


def bare_finding(finding: Finding) -> Finding:
    """Keep only the verdict and the claim's own figures."""
    return Finding(finding.verdict, finding.reason, figures=without_page_figures(finding).figures)


def without_page_figures(finding: Finding) -> Finding:
    """Drop the figures that were read from sources.

    Figures are compared with all of a claim's sources, so any finding can name one from a file.
    """
    figures = tuple(
        structs.replace(check, instead=None, worked_out_from=check.worked_out_from and _UNNAMED_FIGURES)
        for check in finding.figures
    )
    return structs.replace(finding, figures=figures)


def bare_opinion(opinion: Opinion) -> Opinion:
    return structs.replace(opinion, explanation="", sentence="")


def withhold_findings(holder: ClaimHolder, claim: Claim) -> None:
    """Take out of a holder that is being shared all that was found by reading the claim's attached files."""
    if not any(map(cites_attachment, claim.citations)):
        return
    if opinion := holder.opinions.get(claim.id):
        holder.opinions[claim.id] = bare_opinion(opinion)
    for citation in claim.citations:
        check = holder.checks.pop(citation.key, None)
        if check and not cites_attachment(citation):
            later = check.recheck
            holder.checks[citation.key] = structs.replace(
                check,
                finding=without_page_figures(check.finding),
                recheck=later and structs.replace(later, finding=without_page_figures(later.finding)),
            )
