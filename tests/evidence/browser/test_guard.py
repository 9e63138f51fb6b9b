import asyncio
import socket

import pytest

from desktop_app.evidence.browser import guard as guard_module
from desktop_app.evidence.browser.guard import Guard
from desktop_app.evidence.download import DownloadPolicy

pytestmark = pytest.mark.anyio


async def exchange(policy, request, *expected):
    guard = Guard(policy, 1_000_000)
    port = int((await guard.start()).rpartition(":")[2])
    for url in expected:
        guard.expect(url)
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    writer.write(request.encode() + b"\r\n\r\n")
    reply = await reader.read()
    writer.close()
    await guard.close()
    return reply


async def test_a_call_that_no_page_made_is_refused_without_a_look_up(site, monkeypatch):
    looked_up = []
    monkeypatch.setattr(guard_module, "_ANNOUNCEMENT_SECONDS", 0.05)
    monkeypatch.setattr(socket, "getaddrinfo", lambda host, *_, **__: looked_up.append(host))
    policy, url = DownloadPolicy(trusted_hosts=("localhost",)), site.url.replace(site.host, "localhost")
    for request in (f"GET {url}/ HTTP/1.1", f"CONNECT {url.removeprefix('http://')} HTTP/1.1", "nonsense"):
        assert await exchange(policy, request, site.url) == b""
    assert (looked_up, site.requests) == ([], [])


async def test_a_plain_connection_serves_one_request(site):
    url = site.add("/a?b", b"Hello", headers={"Keep-Alive": "timeout=5"})
    request = f"GET {url} HTTP/1.1\r\nProxy-Connection: keep-alive"
    reply = await exchange(DownloadPolicy(trusted_hosts=(site.host,)), request, url)
    assert b"Keep-Alive" not in reply
    assert reply.endswith(b"Connection: close\r\n\r\nHello")
    assert site.requests[0].headers == {"connection": "close"}


async def test_the_users_proxy_gets_the_request_with_its_password(site):
    url = site.add("http://wiki.test/a", b"Hello")
    policy = DownloadPolicy(proxy=site.url.replace("//", "//me:a%40b@"), trusted_hosts=("wiki.test",))
    assert (await exchange(policy, f"GET {url} HTTP/1.1", url)).endswith(b"Hello")
    assert site.requests[0].headers["proxy-authorization"] == "Basic bWU6YUBi"
