"""A quote or passage from an attached file is that file's content, and is left out with it."""

from msgspec import structs

from desktop_app.model.checks import Finding, Opinion
from desktop_app.model.claims import Citation

WITHHELD = "The quote is left out, since it comes from an attached file."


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
    figures = tuple(structs.replace(check, instead=None) for check in finding.figures)
    return structs.replace(finding, figures=figures)


def bare_opinion(opinion: Opinion) -> Opinion:
    return structs.replace(opinion, explanation="", sentence="")
