"""How each claim of a text looks, worked out again only where a citation, check or review has changed."""

from desktop_app.model.check_wording import conflict_remark
from desktop_app.model.cited_text import CitedText
from desktop_app.model.claims import Claim, ClaimHolder
from desktop_app.model.standing import Standing, check_of, citation_standing, claim_standing
from desktop_app.ui.typesetting.run_layout import ClaimLook, MarkerPill, NoSource


class ClaimLooks:
    """Remembers the looks of one text's claims from one update to the next."""

    def __init__(self) -> None:
        self._looks: dict[int, ClaimLook] = {}
        self._seen: tuple[dict[str, object], dict[int, object], dict[int, object]] = ({}, {}, {})

    def of(self, text: CitedText) -> dict[int, ClaimLook]:
        """Return each claim's look. One that has not changed is the same object as last time."""
        holder, (checks, reviews, opinions) = text.holder, self._seen
        changed = {claim_id for claim_id, _ in holder.reviews.items() ^ reviews.items()}
        changed.update(key for key, opinion in holder.opinions.items() if opinions.get(key) is not opinion)
        keys = holder.checks.keys() | checks.keys()
        rechecked = {key for key in keys if holder.checks.get(key) is not checks.get(key)}
        self._seen = dict(holder.checks), dict(holder.reviews), dict(holder.opinions)
        looks = {}
        for claim_id, claim in text.claims.items():
            look = self._looks.get(claim_id)
            if (
                look is None
                or claim_id in changed
                or len(look.pills) != max(1, len(claim.citations))
                or (rechecked and any(citation.key in rechecked for citation in claim.citations))
            ):
                look = self._look(holder, claim)
            looks[claim_id] = look
        self._looks = looks
        return looks

    def _look(self, holder: ClaimHolder, claim: Claim) -> ClaimLook:
        standing = claim_standing(holder, claim)
        if not claim.citations:
            pill = MarkerPill(NoSource(claim.id), standing)
            return ClaimLook((pill,), is_unsourced=standing is Standing.UNSOURCED)
        pills = (MarkerPill(citation, citation_standing(holder, citation)) for citation in claim.citations)
        return ClaimLook(tuple(pills), _doubts(holder, claim) if standing is Standing.DOUBTED else ())


def _doubts(holder: ClaimHolder, claim: Claim) -> tuple[tuple[str, str], ...]:
    """List the words of a claim that its checks doubt, each with the reason."""
    findings = [check_of(holder, citation).finding for citation in claim.citations]
    differing = {each.claim: conflict_remark(each).text for found in findings for each in found.conflicts}
    for change in (each for found in findings for each in found.differences if each.quoted and each.on_page):
        differing.setdefault(change.quoted, f"The page says {change.on_page}.")
    missing = {
        words: f"{words} is not on the cited page."
        for found in findings
        for words in (*found.missing_figures, *found.missing_names, *found.missing_words)
        if not any(words in longer for longer in differing)
    }
    return tuple((words, reason) for words, reason in (differing | missing).items() if words.strip())
