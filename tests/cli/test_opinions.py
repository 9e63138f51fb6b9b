import csv
import json
from pathlib import Path

import pytest

from desktop_app.claude.opinion import MOST_CLAIMS
from desktop_app.demo.opinions import claims_in
from desktop_app.system.settings import Settings, SettingsFile
from tests.support.blocks import cite, text
from tests.support.pages import PageServer, html_page
from tests.support.service import Failure, Message, question_in, views
from tests.support.streams import searched

PLAN = "The board plans to open a second harbour terminal."
PAGE = html_page("The harbour office publishes its timetable of sailings every spring. " * 12, PLAN)
CLAIM = "The board is behind a second harbour terminal."


@pytest.fixture(autouse=True)
def _contradicted(service, monkeypatch):
    monkeypatch.setenv("QUOTETRAIL_TRUSTED_HOSTS", PageServer.host)
    service.opine = lambda params: views(
        *((number, "contradicts", PLAN) for number, _, _ in claims_in(question_in(params)))
    )
    with PageServer() as site:
        url = site.add("/a", PAGE)
        service.responder = lambda _: Message([*searched(url), text(CLAIM, cite(url, PLAN))])
        yield


def write_quotes(count):
    Path("a.html").write_bytes(PAGE)
    rows = ({"source": "a.html", "quote": PLAN, "claim": CLAIM + "!" * number} for number in range(count))
    Path("quotes.jsonl").write_text("\n".join(map(json.dumps, rows)))


def supports(outcome):
    assert outcome.returncode == 0, outcome.stderr
    return [json.loads(line)["support"] for line in outcome.stdout.splitlines()]


def test_ask_waits_for_the_opinion_and_it_reaches_json_summary_and_exports(quotetrail, service):
    outcome = quotetrail("ask", "Will it open?", "--capture", "--json")
    saved = json.loads(outcome.stdout)
    (citation,) = saved["turns"][0]["citations"]
    assert (citation["support"], citation["opinion"]["sentence"]) == ("differs", PLAN)
    assert citation["conflicts"] == [{"claim": CLAIM, "page": PLAN}]
    assert "differs" in outcome.stderr or "1 claim doubted" in outcome.stderr
    for name in ("a.md", "a.html", "a.csv"):
        quotetrail("export", saved["id"], "-o", name)
        assert "contradicts the claim" in Path(name).read_text(encoding="utf-8")

    assert "contradicts the claim" in quotetrail("show", saved["id"]).stdout
    assert "contradicts the claim" in quotetrail("ask", "Will it open?", "--capture").stdout

    outcome = quotetrail("ask", "Will it open?", "--capture", "--no-opinion", "--json")
    assert json.loads(outcome.stdout)["turns"][0]["citations"][0]["support"] == "quoted"
    assert len(service.opinion_requests) == 2


def test_a_batch_gets_one_request_a_row_and_counts_its_cost(quotetrail, service):
    Path("ports.csv").write_text("Port\nVelmouth\nHalden\n")
    service.opine = lambda _: Message(
        views((1, "contradicts", PLAN)).blocks, usage={"output_tokens": 1_000_000}
    )
    arguments = ("batch", "ports.csv", "--question", "Will {Port} open?", "--capture", "--max-cost", "50")
    outcome = quotetrail(*arguments, "--json")
    assert (outcome.returncode, len(service.opinion_requests)) == (0, 2), outcome.stderr
    assert "$1.0" in outcome.stderr


def test_a_batch_that_declined_opinions_gets_none_when_it_is_resumed(quotetrail, service):
    Path("ports.csv").write_text("Port\nVelmouth\nHalden\n")
    answer, service.responder = service.responder, lambda _: Failure(400)
    quotetrail("batch", "ports.csv", "--question", "Will {Port} open?", "--capture", "--no-opinion")
    (listed,) = json.loads(quotetrail("batch", "--list", "--json").stdout)
    service.responder = answer
    outcome = quotetrail("batch", "--resume", listed["id"], "--retry-failed", "--json")
    assert ('"support": "quoted"' in outcome.stdout, service.opinion_requests) == (True, []), outcome.stdout


def test_check_asks_only_when_told_to(quotetrail, service):
    write_quotes(MOST_CLAIMS + 4)
    assert set(supports(quotetrail("check", "quotes.jsonl", "--json"))) == {"quoted"}
    assert not service.opinion_requests
    outcome = quotetrail("check", "quotes.jsonl", "--json", "--opinion", "-o", "checked.csv")
    assert (set(supports(outcome)), len(service.opinion_requests)) == ({"differs"}, 2)
    assert "40 claims doubted" in outcome.stderr
    with Path("checked.csv").open(encoding="utf-8-sig") as written:
        assert {row["support"] for row in csv.DictReader(written)} == {"differs"}


def test_check_keeps_its_findings_when_the_opinion_fails(quotetrail, service):
    write_quotes(2)
    service.opine = lambda _: Failure(403)
    outcome = quotetrail("check", "quotes.jsonl", "--json", "--opinion")
    assert (supports(outcome), "no second opinion" in outcome.stderr) == (["quoted"] * 2, True)


def test_an_opinion_that_was_asked_for_says_why_it_is_missing_and_may_pass_the_limit(quotetrail, home):
    (citation,) = json.loads(quotetrail("ask", "Will it open?", "--json").stdout)["turns"][0]["citations"]
    Path("report.md").write_text(f"{CLAIM} [1]({citation['url']})")
    SettingsFile(home).save(Settings(monthly_limit=0.001))
    audit = ("audit", "report.md", "--capture", "--opinion", "--json")
    outcome = quotetrail(*audit)
    assert (outcome.returncode, "no second opinion. You have spent" in outcome.stderr) == (0, True)
    assert json.loads(quotetrail(*audit, "--over-limit").stdout)["citations"][0]["support"] == "differs"
