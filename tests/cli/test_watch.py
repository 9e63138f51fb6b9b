import json
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from datetime import date, timedelta
from pathlib import Path

import pytest

from desktop_app.model.ids import today
from desktop_app.model.watch import Every
from tests.support.blocks import cite, text
from tests.support.pages import PageServer, html_page
from tests.support.service import Failure, Message


@pytest.fixture
def watched(quotetrail, service):
    service.reply(Message([text("The rate is 2.5%.")]))
    asked = json.loads(quotetrail("ask", "What is the rate?", "--json").stdout)
    return quotetrail("watch", "add", asked["id"], "--every", "week", "--max-cost", "2").stdout.strip()


@pytest.fixture
def make_due(home):
    def make(days_ago=0):
        with closing(sqlite3.connect(home / "library.db")) as db, db:
            db.execute("UPDATE watches SET due_on = ?", ((today() - timedelta(days_ago)).isoformat(),))

    return make


def listed(quotetrail):
    return json.loads(quotetrail("watch", "list", "--json").stdout)


def test_nothing_is_asked_before_it_is_due(quotetrail, service, watched):
    ran = quotetrail("watch", "run")
    assert (ran.returncode, ran.stdout, len(service.accepted)) == (0, "", 1)
    assert [each["due_on"] for each in listed(quotetrail)] == [(today() + timedelta(7)).isoformat()]
    assert json.loads(quotetrail("batch", "--list", "--json").stdout) == []


def test_missed_runs_are_made_up_once_and_only_a_real_change_is_printed(
    quotetrail, service, watched, make_due
):
    printed = []
    for answer in ("The rate stands at 2.5%.", "The rate is 2%.", "It is a rate of 2%."):
        service.reply(Message([text(answer)]))
        make_due(days_ago=30)
        printed.append(quotetrail("watch", "run").stdout + quotetrail("watch", "run").stdout)
    assert len(service.accepted) == 4
    assert (printed[0], printed[2]) == ("", "")
    assert "2.5% → 2%" in printed[1]
    assert "[-stands at 2.5%-]{+is 2%+}" in printed[1].replace("] {", "]{")
    assert listed(quotetrail)[0]["due_on"] == (today() + timedelta(5)).isoformat()


def test_a_failure_leaves_it_due_and_is_tried_again_in_the_same_conversation(
    quotetrail, service, watched, make_due
):
    make_due()
    service.reply(Failure(401, "invalid x-api-key"), Message([text("The rate is 3%.")]))
    assert quotetrail("watch", "run").returncode == 1
    assert listed(quotetrail)[0]["problem"]
    assert "2.5% → 3%" in quotetrail("watch", "run").stdout
    assert len(json.loads(quotetrail("list", "--json").stdout)) == 2


def test_a_cap_that_is_too_low_sends_nothing(quotetrail, service, watched, make_due):
    quotetrail("watch", "add", listed(quotetrail)[0]["watches"], "--every", "day", "--max-cost", "0.001")
    make_due()
    ran = quotetrail("watch", "run")
    assert (ran.returncode, len(service.accepted), len(listed(quotetrail))) == (1, 1, 1)
    assert "cap is too low" in ran.stderr


def test_the_monthly_limit_holds(quotetrail, service, watched, make_due, home):
    (home / "settings.json").write_text('{"monthly_limit": 0.001}')
    make_due()
    assert "your limit" in quotetrail("watch", "run").stderr
    assert len(service.accepted) == 1


def test_a_killed_table_run_asks_no_finished_row_twice(quotetrail, service, make_due):
    Path("firms.csv").write_text("Company\nAlpha\nBeta\n")
    service.reply(*[Message([text("It has 40 staff.")])] * 2)
    made = json.loads(quotetrail("batch", "firms.csv", "--question", "Staff at {Company}?", "--json").stdout)
    quotetrail("watch", "add", made["id"], "--every", "month", "--max-cost", "10")
    make_due()
    service.reply(Message([text("It has 55 staff.")]), Message([text("It has 40 staff.")], hang_after=2))
    with subprocess.Popen([sys.executable, "-m", "desktop_app", "watch", "run"]) as dying:
        while "1 of 2 rows" not in quotetrail("batch", "--list").stdout:
            assert dying.poll() is None
            time.sleep(0.02)
        assert quotetrail("watch", "run").stdout == ""  # The other process has it.
        dying.kill()
    service.reply(Message([text("It has 40 staff.")]))
    assert quotetrail("watch", "run").stdout.count("40 → 55") == 1
    assert len(service.accepted) == 5


@pytest.mark.parametrize("ending", [("watch", "remove"), ("delete",)])
def test_a_watch_that_has_ended_spends_nothing(quotetrail, service, watched, make_due, ending):
    make_due()
    assert quotetrail(*ending, listed(quotetrail)[0]["watches"]).returncode == 0
    quotetrail("watch", "run")
    assert (listed(quotetrail), len(service.accepted)) == ([], 1)


@pytest.mark.parametrize("cap", ["0", "-1", "nan", "inf"])
def test_a_watch_needs_a_real_cap(quotetrail, watched, cap):
    subject = listed(quotetrail)[0]["watches"]
    assert quotetrail("watch", "add", subject, "--every", "day", f"--max-cost={cap}").returncode == 2


def test_a_month_ends_where_it_must():
    assert [Every.MONTH.after(day) for day in (date(2027, 1, 31), date(2027, 12, 5))] == [
        date(2027, 2, 28),
        date(2028, 1, 5),
    ]


def test_a_run_checks_its_pages_if_told_to(quotetrail, service, watched, monkeypatch):
    monkeypatch.setenv("QUOTETRAIL_TRUSTED_HOSTS", PageServer.host)
    with PageServer() as site:
        url = site.add("/rate", html_page("The rate is 2%."))
        service.reply(Message([text("The rate is 2%.", cite(url, "The rate is 2%."))]))
        (ran,) = json.loads(quotetrail("watch", "run", watched, "--capture", "--no-opinion", "--json").stdout)
    (turn,) = json.loads(quotetrail("show", ran["run"], "--json").stdout)["turns"]
    assert (turn["citations"][0]["verdict"], service.opinion_requests) == ("found", [])
