"""Keeps what has been worked out for each claim of a text, so that an update costs only what has changed."""

from collections.abc import Callable, Mapping
from typing import Any, Generic, TypeVar

from desktop_app.model.changes import changed_keys
from desktop_app.model.cited_text import CitedText
from desktop_app.model.claims import Claim, ClaimHolder, claim_of
from desktop_app.model.standing import Standing, claim_standing

_Value = TypeVar("_Value")


class PerClaim(Generic[_Value]):
    """One value for each claim of one text. It follows from the claim and its own annotations."""

    def __init__(self, work_out: Callable[[ClaimHolder, Claim], _Value]) -> None:
        self._work_out = work_out
        self._known: tuple[Mapping[int, Claim], tuple[dict[Any, Any], ...], dict[int, _Value]] = (
            {},
            ({},) * 3,
            {},
        )
        """The claims, annotations and values as last seen. One swap changes all, for other threads."""

    def of(self, text: CitedText) -> Mapping[int, _Value]:
        """Return the values in reading order. Each, and the mapping, is one object until it changes."""
        holder, claims, (old_claims, old_notes, old) = text.holder, text.claims, self._known
        if claims is old_claims and (holder.checks, holder.reviews, holder.opinions) == old_notes:
            return old
        notes: tuple[dict[Any, Any], ...] = dict(holder.checks), dict(holder.reviews), dict(holder.opinions)
        rechecked, reviewed, read = map(changed_keys, old_notes, notes)
        changed = {*changed_keys(old_claims, claims), *reviewed, *read, *map(claim_of, rechecked)}
        values: dict[int, Any] = dict.fromkeys(claims) | old
        for claim_id in changed:
            if claim_id not in claims:
                values.pop(claim_id, None)
            elif (value := self._work_out(holder, claims[claim_id])) != old.get(claim_id):
                values[claim_id] = value
        self._known = claims, notes, values
        return values


def per_claim(text: CitedText, work_out: Callable[[ClaimHolder, Claim], _Value]) -> Mapping[int, _Value]:
    """Return a function's value for each claim. They are kept with the holder, for all who ask."""
    kept: dict[object, PerClaim[_Value]] = text.holder.derived.setdefault("per claim", {})
    return kept.setdefault(work_out, PerClaim(work_out)).of(text)


def standings_of(text: CitedText) -> Mapping[int, Standing]:
    return per_claim(text, claim_standing)
