"""What the checks say about a citation, as the Source and Review tabs show it."""

from desktop_app.model.check_wording import (
    Remark,
    Standing,
    citation_remarks,
)
from desktop_app.model.claims import Citation, Claim, ClaimHolder
from desktop_app.text.plain import one_line
from desktop_app.ui.theme import colours


def remarks_on(holder: ClaimHolder, citation: Citation, busy: set[str]) -> tuple[Remark, ...]:
    """List the remarks on a citation. `busy` has the keys of those that are being checked."""
    return tuple(citation_remarks(holder, citation, is_busy=citation.key in busy))


def signed(remark: Remark) -> str:
    return one_line(f"{remark.standing.sign} {remark.text}")


def ink_of(remark: Remark) -> str:
    return colours().muted if remark.standing is Standing.PLAIN else colours().of_standing(remark.standing)[0]


def claim_words(claim: Claim) -> str:
    return claim.statement or "(a citation with no text of its own)"
