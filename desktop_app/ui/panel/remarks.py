"""What the checks say about a citation, as the Source and Review tabs show it."""

from functools import lru_cache

from desktop_app.model.check_wording import (
    Remark,
    Standing,
    check_of,
    finding_remarks,
    opinion_remark,
    recheck_remark,
)
from desktop_app.model.claims import Citation, Claim
from desktop_app.model.turn import Turn
from desktop_app.text.plain import one_line
from desktop_app.ui.theme import colours


def remarks_on(turn: Turn, citation: Citation, busy: set[str]) -> tuple[Remark, ...]:
    check = check_of(turn, citation)
    working = citation.key in busy
    remarks = [] if working and check.copy is None else finding_remarks(check.finding)
    if working:
        remarks.append(Remark(Standing.PLAIN, "Checking the page…"))
    elif check.recheck:
        remarks.append(recheck_remark(check.recheck))
    if opinion := turn.opinions.get(citation.block):
        remarks.append(opinion_remark(opinion))
    return tuple(remarks)


def signed(remark: Remark) -> str:
    return one_line(f"{remark.standing.sign} {remark.text}")


def ink_of(remark: Remark) -> str:
    return colours().muted if remark.standing is Standing.PLAIN else colours().of_standing(remark.standing)[0]


def claim_words(claim: Claim) -> str:
    return _words(claim.markdown) or "(a citation with no text of its own)"


@lru_cache(maxsize=512)  # Claims are shown again at each delta, and parsing is the costly part.
def _words(markdown: str) -> str:
    return one_line(Claim(0, markdown, ()).text)
