"""What the checks say about a claim, as the Source and Review tabs show it."""

from desktop_app.model.check_wording import NO_SOURCE, Remark, citation_remarks
from desktop_app.model.claims import Citation, Claim, ClaimHolder
from desktop_app.model.standing import Standing
from desktop_app.text.plain import one_line
from desktop_app.ui.theme import colours


def remarks_on(holder: ClaimHolder, citation: Citation | None, *, is_busy: bool) -> tuple[Remark, ...]:
    """List the remarks on a citation, or on a claim that has none. Doubts come first."""
    if citation is None:
        return (NO_SOURCE,)
    remarks = citation_remarks(holder, citation, is_busy=is_busy)
    return tuple(sorted(remarks, key=lambda remark: remark.standing is not Standing.DOUBTED))


def signed(remark: Remark) -> str:
    return one_line(f"{remark.standing.sign} {remark.text}")


def ink_of(remark: Remark) -> str:
    return colours().warning if remark.standing is Standing.DOUBTED else colours().muted


def claim_words(claim: Claim) -> str:
    return claim.statement or "(a citation with no text of its own)"
