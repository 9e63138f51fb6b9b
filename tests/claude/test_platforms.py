import asyncio
import socket

import pytest

from desktop_app.claude import client as client_module
from desktop_app.claude.client import Client
from desktop_app.claude.platforms import ANTHROPIC, AWS, FOUNDRY, platform_at
from desktop_app.demo.service.models import Model
from desktop_app.model.errors import InvalidInput
from desktop_app.model.options import SearchMode
from desktop_app.model.problems import Remedy
from desktop_app.system.settings import read_deployments
from tests.support.batches import begin
from tests.support.research import ask, change_settings

pytestmark = pytest.mark.anyio


@pytest.fixture
def served_by(monkeypatch):
    """Takes the stand-in's address for that of a platform."""
    return lambda platform: monkeypatch.setattr(client_module, "platform_at", lambda endpoint: platform)


@pytest.mark.parametrize(
    ("endpoint", "platform"),
    [
        ("https://acme.services.ai.azure.com/anthropic", FOUNDRY),
        ("https://aws-external-anthropic.eu-west-1.api.aws", AWS),
        ("https://gateway.example/anthropic", ANTHROPIC),
    ],
)
def test_a_platform_is_known_by_its_address(endpoint, platform):
    assert platform_at(endpoint) is platform


async def test_aws_needs_a_workspace_and_takes_a_bearer_key(research, service, served_by):
    served_by(AWS)
    assert "workspace id" in (await ask(research))[1].problem.message
    change_settings(research, workspace_id="wrkspc_1")
    assert (await ask(research))[1].status == "complete"
    headers = service.requests[0].headers
    assert (headers["authorization"], headers["x-api-key"]) == (f"Bearer {service.key}", None)


async def test_a_foundry_deployment_has_its_models_abilities_and_price(research, service, served_by):
    served_by(FOUNDRY)
    service.models["analysts"] = Model("analysts")
    change_settings(research, deployments={"analysts": "claude-opus-5-6"})
    await research.connection.refresh_models()
    assert research.connection.catalog.offered[0].id == "analysts"
    _, turn = await ask(research, model="analysts")
    assert (service.accepted[0]["thinking"]["type"], turn.charges[0].prices.input) == ("adaptive", 4)
    with pytest.raises(InvalidInput, match="Foundry has no queue"):
        await begin(research, 2, queued=True)
    assert not any("/models" in each.path for each in service.requests)


def test_deployments_are_read_as_people_type_them():
    assert read_deployments(" a=claude-opus-5-6 , b = claude-haiku-5-5,") == {
        "a": "claude-opus-5-6",
        "b": "claude-haiku-5-5",
    }
    with pytest.raises(InvalidInput, match="with its model"):
        read_deployments("analysts")


async def test_a_request_over_the_platforms_limit_is_not_uploaded(research, service, served_by):
    served_by(FOUNDRY)
    client = await research.connection.client()
    with pytest.raises(client_module.ServiceError, match="too large") as raised:
        await client.call("POST", "/v1/messages", {"text": "a" * 32_000_000})
    assert (raised.value.problem.remedy, service.requests) == (Remedy.NEW_CONVERSATION, [])


async def test_basic_mode_sends_only_basic_tools_and_a_site_with_a_path_can_be_fetched(research, service):
    await ask(research, search_mode=SearchMode.BASIC, read_pages=True, allowed_sites=("a.example/filings",))
    search, fetch = service.accepted[0]["tools"]
    assert (search["type"], search["allowed_domains"]) == ("web_search_20250305", ["a.example/filings"])
    assert (fetch["type"], fetch["allowed_domains"]) == ("web_fetch_20250910", ["a.example"])
    assert "allowed_callers" not in search | fetch


@pytest.mark.parametrize(("effort", "tokens"), [("high", 64_000), ("xhigh", 128_000), ("max", 128_000)])
async def test_the_highest_efforts_get_all_the_output_that_the_model_has(research, service, effort, tokens):
    await ask(research, effort=effort)
    assert service.accepted[0]["max_tokens"] == tokens


async def test_a_slow_upload_is_not_taken_for_silence():
    size, silence = 30_000_000, 0.5

    async def read_slowly(reader, writer):
        await reader.readuntil(b"\r\n\r\n")
        for _ in range(30):
            await reader.readexactly(size // 30)
            await asyncio.sleep(silence / 15)  # The slow link itself: twice the silence in all.
        await reader.readuntil(b"}")
        writer.write(b"HTTP/1.1 200 OK\r\ncontent-length: 2\r\n\r\n{}")
        writer.close()

    async with await asyncio.start_server(read_slowly, "127.0.0.1") as server:
        server.sockets[0].setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 65_536)
        client = Client(f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}", "key", silence=silence)
        assert await client.call("POST", "/v1/messages", {"text": "a" * size}) == {}
        await client.aclose()
