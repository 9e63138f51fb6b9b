import asyncio

import pytest

from desktop_app.claude.plan import plan_in
from desktop_app.demo.from_passages import passages_in
from desktop_app.formats.plain import answer_as_text
from desktop_app.model.checks import Reason, Verdict
from desktop_app.model.cited_text import CitedAnswer
from desktop_app.model.conversation import Conversation
from desktop_app.model.errors import InvalidInput, QuotetrailError
from desktop_app.model.memos.memo import CitedMemo
from desktop_app.model.runs.plan import RunTerms, read_plan
from desktop_app.model.standing import check_of
from desktop_app.text.markdown.tree import Paragraph, Text
from tests.support.blocks import text
from tests.support.pages import html_page
from tests.support.research import ask, files_holding
from tests.support.runs import BRIEF, FACTS, Researcher, begun, ended
from tests.support.service import Failure, Message, question_in
from tests.support.waiting import until

pytestmark = pytest.mark.anyio
ONCE_EACH = dict.fromkeys([*FACTS, "report"], 1)


@pytest.fixture
def claude(service):
    return Researcher(service)


def words_of(memo):
    return answer_as_text(CitedMemo(memo))


async def test_a_brief_is_planned_researched_fixed_and_reported_from_the_pages(research, service, site):
    urls = {title: site.add(f"/{title}", html_page(fact)) for title, fact in FACTS.items()}
    urls["Orders"] = site.add("/Orders", status=403)
    claude = Researcher(service, urls.get)
    claude.instead["Debt"] = Message(claude.blocks("Debt", says="Net debt fell to $90 million in 2026."))
    project = await research.projects.find_or_make("Credit")
    run = await research.runs.add(RunTerms(brief=BRIEF, capture=True), 10, project.id)
    await research.runs.propose(run.id)
    run, memo = await ended(research, run.id)
    assert (run.title, memo, claude.asked) == ("Zephyrine outlook", None, {"plan": 1})

    await research.runs.go_on(run.id)
    run, memo = await ended(research, run.id)
    assert claude.asked == ONCE_EACH | {"plan": 1, "fix Debt": 1}
    assert "$90 million" not in question_in(claude.request("report"))
    assert not claude.request("report").get("tools")
    found = {each.source.url: check_of(memo, each).finding.verdict for each in CitedMemo(memo).citations}
    assert found == dict.fromkeys(urls.values(), Verdict.FOUND) | {urls["Orders"]: Verdict.UNCHECKED}
    unread = next(each for each in CitedMemo(memo).citations if each.source.url == urls["Orders"])
    assert check_of(memo, unread).finding.reason is Reason.BLOCKED
    assert sorted(each.kind for each in await research.listing.entries(project.id)) == ["memo", "run"]
    assert len(service.opinion_requests) == 5
    assert run.budget.spent_usd == pytest.approx((await research.spending.this_month()).usd)
    assert not run.problem
    assert not service.rejections

    await research.runs.go_on(run.id)
    await ended(research, run.id)
    assert sum(claude.asked.values()) == 8


async def test_five_sections_are_under_way_at_once_under_the_suggested_cap(research, service, claude):
    claude.instead = {title: {"hang_after": 2} for title in FACTS}
    run_id = await begun(research, research.runs.fair_cap(RunTerms(brief=BRIEF)))
    await until(lambda: service.hanging == 5)
    service.release()
    assert len(CitedMemo((await ended(research, run_id))[1]).citations) == 5


async def test_failed_refused_and_empty_sections_are_named_as_gaps(research, claude):
    closing = "\n\nSources disagree: one gives 14 plants, one 12.\n\n**Not found:** the size of 3 plants."
    claude.instead = {
        "Revenue": Failure(400, "Bad luck"),
        "Debt": Message([], "refusal"),
        "Staff": Message([text("I could not find this.")]),
        "Plants": Message([*claude.blocks("Plants"), text(closing)]),
        "fix Plants": Message([], "refusal"),
        "Orders": Message(claude.blocks("Orders")[:2], "pause_turn"),
    }
    run, memo = await ended(research, await begun(research))
    for gap in (
        "“Revenue” was not researched, since the request failed",
        "“Debt” was not researched, since Claude declined it",
        "“Staff” found no source",
        "“Plants”: the size of 3 plants",
    ):
        assert gap in words_of(memo)
    assert "Sources disagree: one gives 14 plants" in question_in(claude.request("report"))
    assert FACTS["Orders"] in words_of(memo)
    assert not CitedMemo(memo).unsourced

    before = claude.asked
    await research.runs.go_on(run.id)
    run, again = await ended(research, run.id)
    assert claude.asked - before == {"Revenue": 1, "report": 1}
    assert again is memo
    assert FACTS["Revenue"] in words_of(memo)
    assert await research.memos.versions(memo)


@pytest.mark.parametrize("cap", [0.6, 1.0, 1.5])
async def test_the_cap_holds_and_leaves_enough_for_the_report(research, claude, cap):
    claude.instead = {title: {"usage": {"input_tokens": 150_000}} for title in FACTS}
    run, memo = await ended(research, await begun(research, cap))
    assert run.budget.spent_usd <= cap
    assert claude.asked["report"] == 1
    assert "“Orders” was not researched" in words_of(memo)
    assert "cap" in run.problem

    await research.runs.set_cap(run.id, 20)
    await research.runs.go_on(run.id)
    run, memo = await ended(research, run.id)
    assert claude.asked == ONCE_EACH | {"report": 2}
    assert "Gaps" not in words_of(memo)
    assert not run.problem


async def test_stop_and_write_now_uses_what_there_is(research, service, claude):
    claude.instead = {"Debt": {"hang_after": 2}}
    run_id = await begun(research, titles=["Revenue", "Debt"])
    await until(lambda: service.hanging and len(research.asking._keepers) == 1)
    await research.runs.write_now(run_id)
    run, memo = await ended(research, run_id)
    assert [each["source"] for each in passages_in(claude.request("report"))] == [claude.url_of("Revenue")]
    assert "“Debt” was stopped" in words_of(memo)
    assert not run.terms.is_wrapping_up


@pytest.mark.parametrize("stage", ["Debt", "report"])
async def test_a_cancelled_run_writes_nothing_and_can_be_resumed(research, service, claude, stage):
    claude.instead = {stage: {"hang_after": 2}}
    run_id = await begun(research, titles=["Debt"])
    await until(lambda: service.hanging)
    await research.jobs.cancel(run_id)
    run, memo = await asyncio.wait_for(ended(research, run_id), 10)
    assert memo is None
    assert run.cancelled
    assert not run.budget.reserved_usd
    assert not await research.memos.newest()
    await research.runs.go_on(run_id)
    assert FACTS["Debt"] in words_of((await ended(research, run_id))[1])
    assert claude.asked == {"Debt": 1, "report": 1, stage: 2}


async def test_a_refused_report_gives_way_to_the_sections_own_answers(research, claude):
    claude.instead = {"report": Message([], "refusal")}
    run, memo = await ended(research, await begun(research))
    assert "Claude did not write the report" in run.problem
    assert len(CitedMemo(memo).citations) == 5
    await research.runs.go_on(run.id)
    run, memo = await ended(research, run.id)
    assert claude.asked == ONCE_EACH | {"report": 2}
    assert not run.problem


async def test_without_any_answer_there_is_no_report(research, claude):
    claude.instead = {"Debt": Failure(400, "Bad luck")}
    run, memo = await ended(research, await begun(research, titles=["Debt"]))
    assert memo is None
    assert "Bad luck" in run.problem


async def test_deleting_leaves_no_byte_but_spares_a_report_that_was_worked_on(research, claude, home):
    run, memo = await ended(research, await begun(research))
    await research.runs.hide(run.id)
    assert not await research.listing.entries(None)
    await research.runs.unhide(run.id)
    assert len(await research.listing.entries(None)) == 2
    await research.runs.hide(run.id)
    assert await research.runs.delete(run.id)
    assert not files_holding(home, "Zephyrine", "40 million")

    run, memo = await ended(research, await begun(research))
    research.memos.append(memo, (Paragraph((Text("My view."),)),))
    await research.runs.delete(run.id)
    assert [each.id for each in await research.listing.entries(None)] == [memo.id]


@pytest.mark.parametrize("cap", [0, -1, float("nan"), float("inf"), 0.01])
async def test_a_cap_that_cannot_work_is_refused_before_anything_is_saved(research, cap):
    with pytest.raises(InvalidInput, match="cap"):
        await research.runs.add(RunTerms(brief=BRIEF), cap)
    assert not await research.runs.listed()


@pytest.mark.parametrize(
    "reply",
    [
        'So:\n```json\n{"sections": [{"title": "Debt"}, {"title": "debt"}, {}, {"focus": "Staff"}]}\n```',
        "# Plan\nI suggest these:\n1. Debt\n2) Staff\nGood luck.",
    ],
)
def test_an_awkward_plan_is_read(reply):
    assert [each.title for each in plan_in({"content": [text(reply)]})[1]] == ["Debt", "Staff"]


@pytest.mark.parametrize("stop_reason", ["refusal", "schema_enforcement_failed", "max_tokens"])
def test_a_plan_that_is_of_no_use_says_what_to_do(stop_reason):
    with pytest.raises(QuotetrailError, match="give the sections yourself"):
        plan_in({"content": [text('{"sections": [{"ti')], "stop_reason": stop_reason})


def test_a_plan_is_read_as_people_type_it():
    typed = "1. Debt\r\n\r\n - Staff \r\n• debt\n2026 results\n3.5% bonds\n-\n"
    assert [each.title for each in read_plan(typed)] == ["Debt", "Staff", "2026 results", "3.5% bonds"]
    for wrong in (" \n", "\n".join(f"Part {number}" for number in range(21)), "x" * 3000):
        with pytest.raises(InvalidInput):
            read_plan(wrong)


async def test_a_supplied_copy_stays_out_of_the_report_and_its_quote_stands_in(
    research, service, site, tmp_path
):
    urls = {title: site.add(f"/{title}", status=403) for title in FACTS}
    claude = Researcher(service, urls.get)
    (saved := tmp_path / "orders.txt").write_text(f"{FACTS['Orders']} Subscribers alone may read of Xanthos.")
    earlier = Conversation(capture=True)
    _, turn = await ask(research, earlier, "Orders")
    answer = CitedAnswer(earlier, turn)
    await research.rechecks.supply_file(answer, answer.citations[0], saved)

    _, memo = await ended(research, await begun(research, capture=True))
    sent = str(claude.request("report"))
    assert (FACTS["Orders"] in sent, "Xanthos" in sent) == (True, False)
    (cited,) = (each for each in CitedMemo(memo).citations if each.source.url == urls["Orders"])
    assert check_of(memo, cited).copy.is_private
