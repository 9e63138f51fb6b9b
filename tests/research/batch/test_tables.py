import io
import math
from datetime import datetime

import openpyxl
import pytest

from desktop_app.model.errors import InvalidInput
from desktop_app.model.jobs import State
from desktop_app.model.memos.memo import CitedMemo
from desktop_app.model.table.columns import read_column
from desktop_app.research.batch.memo_table import table_for_memo
from desktop_app.research.batch.planning import read_list
from tests.support.batches import ended, go_on, run, states
from tests.support.blocks import text, use
from tests.support.pages import html_page
from tests.support.research import opened
from tests.support.service import Failure, Message
from tests.support.tables import COLUMNS, VALUES, filling, requests, texts
from tests.support.waiting import until

pytestmark = pytest.mark.anyio
NAMES = tuple(VALUES)
BOTH_WAYS = pytest.mark.parametrize("queued", [False, True])


@pytest.fixture(autouse=True)
def _filling(_echoing, service):
    service.responder = filling()


async def cell_of(research, batch_id, name):
    row = (await research.batches.rows(batch_id))[0]
    return row.values[name], await research.batches.answer_of(row, row.values[name])


async def correct(research, batch_id, name, wording):
    cell, answer = await cell_of(research, batch_id, name)
    await research.corrections.correct(answer, cell.claim_id, wording)


async def again(research, batch):
    terms = batch.terms
    plan = await research.batches.plan_again(
        batch, terms.options, queued=terms.queued, cap_usd=None, capture=None
    )
    return await ended(research, await research.batches.begin(plan))


@BOTH_WAYS
async def test_a_column_rows_and_one_cell_are_asked_without_the_rest(research, service, queued):
    batch = await run(research, 2, columns=COLUMNS[:2], queued=queued)
    await correct(research, batch.id, "Since", "2018")
    service.accepted.clear()
    await research.batches.add_columns(batch.id, COLUMNS[2:3])
    await ended(research, batch.id)
    assert await research.batches.add_rows(batch.id, read_list("Firm 1\nFirm 9")) == 1
    await ended(research, batch.id)
    service.responder = filling(VALUES | {"Auditor": "Corvin Hale"})
    await research.batches.ask_cell(batch.id, 0, "auditor")
    batch = await ended(research, batch.id)
    assert sorted(requests(service)) == [
        ("Firm 0", "Auditor"),
        ("Firm 0", "Revenue"),
        ("Firm 1", "Revenue"),
        ("Firm 9", "Auditor", "Since", "Revenue"),
    ]
    usual = {"Auditor": "Aldous Wren", "Since": "2019", "Revenue": "€362m"}
    assert await texts(research, batch.id) == [
        usual | {"Auditor": "Corvin Hale", "Since": "2018"},
        usual,
        usual,
    ]
    assert list(map(str, await research.batches.changes(batch.id))) == [
        "Firm 0 · Auditor: Was Aldous Wren. Now Corvin Hale."
    ]
    assert batch.progress.count(State.COMPLETE) == 3
    with pytest.raises(InvalidInput, match="More than one column"):
        await research.batches.add_columns(batch.id, [read_column("since")])


@BOTH_WAYS
async def test_a_correction_outlasts_new_runs_and_what_they_say_is_shown(research, service, queued):
    service.responder = filling({"Staff": "4,000", "Since": "2019"})
    first = await run(research, 1, columns=COLUMNS, queued=queued)
    await correct(research, first.id, "Staff", "4,100")
    await correct(research, first.id, "Revenue", "€5m")
    service.responder = filling({"Staff": "2,400", "Since": "since 2019"})
    second = await again(research, first)
    assert [each.summary for each in await research.batches.changes(second.id)] == [
        "Was 4,000. This run says 2,400. Your correction, 4,100, stands."
    ]
    third = await again(research, second)
    assert await research.batches.changes(third.id) == []
    await research.batches.ask_cell(third.id, 0, "Staff")
    await ended(research, third.id)
    (row,) = await research.batches.rows(third.id)
    assert (row.values["Staff"].value, row.values["Revenue"].value) == (4100, 5_000_000)
    await correct(research, third.id, "Staff", "")
    assert (await cell_of(research, third.id, "Staff"))[0].value == 2400


@pytest.mark.parametrize("broken", [Failure(400), Message([text("Auditor: Wren\nSince: 20")], "max_tokens")])
async def test_a_correction_outlasts_a_run_that_broke_off_but_not_its_withdrawal(research, service, broken):
    first = await run(research, 1, columns=COLUMNS[:2])
    await correct(research, first.id, "Since", "2018")
    service.reply(broken)
    third = await again(research, await again(research, first))
    assert (await cell_of(research, third.id, "Since"))[0].text == "2018"
    await correct(research, third.id, "Since", "")
    await research.batches.ask_cell(third.id, 0, "Since")
    await ended(research, third.id)
    assert (await cell_of(research, third.id, "Since"))[0].text == "2019"


async def test_a_pause_is_continued_and_a_refusal_or_failure_takes_no_cell_away(research, service):
    service.reply(Message([text("Let me look."), use("facts", "srvtoolu_p")], "pause_turn"))
    service.responder = lambda _: Message(
        [{"type": "web_search_tool_result", "tool_use_id": "srvtoolu_p", "content": []}, text("Since: 2019")]
    )
    batch = await run(research, 1, columns=COLUMNS[1:2])
    for reply, state in ((Message([text("Since: 1999")], "refusal"), "refused"), (Failure(400), "failed")):
        service.reply(reply)
        await research.batches.ask_cell(batch.id, 0, "Since")
        await ended(research, batch.id)
        assert (await texts(research, batch.id), await states(research, batch)) == (
            [{"Since": "2019"}],
            [state],
        )


async def test_a_column_added_to_a_half_asked_table_goes_with_the_rows_still_to_ask(research, service):
    service.responder = filling(usage={"input_tokens": 50_000, "output_tokens": 0})
    batch = await run(research, 3, columns=COLUMNS[:1], cap_usd=0.11)
    await research.batches.add_columns(batch.id, COLUMNS[1:2])
    assert (await ended(research, batch.id)).is_held_by_cap
    await research.batches.set_cap(batch.id, None)
    await go_on(research, batch)
    assert sorted(requests(service)) == [
        ("Firm 0", "Auditor"),
        ("Firm 0", "Since"),
        ("Firm 1", "Auditor", "Since"),
        ("Firm 2", "Auditor", "Since"),
    ]


async def test_a_column_that_is_in_the_queue_at_a_quit_is_collected_and_not_sent_again(home, service):
    async with opened(home) as research:
        batch = await run(research, 2, columns=COLUMNS[:1], queued=True)
        service.batches.seconds = math.inf
        await research.batches.add_columns(batch.id, COLUMNS[1:2])
        await until(lambda: len(service.batches.created) == 2)
    service.batches.seconds = 0
    async with opened(home) as research:
        await research.batches.resume()
        await ended(research, batch.id)
        assert await texts(research, batch.id) == [{"Auditor": "Aldous Wren", "Since": "2019"}] * 2
    assert len(service.accepted) == 4


async def checked_table(research, service, site):
    quotes = {
        "Auditor": "Aldous Wren has audited Firm 0 since 4 March 2019.",
        "Since": "Aldous Wren has audited Firm 0 since 4 March 2019.",
        "Revenue": "Firm 0 had revenue of €784m last year.",
        "Staff": "Firm 0 has between 1,800 and 1,900 staff.",
    }
    url = site.add("/firm", html_page(*dict.fromkeys(quotes.values())))
    values = {"Auditor": "=Aldous Wren", "Since": "4 March 2019", "Revenue": "€748m", "Staff": "1,800–1,900"}
    service.responder = filling(values, url, quotes)
    return await run(research, 1, columns=COLUMNS, capture=True)


async def test_each_cell_is_checked_and_excel_gets_typed_values_marks_and_sources(
    research, service, site, tmp_path
):
    batch = await checked_table(research, service, site)
    assert "Revenue, Firm 0: €748m" in str(service.opinion_requests)
    await research.batches.export(batch.id, tmp_path / "out.xlsx", overwrite=False)
    book = openpyxl.load_workbook(io.BytesIO((tmp_path / "out.xlsx").read_bytes()))
    cells = {head.value: cell for head, cell in zip(*book["Results"].rows, strict=True)}
    assert [cells[name].value for name in ("Code", *NAMES)] == [
        *(
            "00000",
            "=Aldous Wren",
            datetime.fromisoformat("2019-03-04"),
            748_000_000,
            "1,800–1,900",
            "not found",
        )
    ]
    assert (cells["Auditor"].data_type, cells["Revenue"].number_format) == ("s", '"€"#,##0')
    assert [name for name in NAMES if cells[name].fill.fgColor.rgb == "FFFCE9C7"] == ["Revenue", "Staff"]
    assert "Revenue: Doubted. The page says €784m." in cells["To look at"].value
    sources = {line[2]: line for line in book["Sources"].values}
    assert sources["Revenue"][3:6] == ("€748m", "EUR", "“Firm 0 had revenue of €784m last year.”")
    assert sources["Revenue"][7].endswith("/firm")

    await correct(research, batch.id, "Revenue", "€784m")
    cell, _ = await cell_of(research, batch.id, "Revenue")
    assert (cell.value, cell.is_doubted, cell.replaced) == (784_000_000, False, "€748m")


async def test_a_table_goes_into_a_memo_with_its_checks(research, service, site):
    batch = await checked_table(research, service, site)
    memo, rows = await research.memos.create("Suppliers"), await research.batches.rows(batch.id)
    research.memos.append(
        memo, await table_for_memo(research.batches, research.memos, memo, batch.terms, rows)
    )
    await research.memos.settled(memo)
    claims = list(CitedMemo(memo).claims.values())
    assert [claim.statement for claim in claims][1:3] == [
        "Firm 0, Since: 4 March 2019",
        "Firm 0, Revenue: €748m",
    ]
    assert [bool(memo.checks[claim.citations[0].key].finding.conflicts) for claim in claims] == [0, 0, 1, 0]


async def test_a_later_backup_brings_the_columns_that_were_added_meanwhile(research, tmp_path):
    batch = await run(research, 1, columns=COLUMNS[:2])
    await research.maintenance.back_up(monday := tmp_path / "monday.db")
    await research.batches.add_columns(batch.id, COLUMNS[2:3])
    await ended(research, batch.id)
    await research.maintenance.back_up(friday := tmp_path / "friday.db")
    await research.batches.delete(batch.id)
    for backup in (monday, friday, monday):
        await research.maintenance.restore(backup)
    assert (await research.batches.load(batch.id)).terms.asked == tuple(COLUMNS[:3])
    assert list((await texts(research, batch.id))[0]) == list(NAMES[:3])


async def test_a_search_does_not_match_the_instructions_that_every_row_is_sent(research):
    await run(research, 1, columns=COLUMNS[:2])
    assert [len(await research.listing.find(words, None)) for words in ("Aldous", "fills")] == [1, 0]


async def test_a_renamed_column_keeps_its_cells_and_is_asked_as_before(research, service, tmp_path):
    batch = await run(research, 1, columns=COLUMNS[:2])
    await correct(research, batch.id, "Since", "2018")
    await research.batches.rename_column(batch.id, "Since", " Appointed ")
    for taken in ("auditor", "", "a:b"):
        with pytest.raises(InvalidInput):
            await research.batches.rename_column(batch.id, "Since", taken)
    for name, why in (("Appointed", "More than one column"), ("Since", "asked for “Appointed” as “Since”")):
        with pytest.raises(InvalidInput, match=why):
            await research.batches.add_columns(batch.id, [read_column(name)])

    later = await again(research, await research.batches.load(batch.id))
    assert requests(service) == [("Firm 0", "Auditor", "Since")] * 2
    await research.batches.export(later.id, tmp_path / "t.xlsx", overwrite=False)
    book = openpyxl.load_workbook(tmp_path / "t.xlsx")
    assert [each.value for each in book["Results"]["D"]] == ["Appointed", 2018]
    assert [each.value for each in book["Sources"]["C"]] == ["Column", "Auditor", "Appointed"]
    memo, rows = await research.memos.create("Memo"), await research.batches.rows(later.id)
    (table,) = await table_for_memo(research.batches, research.memos, memo, later.terms, rows)
    assert table.rows[0][-1][0].text == "Appointed"


async def test_a_removed_column_leaves_no_doubt_and_nothing_due(research, service):
    service.responder = filling(VALUES | {"Since": "long ago"})
    batch = await run(research, 6, columns=COLUMNS[:2])
    assert (await research.listing.summary_of(batch.id)).doubts == 6
    service.responder = lambda _: Failure(402, "No credit.")
    await research.batches.add_columns(batch.id, COLUMNS[2:3])
    assert set(await states(research, await ended(research, batch.id))) == {State.FAILED, State.WAITING}

    for name in ("Revenue", "Since"):
        await research.batches.remove_column(batch.id, name)
    assert await texts(research, batch.id) == [{"Auditor": "Aldous Wren"}] * 6
    assert (await research.listing.summary_of(batch.id)).doubts == 0
    service.accepted.clear()
    await go_on(research, batch, retry_failed=True)
    assert (await states(research, batch), service.accepted) == ([State.COMPLETE] * 6, [])
    with pytest.raises(InvalidInput, match="at least one column"):
        await research.batches.remove_column(batch.id, "Auditor")
