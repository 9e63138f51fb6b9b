import asyncio
import math

import pytest

from desktop_app.library.spending import ledger
from desktop_app.model.jobs import State
from desktop_app.model.options import Options, SearchMode
from tests.support.batches import asked, begin, costing, ended, go_on, run, states
from tests.support.blocks import result, results, text, use
from tests.support.research import ask, hurry, opened
from tests.support.service import Disconnect, Expired, Failure, Message, Raw, cited_answer
from tests.support.streams import ANSWERS, stream_of
from tests.support.waiting import until

pytestmark = pytest.mark.anyio


async def held_in_queue(research, service, rows):
    service.batches.seconds = math.inf
    batch_id = await begin(research, rows, queued=True)
    await until(lambda: any(each.method == "GET" for each in service.requests))
    return await research.batches.load(batch_id)


async def test_shuffled_results_reach_their_own_rows_at_half_the_token_price(home, service):
    service.responder = costing(0.10)
    async with opened(home) as research:
        batch = await run(research, 30, queued=True)
        rows = await research.batches.rows(batch.id)
        assert [row.outcome.answer for row in rows] == [f"About Who audits Firm {at}?" for at in range(30)]
        assert (await research.library.read(ledger.this_month)).usd == pytest.approx(30 * 0.05)
    assert len(service.batches.created) == 1


async def test_a_queued_row_is_sent_as_a_single_question_is_and_takes_a_follow_up(home, service):
    service.responder = cited_answer
    async with opened(home) as research:
        (row,) = await research.batches.rows((await run(research, 1, queued=True)).id)
        await ask(research, None, "Who audits Firm 0?")
        assert service.accepted[1] == service.accepted[0] | {"stream": True}
        _, turn = await ask(research, await research.store.open(row.conversation_id), "Since when?")
    assert (turn.status, turn.notes, service.rejections) == ("complete", [], [])


async def test_errored_expired_refused_and_paused_results(home, service):
    paused = Message([text("Looking."), use("auditor")], "pause_turn")
    rest = Message([results(result("https://a.example")), text("Aldous Wren.")])
    service.reply(Failure(529, "Overloaded"), Expired(), Message([], "refusal"), paused, rest)
    async with opened(home) as research:
        batch = await run(research, 4, queued=True)
        rows = await research.batches.rows(batch.id)
        assert [row.state for row in rows] == [State.FAILED, State.FAILED, State.REFUSED, State.COMPLETE]
        assert "overloaded" in rows[0].remark
        assert "within a day" in rows[1].remark
        assert rows[3].outcome.answer == "Aldous Wren."
        first, second = (await research.store.open(rows[3].conversation_id)).tip.charges
        assert (first.prices.input * 2, first.prices.search) == (second.prices.input, second.prices.search)

        held = await research.store.open(rows[0].conversation_id)
        assert (await go_on(research, batch, retry_failed=True)).detail == "4 of 4 rows"
        assert [turn.status for turn in held.versions(held.tip)] == ["failed", "complete"]
    assert [len(each.requests) for each in service.batches.created.values()] == [4, 2]
    assert service.rejections == []


async def test_it_is_collected_at_the_next_start(home, service):
    async with opened(home) as research:
        batch = await held_in_queue(research, service, 5)
        assert batch.detail == "0 of 5 rows · queued"
        assert not research.jobs.needs_this_process
    service.batches.seconds = 0
    async with opened(home) as research:
        await research.batches.resume()
        assert (await ended(research, batch.id)).detail == "5 of 5 rows"
    assert len(service.batches.created) == 1


@pytest.mark.parametrize("reply", [Disconnect(), Failure(500), Failure(504, body="<html>")])
async def test_a_create_call_with_an_unknown_outcome_is_repeated_only_on_request(home, service, reply):
    service.intercept("/batches", reply, served=True)
    async with opened(home) as research:
        await hurry(research)
        batch = await run(research, 3, queued=True)
        assert "did not confirm" in batch.problem
        await research.batches.resume()
        batch = await go_on(research, batch)
        assert (batch.detail, batch.progress.cost.exact) == ("0 of 3 rows · 3 unconfirmed", False)
        assert len(service.batches.created) == 1
        assert (await go_on(research, batch, retry_failed=True)).detail == "3 of 3 rows"


async def test_a_refused_create_call_is_repeated_or_leaves_the_rows_waiting(home, service):
    service.intercept("/batches", Failure(429))
    service.intercept("/batches", Failure(404))
    async with opened(home) as research:
        await hurry(research)
        batch = await run(research, 3, queued=True)
        assert (batch.detail, len(service.requests)) == ("0 of 3 rows · paused", 2)
        assert (await go_on(research, batch)).detail == "3 of 3 rows"


async def test_closing_while_a_submission_is_on_its_way_waits_for_its_confirmation(home, service):
    async with opened(home) as research:
        with service._lock:  # The stand-in cannot answer while this is held.
            batch_id = await begin(research, 3, queued=True)
            while not (await research.batches.load(batch_id)).progress.count(State.UNCONFIRMED):
                await asyncio.sleep(0.005)
            closing = asyncio.create_task(research.jobs.close())
            await asyncio.sleep(0.01)
        await closing
        assert (await research.batches.load(batch_id)).detail == "0 of 3 rows · queued"


async def test_a_lost_connection_is_waited_out(home, service):
    service.intercept("/results", Disconnect())
    async with opened(home) as research:
        batch = await run(research, 3, queued=True)
    assert (batch.detail, batch.problem) == ("3 of 3 rows", "")


async def test_results_that_are_collected_twice_count_once(home, service):
    whole = service.batches.results
    service.responder = costing(0.10)
    service.batches.results = lambda batch_id: whole(batch_id)[:-50]
    async with opened(home) as research:
        batch = await run(research, 4, queued=True)
        assert batch.detail == "3 of 4 rows · queued"
        service.batches.results = whole
        batch = await go_on(research, batch)
        assert (batch.detail, batch.progress.cost.usd) == ("4 of 4 rows", pytest.approx(0.2))
        assert (await research.library.read(ledger.this_month)).usd == pytest.approx(0.2)


async def test_cancelling_keeps_what_was_answered_and_resuming_asks_only_the_rest(home, service):
    service.batches.done_before_cancel = 2
    async with opened(home) as research:
        batch = await held_in_queue(research, service, 5)
        await research.batches.cancel(batch.id)
        assert (await ended(research, batch.id)).detail == "2 of 5 rows · cancelled"
        service.batches.seconds = 0
        assert await states(research, await go_on(research, batch)) == [State.COMPLETE] * 5
    assert list(asked(service).values()) == [1] * 5


async def test_rows_that_the_service_does_not_know_are_kept_until_the_user_gives_them_up(home, service):
    async with opened(home) as research:
        batch = await held_in_queue(research, service, 2)
        service.batches.created.clear()
        assert "key and workspace" in (await ended(research, batch.id)).problem
        await research.batches.cancel(batch.id)
        assert (await ended(research, batch.id)).detail == "0 of 2 rows · 2 unconfirmed"


async def test_deleting_cancels_what_is_queued(home, service):
    async with opened(home) as research:
        await research.batches.delete((await held_in_queue(research, service, 2)).id)
    assert [bool(each.cancelled_at) for each in service.batches.created.values()] == [True]


async def test_a_paused_result_is_not_continued_past_the_cap(home, service):
    service.reply(
        Message([use("auditor")], "pause_turn"), Message([text("A.")], usage={"input_tokens": 2_000_000})
    )
    async with opened(home) as research:
        batch = await run(research, 2, queued=True, cap_usd=1)
        assert await states(research, batch) == [State.STOPPED, State.COMPLETE]
    assert len(service.accepted) == 2


@pytest.mark.parametrize(
    ("rest", "state"),
    [
        (Message(ANSWERS["filtered"][3:]), State.COMPLETE),
        (Failure(400, "Container expired"), State.CUT_SHORT),
    ],
)
async def test_paused_filtering_is_continued_while_its_container_lasts(research, service, rest, state):
    paused = stream_of(ANSWERS["filtered"][:3], "pause_turn").replace(
        b'"delta":{"stop_reason"', b'"delta":{"container":{"id":"container_1"},"stop_reason"'
    )
    service.reply(Raw(paused), rest)
    batch = await run(research, 1, queued=True, options=Options(search_mode=SearchMode.FILTERED))
    assert await states(research, await go_on(research, batch)) == [state]
    assert [params.get("container") for params in service.accepted] == [None, "container_1"]
