"""Keeps a memo's decisions, opinions and checks true to the words that they were about."""

from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any

from msgspec import Struct, structs

from desktop_app.model.checks import NOT_CHECKED, Decision, Opinion, Review
from desktop_app.model.claims import ANNOTATIONS, Annotation, Annotations, Claim, kind_of
from desktop_app.model.memos.memo import CitedMemo
from desktop_app.model.standing import awaits_check, check_of, review_of

_MOST_REMEMBERED = 2000


class _Judgement(Struct, frozen=True):
    decision: Decision | None
    opinion: Opinion | None


class Judgements:
    """Follows the statements of one open memo, and withdraws what was said of those that change."""

    def __init__(self, text: CitedMemo) -> None:
        self._text = text
        self.last_seen: dict[int, Claim] = dict(text.claims)
        """Each claim as it was when it was last in the text."""
        self.to_check = {claim.id for claim in text.claims.values() if awaits_check(text.holder, claim)}
        self._in_text = set(self.last_seen)
        self._arriving: set[int] = set()
        self._unsaved: set[tuple[str, object]] = set()
        self._withdrawn: dict[tuple[int, str], _Judgement] = {}

    def expect(self, claim_id: int, judged_as: Claim) -> None:
        """Note the words that a claim's annotations are about, before it is put into the text."""
        self.last_seen[claim_id] = judged_as
        self._arriving.add(claim_id)

    def annotate(self, values: Annotations) -> None:
        """Change annotations that must be saved together with the text."""
        self._text.holder.annotate(values)
        self._unsaved.update((kind_of(value), key) for key, value in values.items())

    def unsaved(self) -> list[Annotations]:
        by_kind: dict[str, dict[Any, Annotation]] = {name: {} for name in ANNOTATIONS}
        for kind, key in self._unsaved:
            by_kind[kind][key] = getattr(self._text.holder, kind)[key]
        return [values for values in by_kind.values() if values]

    def note_saved(self, saved: list[Annotations]) -> None:
        for key, value in (each for values in saved for each in values.items()):
            if getattr(self._text.holder, kind_of(value)).get(key) is value:
                self._unsaved.discard((kind_of(value), key))

    def follow(self, reviews: Mapping[int, Review]) -> bool:
        """Catch up with the text, and say whether any claim changed.

        `reviews` are those from before the last edit. One that was made since is about today's words.
        """
        claims = self._text.claims
        changed = [claim for claim in claims.values() if self._is_reworded(claim)]
        for claim in changed:
            self._rejudge(claim, reviews.get(claim.id))
        new = [claims[each] for each in claims.keys() - self._in_text]
        self._follow_own_views([claim for claim in new if not claim.citations])
        self.to_check.update(claim.id for claim in new if awaits_check(self._text.holder, claim))
        self._arriving -= claims.keys()
        self._in_text = set(claims)
        self.last_seen = {key: claim for key, claim in self.last_seen.items() if claim.citations}
        self.last_seen.update(claims)
        return bool(changed or new)

    def adopt(self, reviews: Mapping[int, Review]) -> None:
        """Catch up with a text that another process has edited, and whose annotations it has seen to.

        A decision in `reviews`, ours from before, may have crossed with that edit, and goes.
        """
        for claim in self._text.claims.values():
            review = review_of(self._text.holder, claim.id)
            if review.decision and review == reviews.get(claim.id) and self._is_reworded(claim):
                self.annotate({claim.id: structs.replace(review, decision=None)})
        self.last_seen.update(self._text.claims)
        self._in_text = set(self._text.claims)

    def doubt(self, claim_ids: set[int]) -> None:
        """Withdraw what was said of claims, since it is not known which words it was about."""
        for claim_id in claim_ids & self._text.claims.keys():
            self.last_seen.pop(claim_id, None)
            self._rejudge(self._text.claims[claim_id], self._text.memo.reviews.get(claim_id))
            self.last_seen[claim_id] = self._text.claims[claim_id]

    def _is_reworded(self, claim: Claim) -> bool:
        was = self.last_seen.get(claim.id)
        if was is claim or not claim.citations:
            return False
        if was is None:  # It comes from an earlier version, and may have been judged in other words.
            return True
        if claim.id in self._arriving:  # Its own share may have come without the rest of its sentence.
            return _bare(was.text) != _bare(claim.text)
        return (was.statement, was.text) != (claim.statement, claim.text)

    def _rejudge(self, claim: Claim, review_before: Review | None) -> None:
        memo = self._text.memo
        review, opinion = review_of(memo, claim.id), memo.opinions.get(claim.id)
        standing = opinion if opinion and not opinion.is_void else None
        decision = review_before.decision if review_before else None
        if (was := self.last_seen.get(claim.id)) and (decision or standing):
            self._withdrawn[claim.id, was.statement] = _Judgement(decision, standing)
            if len(self._withdrawn) > _MOST_REMEMBERED:
                del self._withdrawn[next(iter(self._withdrawn))]
        earlier = self._withdrawn.pop((claim.id, claim.statement), _Judgement(None, None))
        if review.decision != earlier.decision and memo.reviews.get(claim.id) is review_before:
            self.annotate({claim.id: structs.replace(review, decision=earlier.decision)})
        if opinion and earlier.opinion:
            self.annotate({claim.id: structs.replace(earlier.opinion, cost=opinion.cost)})
        elif standing:
            self.annotate({claim.id: Opinion.void(standing.model, standing.cost)})
        for citation in claim.citations:
            check = check_of(memo, citation)
            if check.copy:
                self.annotate({citation.key: structs.replace(check, finding=NOT_CHECKED.finding)})
        self.to_check.add(claim.id)

    def _follow_own_views(self, new: list[Claim]) -> None:
        """Keep a view the analyst's own while they reword it. Its id is made from its words."""
        gone = (self.last_seen[each] for each in self._in_text - self._text.claims.keys())
        views = {claim.text: claim.id for claim in gone if self._text.is_own_view(claim)}
        for claim in new if views else ():
            for words in get_close_matches(claim.text, views, n=1, cutoff=0.7):
                self.annotate({claim.id: self._text.memo.reviews[views[words]]})


def _bare(words: str) -> str:
    return words.rstrip(" .。").casefold()
