"""How each claim of a turn looks, worked out again only where a citation, check or review has changed."""

from desktop_app.model.answer import Answer
from desktop_app.model.check_wording import citation_standing, claim_figures
from desktop_app.model.checks import Place
from desktop_app.model.claims import Claim
from desktop_app.model.turn import Turn
from desktop_app.ui.typesetting.run_layout import ClaimLook, Pill


class ClaimLooks:
    def __init__(self, turn: Turn) -> None:
        self._turn = turn
        self._looks: dict[int, ClaimLook] = {}
        self._seen: tuple[dict[str, object], dict[int, object]] = ({}, {})

    def of(self, answer: Answer) -> dict[int, ClaimLook]:
        """A look that has not changed is the same object as last time."""
        turn, (checks, reviews) = self._turn, self._seen
        changed = {block for block, _ in turn.reviews.items() ^ reviews.items()}
        keys = turn.checks.keys() | checks.keys()
        rechecked = {key for key in keys if turn.checks.get(key) is not checks.get(key)}
        self._seen = dict(turn.checks), dict(turn.reviews)
        looks = {}
        for block, claim in answer.claims.items():
            look = self._looks.get(block)
            if (
                look is None
                or block in changed
                or len(look.pills) != len(claim.citations)
                or (rechecked and any(citation.key in rechecked for citation in claim.citations))
            ):
                look = self._look(claim)
            looks[block] = look
        self._looks = looks
        return looks

    def _look(self, claim: Claim) -> ClaimLook:
        pills = (Pill(citation, citation_standing(self._turn, citation)) for citation in claim.citations)
        figures = claim_figures(self._turn, claim)
        return ClaimLook(tuple(pills), tuple(each.figure for each in figures if each.place is Place.MISSING))
