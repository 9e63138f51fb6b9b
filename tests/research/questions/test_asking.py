import asyncio

import pytest

from desktop_app.claude.exchange import MOST_CONTINUATIONS
from desktop_app.library import listing
from desktop_app.library.spending import ledger
from desktop_app.model.conversation import Conversation, Project
from desktop_app.model.errors import InvalidInput, OverLimit, QuotetrailError
from desktop_app.model.options import Location, Options, Profile, SearchMode
from desktop_app.model.problems import Remedy
from desktop_app.model.searches import SearchState
from desktop_app.model.turn import Status
from desktop_app.research.questions.asking import MOST_QUESTION_CHARACTERS
from tests.support.blocks import cite, result, results, text, use
from tests.support.corpus import CORPUS, needs_corpus
from tests.support.research import answers_in, ask, change_settings, opened, retry, start, stored
from tests.support.service import Message, Raw, question_in
from tests.support.streams import ANSWERS, A, B, C, searched, stream_of
from tests.support.waiting import until

pytestmark = pytest.mark.anyio


def usage(input_tokens, searches):
    return {
        "input_tokens": input_tokens,
        "output_tokens": 1000,
        "server_tool_use": {"web_search_requests": searches},
    }


async def test_the_request_searches_directly_with_caching_and_a_dated_question(research, service):
    _, turn = await ask(research, question="  Who audits Norvane?\r\nSince when?\n")
    params = service.accepted[0]
    assert service.requests[0].headers["anthropic-version"] == "2026-10-21"
    assert {name: params[name] for name in params.keys() - {"system", "messages"}} == {
        "model": "claude-sonnet-5-6",
        "max_tokens": 64000,
        "stream": True,
        "cache_control": {"type": "ephemeral"},
        "thinking": {"type": "adaptive", "display": "summarized"},
        "tools": [
            {
                "type": "web_search_20260318",
                "name": "web_search",
                "allowed_callers": ["direct"],
                "max_uses": 8,
            }
        ],
    }
    assert params["messages"][0]["content"] == [
        text(f"Today's date is {turn.asked_at.astimezone().date()}."),
        text("Who audits Norvane?\nSince when?"),
    ]


@pytest.mark.parametrize(
    ("mode", "version", "callers"),
    [
        (SearchMode.BASIC, "web_search_20250305", None),
        (SearchMode.FILTERED, "web_search_20260318", ["code_execution_20260120"]),
    ],
)
async def test_search_modes(research, service, mode, version, callers):
    await ask(research, search_mode=mode)
    (tool,) = service.accepted[0]["tools"]
    assert (tool["type"], tool.get("allowed_callers")) == (version, callers)


async def test_a_projects_profile_sets_sites_place_limit_and_instructions(research, service):
    profile = Profile(
        name="Mine",
        allowed_sites=("sec.gov",),
        location=Location("DE"),
        max_searches=3,
        instructions="Euros.",
    )
    change_settings(research, own_profiles=(profile,))
    await research.store.save_project(project := Project(name="Deal", profile="Mine"))
    await ask(research, Conversation(project_id=project.id))
    (tool,) = service.accepted[0]["tools"]
    assert (tool["allowed_domains"], tool["max_uses"]) == (["sec.gov"], 3)
    assert tool["user_location"] == {"type": "approximate", "country": "DE"}
    assert "Euros." in service.accepted[0]["messages"][0]["content"][0]["text"]


async def test_every_bundled_profile_is_accepted(research):
    for profile in research.settings.current.profiles().values():
        turn = await research.asking.ask(
            Conversation(), "Well?", profile.applied_to(Options(read_pages=True))
        )
        await research.settled(turn)
        assert turn.status is Status.COMPLETE


@pytest.mark.parametrize(
    ("question", "options"),
    [
        (" \n\x00", {}),
        ("x" * (MOST_QUESTION_CHARACTERS + 1), {}),
        ("Well?", {"allowed_sites": ("a.com",), "blocked_sites": ("b.com",)}),
        ("Well?", {"max_searches": 0}),
        ("Well?", {"model": "\udcff"}),
    ],
    ids=["blank", "too long", "both lists", "no searches", "model"],
)
async def test_a_wrong_question_is_neither_saved_nor_sent(research, service, question, options):
    with pytest.raises(InvalidInput):
        await ask(research, question=question, **options)
    assert (service.requests, await research.library.read(listing.newest)) == ([], [])


async def test_the_question_is_saved_before_it_is_sent_and_the_answer_as_it_comes(research, service):
    service.reply(Message([text("The first words, and then some more.")], hang_after=4))
    conversation, turn = await start(research)
    assert (await stored(research, conversation)).tip.question == turn.question
    async with asyncio.timeout(10):
        while (saved := (await stored(research, conversation)).tip).blocks != [text("The first wo")]:
            await asyncio.sleep(0.02)
    assert saved.status is Status.ANSWERING


async def test_a_pause_continues_as_one_answer_with_its_usage_added_up(research, service):
    first, second = [text("# Revenue"), use("revenue")], [results(result(A)), text("It rose.", cite(A))]
    service.reply(Message(first, "pause_turn", usage(10_000, 0)), Message(second, usage=usage(30_000, 1)))
    conversation, turn = await ask(research)
    assert (turn.status, conversation.answer(turn).markdown) == (Status.COMPLETE, "# Revenue\n\nIt rose.")
    assert service.accepted[1]["messages"][-1] == {"role": "assistant", "content": first}
    assert turn.cost.known_usd == pytest.approx(0.08 + 0.02 + 0.01)
    await ask(research, conversation)
    assert answers_in(service.accepted[2]) == [first + second]


@pytest.mark.parametrize(("mode", "must_be_told"), [(SearchMode.DIRECT, False), (SearchMode.FILTERED, True)])
async def test_endless_pauses_are_cut_short_and_the_search_limit_holds_across_them(
    research, service, mode, must_be_told
):
    for number in range(MOST_CONTINUATIONS + 1):
        service.reply(Message([text("# Heading"), *searched(A, name=str(number))], "pause_turn"))
    conversation, turn = await ask(research, max_searches=2, search_mode=mode)
    assert (turn.status, turn.problem.remedy) == (Status.CUT_SHORT, Remedy.CONTINUE)
    assert ["tool_choice" in params for params in service.accepted[:4]] == [
        False,
        False,
        must_be_told,
        must_be_told,
    ]
    assert (await ask(research, conversation))[1].status is Status.COMPLETE
    assert service.rejections == []


async def test_paused_filtering_code_is_continued_in_its_container(research, service):
    paused = stream_of(ANSWERS["filtered"][:3], "pause_turn").replace(
        b'"delta":{"stop_reason"', b'"delta":{"container":{"id":"container_1"},"stop_reason"'
    )
    service.reply(Raw(paused), Message(ANSWERS["filtered"][3:]))
    conversation, turn = await ask(research, search_mode=SearchMode.FILTERED)
    assert [(each.query, each.nested) for each in conversation.answer(turn).searches] == [("nested", True)]
    await ask(research, conversation)
    assert [params.get("container") for params in service.accepted] == [None, "container_1", None]


@needs_corpus
async def test_the_recorded_pause_is_joined(research, service):
    parts = sorted((CORPUS / "recordings").glob("pause_turn_stream_part?.sse"))
    service.reply(*(Raw(path.read_bytes()) for path in parts))
    conversation, turn = await ask(research, max_searches=50)
    assert (turn.status, len(turn.charges)) == (Status.COMPLETE, 2)
    assert all(search.query and search.results for search in conversation.answer(turn).searches)
    await ask(research, conversation)
    assert (answers_in(service.accepted[-1]), service.rejections) == ([turn.blocks], [])


@pytest.mark.parametrize(
    ("delivery", "status"), [({"hang_after": 8}, Status.STOPPED), ({"cut_after": 8}, Status.INTERRUPTED)]
)
async def test_an_end_between_a_query_and_its_results(research, service, delivery, status):
    service.reply(Message([text("Looking."), *searched(A)], delta_size=50, **delivery))
    conversation, turn = await start(research)
    await until(lambda: any(search.query for search in conversation.answer(turn).searches))
    if status is Status.STOPPED:
        research.asking.stop(turn)
    await research.settled(turn)
    (search,) = conversation.answer(turn).searches
    assert (turn.status, search.query, search.state) == (status, "query 1", SearchState.INTERRUPTED)
    await ask(research, conversation)
    assert (answers_in(service.accepted[-1]), service.rejections) == ([[text("Looking.")]], [])
    assert str(conversation.cost).startswith("at least")
    assert not (await research.library.read(ledger.this_month)).exact


async def test_billed_input_beyond_the_context_is_only_a_bill(research, service):
    service.reply(Message([*searched(A), text("It rose.")], usage=usage(260_000, 6)))
    conversation, turn = await ask(research, model="claude-haiku-4-5")
    assert (turn.status, turn.problem) == (Status.COMPLETE, None)
    assert turn.cost.known_usd == pytest.approx(0.26 + 0.005 + 0.06)
    await ask(research, conversation)
    assert answers_in(service.accepted[-1]) == [turn.blocks]


@pytest.mark.parametrize(
    ("stop_reason", "status"),
    [
        ("max_tokens", Status.CUT_SHORT),
        ("model_context_window_exceeded", Status.CUT_SHORT),
        ("stop_sequence", Status.CUT_SHORT),
        ("a_new_reason", Status.CUT_SHORT),
        ("end_turn", Status.COMPLETE),
    ],
)
async def test_stop_reasons(research, service, stop_reason, status):
    service.reply(Message([text("It ro")], stop_reason))
    conversation, turn = await ask(research)
    assert (turn.status, conversation.answer(turn).markdown) == (status, "It ro")


async def test_a_refusal_is_explained_and_stays_out_of_the_history(research, service):
    service.reply(Message([text("Well, the")], "refusal", stop_details={"explanation": "It looks risky."}))
    conversation, turn = await ask(research, question="Something odd?")
    assert (turn.status, conversation.answer(turn).markdown) == (Status.REFUSED, "")
    assert turn.problem.message.startswith("It looks risky.")
    await ask(research, conversation)
    assert len(service.accepted[-1]["messages"]) == 1


async def test_sources_keep_their_numbers_across_turns_branches_and_restarts(home, connected, service):
    def numbers(conversation, turn):
        return [(each.number, each.quote) for each in conversation.answer(turn).citations]

    service.reply(
        Message(
            [
                *searched(A, B, C),
                *(text("x", cite(url, said)) for url, said in ((A, "a"), (B, "b"), (A, "c"))),
            ]
        ),
        Message([text("y", cite(C, "d")), text("z", cite(B, "e"))]),
        Message([*searched(C, name="2"), text("w", cite(C, "f"))]),
    )
    async with opened(home) as research:
        conversation, first = await ask(research)
        assert numbers(conversation, first) == [(1, "a"), (2, "b"), (1, "c")]
    async with opened(home) as research:
        conversation, second = await ask(research, await research.store.open(conversation.id))
        assert numbers(conversation, second) == [(3, "d"), (2, "e")]
        search, found = conversation.find_result(second, C)
        assert (search.turn_id, search.query, found.searched_at) == (first.id, "query 1", first.asked_at)

        edited = await research.asking.ask(conversation, "Put otherwise?", Options(), instead_of=first)
        await research.settled(edited)
        assert (numbers(conversation, edited), conversation.branch()) == ([(3, "f")], [edited])
        await research.store.switch_to(conversation, first)
        assert (await stored(research, conversation)).branch() == [first, second]


async def test_a_retry_keeps_the_old_answer(research, service):
    conversation, first = await ask(research)
    again = await retry(research, conversation, first, first.options)
    await research.settled(again)
    assert (await stored(research, conversation)).versions(again) == [first, again]
    assert [question_in(params) for params in service.accepted] == [first.question] * 2


async def test_several_conversations_run_at_once_but_each_has_one_answer_at_a_time(research, service):
    service.reply(Message([text("Slowly.")], hang_after=2))
    slow, turn = await start(research)
    await until(lambda: service.hanging)
    assert (await ask(research))[1].status is Status.COMPLETE
    with pytest.raises(QuotetrailError, match="still being answered"):
        await ask(research, slow)
    service.release()
    await research.settled(turn)
    assert (turn.status, slow.branch()) == (Status.COMPLETE, [turn])


async def test_closing_stops_and_saves(home, connected, service):
    service.reply(Message([text("The first words, and more.")], hang_after=4))
    async with opened(home) as research:
        conversation, turn = await start(research)
        await until(lambda: conversation.answer(turn).markdown)
    async with opened(home) as research:
        saved = (await research.store.open(conversation.id)).tip
    assert (saved.status, saved.blocks) == (Status.STOPPED, [text("The first wo")])


async def test_a_faulty_listener_does_not_end_the_answer(research):
    faults = []
    asyncio.get_running_loop().set_exception_handler(
        lambda loop, context: faults.append(context["exception"])
    )
    research.events.turn_changed.subscribe(lambda conversation, turn: 1 / 0)
    assert (await ask(research))[1].status is Status.COMPLETE
    assert isinstance(faults[0], ZeroDivisionError)


async def test_spending_outlives_deletion_and_counts_against_the_limit(research, service):
    change_settings(research, monthly_limit=1)
    assert not (await research.spending.permit()).over_limit
    service.reply(Message([text("Dear.")], usage=usage(460_000, 2)))
    conversation, _ = await ask(research)
    await research.maintenance.erase([conversation.id])
    with pytest.raises(OverLimit, match=r"spent \$0\.95 this month"):
        await ask(research)
    assert len(service.accepted) == 1
    (month,) = await research.library.read(ledger.by_month)
    assert (month.requests, month.searches, str(month.cost)) == (1, 2, "$0.95")
