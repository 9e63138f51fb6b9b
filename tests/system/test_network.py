"""Company networks: their own certificate authority, and a proxy."""

import asyncio
import ssl
import sys
from contextlib import asynccontextmanager, suppress

import pytest
import trustme

from desktop_app.model.problems import Remedy
from desktop_app.model.turn import Status
from desktop_app.system.network import proxy_for
from tests.support.research import ask, change_settings
from tests.support.service import Service

pytestmark = pytest.mark.anyio


@pytest.fixture(scope="module")
def authority():
    return trustme.CA()


def server_context(authority, host="127.0.0.1"):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert(host).configure_cert(context)
    return context


@pytest.fixture
def service(authority):
    with Service(tls=server_context(authority)) as running:
        yield running


@pytest.fixture
def trusted(authority, tmp_path, monkeypatch):
    authority.cert_pem.write_to_path(tmp_path / "company.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "company.pem"))


@asynccontextmanager
async def tunnel(service, tls=None, status=b"200 OK"):
    """A proxy that leads only to `service`. Gives its address, and the requests that it could read."""
    seen, port = [], int(service.url.rpartition(":")[2])

    async def pour(reader, writer):
        with suppress(OSError):
            while data := await reader.read(65536):
                writer.write(data)
        writer.close()

    async def serve(reader, writer):
        seen.append(await reader.readuntil(b"\r\n\r\n"))
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
        writer.write(b"HTTP/1.1 %b\r\n\r\n" % status)
        await asyncio.gather(pour(reader, far_writer), pour(far_reader, writer))

    server = await asyncio.start_server(serve, "127.0.0.1", ssl=tls)
    yield f"{'https' if tls else 'http'}://127.0.0.1:{server.sockets[0].getsockname()[1]}", seen
    server.close()


async def test_an_authority_in_ssl_cert_file_is_trusted(research, trusted):
    assert (await ask(research))[1].status is Status.COMPLETE


@pytest.mark.parametrize("named_in", ["settings", "environment", "settings, over TLS"])
async def test_through_a_proxy(research, service, authority, trusted, monkeypatch, named_in):
    async with tunnel(service, server_context(authority) if "TLS" in named_in else None) as (proxy, seen):
        if named_in == "environment":
            monkeypatch.setenv("HTTPS_PROXY", proxy)
        else:
            change_settings(research, proxy=proxy)
        assert (await ask(research))[1].status is Status.COMPLETE
    assert (seen[0].split()[0], service.key.encode() in seen[0]) == (b"CONNECT", False)


async def test_the_browser_reaches_a_proxy_over_tls_though_asyncio_was_loaded_without_it(
    service, authority, trusted
):
    program = """
from desktop_app.system.late_tls import load_asyncio_without_tls
load_asyncio_without_tls()
import asyncio, sys
assert "ssl" not in sys.modules
from desktop_app.evidence.browser.guard import Guard
from desktop_app.evidence.download import DownloadPolicy

async def visit():
    guard = Guard(DownloadPolicy(proxy=sys.argv[1], trusted_hosts=("wiki.test",)), 1000)
    port = (await guard.start()).rpartition(":")[2]
    guard.expect("https://wiki.test")
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    writer.write(b"CONNECT wiki.test:443 HTTP/1.1\\r\\n\\r\\n")
    print((await reader.readline()).decode())
    await guard.close()

asyncio.run(visit())
"""
    async with tunnel(service, server_context(authority)) as (proxy, seen):
        child = await asyncio.create_subprocess_exec(
            sys.executable, "-c", program, proxy, stdout=asyncio.subprocess.PIPE
        )
        reply, _ = await child.communicate()
    assert (seen[0].split()[1], reply.strip()) == (b"wiki.test:443", b"HTTP/1.1 200 OK")


@pytest.mark.parametrize("with_proxy", [False, True])
async def test_an_unknown_authority_is_named_and_gets_no_request(research, service, with_proxy):
    async with tunnel(service) as (proxy, seen):
        change_settings(research, proxy=proxy if with_proxy else "")
        _, turn = await ask(research)
    assert (turn.problem.remedy, service.requests, len(seen)) == (Remedy.CONNECTION, [], with_proxy)
    assert "The certificate of 127.0.0.1 is not trusted" in turn.problem.message


async def test_a_certificate_for_another_host_is_refused(research, authority, trusted, monkeypatch):
    with Service(tls=server_context(authority, "other.example")) as other:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", other.url)
        _, turn = await ask(research)
    assert ("certificate" in turn.problem.message, other.requests) == (True, [])


async def test_a_file_that_holds_no_authority_is_named(research, trusted, tmp_path):
    (tmp_path / "company.pem").write_text("Not a certificate.")
    assert "SSL_CERT_FILE names" in (await ask(research))[1].problem.message


async def test_a_proxy_that_wants_a_password(research, service):
    async with tunnel(service, status=b"407 Proxy Authentication Required") as (proxy, _):
        change_settings(research, proxy=proxy)
        _, turn = await ask(research)
    assert "Check the proxy and its password" in turn.problem.message


def test_plain_http_to_loopback_takes_no_proxy_and_no_proxy_is_respected(monkeypatch):
    monkeypatch.setenv("ALL_PROXY", "proxy.example:8080")
    monkeypatch.setenv("NO_PROXY", "inside.example")
    assert proxy_for("http://127.0.0.1:4000", "http://chosen.example") is None
    assert proxy_for("https://gateway.inside.example") is None
    assert proxy_for("https://outside.example") == "http://proxy.example:8080"
