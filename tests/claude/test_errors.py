import time
from email.utils import formatdate

import pytest

from desktop_app.claude.client import Client
from desktop_app.claude.errors import RequestFailed, ServiceError
from desktop_app.claude.retries import MOST_RETRIES
from desktop_app.demo.service.server import Whole
from desktop_app.model.problems import Remedy
from desktop_app.model.turn import Status
from tests.support.blocks import text
from tests.support.corpus import CORPUS, needs_corpus
from tests.support.research import ask, change_settings, hurry, start, stored
from tests.support.service import Disconnect, Failure, Message, Service
from tests.support.streams import A, searched
from tests.support.waiting import until

pytestmark = pytest.mark.anyio

FINAL = [
    (Failure(400, "Your credit balance is too low to access the API"), Remedy.ACCOUNT, "out of credit"),
    (Failure(400, "You have reached your specified workspace API usage limits"), Remedy.ACCOUNT, "cap"),
    (Failure(400, "Web search is not enabled for this organization"), Remedy.SEARCH_OFF, "administrator"),
    (Failure(400, "web fetch is not enabled for this organization"), Remedy.OPTIONS, "page reading"),
    (Failure(400, code="organization_on_hold"), Remedy.ACCOUNT, "on hold"),
    (Failure(400, "prompt is too long: 3333404 tokens > 200000"), Remedy.NEW_CONVERSATION, "at once"),
    (Failure(400, code="document_text_limit_exceeded"), Remedy.NEW_CONVERSATION, "at once"),
    (Failure(400, "Country code XX is not supported"), Remedy.OPTIONS, "Country code XX"),
    (Failure(401, "API key is invalid."), Remedy.KEY, "did not accept your key"),
    (Failure(402), Remedy.ACCOUNT, "payment"),
    (Failure(403), Remedy.ACCOUNT, "not allowed"),
    (Failure(404, "model: claude-sonet"), Remedy.OPTIONS, "no model “claude-sonet”"),
    (Failure(404, "Not found"), Remedy.CONNECTION, "Check its address"),
    (Failure(413), Remedy.NEW_CONVERSATION, "too large"),
    (Failure(429, code="enforced_spend_limit_reached"), Remedy.ACCOUNT, "cap"),
    (
        Failure(429, code="contract_spend_limit_reached", headers={"x-should-retry": "true"}),
        Remedy.ACCOUNT,
        "cap",
    ),
    (Failure(429, headers={"retry-after": "3600"}), Remedy.RETRY, "rate limit"),
    (Failure(500, headers={"x-should-retry": "false"}), Remedy.RETRY, "had a fault"),
]
PASSING = [
    *map(Failure, (408, 409, 429, 500, 504, 529)),
    Failure(429, code="ramp_limit_exceeded"),
    Failure(400, headers={"x-should-retry": "true"}),
    Failure(502, body="<h1>Bad gateway</h1>"),
    Disconnect(),
    Message([text("Lost.")], error_after=1),
    Message([text("Lost.")], cut_after=1),
]


async def test_each_final_error_has_a_sentence_a_remedy_and_its_request_id(research, service):
    for sent, (failure, remedy, words) in enumerate(FINAL, 1):
        service.reply(failure)
        conversation, turn = await ask(research)
        assert (turn.status, turn.problem.remedy, len(service.requests)) == (Status.FAILED, remedy, sent)
        assert words in turn.problem.message
        assert turn.problem.request_id.startswith("req_")
        assert (await stored(research, conversation)).tip == turn


async def test_each_passing_error_is_retried(research, service):
    await hurry(research)
    for failure in PASSING:
        service.reply(failure, Message([text("Here.")]))
        _, turn = await ask(research)
        assert (turn.status, turn.blocks) == (Status.COMPLETE, [text("Here.")]), failure


async def test_retries_come_to_an_end(research, service):
    await hurry(research)
    service.responder = lambda params: Failure(529)
    _, turn = await ask(research)
    assert (turn.status, len(service.requests)) == (Status.FAILED, MOST_RETRIES + 1)
    assert "overloaded" in turn.problem.message


@pytest.mark.parametrize(
    "ending", [{"cut_after": 8}, {"error_after": 8}, {"cut_after": 8, "clean_cut": True}]
)
async def test_nothing_is_retried_once_content_has_arrived(research, service, ending):
    service.reply(Message([*searched(A), text("It rose.")], **ending))
    _, turn = await ask(research)
    assert (turn.status, turn.problem.remedy, len(service.requests)) == (Status.INTERRUPTED, Remedy.RETRY, 1)
    assert turn.cost.known_usd is None


async def test_retry_after_is_announced_and_obeyed_by_every_question(research, service):
    waits = []
    research.events.turn_waiting.subscribe(lambda conversation, turn, *wait: waits.append(wait))
    service.reply(Failure(429, headers={"retry-after": "0.3"}))
    _, first = await start(research)
    await until(lambda: waits)
    await ask(research)
    assert time.monotonic() >= waits[0][1]
    await research.settled(first)
    assert first.status is Status.COMPLETE
    assert (waits[0][0], waits[-1]) == ("You have reached the service's rate limit.", ("", None))


async def test_the_wait_can_be_cancelled(research, service):
    service.reply(Failure(529, headers={"retry-after": "200"}))
    research.events.turn_waiting.subscribe(lambda conversation, turn, why, until: research.asking.stop(turn))
    _, turn = await ask(research)
    assert (turn.status, len(service.requests)) == (Status.STOPPED, 1)


def test_every_form_of_retry_after():
    def wait(**headers):
        return ServiceError(
            429, {}, {name.replace("_", "-"): said for name, said in headers.items()}
        ).retry_after

    assert wait(retry_after="7", retry_after_ms="1500") == 1.5
    assert wait(retry_after="7") == 7
    assert wait(retry_after=formatdate(time.time() + 60, usegmt=True)) == pytest.approx(60, abs=5)
    assert wait(retry_after="-1") == 0
    assert wait(retry_after="soon") is None


@pytest.mark.parametrize("status", [200, 302, 403, 407])
async def test_a_proxys_page_is_named_as_such_and_no_redirect_is_followed(research, service, status):
    with Service() as elsewhere:
        service.reply(Failure(status, body="<h1>Sign in</h1>", headers={"location": elsewhere.url}))
        _, turn = await ask(research)
    assert (turn.problem.remedy, elsewhere.requests) == (Remedy.CONNECTION, [])
    assert f"proxy or gateway answered in place of the service (HTTP {status})" in turn.problem.message


async def test_a_gateway_that_does_not_stream_is_paid_only_once(research, service):
    service.intercept("/messages", Whole(200, "application/json", b'{"type": "message", "content": []}'))
    _, turn = await ask(research)
    assert (turn.status, turn.problem.remedy, len(service.requests)) == (Status.FAILED, Remedy.CONNECTION, 1)


async def test_a_workspace_id_is_asked_for_and_then_sent(research, service):
    service.workspace = "wrkspc_1"
    conversation, turn = await ask(research)
    assert (turn.problem.remedy, "workspace id" in turn.problem.message) == (Remedy.CONNECTION, True)
    change_settings(research, workspace_id="wrkspc_1")
    assert (await ask(research, conversation))[1].status is Status.COMPLETE


async def test_sites_that_block_the_crawler_are_named(research):
    _, turn = await ask(research, allowed_sites=("sec.gov", "reuters.com", "reddit.com"))
    assert (turn.problem.remedy, turn.problem.sites) == (Remedy.REMOVE_SITES, ("reuters.com", "reddit.com"))


async def test_offline(research, monkeypatch):
    with Service() as gone:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", gone.url)
    await hurry(research)
    _, turn = await ask(research)
    assert (turn.status, turn.cost.known_usd) == (Status.FAILED, 0)
    assert "offline" in turn.problem.message


async def test_silence_ends_a_response(service):
    service.reply(Message([text("It rose.")], hang_after=3))
    client = Client(service.url, service.key, silence=0.1)
    body = {"model": "claude-sonnet-5-6", "max_tokens": 9, "messages": [{"role": "user", "content": "Well?"}]}
    with pytest.raises(RequestFailed, match="went silent"):
        await client.call("POST", "/v1/messages", body | {"stream": True})
    await client.aclose()


@needs_corpus
@pytest.mark.parametrize(
    ("name", "trait"),
    [
        ("400_prompt_too_long", "context_is_full"),
        ("400_thinking_bound", "is_about_history"),
        ("404_model", "model_is_unknown"),
        ("400_effort", None),
        ("401_key", None),
    ],
)
def test_recorded_errors_are_recognised(name, trait):
    body = (CORPUS / "recordings" / f"error_{name}.json").read_bytes()
    error = ServiceError.from_http(int(name[:3]), body, {})
    traits = {
        each for each in ("context_is_full", "is_about_history", "model_is_unknown") if getattr(error, each)
    }
    assert (traits, error.retryable) == ({trait} - {None}, False)
