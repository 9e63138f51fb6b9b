"""A real Chromium, against loopback servers of our own."""

import asyncio
import json
import socket
import ssl
import subprocess
import sys
from contextlib import ExitStack

import pytest
import trustme
from msgspec import structs

from desktop_app.evidence.browser.driver import BrowserDriver
from desktop_app.evidence.browser.limits import BrowserLimits
from desktop_app.evidence.download import DownloadPolicy
from desktop_app.evidence.reading import read_page
from desktop_app.model.checks import Reason, Unreadable
from desktop_app.model.errors import QuotetrailError
from desktop_app.model.pages.page import PDF_TYPE
from tests.support.browser import browser_processes, is_alive, scripted
from tests.support.pages import PageServer, html_page, pdf_document
from tests.support.waiting import until

pytestmark = pytest.mark.anyio
QUOTE = "Revenue in the northern region rose by 8% over the year."
SAY = f"say({json.dumps(QUOTE)})"
POLICY = DownloadPolicy(contact="me@example.com", trusted_hosts=(PageServer.host,))


@pytest.fixture
async def drivers(chromium):
    made = []

    def make(**limits):
        made.append(BrowserDriver(BrowserLimits(**limits)))
        return made[-1]

    yield make
    for driver in made:
        await driver.aclose()
    assert not list(filter(is_alive, browser_processes()))


async def outcome(driver, url, policy=POLICY):
    try:
        return read_page((await driver.load(url, policy, [QUOTE])).download.file).page.text
    except Unreadable as failure:
        return failure.reason


async def outcomes(driver, urls, policy=POLICY):
    """Load the pages side by side, since each mostly waits."""
    return await asyncio.gather(*(outcome(driver, url, policy) for url in urls))


async def test_text_that_scripts_add_is_read_however_it_arrives(drivers, site):
    site.add("/data", QUOTE.encode(), "text/plain", delay=1)
    site.add("/inner", scripted(SAY))
    shadow = f"document.querySelector('div').attachShadow({{mode: 'open'}}).innerHTML = '<p>{QUOTE}</p>'"
    pages = {
        "/script": scripted(SAY),
        "/late": scripted(f"setTimeout(() => {SAY}, 1500)", "Loading"),
        "/fetched": scripted("fetch('/data').then(reply => reply.text()).then(say)"),
        "/scrolled": scripted(
            f"onscroll = () => {{ onscroll = null; {SAY} }}", "<div style='height:3000px'>"
        ),
        "/framed": html_page("<iframe src='/inner'></iframe>"),
        "/shadow": scripted(shadow, "<div></div>"),
        "/moved": scripted("location = '/script'"),
    }
    urls = [site.add(path, body) for path, body in pages.items()]
    urls.append(site.add("/app", scripted(f"if (location.hash === '#/results') {SAY}")) + "#/results")
    driver = drivers()
    texts = await outcomes(driver, urls)
    assert [url for url, text in zip(urls, texts, strict=True) if QUOTE not in text] == []
    agents = {request.headers["user-agent"] for request in site.requests if request.path in pages}
    assert all("Chrome" in each and "Quotetrail/" in each and "me@" not in each for each in agents)


async def test_a_page_that_never_finishes_is_taken_as_it_stands_or_given_up(drivers, site):
    site.add("/never", delay=100)
    restless = site.add("/restless", scripted(f"{SAY}; fetch('/never'); setInterval(say, 50, 'More')"))
    stalled = site.add("/stalled", html_page("The first half.", "<script src='/never'></script>", QUOTE))
    spinning = site.add("/spinning", scripted("for (;;);"))
    driver = drivers(seconds=8, settle_seconds=2)
    assert QUOTE in await outcome(driver, restless)
    urls = (stalled, spinning, f"{site.url}/never")
    assert await outcomes(driver, urls) == [Reason.TIMED_OUT] * 3
    assert QUOTE in await outcome(driver, site.add("/next", scripted(SAY)))


async def test_what_cannot_be_had_gets_its_reason_and_nothing_is_saved(drivers, site, tmp_path):
    (secret := tmp_path / "secret.html").write_bytes(html_page(QUOTE))
    attachment = {"Content-Disposition": "attachment; filename=a.bin"}
    expected = {
        site.add("/refused", html_page("No"), status=403): Reason.BLOCKED,
        f"{site.url}/gone": Reason.GONE,
        site.add("/huge", scripted(SAY, "word " * 400_000)): Reason.TOO_LARGE,
        site.add("/file", b"x", "application/octet-stream", headers=attachment): Reason.SITE_ERROR,
        secret.as_uri(): Reason.NOT_WEB,
        site.redirect("/to-file", secret.as_uri()): Reason.SITE_ERROR,
    }
    driver = drivers(traffic=1_000_000, quiet_seconds=0.5)
    assert dict(zip(expected, await outcomes(driver, expected), strict=True)) == expected
    framing = site.add(
        "/framing", html_page("A frame follows.", f"<iframe src='{secret.as_uri()}'></iframe>")
    )
    assert QUOTE not in await outcome(driver, framing)
    assert QUOTE in await outcome(driver, site.add("/report", pdf_document(QUOTE), PDF_TYPE))


async def test_an_untrusted_server_sees_nothing_whichever_way_a_page_reaches_for_it(drivers, site):
    with ExitStack() as stack:
        # Only 127.0.0.1 is trusted, so the same machine under the name localhost is not.
        listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        datagrams = stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        datagrams.bind(("127.0.0.1", 0))
        target, udp = f"localhost:{listener.getsockname()[1]}", f"127.0.0.1:{datagrams.getsockname()[1]}"
        bounce = site.redirect("/bounce", f"http://{target}/")
        site.add(
            "/worker.js",
            f"fetch('http://{target}/'); new WebSocket('ws://{target}/')".encode(),
            "text/javascript",
        )
        script = f"""
            fetch('http://{target}/'); fetch('https://{target}/'); fetch('/bounce');
            new WebSocket('ws://{target}/'); new EventSource('http://{target}/'); new Worker('/worker.js');
            navigator.sendBeacon('http://{target}/', 'x'); window.open('http://{target}/');
            new WebTransport('https://{udp}/');
            const peer = new RTCPeerConnection({{iceServers: [
                {{urls: 'stun:{udp}'}},
                {{urls: 'turn:{target}?transport=tcp', username: 'a', credential: 'b'}}]}});
            peer.createDataChannel('a'); peer.setLocalDescription();
            setTimeout(() => {SAY}, 2000);
        """
        parts = (f"<img src='http://{target}/'>", f"<iframe src='http://{target}/'></iframe>")
        page = site.add("/", scripted(script, *parts, f"<link rel=preconnect href='http://{target}'>"))
        driver = drivers()
        leaving = site.add("/leaving", scripted(f"location = 'http://{target}/'"))
        banned = structs.replace(POLICY, trusted_hosts=(site.host, "localhost"), never_contact=("localhost",))
        (text, *refusals), (text_with_ban, banned_refusal) = await asyncio.gather(
            outcomes(driver, [page, bounce, f"http://{target}/", leaving]),
            outcomes(driver, [page, bounce], banned),
        )
        assert QUOTE in text
        assert refusals == [Reason.PRIVATE_ADDRESS] * 3
        assert QUOTE in text_with_ban
        assert banned_refusal is Reason.NEVER_CONTACT
        listener.setblocking(False)
        datagrams.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
        with pytest.raises(BlockingIOError):
            datagrams.recv(1)


async def test_tunnels_reach_a_trusted_host_and_its_certificate_is_still_checked(drivers, site):
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    trustme.CA().issue_cert(PageServer.host).configure_cert(tls)
    driver = drivers()
    with PageServer(tls) as secure:
        assert await outcome(driver, secure.add("/", html_page(QUOTE))) is Reason.CERTIFICATE
    script = f"new WebSocket(`ws://${{location.host}}/socket`).onclose = () => {SAY}"
    assert QUOTE in await outcome(driver, site.add("/", scripted(script)))
    assert [each.headers["upgrade"] for each in site.requests if each.path == "/socket"] == ["websocket"]


async def test_the_picture_has_the_text_and_the_copy_has_no_secrets(drivers, site):
    parts = (
        "<input type=password value=hunter2><meta name=csrf-token content=hunter2><p data-user=hunter2>Hello",
        "<main style='height:300px;overflow:auto'>"
        + "<p>A line of the article.</p>" * 150
        + f"<p>{QUOTE}</p></main>",
    )
    url = site.add("/", scripted("const token = 'hunter2'", *parts), headers={"Set-Cookie": "id=hunter2"})
    driver = drivers()
    page = await driver.load(url, POLICY, [QUOTE], with_picture=True)
    assert b"hunter2" not in page.download.file.body
    assert QUOTE in read_page(page.picture).page.text
    await driver.load(url, POLICY, [QUOTE])
    assert "cookie" not in [request for request in site.requests if request.path == "/"][-1].headers


async def test_the_browser_starts_when_needed_and_exits_when_idle(drivers, site):
    driver, url = drivers(idle_seconds=1), site.add("/", scripted(SAY))
    assert not browser_processes()
    assert QUOTE in await outcome(driver, url)
    running = browser_processes()
    assert running
    await until(lambda: not any(map(is_alive, running)))
    assert QUOTE in await outcome(driver, url)


async def test_killing_the_app_leaves_no_browser_behind(chromium, site):
    program = f"""
import asyncio
from desktop_app.evidence.browser.driver import BrowserDriver
from desktop_app.evidence.download import DownloadPolicy
policy = DownloadPolicy(trusted_hosts=({site.host!r},))
asyncio.run(BrowserDriver().load({site.add("/", delay=100)!r}, policy))
"""
    with subprocess.Popen([sys.executable, "-c", program], stderr=subprocess.DEVNULL) as app:
        try:
            await until(lambda: site.requests, seconds=60)
            running = browser_processes(app.pid)
        finally:
            app.kill()
    assert len(running) > 2
    await until(lambda: not any(map(is_alive, running)), seconds=40)


async def test_without_a_browser_it_says_how_to_get_one(site):
    with pytest.raises(QuotetrailError, match="Install Google Chrome"):
        await BrowserDriver().load(site.url, POLICY)
