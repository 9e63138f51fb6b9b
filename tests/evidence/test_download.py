import asyncio
import gzip
import socket
import ssl

import pytest
import trustme

from desktop_app.evidence.addresses import belongs_to, is_public, is_public_name
from desktop_app.evidence.download import Downloader, DownloadPolicy, Limits
from desktop_app.model.checks import Reason, Unreadable
from desktop_app.model.pages.page import PDF_TYPE
from tests.support.pages import PageServer, pdf_document

pytestmark = pytest.mark.anyio


@pytest.fixture
def server():
    with PageServer() as running:
        yield running


def downloader(limits=None, trusted_hosts=(PageServer.host,), **policy):
    return Downloader(DownloadPolicy(trusted_hosts=trusted_hosts, **policy), limits)


async def refusal(client, url):
    with pytest.raises(Unreadable) as caught:
        await client.get(url)
    return caught.value.reason


async def test_a_redirected_page_arrives_with_no_cookie_referrer_or_password(server):
    final = server.add("/b", gzip.compress(b"Hello"), headers={"Content-Encoding": "gzip"})
    start = server.add("/a", status=302, headers={"Location": "/b#top", "Set-Cookie": "seen=1"})
    download = await downloader(contact="zoë@firm.example\n").get(start.replace("//", "//me:secret@"))
    assert (download.final_url, download.file.body) == (final, b"Hello")
    for request in server.requests:
        assert set(request.headers) == {"host", "user-agent", "accept", "accept-encoding"}
        assert request.headers["user-agent"].startswith("Quotetrail/")
        assert request.headers["user-agent"].endswith("(zo%C3%AB@firm.example)")


async def test_a_pdf_is_known_by_its_bytes(server):
    url = server.add("/get", pdf_document("Words"), "application/octet-stream")
    assert (await downloader().get(url)).file.content_type == PDF_TYPE


@pytest.mark.parametrize(
    ("response", "reason"),
    [
        ({"status": 403}, Reason.BLOCKED),
        ({"status": 402}, Reason.WALL),
        ({"status": 404}, Reason.GONE),
        ({"status": 500}, Reason.SITE_ERROR),
        ({"status": 302, "headers": {"Location": "/page"}}, Reason.SITE_ERROR),
        ({"status": 302, "headers": {"Location": "about:blank"}}, Reason.NOT_WEB),
        ({"body": b"x" * 1001}, Reason.TOO_LARGE),
        ({"body": gzip.compress(b"x" * 99_999), "headers": {"Content-Encoding": "gzip"}}, Reason.TOO_LARGE),
        ({"body": gzip.compress(b"words")[:-9], "headers": {"Content-Encoding": "gzip"}}, Reason.SITE_ERROR),
        ({"body": b"half", "headers": {"Content-Length": 8}}, Reason.SITE_ERROR),
    ],
)
async def test_each_failure_has_its_reason(server, response, reason):
    assert (
        await refusal(downloader(Limits(size=1000, redirects=2)), server.add("/page", **response)) is reason
    )


async def test_a_slow_site_times_out(server):
    assert await refusal(downloader(Limits(seconds=0.1)), server.add("/", delay=30)) is Reason.TIMED_OUT


async def test_a_refused_connection_is_offline():
    with socket.socket() as unheard:
        unheard.bind((PageServer.host, 0))
        url = f"http://{PageServer.host}:{unheard.getsockname()[1]}/"
        assert await refusal(downloader(), url) is Reason.OFFLINE


@pytest.mark.parametrize(
    "url", ["", "notes.txt", "mailto:a@b.example", "http://", "http://[", "http://a:99999"]
)
async def test_only_web_addresses_are_tried(url):
    assert await refusal(downloader(), url) is Reason.NOT_WEB


async def test_a_private_address_is_refused_before_connecting(server):
    assert await refusal(downloader(trusted_hosts=()), server.add("/")) is Reason.PRIVATE_ADDRESS
    assert not server.requests


async def test_a_private_address_is_refused_after_a_redirect(server):
    url = server.redirect("/a", server.add("/b").replace(server.host, "localhost"))
    assert await refusal(downloader(), url) is Reason.PRIVATE_ADDRESS
    assert [request.path for request in server.requests] == ["/a"]


async def test_a_proxy_carries_trusted_hosts_only(server):
    client = downloader(proxy=server.url, trusted_hosts=("Norvane.example",))
    assert (await client.get(server.add("http://norvane.example/a", b"Hello"))).file.body == b"Hello"
    url = server.redirect("http://norvane.example/b", server.url.replace("http", "https"))
    assert await refusal(client, url) is Reason.PRIVATE_ADDRESS
    assert len(server.requests) == 2


async def test_a_proxy_may_be_alone_in_knowing_outside_names(server, monkeypatch):
    look_up = socket.getaddrinfo

    def inside_names_only(host, *arguments, **options):
        if host not in (server.host, "wiki.firm.example"):
            raise socket.gaierror(socket.EAI_NONAME, "unknown")
        return look_up(server.host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", inside_names_only)
    client = downloader(proxy=server.url, trusted_hosts=())
    assert (await client.get(server.add("http://norvane.example/a", b"Hello"))).file.body == b"Hello"
    for host in ("wiki", "wiki.corp", "wiki.firm.example", server.host):
        assert await refusal(client, f"http://{host}/") is Reason.PRIVATE_ADDRESS
    assert len(server.requests) == 1


def test_which_names_could_be_public():
    inside = "wiki wiki. nas.LOCAL a.internal. a.home.arpa a.localhost 10.1 0x7f.0x1 10.0.0.1. ::ffff:1.a"
    assert not list(filter(is_public_name, inside.split()))
    assert all(map(is_public_name, ["norvane.example", "local.example.", "3m.xn--p1ai"]))


async def test_a_listed_site_is_not_contacted_even_through_a_redirect(server):
    client = downloader(never_contact=("target.example",))
    url = server.redirect("/a", "https://IR.Target.example./report")
    assert await refusal(client, url) is Reason.NEVER_CONTACT


@pytest.mark.parametrize("typed", ["bücher.example", "*.BÜCHER.example", " https://www.bücher.example/shop"])
def test_a_site_covers_its_subdomains_however_it_is_typed(typed):
    assert belongs_to("shop.xn--bcher-kva.example", typed)
    assert not belongs_to("otherxn--bcher-kva.example", typed)


def test_which_addresses_are_public():
    private = (
        "10.0.0.1 127.0.0.1 169.254.1.1 100.64.0.1 0.0.0.0 224.0.0.1 ::1 fe80::1 fec0::1 fd00::1 ff0e::1"
    )
    wrapped = "::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::a00:1 2002:a00:1::"
    assert not list(filter(is_public, f"{private} {wrapped}".split()))
    assert all(map(is_public, ["11.1.1.1", "2600::1", "64:ff9b::b01:101"]))


async def test_a_host_gets_two_connections_and_five_requests_a_second(server):
    client = downloader()
    await asyncio.gather(*(client.get(server.add(f"/{number}", delay=0.05)) for number in range(6)))
    assert server.most_at_once <= 2
    assert server.requests[5].at - server.requests[0].at > 0.5  # Unthrottled, it would be 0.1.


async def test_a_certificate_must_be_trusted(tmp_path, monkeypatch):
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert(PageServer.host).configure_cert(tls)
    with PageServer(tls) as server:
        url = server.add("/", b"Hello")
        assert await refusal(downloader(), url) is Reason.CERTIFICATE
        authority.cert_pem.write_to_path(tmp_path / "authority.pem")
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
        assert (await downloader().get(url)).file.body == b"Hello"
