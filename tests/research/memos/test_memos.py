"""A memo takes claims with all that is known of them, and keeps that true as it is edited."""

import pytest
from msgspec import structs

from desktop_app.cli.as_json import memo_json
from desktop_app.library import memos
from desktop_app.model.checks import Decision, Review
from desktop_app.model.memos.memo import CitedMemo
from desktop_app.model.standing import Standing, check_of, claim_standing
from desktop_app.research.memos.taking import without_announcements
from desktop_app.text.markdown.outline import outline_text
from desktop_app.text.markdown.tree import Marker, Paragraph, Text
from tests.support.memos import REVENUE, STAFF, checked_answer, memo_of, retype, retyped
from tests.support.research import files_holding, opened

pytestmark = pytest.mark.anyio


@pytest.fixture
async def answer(research, service, site):
    return await checked_answer(research, service, site)


def standings(text):
    return [claim_standing(text.holder, claim) for claim in text.claims.values()]


async def decide(research, text, at, decision):
    await research.annotations.put(text, {list(text.claims)[at]: Review(decision)})


async def saved(research, memo):
    return CitedMemo(await research.library.maintain(memos.load, memo.id))


async def test_an_answer_comes_with_its_decisions_and_without_narration_or_rejected_claims(research, answer):
    await decide(research, answer, 0, Decision.ACCEPTED)
    await decide(research, answer, 1, Decision.REJECTED)
    text = await saved(research, (await memo_of(research, answer)).memo)
    assert outline_text(text.written) == f"{REVENUE}\n\nOslo has 12 berths."
    assert standings(text) == [Standing.ACCEPTED, Standing.UNSOURCED]


@pytest.mark.parametrize(
    ("opening", "is_kept"),
    [
        ("The searches are done. Let me compile what I found:", False),
        ("From my search, I can provide an overview of the port:", False),
        ("The filing is not public, so here is what I found elsewhere:", True),
        ("The port has three terminals:", True),
        ("I can provide an overview from my own knowledge:", True),
    ],
)
def test_an_opening_that_only_announces_the_answer_is_left_out(opening, is_kept):
    first, second = Paragraph((Text(opening),)), Paragraph((Text("Oslo has 12 berths."),))
    assert without_announcements((first, second)) == ((first, second) if is_kept else (second,))


async def test_an_edit_withdraws_the_accept_and_checks_offline_and_an_undo_restores_it(
    research, site, answer
):
    text, downloads = await memo_of(research, answer), len(site.requests)
    await decide(research, text, 0, Decision.ACCEPTED)
    untouched = check_of(text.memo, text.citations[1])
    await retype(research, text.memo, "8%", "18%")
    assert standings(await saved(research, text.memo))[:2] == [Standing.DOUBTED, Standing.FOUND]
    assert [each.doubts for each in await research.memos.listed(None)] == [1]
    assert check_of(text.memo, text.citations[1]) is untouched
    await retype(research, text.memo, "18%", "8%")
    assert standings(await saved(research, text.memo))[0] is Standing.ACCEPTED
    assert len(site.requests) == downloads


async def test_an_accept_straight_after_an_edit_stands(research, answer):
    text = await memo_of(research, answer)
    research.memos.edit(text.memo, retyped(text.written, "8%", "18%"))
    await decide(research, text, 0, Decision.ACCEPTED)
    await research.memos.settled(text.memo)
    assert standings(await saved(research, text.memo))[0] is Standing.ACCEPTED


async def test_a_correction_goes_into_the_words_whether_made_before_or_after_adding(research, answer):
    await research.corrections.correct(answer, next(iter(answer.claims)), "Revenue rose by 8%.")
    text = await memo_of(research, answer)
    await research.corrections.correct(text, list(text.claims)[1], "It employs 350 people.")
    await research.memos.settled(text.memo)
    shown = memo_json((await saved(research, text.memo)).memo)
    assert shown["text"].startswith("Revenue rose by 8%.\n\nIt employs 350 people.")
    assert [(each["correction"], each["support"]) for each in shown["citations"]] == [
        ("Revenue rose by 8%.", "quoted"),
        ("It employs 350 people.", "differs"),
    ]


async def test_a_cited_sentence_is_checked_and_an_own_view_outlasts_rewording(research, answer):
    memo, cited = await research.memos.create("Notes"), answer.citations[1]
    claim_id = research.memos.cite(memo, cited.source, check_of(answer.turn, cited).copy, STAFF)
    view = Paragraph((Text("Oslo will need 14 more berths by 2030."),))
    research.memos.edit(memo, (Paragraph((Text(STAFF, claim=claim_id), Marker(claim_id))), view))
    await research.memos.mark_own_view(memo, CitedMemo(memo).unsourced[0].id)
    await retype(research, memo, "14 more", "15 more")
    text = await saved(research, memo)
    assert (standings(text), text.unsourced) == ([Standing.FOUND, Standing.ACCEPTED], [])


async def test_a_memo_survives_its_conversation_and_leaves_no_trace_itself(research, answer):
    text = await memo_of(research, answer)
    await research.maintenance.erase([answer.conversation.id])
    assert [each.id for each in await research.memos.drawing_on([answer.conversation.id])] == [text.id]
    assert STAFF in (await research.pages.page(check_of(text.memo, text.citations[1]).copy)).text
    await retype(research, text.memo, "340", "350")
    assert await research.memos.erase(text.id)
    assert not files_holding(research.settings.folder, "Bergen")


async def test_two_windows_merge_by_block_and_keep_both_wordings_of_one(research, answer):
    ours = (await memo_of(research, answer)).memo
    async with opened(research.settings.folder) as other:
        theirs = await other.memos.open(ours.id)
        await retype(other, theirs, "Oslo", "Bodø")
        await retype(other, theirs, "340", "350")
        await decide(research, CitedMemo(ours), 1, Decision.ACCEPTED)
        research.memos.edit(ours, retyped(retyped(ours.body, "8%", "9%"), "in Bergen", "in all"))
        await research.memos.settled(ours)
        await research.memos.settled(ours)
        await other.memos.refresh()
        assert theirs.body == ours.body
    assert outline_text(ours.body).split("\n\n") == [
        REVENUE.replace("8%", "9%"),
        STAFF.replace("340", "350"),
        STAFF.replace("in Bergen", "in all"),
        "Bodø has 12 berths.",
    ]
    assert standings(CitedMemo(ours))[:3] == [Standing.DOUBTED, Standing.DOUBTED, Standing.FOUND]


async def test_an_earlier_version_comes_back_with_its_citations(research, answer):
    memo = (await memo_of(research, answer)).memo
    first = memo.body
    research.memos.edit(memo, (Paragraph((Text("Start again"),)),))
    await research.memos.go_back_to(memo, (await research.memos.versions(memo))[0])
    await research.memos.settled(memo)
    assert (memo.body, standings(CitedMemo(memo))[:2]) == (first, [Standing.FOUND] * 2)
    assert outline_text(await research.memos.version_body((await research.memos.versions(memo))[0])) == (
        "Start again"
    )


async def test_an_edited_claim_keeps_the_picture_of_its_page(research, answer):
    text = await memo_of(research, answer)
    check = check_of(text.memo, citation := text.citations[0])
    await research.annotations.put(text, {citation.key: structs.replace(check, picture=check.copy)})
    await retype(research, text.memo, "8%", "18%")
    assert check_of((await saved(research, text.memo)).memo, citation).picture == check.copy
