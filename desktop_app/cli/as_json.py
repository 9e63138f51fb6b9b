"""The JSON that other programs depend on. Fields may be added, never changed."""

from desktop_app.model.checks import Copy, Finding, Opinion, Support
from desktop_app.model.cited_text import CitedAnswer
from desktop_app.model.claims import Citation, Claim, ClaimHolder
from desktop_app.model.conversation import Conversation
from desktop_app.model.memos.memo import CitedMemo, Memo, corrected_claims
from desktop_app.model.quotes import as_written
from desktop_app.model.searches import Search
from desktop_app.model.standing import check_of, review_of, support_of
from desktop_app.model.turn import Turn
from desktop_app.text.markdown.outline import outline_text

Json = dict[str, object]


def conversation_json(conversation: Conversation) -> Json:
    turns = [_turn(conversation, turn) for turn in conversation.branch()]
    return {"id": conversation.id, "title": conversation.title, "turns": turns}


def memo_json(memo: Memo) -> Json:
    text, corrected = CitedMemo(memo), corrected_claims(memo.body)
    cited = [(claim, each) for claim in text.claims.values() for each in claim.citations]
    return {
        "id": memo.id,
        "title": memo.title,
        "text": outline_text(memo.body),
        "citations": [
            citation_json(memo, claim, each)
            | {"correction": claim.wording if claim.id in corrected else None}
            for claim, each in cited
            if not each.source.is_unresolved
        ],
        "unsourced": [claim.statement for claim in text.unsourced],
        "own_views": [claim.statement for claim in text.claims.values() if text.is_own_view(claim)],
        "unresolved": list(
            dict.fromkeys(each.source.title for _, each in cited if each.source.is_unresolved)
        ),
    }


def finding_json(finding: Finding, opinion: Opinion | None = None) -> Json:
    conflicts = [{"claim": each.claim, "page": each.page} for each in finding.conflicts]
    conflicts += [{"claim": each.quoted, "page": each.on_page} for each in finding.differences]
    if not conflicts and opinion and opinion.claim and support_of(finding, opinion) is Support.DIFFERS:
        conflicts.append({"claim": opinion.claim, "page": opinion.sentence})
    return {
        "verdict": finding.verdict,
        "reason": finding.reason,
        "passage": finding.passage,
        "missing_figures": finding.missing_figures,
        "missing_names": list(finding.missing_names),
        "missing_words": list(finding.missing_words),
        "support": support_of(finding, opinion),
        "conflicts": conflicts,
        "closest": [sentence.text for sentence in finding.closest],
        "opinion": _opinion(opinion) if opinion and not opinion.is_void else None,
    }


def origin_json(copy: Copy | None) -> Json:
    return {
        "origin": copy.origin if copy else None,
        "copied_at": copy.taken_at.isoformat(timespec="seconds") if copy and copy.final_url else None,
    }


def _opinion(opinion: Opinion) -> Json:
    return {
        "stance": opinion.stance,
        "sentence": opinion.sentence,
        "explanation": opinion.explanation,
        "counts": opinion.counts,
        "model": opinion.model,
    }


def _turn(conversation: Conversation, turn: Turn) -> Json:
    text = CitedAnswer(conversation, turn)
    answer = text.answer
    return {
        "id": turn.id,
        "question": turn.question,
        "status": turn.status,
        "answer": answer.markdown,
        "searches": [_search(search) for search in answer.searches],
        "citations": [
            citation_json(turn, claim, each) for claim in text.claims.values() for each in claim.citations
        ],
        "unsourced": [claim.statement for claim in text.unsourced],
        "unsourced_reviews": [
            {"statement": claim.statement, **_review(turn, claim)}
            for claim in text.unsourced
            if claim.correction or review_of(turn, claim.id).decision
        ],
        "narration": list(answer.narration),
        "cost_usd": turn.cost.known_usd,
        "opinion_cost_usd": turn.opinions_cost.known_usd,
        "model": turn.model,
        "asked_at": turn.asked_at.isoformat(),
        "problem": str(turn.problem) if turn.problem else None,
        "notes": turn.notes,
    }


def _review(holder: ClaimHolder, claim: Claim) -> Json:
    return {"decision": review_of(holder, claim.id).decision, "correction": claim.correction or None}


def _search(search: Search) -> Json:
    return {
        "query": search.query,
        "error": search.error,
        "results": [
            {"url": each.url, "title": each.title, "page_age": each.page_age} for each in search.results
        ],
        "state": search.state,
        "is_fetch": search.is_fetch,
    }


def citation_json(holder: ClaimHolder, claim: Claim, citation: Citation) -> Json:
    check = check_of(holder, citation)
    return {
        "number": citation.number,
        "url": citation.source.url,
        "title": citation.source.title,
        "claim": claim.markdown,
        "statement": claim.statement,
        "quote": as_written(citation.quote),
        **finding_json(check.finding, holder.opinions.get(claim.id)),
        "sha256": check.copy.sha256 if check.copy else None,
        **origin_json(check.copy),
        **_review(holder, claim),
    }
