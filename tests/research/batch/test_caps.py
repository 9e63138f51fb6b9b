"""Caps and the monthly limit, held against what the stand-in really bills."""

import asyncio
import math

import pytest

from desktop_app.library.spending import ledger
from desktop_app.model.errors import OverLimit
from desktop_app.model.jobs import State
from desktop_app.model.options import Options
from tests.stand_in.billing import Billing
from tests.support.batches import begin, echo, ended, go_on, plan, run
from tests.support.blocks import searched_times, text
from tests.support.research import ask, change_settings, hurry, opened
from tests.support.service import Failure, Message, question_in
from tests.support.waiting import until

pytestmark = pytest.mark.anyio

SEARCHES_BY_ROW = {
    "dear": lambda row: 8,
    "cheap first": lambda row: 0 if row < 8 else 8,
    "dear first": lambda row: 8 if row < 3 else 2,
}


def searching(searches_by_row, **how):
    def reply(params):
        row = int(question_in(params).split()[-1][:-1])
        return Message([*searched_times(searches_by_row(row)), text("Aldous Wren.")], delta_size=999, **how)

    return reply


def assert_kept(billing, limit_usd):
    assert 0.8 * limit_usd <= billing.usd <= limit_usd + max(billing.charges)


@pytest.mark.parametrize("queued", [False, True])
@pytest.mark.parametrize("caches", [False, True])
@pytest.mark.parametrize("rows", SEARCHES_BY_ROW)
async def test_a_cap_is_used_and_passed_by_one_request_at_most(research, service, rows, caches, queued):
    service.billing, service.responder = Billing(caches=caches), searching(SEARCHES_BY_ROW[rows])
    batch = await run(research, 120, cap_usd=3.5, queued=queued)
    assert_kept(service.billing, 3.5)
    assert batch.detail.endswith("at its cap")
    assert batch.progress.cost.usd == pytest.approx(service.billing.usd)


@pytest.mark.parametrize("events", [44, 52], ids=["before the last search", "after it"])
@pytest.mark.parametrize("caches", [False, True])
async def test_broken_streams_halt_the_batch_and_resuming_never_passes_the_cap(
    research, service, caches, events
):
    service.billing, service.responder = Billing(caches=caches), searching(lambda row: 8, cut_after=events)
    cap_usd = 6 if caches else 14
    batch = await run(research, 300, cap_usd=cap_usd)
    assert len(service.accepted) <= 11
    assert "connection" in batch.problem
    assert "probably" in batch.cost_text
    for _ in range(4):
        batch = await go_on(research, batch)
    assert_kept(service.billing, cap_usd)
    assert batch.is_held_by_cap


@pytest.mark.parametrize("queued", [(False, False), (False, True), (True, True)])
async def test_two_processes_share_the_monthly_limit(home, service, queued):
    service.billing, service.responder = Billing(caches=False), searching(SEARCHES_BY_ROW["dear"])
    async with opened(home) as first, opened(home) as second:
        for research in (first, second):
            change_settings(research, monthly_limit=9)
            await research.spending.this_month()  # Opens the library, so that both start together.
        plans = [plan(first, 12, queued=each) for each in queued]
        ids = await asyncio.gather(first.batches.begin(plans[0]), second.batches.begin(plans[1]))
        batches = [await ended(first, ids[0]), await ended(second, ids[1])]
    assert_kept(service.billing, 9)
    assert any("limit of $9.00" in batch.problem for batch in batches)


async def test_a_batch_asks_once_when_it_reaches_the_monthly_limit(home, service):
    warnings = []

    async def agree(warning):
        warnings.append(warning)
        return True

    service.billing, service.responder = Billing(caches=False), searching(SEARCHES_BY_ROW["dear"])
    async with opened(home, go_over_limit=agree) as research:
        change_settings(research, monthly_limit=2)
        assert (await run(research, 6)).detail == "6 of 6 rows"
    assert len(warnings) == 1


async def test_queued_rows_count_against_the_limit_after_their_process_has_closed(home, service):
    service.batches.seconds = math.inf
    async with opened(home) as research:
        batch_id = await begin(research, 10, queued=True)
        await until(lambda: any(each.method == "GET" for each in service.requests))
    async with opened(home) as research:
        change_settings(research, monthly_limit=3)
        with pytest.raises(OverLimit, match="queued could cost"):
            await ask(research)
        service.batches.seconds = 0
        await research.batches.resume()
        await ended(research, batch_id)
        service.responder = echo
        assert (await ask(research))[1].status == "complete"


async def test_a_cap_below_one_row_sends_nothing(research, service):
    assert (await run(research, 3, cap_usd=0.01)).is_held_by_cap
    assert service.accepted == []


async def test_a_tight_cap_on_a_queued_batch_is_announced(research):
    assert "rounds" in " ".join(plan(research, 100, queued=True, cap_usd=6).notes())
    for terms in ({"queued": True}, {"queued": True, "cap_usd": 100}, {"cap_usd": 6}):
        assert "rounds" not in " ".join(plan(research, 100, **terms).notes())


@pytest.fixture
async def report(research, tmp_path):
    (path := tmp_path / "report.txt").write_text("The auditor is Aldous Wren. " * 14_000)
    return await research.attachments.read(path)


@pytest.mark.parametrize("queued", [False, True])
async def test_an_attachment_is_paid_for_in_full_once(research, service, report, queued):
    service.billing = Billing()
    batch = await run(research, 20, documents=[report], options=Options(search=False), queued=queued)
    assert batch.terms.attached_tokens == pytest.approx(98_000, rel=0.01)
    assert sum(usage["cache_read_input_tokens"] > 98_000 for usage in service.billing.usages) == 19
    assert (await research.library.read(ledger.this_month)).usd == pytest.approx(service.billing.usd)
    assert service.billing.usd < batch.terms.row_usd * 20 < 1  # Without the cache, it would be $2 to $4.


async def test_the_other_rows_wait_until_the_first_response_has_begun(research, service, report):
    service.responder = lambda params: echo(params, hang_after=0)
    batch_id = await begin(research, 9, documents=[report])
    await until(lambda: service.hanging)
    assert (await research.batches.load(batch_id)).progress.count(State.ANSWERING) == 1
    service.responder = echo
    service.release()
    assert (await ended(research, batch_id)).detail == "9 of 9 rows"


async def test_attachments_are_guessed_where_the_endpoint_has_no_counter(research, service, report):
    service.intercept("/count_tokens", Failure(404))
    batch = await run(research, 1, documents=[report])
    assert 98_000 < batch.terms.attached_tokens < 140_000


async def test_each_submission_is_deleted_at_the_service_once_it_is_collected(research, service):
    await run(research, 12, queued=True, cap_usd=3)
    assert len(service.batches.created) > 1
    assert all(each.is_deleted for each in service.batches.created.values())


async def test_a_deletion_that_fails_is_tried_at_the_next_start(home, service):
    service.batches.may_delete = False
    async with opened(home) as research:
        await hurry(research)
        batch = await run(research, 2, queued=True)
        assert (batch.detail, "could not be deleted" in batch.problem) == ("2 of 2 rows", True)
    service.batches.may_delete = True
    async with opened(home) as research:
        await research.batches.resume()
        assert (await ended(research, batch.id)).problem == ""
    assert [each.is_deleted for each in service.batches.created.values()] == [True]
    assert sum(each.path.endswith("/results") for each in service.requests) == 1


async def test_backups_from_before_and_after_collecting_leave_nothing_reserved(home, service, tmp_path):
    service.batches.seconds = math.inf
    async with opened(home) as research:
        batch_id = await begin(research, 3, queued=True)
        await until(lambda: any(each.method == "GET" for each in service.requests))
        await research.maintenance.back_up(tmp_path / "monday.db")
        service.batches.seconds = 0
        paid = (await ended(research, batch_id)).progress.cost.usd
        await research.maintenance.back_up(tmp_path / "friday.db")
    service.intercept(next(iter(service.batches.created)), Failure(403))  # So Monday's are not collected.
    async with opened(tmp_path / "elsewhere") as research:
        for day in ("monday", "friday"):
            await research.maintenance.restore(tmp_path / f"{day}.db")
            await research.batches.resume()
            batch = await ended(research, batch_id)
    assert (batch.detail, batch.problem) == ("3 of 3 rows", "")
    assert (batch.budget.spent_usd, batch.budget.reserved_usd) == (pytest.approx(paid), 0)


async def test_a_queued_batch_from_a_backup_sends_its_waiting_rows_only_when_resumed(home, service, tmp_path):
    service.batches.seconds = math.inf
    async with opened(home) as research:
        batch_id = await begin(research, 20, cap_usd=1.5, queued=True)
        await until(lambda: any(each.method == "GET" for each in service.requests))
        assert (await research.batches.load(batch_id)).progress.count(State.WAITING)
        await research.maintenance.back_up(tmp_path / "backup.db")
    service.batches.seconds, sent = 0, len(service.batches.created)
    async with opened(tmp_path / "elsewhere") as research:
        await hurry(research)
        await research.maintenance.restore(tmp_path / "backup.db")
        await research.batches.resume()
        batch = await ended(research, batch_id)
        assert len(service.batches.created) == sent
        assert (await go_on(research, batch)).detail == "20 of 20 rows"
