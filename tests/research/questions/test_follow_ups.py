"""Every conversation can go on."""

from copy import deepcopy
from itertools import count

import pytest

from desktop_app.model.options import DEFAULT_MODEL, Location, SearchMode
from desktop_app.model.problems import Remedy
from desktop_app.model.turn import Status
from tests.support.blocks import cite, text, thinking
from tests.support.research import answers_in, ask, kinds_in, opened, start, stored, unmarked
from tests.support.service import Failure, Message, cited_answer
from tests.support.streams import ANSWERS, A, searched

pytestmark = pytest.mark.anyio
SEARCHED = ["server_tool_use", "web_search_tool_result", "text"]


@pytest.fixture(autouse=True)
def thoughtful(service):
    numbers = count()
    service.responder = lambda params: Message(
        [thinking("Hm.", f"signed {next(numbers)}"), *cited_answer(params).blocks]
    )


async def test_blocks_go_back_as_received_after_a_restart(home, connected, service):
    blocks = [block | {"added_later": [1]} for block in ANSWERS["two searches"] if block != text("")]
    service.reply(Message(blocks))
    async with opened(home) as research:
        conversation, _ = await ask(research)
    async with opened(home) as research:
        await ask(research, await research.store.open(conversation.id))
    first, second = service.accepted
    assert (answers_in(second), service.rejections) == ([blocks], [])
    assert (first["system"], first["tools"]) == (second["system"], second["tools"])
    assert unmarked(second["messages"][0]["content"]) == first["messages"][0]["content"]


async def test_an_update_of_the_app_changes_neither_system_nor_tools(
    research, service, monkeypatch, tmp_path
):
    conversation, _ = await ask(research, read_pages=True)
    (tmp_path / "system-prompt.txt").write_text("A newer prompt.")
    monkeypatch.setattr("desktop_app.claude.request.resource", tmp_path.joinpath)
    monkeypatch.setattr("desktop_app.claude.request.MOST_PAGE_TOKENS", 1)
    await ask(research, conversation)
    assert (kinds_in(service.accepted[-1]), service.rejections) == ([["thinking", *SEARCHED]], [])


@pytest.mark.parametrize(
    ("change", "keeps_thinking"),
    [
        ({"model": "claude-opus-5-6"}, True),
        ({"model": "claude-haiku-4-5", "effort": "high"}, True),
        ({"search": False}, True),
        ({"instructions": "In euros."}, True),
        ({"allowed_sites": ("sec.gov",)}, False),
        ({"blocked_sites": ("x.com/home",), "read_pages": True}, False),
        ({"location": Location("DE", city="München")}, False),
        ({"max_searches": 2}, False),
        ({"search_mode": SearchMode.BASIC}, False),
    ],
    ids=str,
)
async def test_options_can_change_and_change_back(research, service, change, keeps_thinking):
    conversation, first = await ask(research)
    await ask(research, conversation, **change)
    assert ("thinking" in kinds_in(service.accepted[1])[0]) is keeps_thinking
    await ask(research, conversation)
    await ask(research, conversation, **{name: getattr(first.options, name) for name in change})
    await ask(research, conversation)
    assert service.rejections == []
    assert {turn.status for turn in conversation.branch()} == {Status.COMPLETE}


async def test_search_can_be_turned_on_later_and_off_again(research, service):
    conversation, _ = await ask(research, search=False)
    await ask(research, conversation, search=True)
    await ask(research, conversation, search=False)
    sent = [("tools" in params, params.get("tool_choice")) for params in service.accepted]
    assert (sent, service.rejections) == ([(False, None), (True, None), (True, {"type": "none"})], [])


async def test_a_question_stopped_before_it_was_sent_costs_the_history_nothing(research, service):
    conversation, first = await ask(research)
    _, stopped = await start(research, conversation)
    research.asking.stop(stopped)
    await research.settled(stopped)
    await ask(research, conversation)
    assert (stopped.status, answers_in(service.accepted[-1])) == (Status.STOPPED, [first.blocks])


async def test_a_retired_model_is_replaced_and_the_user_is_told(research, service):
    conversation, _ = await ask(research, model="claude-opus-4-6")
    del service.models["claude-opus-4-6"]
    _, turn = await ask(research, conversation)
    assert (turn.status, turn.model) == (Status.COMPLETE, DEFAULT_MODEL)
    assert turn.notes == ["Opus 4.6 is no longer offered, so Sonnet 5.6 answered."]
    assert (await ask(research, conversation))[1].notes == []


async def test_a_mistyped_model_is_not_replaced(research):
    conversation, _ = await ask(research)
    _, turn = await ask(research, conversation, model="claude-opsu-5-6")
    assert (turn.status, turn.problem.remedy) == (Status.FAILED, Remedy.OPTIONS)


async def test_refused_encrypted_content_is_sent_as_text_once_and_for_all(research, service):
    service.reply(Message([thinking(), *searched(A), text("It rose.", cite(A, "Up 12%.", "Report"))]))
    conversation, first = await ask(research)
    record = deepcopy(first)
    service.forget()
    _, turn = await ask(research, conversation)
    assert (turn.status, len(service.requests)) == (Status.COMPLETE, 3)
    assert answers_in(service.accepted[-1]) == [[text(f"It rose.\n\nSources:\n- Report ({A}): “Up 12%.”")]]
    assert "plain text with their sources" in turn.notes[0]
    assert (await stored(research, conversation)).turns[first.id] == record
    _, later = await ask(research, conversation)
    assert (kinds_in(service.accepted[-1]), later.notes) == ([["text"], ["thinking", *SEARCHED]], [])
    assert len(service.rejections) == 1


@pytest.mark.parametrize(
    "refusal",
    [
        Failure(400, "messages.1.content.0: Invalid `signature` in `thinking` block"),
        Failure(400, "prompt is too long: 1200000 tokens > 1000000 maximum"),
        Failure(400, code="document_text_limit_exceeded"),
    ],
)
async def test_a_refused_history_is_tried_without_thinking_then_as_text_then_given_up(
    research, service, refusal
):
    conversation, _ = await ask(research)
    service.reply(refusal, refusal, refusal)
    _, failed = await ask(research, conversation)
    assert list(map(kinds_in, service.accepted[1:])) == [[["thinking", *SEARCHED]], [SEARCHED], [["text"]]]
    assert (failed.status, failed.notes) == (Status.FAILED, [])
    service.reply(refusal)
    _, turn = await ask(research, conversation)
    assert (turn.status, "thinking was left out" in turn.notes[0]) == (Status.COMPLETE, True)
    await ask(research, conversation)
    assert (kinds_in(service.accepted[-1]), service.rejections) == ([SEARCHED, ["thinking", *SEARCHED]], [])


async def test_after_the_context_has_filled_up_old_turns_go_as_text(research, service):
    service.reply(Message([*searched(A), text("It ro")], "model_context_window_exceeded"))
    conversation, _ = await ask(research)
    await ask(research, conversation)
    assert kinds_in(service.accepted[-1]) == [["text"]]


async def test_a_conversation_goes_on_after_an_administrator_turns_search_off(research, service):
    conversation, _ = await ask(research)
    off = Failure(400, "web search is not enabled for this organization")
    service.responder = lambda params: off if params.get("tools") else Message([text("From memory.")])
    assert (await ask(research, conversation))[1].problem.remedy is Remedy.SEARCH_OFF
    assert (await ask(research, conversation, search=False))[1].status is Status.COMPLETE
    assert (await ask(research, conversation))[1].notes == []
