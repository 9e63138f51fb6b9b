import sqlite3
import threading
from contextlib import closing

import pytest

from tests.support.commands import json_of, launch, run
from tests.support.runs import BRIEF, FACTS, Researcher
from tests.support.service import Message
from tests.support.waiting import until


def test_the_demo_writes_a_report_that_leads_to_the_pages():
    report = json_of(run("research", "--demo", "--json"))
    assert [each["status"] for each in report["run"]["sections"]] == ["complete"] * 5
    assert "sources disagree" in report["text"]
    assert "Gaps in the research" in report["text"]
    assert {each["support"] for each in report["citations"]} == {"quoted", "unchecked"}
    assert not report["unsourced"]


def test_a_plan_comes_from_a_file_and_the_run_goes_into_a_project(connected, service, tmp_path):
    claude, plan = Researcher(service), tmp_path / "plan.txt"
    plan.write_text("1. Debt\r\n\r\n2. Staff\r\n", encoding="utf-16")
    assert run("research", BRIEF, "--plan", plan).returncode == 2
    report = json_of(run("research", BRIEF, "--plan", plan, "--max-cost", 3, "--project", "Credit", "--json"))
    assert claude.asked == {"Debt": 1, "Staff": 1, "report": 1}
    assert {each["url"] for each in report["citations"]} == {claude.url_of("Debt"), claude.url_of("Staff")}
    listed = json_of(run("list", "--project", "Credit", "--kind", "memo", "--json"))
    assert [each["id"] for each in listed] == [report["id"]]
    assert report["run"]["id"] in run("delete", report["id"]).stderr
    assert run("delete", report["run"]["id"]).returncode == 0
    assert json_of(run("list", "--json")) == []


@pytest.mark.anyio
async def test_a_kill_at_each_stage_resumes_without_asking_a_finished_part_twice(connected, service, home):
    def answering():
        with closing(sqlite3.connect(home / "library.db")) as db:
            return db.execute("SELECT count(*), count(answered_by) FROM turns").fetchone()

    claude = Researcher(service)
    claude.instead = {"Debt": {"hang_after": 2}, "fix Staff": {"hang_after": 2}, "report": {"hang_after": 2}}
    unsourced = Message([*claude.blocks("Staff"), {"type": "text", "text": " Wages rose 9% in 2026."}])
    planned = json_of(run("research", BRIEF, "--max-cost", 10, "--plan-only", "--json"))["run"]["id"]
    claude.instead["Staff"] = unsourced
    for hanging, turns in (({"Debt", "fix Staff"}, (6, 2)), ({"report"}, (8, 0))):
        with launch("research", "--resume", planned) as process:
            try:
                await until(lambda h=hanging, t=turns: h <= set(claude.asked) and answering() == t)
            finally:
                process.kill()
    report = json_of(run("research", "--resume", planned, "--json"))
    assert claude.asked == dict.fromkeys(["plan", *FACTS], 1) | {"Debt": 2, "fix Staff": 2, "report": 2}
    assert len(report["citations"]) == 5
    assert len(json_of(run("list", "--kind", "memo", "--json"))) == 1


@pytest.mark.anyio
async def test_a_run_is_killed_in_its_plan_then_cancelled_and_wrapped_up_from_elsewhere(connected, service):
    claude, planning = Researcher(service), threading.Event()
    service.responder = lambda params: planning.wait(20) and claude.reply(params)
    with launch("research", BRIEF, "--max-cost", "10") as process:
        await until(lambda: service.accepted)
        process.kill()
    planning.set()
    (saved,) = json_of(run("research", "--list", "--json"))

    claude.instead["Debt"] = {"hang_after": 2}
    with launch("research", "--resume", saved["id"]) as process:
        await until(lambda: claude.asked["Orders"] and service.hanging)
        assert run("research", "--cancel", saved["id"]).returncode == 0
        assert f"--resume {saved['id']}" in process.communicate(timeout=30)[1]
        assert process.returncode == 1
    assert not claude.asked["report"]

    claude.instead["Debt"] = {"hang_after": 2}
    with launch("research", "--resume", saved["id"]) as process:
        await until(lambda: claude.asked["Debt"] == 2)
        report = json_of(run("research", "--write-now", saved["id"], "--json"))
        process.communicate(timeout=30)
    assert "“Debt” was stopped" in report["text"]
    assert claude.asked == dict.fromkeys([*FACTS, "report"], 1) | {"plan": 2, "Debt": 2}
