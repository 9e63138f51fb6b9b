"""What the user can ask for after the first check: another download, their own copy, or an opinion."""

from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from msgspec import structs

from desktop_app.claude.opinion import ask_view
from desktop_app.evidence.checker import CitedQuote
from desktop_app.evidence.content_types import local_file
from desktop_app.library import ledger
from desktop_app.model.answer import Citation, Claim
from desktop_app.model.catalog import model_name
from desktop_app.model.check_wording import check_of, explain_reason
from desktop_app.model.checks import Copy, Opinion, Origin, Reason, Recheck, Unreadable, Verdict
from desktop_app.model.conversation import Conversation
from desktop_app.model.errors import QuotetrailError
from desktop_app.model.ids import now
from desktop_app.model.turn import Turn
from desktop_app.research.checks.runner import Copies
from desktop_app.research.pages.store import MOST_LOCAL_BYTES
from desktop_app.research.research import Research
from desktop_app.system.files import read_file
from desktop_app.system.threads import in_thread
from desktop_app.text.plain import shorten


async def check_again(research: Research, conversation: Conversation, turn: Turn, cited: Citation) -> None:
    """Download the source anew. A copy that gave a verdict stays, and the new look is noted beside it."""
    source = cited.source
    if source.url is None:
        page = await research.pages.held_copy(turn, source)
    else:
        page = await research.pages.capture(turn, source.url)
    for claim, citations in _citing(conversation, turn, cited):
        if any(check_of(turn, each).finding.verdict is not Verdict.UNCHECKED for each in citations):
            await note_recheck(research, conversation, turn, claim, {source.key: page})
        else:
            await research.checks.check_claim(conversation, turn, claim, {source.key: page})


async def note_recheck(
    research: Research,
    conversation: Conversation,
    turn: Turn,
    claim: Claim,
    later: Copies,
    at: datetime | None = None,
) -> None:
    """`later` holds newer copies of some of the claim's sources."""
    pages = [
        later.get(each.source.key) or check_of(turn, each).copy or Reason.NOT_CAPTURED
        for each in claim.citations
    ]
    findings = await research.checks.examine(turn, claim, pages)
    checks = {
        each.key: structs.replace(
            check_of(turn, each),
            recheck=Recheck(at or now(), finding, page if isinstance(page, Copy) else None),
        )
        for each, finding, page in zip(claim.citations, findings, pages, strict=True)
        if each.source.key in later
    }
    turn.checks |= checks
    await research.store.annotate(conversation, turn, checks)


async def redo_second_looks(research: Research, conversation: Conversation, turn: Turn) -> None:
    """Work out the later looks of an imported turn, and which of its opinions count, from its copies."""
    for claim in conversation.answer(turn).claims.values():
        for citation in claim.citations:
            if (recheck := check_of(turn, citation).recheck) and recheck.copy:
                await note_recheck(
                    research, conversation, turn, claim, {citation.source.key: recheck.copy}, recheck.at
                )
        if opinion := turn.opinions.get(claim.block):
            await _keep_opinion(research, conversation, turn, claim, opinion)


async def supply_file(
    research: Research, conversation: Conversation, turn: Turn, cited: Citation, path: Path
) -> None:
    """Check a source against the page as the user saved it from their browser."""
    claims = [
        claim
        for claim, citations in _citing(conversation, turn, cited)
        if any(check_of(turn, each).finding.verdict is not Verdict.FOUND for each in citations)
    ]
    if not claims:
        raise QuotetrailError("Every quote from this source is in the copy that is kept, so that copy stays.")
    file = await in_thread(lambda: local_file(path.name, read_file(path, limit=MOST_LOCAL_BYTES)))
    try:
        await research.pages.checker.read(file)
    except Unreadable as failure:
        raise QuotetrailError(f"{path.name} was not used: {explain_reason(failure.reason)}.") from failure
    copy = await research.pages.keep(turn, file, cited.source.url, Origin.SUPPLIED)
    for claim in claims:
        await research.checks.check_claim(conversation, turn, claim, {cited.source.key: copy})


async def save_result(research: Research, conversation: Conversation, turn: Turn, url: str) -> None:
    copy = await research.pages.capture(turn, url)
    if isinstance(copy, Reason):
        raise QuotetrailError(f"The page was not saved: {explain_reason(copy)}.")
    turn.saved_pages[url] = copy
    await research.store.annotate(conversation, turn, {url: copy})


def passages_for(turn: Turn, claim: Claim) -> list[str]:
    findings = (check_of(turn, citation).finding for citation in claim.citations)
    return list(
        dict.fromkeys(f"{each.before}{each.passage}{each.after}" for each in findings if each.passage)
    )


async def ask_opinion(research: Research, conversation: Conversation, turn: Turn, claim: Claim) -> None:
    if not (passages := passages_for(turn, claim)):
        raise QuotetrailError("An opinion needs a passage, and none was found for this claim.")
    view, charge = await ask_view(
        await research.connection.client(), research.connection.catalog, claim.text, passages
    )
    await research.library.write(ledger.record, [charge])
    opinion = Opinion(
        stance=view.stance,
        explanation=shorten(view.explanation, 500),
        sentence=shorten(view.sentence, 1000),
        counts=False,
        model=model_name(charge.model),
        cost=charge.cost,
    )
    await _keep_opinion(research, conversation, turn, claim, opinion)


async def _keep_opinion(
    research: Research, conversation: Conversation, turn: Turn, claim: Claim, opinion: Opinion
) -> None:
    """It counts only if its sentence is on one of the claim's pages."""
    files = [
        await research.pages.file(copy) for each in claim.citations if (copy := check_of(turn, each).copy)
    ]
    quotes = [CitedQuote(opinion.sentence, file) for file in files if file]
    findings = await research.pages.checker.check_claim("", "", quotes)
    counts = any(finding.verdict is Verdict.FOUND for finding in findings)
    turn.opinions[claim.block] = opinion = structs.replace(opinion, counts=counts)
    await research.store.annotate(conversation, turn, {claim.block: opinion})


def _citing(
    conversation: Conversation, turn: Turn, cited: Citation
) -> Iterator[tuple[Claim, list[Citation]]]:
    for claim in conversation.answer(turn).claims.values():
        if citations := [each for each in claim.citations if each.source.key == cited.source.key]:
            yield claim, citations
