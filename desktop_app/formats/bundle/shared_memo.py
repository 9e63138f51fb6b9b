"""A memo as it goes into a bundle: today's text and what that cites, and nothing that was cut from it."""

from msgspec import structs

from desktop_app.formats import privacy
from desktop_app.formats.selection import Selection
from desktop_app.model.memos.memo import CitedMemo, Memo


def shared_memo(text: CitedMemo, selection: Selection) -> Memo:
    memo = text.memo
    shared = Memo(
        id=memo.id,
        title=memo.title,
        created_at=memo.created_at,
        updated_at=memo.updated_at,
        body=memo.body,
        references={claim_id: memo.references[claim_id] for claim_id in text.cited_claims},
        numbers={each.source.key: each.number for each in text.citations},
        original=memo.original if selection.with_attachments else None,
        checks={each.key: memo.checks[each.key] for each in text.citations if each.key in memo.checks},
        opinions={key: opinion for key, opinion in memo.opinions.items() if key in text.cited_claims},
        reviews={
            key: review if selection.with_notes else structs.replace(review, note="")
            for key, review in memo.reviews.items()
            if key in text.claims
        },
    )
    for claim in () if selection.with_attachments else text.cited_claims.values():
        privacy.withhold_findings(shared, claim)
        shared.references[claim.id] = tuple(
            structs.replace(reference, quote="") if privacy.cites_attachment(citation) else reference
            for reference, citation in zip(shared.references[claim.id], claim.citations, strict=True)
        )
    return shared
