import csv
import json

import httpx
import pytest

from desktop_app.demo.content import pages, topics
from desktop_app.demo.questions import first_questions, follow_ups, sample_batch
from tests.stand_in.api import StrictDemo
from tests.support.blocks import text

FIRST = first_questions()[0]


@pytest.fixture
def demo():
    with StrictDemo(pace=0) as running:
        yield running


@pytest.fixture
def ask(demo):
    """Asks each question in one conversation, and returns the blocks of the last answer."""
    headers = {"x-api-key": demo.key, "anthropic-version": "2026-10-21"}

    def converse(*questions, tool=None, **changes):
        messages = []
        for question in questions:
            messages.append({"role": "user", "content": [text("Today is Monday."), text(question)]})
            request = {
                "model": "claude-sonnet-5-6",
                "max_tokens": 1000,
                "thinking": {"type": "adaptive", "display": "summarized"},
                "tools": [{"type": "web_search_20250305", "name": "web_search", **(tool or {})}],
                "messages": messages,
            }
            response = client.post("/v1/messages", json=request | changes).raise_for_status()
            messages.append({"role": "assistant", "content": response.json()["content"]})
        return messages[-1]["content"]

    with httpx.Client(base_url=demo.url, headers=headers) as client:
        yield converse


def words(blocks):
    return "".join(block.get("text", "") for block in blocks)


def cited(blocks):
    return [citation["url"] for block in blocks for citation in block.get("citations", ())]


def outcomes(blocks):
    contents = [block["content"] for block in blocks if block["type"] == "web_search_tool_result"]
    return [len(each) if isinstance(each, list) else each["error_code"] for each in contents]


@pytest.mark.parametrize("topic", [each for each in topics() if each.offered], ids=first_questions())
def test_every_claim_of_a_prepared_conversation_is_cited(ask, topic):
    opening = topic.exchanges[0]
    assert len(cited(ask(opening.question))) == opening.answer.count("«")
    questions = [opening.question]
    for exchange in topic.exchanges[1:]:
        assert follow_ups(questions[-1])[0] == exchange.question
        questions.append(exchange.question)
        blocks = ask(*questions)
        assert len(cited(blocks)) == exchange.answer.count("«")
        assert "«" not in words(blocks)
    assert follow_ups(questions[-1]) == []


def test_the_first_answer_has_thinking_and_every_kind_of_search(ask):
    blocks = ask(FIRST.upper().rstrip("?"))
    assert blocks[0]["thinking"]
    assert outcomes(blocks) == [3, 2, 4, 0, "unavailable"]


def test_options_are_obeyed(ask):
    assert outcomes(ask(FIRST, tool={"max_uses": 1}))[:2] == [3, "max_uses_exceeded"]
    assert set(cited(ask(FIRST, tool={"allowed_domains": ["norvane.example"]}))) == {
        pages()["norvane-results"].url
    }
    assert not any(
        "norvane" in url for url in cited(ask(FIRST, tool={"blocked_domains": ["norvane.example"]}))
    )
    assert {block["type"] for block in ask(FIRST, tool_choice={"type": "none"})} == {"text"}


def test_asking_again_finds_that_things_have_changed(demo, ask):
    with httpx.Client(proxy=demo.url) as web:
        before, page_before = ask(FIRST), web.get(pages()["survey"].url).text
        after, page_after = ask(FIRST), web.get(pages()["survey"].url).text
    assert all("$87" in each and "$82" not in each for each in (words(before), page_before))
    assert all("$82" in each and "$87" not in each for each in (words(after), page_after))
    assert set(cited(before)) - set(cited(after))
    assert set(cited(after)) - set(cited(before))


def test_any_other_question_is_told_about_the_demo(ask):
    answer = words(ask("What is the capital of Peru?"))
    assert "This is the demo" in answer
    assert all(question in answer for question in first_questions())


def test_every_row_of_the_sample_batch_is_researched(ask):
    template, table = sample_batch()
    answers = [ask(template.format_map(row)) for row in csv.DictReader(table.decode().splitlines())]
    assert [outcomes(blocks) for blocks in answers] == [[1], [1], [1], [1], [0]]


def test_the_proxy_serves_every_sample_page_and_nothing_else(demo):
    with httpx.Client(proxy=demo.url) as web:
        for page in pages().values():
            response = web.get(page.url)
            assert response.status_code == page.status
            assert response.content.startswith(b"%PDF" if page.pdf else b"<!doctype html>")
        assert web.get(f"{demo.url}/v1/models").status_code == 404
    assert all(host.endswith(".example") for host in demo.hosts)


@pytest.mark.parametrize(
    ("claim", "stance"),
    [
        ("The gross margin was 8%.", "supports"),
        ("The gross margin was 18%.", "contradicts"),
        ("The gross margin was 8%, up from 6%.", "partly"),
        ("Lenders charge more.", "unclear"),
    ],
)
def test_an_opinion_points_to_a_sentence(ask, claim, stance):
    request = f'<claim id="1">{claim}</claim>\n<passage>Gross margin was 8% at R&amp;D. Costs rose.</passage>'
    (opinion,) = json.loads(words(ask(request, tools=[])))["claims"]
    assert (opinion["stance"], opinion["sentence"]) == (stance, "Gross margin was 8% at R&D.")
