"""The stand-in refuses what the service refuses, and nothing that it is known to accept."""

import copy
import json

import pytest

from tests.support.blocks import cite, result, results, text, thinking, use
from tests.support.corpus import needs_corpus, recorded_streams
from tests.support.service import Message, Raw

URL = "https://a.example/"
SEARCH = {"type": "web_search_20260318", "name": "web_search", "allowed_callers": ["direct"], "max_uses": 8}
SEARCHED = [use("q"), results(result(URL)), text("Yes.", cite(URL))]
DOCUMENT = {"type": "document", "source": {"type": "text", "media_type": "text/plain", "data": "Words."}}
CITED_DOCUMENT = {**DOCUMENT, "citations": {"enabled": True}}
IN_DOCUMENT = {"type": "char_location", "cited_text": "Words.", "document_index": 0}


def request(*contents, **changes):
    """Messages alternate, starting with the user."""
    messages = [
        {"role": "assistant" if position % 2 else "user", "content": content}
        for position, content in enumerate(contents or ["Why?"])
    ]
    base = {"model": "claude-sonnet-5-6", "max_tokens": 1000, "system": "Be brief.", "tools": [SEARCH]}
    return {**base, "messages": messages, **changes}


@pytest.fixture
def refusal(http):
    """The message that a request is refused with, or None."""

    def send(*contents, **changes):
        response = http.post("/v1/messages", json=request(*contents, **changes))
        return None if response.is_success else response.json()["error"]["message"]

    return send


def tool(**changes):
    return {"tools": [{**SEARCH, **changes}]}


def located(**place):
    return tool(user_location={"type": "approximate", **place})


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"model": "claude-sonnet-4-20250514"}, "model: claude-sonnet-4-20250514"),
        ({"temperature": 1}, "temperature: Extra inputs are not permitted"),
        ({"max_tokens": 128_001}, "max_tokens"),
        ({"thinking": {"type": "disabled"}}, "not supported"),
        ({"thinking": {"type": "enabled", "budget_tokens": 1024}}, "not supported"),
        ({"model": "claude-haiku-4-5", "thinking": {"type": "adaptive"}}, "not supported"),
        ({"model": "claude-haiku-4-5", "output_config": {"effort": "low"}}, "effort"),
        ({"model": "claude-opus-4-6", "output_config": {"effort": "xhigh"}}, "high, low, max, medium"),
        ({"tool_choice": {"type": "any"}}, "tool_choice"),
        ({"container": "container_1"}, "Container identifier"),
        ({"system": " "}, "non-whitespace"),
        (tool(type="web_search_20990101"), "expected tags"),
        (tool(citations={"enabled": True}), "tools.0.citations: Extra inputs"),
        (tool(allowed_domains=["a.example"], blocked_domains=["b.example"]), "both"),
        (tool(allowed_domains=["https://a.example"]), "Invalid domain"),
        (tool(blocked_domains=["*.a.example"]), "Invalid domain"),
        (tool(blocked_domains=["münchen.de"]), "Invalid domain"),
        (tool(allowed_domains=["a.example", "reuters.com"]), "user agent: ['reuters.com']"),
        ({"model": "claude-haiku-4-5", **tool(allowed_callers=None)}, "dynamic filtering"),
        (located(), "at least one"),
        (located(country="UK"), "not supported"),
        (located(timezone="Berlin time"), "IANA"),
    ],
)
def test_wrong_parameters_are_refused(refusal, changes, words):
    assert words in refusal(**changes)


def test_the_usual_parameters_are_accepted(refusal):
    assert not refusal(
        thinking={"type": "adaptive", "display": "summarized"},
        output_config={"effort": "xhigh"},
        cache_control={"type": "ephemeral"},
        tool_choice={"type": "none"},
        **tool(
            allowed_domains=["a.example/news/*"],
            blocked_domains=None,
            user_location={"type": "approximate", "country": "DE", "timezone": "Europe/Berlin"},
        ),
    )


def test_headers_are_checked(http, service):
    assert http.get("/v1/models", headers={"x-api-key": "wrong"}).status_code == 401
    assert http.get("/v1/models", headers={"anthropic-version": "1"}).status_code == 400
    service.workspace = "wrkspc_1"
    assert "anthropic-workspace-id is required" in http.get("/v1/models").text
    assert http.get("/v1/models", headers={"anthropic-workspace-id": "wrkspc_1"}).is_success
    assert len(service.rejections) == 2


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (SEARCHED[:1], "without a corresponding `web_search_tool_result` block"),
        (SEARCHED[1:], "unexpected `tool_use_id` found in `web_search_tool_result` blocks"),
        (SEARCHED[2:], "Could not find search result for citation index"),
        ([*SEARCHED, text("")], "must be non-empty"),
        ([text(" ")], "non-whitespace"),
        ([], "non-empty content"),
        ([{**text("Yes."), "parsed_output": None}], "text.parsed_output: Extra inputs are not permitted"),
        ([use("q"), results({**result(URL), "encrypted_content": ""})], "Invalid `encrypted_content`"),
        ([*SEARCHED[:2], text("Yes.", {**cite(URL), "encrypted_index": "x"})], "Invalid `encrypted_index`"),
        ([text("Yes.", IN_DOCUMENT)], "Invalid document index"),
        ([text("Yes."), thinking()], "final block in an assistant message cannot be `thinking`"),
        ([thinking(signature=""), text("Yes.")], "Invalid `signature`"),
        ([DOCUMENT], "not permitted in assistant messages"),
    ],
)
def test_a_faulty_replay_is_refused(service, refusal, answer, words):
    service.reply(Message(SEARCHED))
    assert not refusal()
    assert words in refusal("Why?", answer, "And?")


def test_harmless_differences_are_accepted(service, refusal):
    service.reply(Message([*SEARCHED, {"type": "novel", "field": 1}]))
    assert not refusal()
    answer = [*SEARCHED[:2], text(" "), {**text("Yes."), "citations": None}, {"type": "novel", "field": 1}]
    assert not refusal("Why?", answer, "And?", tools=[])


def test_documents(service, refusal):
    assert "either enabled or disabled" in refusal([DOCUMENT, CITED_DOCUMENT, text("Why?")])
    sent = [text("Yes.", {**IN_DOCUMENT, "file_id": None})]
    service.reply(Message(sent))
    question = [CITED_DOCUMENT, text("Why?")]
    assert not refusal(question)
    assert "file_id: Extra inputs" in refusal(question, sent, "And?")
    assert not refusal(question, [text("Yes.", IN_DOCUMENT)], "And?")


def test_only_a_pause_may_end_on_the_assistant(service, refusal):
    service.reply(Message([text("# Heading")], "pause_turn"), Message([use("q")], "pause_turn"))
    assert not refusal()
    assert "prefill" in refusal("Why?", [text("# Head")])
    assert not refusal("Why?", [text("# Heading")])
    assert "but no `web_search` tool was provided" in refusal("Why?", [text("# Heading"), use("q")], tools=[])
    assert not refusal("Why?", [text("# Heading"), use("q")])


def test_a_prompt_can_be_too_long(refusal):
    assert "prompt is too long" in refusal("word " * 200_000, model="claude-haiku-4-5")


@pytest.fixture
def thoughtful(service, refusal):
    """Three answered questions and a fourth. The first answer opens with two adjacent thoughts."""
    contents = ["One?"]
    for thoughts in (["a", "b"], ["c"], ["d"]):
        answer = [*(thinking(each, f"signed-{each}") for each in thoughts), text("Yes.")]
        service.reply(Message(answer))
        assert not refusal(*contents)
        contents += [answer, "And?"]
    return copy.deepcopy(contents)


def without(contents, left_out):
    return [
        each if isinstance(each, str) else [b for b in each if b.get("thinking") not in set(left_out)]
        for each in contents
    ]


@pytest.mark.parametrize("left_out", ["", "ab", "abc", "d", "cd", "abd", "abcd"])
def test_the_oldest_or_newest_thinking_may_be_left_out(refusal, thoughtful, left_out):
    assert not refusal(*without(thoughtful, left_out), model="claude-opus-5-6", max_tokens=5)


@pytest.mark.parametrize(("left_out", "words"), [("c", "Invalid `signature`"), ("a", "cannot be modified")])
def test_other_thinking_may_not(refusal, thoughtful, left_out, words):
    assert words in refusal(*without(thoughtful, left_out))


def test_thinking_that_was_left_out_stays_out(service, refusal, thoughtful):
    answer = [thinking("e", "signed-e"), text("Yes.")]
    service.reply(Message(answer))
    assert not refusal(*without(thoughtful, "ab"))
    assert not refusal(*without(thoughtful, "ab"), answer, "So?")
    assert "Invalid `signature`" in refusal(*thoughtful, answer, "So?")


def test_thinking_is_bound_to_all_before_it(service, refusal, thoughtful):
    bound = "bound to a different conversation"
    assert bound in refusal(*thoughtful, system="Be very brief.")
    assert bound in refusal(*thoughtful, **tool(max_uses=9))
    assert bound in refusal("Another?", *thoughtful[1:])
    assert not refusal(*without(thoughtful, "abcd"), system="Be very brief.")
    service.forget()
    assert "Invalid `signature`" in refusal(*thoughtful)


@needs_corpus
@pytest.mark.parametrize("path", recorded_streams(), ids=lambda path: path.stem)
def test_a_recording_is_read_as_the_sdk_reads_it_and_taken_back(service, http, refusal, path):
    expected = json.loads(path.with_suffix(".expected.json").read_bytes())
    service.reply(Raw(path.read_bytes()))
    question = [CITED_DOCUMENT, text("Why?")]
    message = http.post("/v1/messages", json=request(question)).json()
    assert [block.get("text") for block in message["content"]] == [b.get("text") for b in expected["content"]]
    blocks = [block for block in message["content"] if block.get("text") != ""]
    if blocks and message["stop_reason"] == "end_turn" and not blocks[0]["type"].endswith("_result"):
        for citation in (each for block in blocks for each in block.get("citations") or ()):
            citation.pop("file_id", None)
        assert not refusal(question, blocks, "And?")
