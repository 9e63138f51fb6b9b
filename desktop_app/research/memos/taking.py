"""Turns part of any cited text into nodes for a memo, with all that is known of its claims."""

from collections.abc import Mapping
from itertools import dropwhile

from msgspec import structs

from desktop_app.model.checks import Copy
from desktop_app.model.cited_text import CitedText
from desktop_app.model.claims import Claim, ClaimHolder
from desktop_app.model.costs import total_cost
from desktop_app.model.memos.memo import Memo, Reference
from desktop_app.model.statements import StatementReader
from desktop_app.research.memos.open_memo import OpenMemo
from desktop_app.text.markdown.claim_ids import claims_in, with_claim_ids
from desktop_app.text.markdown.runs import words_of
from desktop_app.text.markdown.selection import cut_to_claim
from desktop_app.text.markdown.tree import Document, Marker, Node, Paragraph, Text
from desktop_app.text.plain import capitalised
from desktop_app.text.prose import only_announces


def take(
    into: OpenMemo, holder: ClaimHolder, claims: Mapping[int, Claim], document: Document
) -> tuple[Document, dict[int, int]]:
    """Return `document` with claims of the memo's own, and their ids by those that they had."""
    ids: dict[int, int] = {}
    unsourced: dict[str, int] = {}
    for claim in (claims[each] for each in claims_in(document) if each in claims):
        if not claim.citations:
            unsourced[claim.text] = claim.id
            continue
        references = [Reference(each.source, each.quote, each.pdf_page) for each in claim.citations]
        ids[claim.id] = into.memo.cite(references)
        into.judgements.expect(ids[claim.id], claim)
        _bring_judgements(into, holder, claim.id, ids[claim.id])
    bring_checks(into, holder, ids)
    taken = with_claim_ids(document, ids)
    if any(each in holder.reviews for each in unsourced.values()):
        for claim in StatementReader().read(taken, {}, {}, False).claims.values():
            if claim.text in unsourced:
                _bring_judgements(into, holder, unsourced[claim.text], claim.id)
    return taken, ids


def bring_checks(into: OpenMemo, holder: ClaimHolder, ids: Mapping[int, int]) -> None:
    """Copy the checks that the memo lacks."""
    for old, new in ids.items():
        for position in range(len(into.memo.references[new])):
            check = holder.checks.get(f"{old}.{position}")
            if check and f"{new}.{position}" not in into.memo.checks:
                into.judgements.annotate({f"{new}.{position}": check})


def carry_reviews(into: OpenMemo, before: Mapping[int, Claim]) -> None:
    """Give each new claim the review of one in `before` that said the same and cited the same sources."""

    def gist(claim: Claim) -> tuple[str, str, frozenset[str]]:
        return claim.statement, claim.text, frozenset(each.source.key for each in claim.citations)

    reviews = {
        gist(claim): into.memo.reviews[key] for key, claim in before.items() if key in into.memo.reviews
    }
    for key, claim in into.text.claims.items():
        if claim.citations and key not in before and (review := reviews.get(gist(claim))):
            into.judgements.annotate({key: review})


def copies_of(memo: Memo, claim_ids: list[int]) -> list[Copy]:
    """List the stored files that some of a memo's claims depend on."""
    keys = [f"{each}.{position}" for each in claim_ids for position in range(len(memo.references[each]))]
    part = Memo(
        title="",
        references={each: memo.references[each] for each in claim_ids},
        checks={key: memo.checks[key] for key in keys if key in memo.checks},
    )
    return part.copies()


def without_announcements(document: Document) -> Document:
    """Leave out the opening paragraphs in which Claude only says that its answer follows."""

    def is_announcement(node: Node) -> bool:
        return (
            isinstance(node, Paragraph) and not claims_in((node,)) and only_announces(words_of(node.inlines))
        )

    return tuple(dropwhile(is_announcement, document)) or document


def claim_alone(text: CitedText, claim_id: int) -> Document:
    """Return a claim as a paragraph that can be read away from its sentence, list or table."""
    claim, document = text.claims[claim_id], cut_to_claim(text.document, claim_id)
    is_whole = claim.text == claim.statement == (claim.correction or claim.wording)
    if is_whole and len(document) == 1 and isinstance(document[0], Paragraph):
        return document
    words = claim.text if claim.text.endswith((".", "!", "?", "。")) else f"{claim.text}."
    if words.split()[0].islower():
        words = capitalised(words)
    return (Paragraph((Text(words, claim=claim_id, corrected=bool(claim.correction)), Marker(claim_id))),)


def _bring_judgements(into: OpenMemo, holder: ClaimHolder, old: int, new: int) -> None:
    if review := holder.reviews.get(old):
        into.judgements.annotate({new: structs.replace(review, correction="")})  # It is in the words now.
    if (opinion := holder.opinions.get(old)) and not opinion.is_void:
        into.judgements.annotate({new: structs.replace(opinion, cost=total_cost(()))})  # It was paid there.
