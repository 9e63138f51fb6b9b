"""`quotetrail memo`, `ask --sources`, and the other commands with a memo."""

import json

from tests.support.blocks import cite, text
from tests.support.memos import FILLER, STAFF, citing
from tests.support.pages import html_page
from tests.support.service import Message
from tests.support.streams import searched


def test_from_an_answer_to_a_drafted_memo_that_outlasts_it(quotetrail, service, site):
    url = site.add("/a", html_page(FILLER, STAFF))
    service.reply(Message([text("Let me search."), *searched(url), text(STAFF, cite(url, STAFF))]))
    asked = json.loads(quotetrail("ask", "Staff?", "--project", "Ports", "--capture", "--json").stdout)
    memo_id = quotetrail("memo", "new", "Harbours", "--project", "ports").stdout.strip()
    assert quotetrail("memo", "add", memo_id, asked["id"]).returncode == 0
    assert "“Harbours” still holds" in quotetrail("delete", asked["id"]).stderr
    shown = json.loads(quotetrail("show", memo_id, "--json").stdout)
    assert (shown["text"], [each["support"] for each in shown["citations"]]) == (STAFF, ["quoted"])

    service.responder = citing(STAFF, "It employs 350 people.")
    drafted = json.loads(quotetrail("memo", "draft", memo_id, "Be brief", "--json").stdout)
    answered = json.loads(quotetrail("ask", "Staff?", "--project", "Ports", "--sources", "--json").stdout)
    for (citation,) in (drafted["citations"], answered["turns"][0]["citations"]):
        assert (citation["url"], citation["support"]) == (url, "differs")
        assert citation["sha256"] == shown["citations"][0]["sha256"]
    assert len(site.requests) == 1
    assert quotetrail("delete", memo_id).returncode == 0
    assert [each["id"] for each in json.loads(quotetrail("list", "--json").stdout)] == [answered["id"]]


def test_wrong_usage_is_named_and_sends_nothing(quotetrail, service):
    memo_id = quotetrail("memo", "new", "Harbours").stdout.strip()
    for arguments, message in {
        ("ask", "Why?", "--sources"): "needs --project",
        ("ask", "Why?", "--sources", "--project", "Prots"): "no project “Prots”",
        ("ask", "Why?", "--sources", "--search"): "Leave out --search",
        ("memo", "new", " "): "empty",
        ("memo", "draft", memo_id): "no evidence",
        ("memo", "draft", memo_id, "--section", "Risks"): "no heading “Risks”",
    }.items():
        outcome = quotetrail(*arguments)
        assert (outcome.returncode, message in outcome.stderr) == (2, True), outcome.stderr
    assert not service.requests
