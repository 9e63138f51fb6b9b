import csv
import io

import openpyxl
import pytest

from desktop_app.formats.tables.sheet import Sheet
from desktop_app.library import listing, search
from desktop_app.library.spending import ledger
from desktop_app.model.checks import Decision, Review
from desktop_app.model.cited_text import CitedAnswer
from desktop_app.model.errors import NotInLibrary, RunningElsewhere
from desktop_app.model.jobs import State
from desktop_app.research.connection import NoKey
from desktop_app.research.jobs.answers import PARTS_AT_ONCE
from tests.support.batches import asked, begin, costing, echo, ended, go_on, run, states
from tests.support.blocks import text
from tests.support.research import ask, files_holding, hurry, opened, retry
from tests.support.service import Failure, Message, cited_answer, question_in
from tests.support.waiting import until

pytestmark = pytest.mark.anyio


def hang_from(row):
    def reply(params):
        return echo(params, hang_after=4 if int(question_in(params).split()[-1][:-1]) >= row else None)

    return reply


async def test_each_row_is_a_conversation_that_search_finds_and_the_list_leaves_out(home, service):
    async with opened(home) as research:
        batch = await run(research, 9)
        rows = await research.batches.rows(batch.id)
        assert [row.outcome.answer for row in rows] == [f"About Who audits Firm {at}?" for at in range(9)]
        assert [each.detail for each in await research.batches.listed()] == ["9 of 9 rows"]
        assert await research.library.read(listing.in_project, None) == []
        (hit,) = await research.library.read(search.find, '"Firm 7"')
        assert (hit.summary.id, hit.summary.batch_id) == (rows[7].conversation_id, batch.id)
        assert batch.progress.cost.usd == pytest.approx((await research.library.read(ledger.this_month)).usd)
        await go_on(research, batch, retry_failed=True)
    assert list(asked(service).values()) == [1] * 9


async def test_without_a_key_nothing_is_saved(home, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    async with opened(home) as research:
        with pytest.raises(NoKey):
            await begin(research, 3)
        assert await research.batches.listed() == []


async def test_failed_rows_are_asked_again_only_on_request(home, service):
    service.responder = lambda params: Failure(400) if "Firm 2" in question_in(params) else echo(params)
    async with opened(home) as research:
        batch = await go_on(research, await run(research, 4))
        assert batch.detail == "3 of 4 rows · 1 failed"
        service.responder = echo
        assert (await go_on(research, batch, retry_failed=True)).detail == "4 of 4 rows"
    assert sorted(asked(service).values()) == [1, 1, 1, 2]


@pytest.mark.parametrize(
    ("failure", "says"),
    [(Failure(400, "Your credit balance is too low"), "credit"), (Failure(400), "refused")],
)
async def test_a_failure_that_every_row_would_meet_halts_the_batch(home, service, failure, says):
    service.responder = lambda params: failure
    async with opened(home) as research:
        batch = await run(research, 60)
    assert says in batch.problem
    assert batch.progress.count(State.WAITING) >= 60 - 3 * PARTS_AT_ONCE


async def test_a_rate_limit_is_waited_out(home, service):
    service.reply(Failure(429, headers={"retry-after-ms": "50"}))
    async with opened(home) as research:
        await hurry(research)
        assert (await run(research, 8)).detail == "8 of 8 rows"


@pytest.mark.parametrize("queued", [False, True])
@pytest.mark.parametrize("row_usd", [0.02, 0.09, 0.25])
async def test_the_cap_holds_whether_the_estimate_is_high_or_low(home, service, queued, row_usd):
    service.responder = costing(row_usd * (1.2 if queued else 1))
    async with opened(home) as research:
        batch = await run(research, 130, cap_usd=1.0, queued=queued)
        assert 0.7 < batch.progress.cost.usd <= 1.0 + 1e-9
        assert batch.detail.endswith("at its cap")
        await research.batches.set_cap(batch.id, 1.5)
        assert 1.2 < (await go_on(research, batch)).progress.cost.usd <= 1.5 + 1e-9
    assert set(asked(service).values()) == {1}


async def test_closing_stops_the_rows_in_flight_and_only_the_user_resumes_them(home, service):
    service.responder = hang_from(3)
    async with opened(home) as research:
        batch_id = await begin(research, 12)
        await until(lambda: service.hanging == PARTS_AT_ONCE)
        assert research.jobs.needs_this_process
    service.responder = echo
    async with opened(home) as research:
        await research.batches.resume()
        batch = await ended(research, batch_id)
        assert batch.detail == "3 of 12 rows · paused"
        assert (await go_on(research, batch)).detail == "12 of 12 rows"
    assert [asked(service)[f"Who audits Firm {at}?"] for at in range(12)] == [1] * 3 + [2] * 4 + [1] * 5


async def test_another_process_can_cancel_a_batch_but_not_run_or_delete_it(home, service):
    service.responder = hang_from(0)
    async with opened(home) as first, opened(home) as second:
        batch_id = await begin(first, 6)
        await until(lambda: service.hanging == PARTS_AT_ONCE)
        for attempt in (second.batches.go_on, second.batches.delete):
            with pytest.raises(RunningElsewhere):
                await attempt(batch_id)
        await second.batches.cancel(batch_id)
        batch = await ended(first, batch_id)
        assert batch.detail == "0 of 6 rows · cancelled"
        assert await states(second, batch) == [State.STOPPED] * 4 + [State.WAITING] * 2


async def test_the_grid_follows_what_is_done_in_a_rows_conversation(home, service):
    service.responder = cited_answer
    async with opened(home) as research:
        batch = await run(research, 1)
        (row,) = await research.batches.rows(batch.id)
        conversation = await research.store.open(row.conversation_id)
        await research.annotations.put(
            CitedAnswer(conversation, conversation.tip), {2: Review(Decision.REJECTED)}
        )
        (row,) = await research.batches.rows(batch.id, {0: row})
        assert "1 rejected" in [remark.text for remark in row.outcome.remarks]
        service.reply(Message([text("A better answer.")]))
        await research.settled(await retry(research, conversation, conversation.tip, batch.terms.options))
        await ask(research, conversation, "And before that?")
        assert (await research.batches.rows(batch.id, {0: row}))[0].outcome.answer == "A better answer."


async def test_a_deleted_row_leaves_no_text_and_is_not_asked_again(home, service):
    sheet = Sheet(("Company", "Note"), (("Zanzibar", "xylophone"), ("Other", "")))
    async with opened(home) as research:
        batch = await run(research, sheet)
        doomed = (await research.batches.rows(batch.id))[0].conversation_id
        await research.maintenance.hide(doomed)
        assert (await go_on(research, batch, retry_failed=True)).detail == "1 of 1 row"
        await research.maintenance.unhide(doomed)
        assert (await research.batches.load(batch.id)).detail == "2 of 2 rows"
        await research.maintenance.erase([doomed])
        after = await go_on(research, batch, retry_failed=True)
        assert (after.detail, after.progress.cost.usd) == (
            "1 of 1 row",
            pytest.approx(batch.progress.cost.usd),
        )
        assert files_holding(home, "Zanzibar", "xylophone") == []
    assert len(service.accepted) == 2


async def test_deleting_a_running_batch_leaves_no_byte_and_a_backup_brings_it_back(home, service, tmp_path):
    (memo := tmp_path / "memo.txt").write_text("The quokka merger is confidential.")
    service.responder = hang_from(2)
    async with opened(home) as research:
        batch_id = await begin(research, 9, documents=[await research.attachments.read(memo)])
        await until(lambda: service.hanging == PARTS_AT_ONCE)
        await research.maintenance.back_up(tmp_path / "backup.db")
        await research.batches.delete(batch_id)
        assert files_holding(home, "audits", "Firm", "quokka") == []
        with pytest.raises(NotInLibrary):
            await research.batches.load(batch_id)
        await research.maintenance.restore(tmp_path / "backup.db")
        service.responder = echo
        batch = await research.batches.load(batch_id)
        assert batch.detail == "2 of 9 rows · paused"
        assert (await go_on(research, batch)).detail == "9 of 9 rows"
    assert all("quokka" in str(params) for params in service.accepted)


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
async def test_the_export_keeps_the_users_columns_and_rows(home, service, tmp_path, suffix):
    service.responder = cited_answer
    sheet = Sheet(("Code", "Company", "Answer"), (("007", "Acme", "mine"), ("010", "", "")))
    async with opened(home) as research:
        batch = await run(research, sheet)
        await research.batches.export(batch.id, path := tmp_path / f"out{suffix}", overwrite=False)
    if suffix == ".csv":
        header, first, second = csv.reader(io.StringIO(path.read_text(encoding="utf-8-sig")))
    else:
        header, first, second = map(list, openpyxl.load_workbook(path).active.values)
    assert header[:7] == ["Code", "Company", "Answer", "Answer (Quotetrail)", "Sources", "Verdicts", "Status"]
    assert first[:4] == ["007", "Acme", "mine", "Revenue rose 12% in 2026.[1]"]
    assert "https://source.example/report" in first[4]
    assert first[5].startswith("1 unchecked")
    assert (second[0], second[6][:7]) == ("010", "Skipped")


@pytest.mark.parametrize("queued", [False, True])
async def test_a_batch_asked_again_says_what_changed_until_the_original_is_deleted(home, service, queued):
    def margin(percent):
        return lambda params: Message(
            [text(f"Its margin is {percent if '1' in question_in(params) else 5}%.")]
        )

    async with opened(home) as research:
        service.responder = margin("17.25")
        first = await run(research, 2)
        service.responder = margin(21)
        plan = await research.batches.plan_again(
            first, first.terms.options, queued=queued, cap_usd=None, capture=None
        )
        second = await ended(research, await research.batches.begin(plan))
        changes = [row.outcome.changes for row in await research.batches.rows(second.id)]
        assert changes == ["Same answer and sources", "17.25% → 21%"]
        await research.batches.delete(first.id)
        assert files_holding(home, "17.25") == []
        assert (await research.batches.rows(second.id))[1].outcome.answer == "Its margin is 21%."
