import json
from pathlib import Path

import pytest

from desktop_app.system.settings import Settings, SettingsFile
from tests.support.blocks import cite, text
from tests.support.commands import json_of
from tests.support.pages import PageServer, html_page
from tests.support.service import Failure, Message, question_in
from tests.support.streams import PAGE, A, B, document_cite, searched


def test_the_answer_goes_to_standard_output_with_its_markers_and_sources(quotetrail, service):
    claims = [text("It rose\n", cite(A, title="First"), cite(B), cite(A)), text("\x1b[2Jsharply.")]
    service.reply(Message([text("Looking.", cite(A, title="First")), *searched(A, B), *claims], chunk_seed=1))
    outcome = quotetrail("ask", "Well?")
    assert (
        outcome.stdout
        == f"Looking.[1]\n\nIt rose[1][2]\nsharply.\n\nSources\n[1] First {A}\n[2] A page {B}\n"
    )
    assert (outcome.returncode, "Searched “query 1”. 2 results" in outcome.stderr) == (0, True)
    assert "add --capture" in outcome.stderr


def test_the_json_that_other_programs_depend_on(quotetrail, service):
    answered = json_of(quotetrail("ask", "Well?", "--json", "--no-capture"))
    (turn,), url = answered["turns"], "https://source.example/report"
    assert (answered["title"], turn["question"], turn["status"]) == ("Well?", "Well?", "complete")
    assert (turn["answer"], 0.01 < turn["cost_usd"] < 0.02) == ("Revenue rose 12% in 2026.", True)
    results = [{"url": url, "title": "Annual report", "page_age": "3 days ago"}]
    assert (
        turn["searches"][0].items() >= {"query": "annual revenue", "error": None, "results": results}.items()
    )
    citation = {
        "number": 1,
        "url": url,
        "title": "Annual report",
        "claim": turn["answer"],
        "quote": turn["answer"],
    }
    check = {"verdict": "unchecked", "reason": "not downloaded", "passage": None, "missing_figures": []}
    check |= {"missing_names": [], "missing_words": []}
    check |= {"support": "unchecked", "conflicts": [], "closest": []}
    assert turn["citations"][0].items() >= (citation | check).items()
    assert json_of(quotetrail("show", answered["id"], "--json")) == answered


@pytest.mark.parametrize(
    ("reply", "status"),
    [
        (Failure(402), "failed"),
        (Message([text("It rose by a lot.")], cut_after=4), "interrupted"),
        (Message([text("It ro")], "max_tokens"), "cut_short"),
        (Message([], "refusal"), "refused"),
    ],
)
def test_an_unfinished_answer_exits_1_and_still_prints_its_json(quotetrail, service, reply, status):
    service.reply(reply)
    outcome = quotetrail("ask", "Well?", "--json")
    (turn,) = json.loads(outcome.stdout)["turns"]
    assert (outcome.returncode, turn["status"], turn["cost_usd"] is None) == (
        1,
        status,
        status == "interrupted",
    )
    assert turn["problem"] in outcome.stderr


def test_options_are_tidied_and_a_follow_up_keeps_them(quotetrail, service):
    options = ["--model=claude-opus-5-6", "--effort=low", "--max-searches=2", "--country=de"]
    first = json_of(
        quotetrail("ask", "A?", "--allow", "https://www.SEC.gov/", "--allow", "a.com", *options, "--json")
    )
    second = json_of(quotetrail("ask", "-", "--continue", first["id"], "--json", typed="\ufeffAnd\r\nB?\r\n"))
    params = service.accepted[1]
    assert (len(second["turns"]), question_in(params)) == (2, "And\nB?")
    assert (params["model"], params["output_config"]) == ("claude-opus-5-6", {"effort": "low"})
    (tool,) = params["tools"]
    assert (tool["allowed_domains"], tool["max_uses"]) == (["sec.gov", "a.com"], 2)
    assert tool["user_location"]["country"] == "DE"
    quotetrail("ask", "C?", "--continue", first["id"], "--profile", "no social media")
    assert "reddit.com" in service.accepted[2]["tools"][0]["blocked_domains"]


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ([], 2, "Give a question"),
        ([" "], 2, "empty"),
        (["Well?", "--allow", "a.com", "--block", "b.com"], 2, "not both"),
        (["Well?", "--allow", "Reuters"], 2, "Not a site"),
        (["Well?", "--max-searches", "0"], 2, "search limit"),
        (["Well?", "--country", "Germany"], 2, "two-letter"),
        (["Well?", "--profile", "Mine"], 2, "“Academic”"),
        (["Well?", "--colour"], 2, "unrecognized"),
        (["Well?", "--continue", "nothing"], 1, "no conversation"),
        (["Well?", "--continue", ""], 1, "no conversation"),
        (["Well?", "--continue", "\udcff"], 2, "not valid text"),
        (["Well?", "--attach", "missing.pdf"], 1, "missing.pdf"),
    ],
    ids=repr,
)
def test_wrong_usage_sends_nothing(quotetrail, service, arguments, status, words):
    outcome = quotetrail("ask", *arguments)
    assert (outcome.returncode, outcome.stdout, service.requests) == (status, "", [])
    assert words in outcome.stderr


def test_the_monthly_limit_holds_until_it_is_waived(quotetrail, service, home):
    SettingsFile(home).save(Settings(monthly_limit=0.01))
    outcome = quotetrail("ask", "Well?")
    assert (outcome.returncode, "--over-limit" in outcome.stderr, service.requests) == (1, True, [])
    assert quotetrail("ask", "Well?", "--over-limit").returncode == 0


def test_capture_checks_the_pages_before_the_json_is_printed(quotetrail, service, monkeypatch):
    monkeypatch.setenv("QUOTETRAIL_TRUSTED_HOSTS", f"other.example, {PageServer.host}")
    with PageServer() as site:
        url = site.add("/a", html_page(PAGE))
        service.reply(Message([*searched(url), text("It rose 21%.", cite(url, "Revenue rose 12% in 2026."))]))
        (citation,) = json_of(quotetrail("ask", "Well?", "--capture", "--json"))["turns"][0]["citations"]
    assert (citation["verdict"], citation["missing_figures"]) == ("found", ["21%"])
    assert citation["passage"].startswith("Revenue rose 12%")


def test_an_attachment_turns_search_off_until_it_is_turned_on(quotetrail, service):
    Path("memo.txt").write_text(PAGE)
    service.reply(Message([text("It rose.", document_cite("Revenue rose 12% in 2026.", "memo.txt"))]))
    answered = json_of(quotetrail("ask", "Well?", "--attach", "memo.txt", "--json"))
    assert answered["turns"][0]["citations"][0]["verdict"] == "found"
    quotetrail("ask", "And?", "--continue", answered["id"])
    quotetrail("ask", "And?", "--continue", answered["id"], "--search")
    assert ["tools" in params for params in service.accepted] == [False, False, True]


def test_the_demo_touches_neither_the_library_nor_the_endpoint(quotetrail, service, home):
    outcome = quotetrail("ask", "--demo", "--json")
    assert "found" in {each["verdict"] for each in json_of(outcome)["turns"][0]["citations"]}
    assert ("Demo:" in outcome.stderr, home.exists(), service.requests) == (True, False, [])


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_narration_is_progress_and_stays_out_of_standard_output(quotetrail, service, seed):
    blocks = [text("I'll look that up."), *searched(A), text("Oslo has 12 berths. Let me check the rest.")]
    blocks += [
        *searched(B),
        text("Now I have what I need. In short: "),
        text("It rose.", cite(A)),
        text(" Yes"),
    ]
    service.reply(Message(blocks, chunk_seed=seed))
    outcome = quotetrail("ask", "Well?")
    assert outcome.stdout.startswith("Oslo has 12 berths.\n\nIn short: It rose.[1] Yes\n\nSources\n")
    for narration in ("I'll look that up.", "Let me check the rest.", "Now I have what I need."):
        assert outcome.stderr.count(narration) == 1
