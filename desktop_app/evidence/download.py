"""Downloads pages politely, and only from where the policy allows."""

import asyncio
import time
from collections import defaultdict, deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING
from urllib.parse import quote

from msgspec import Struct

from desktop_app.evidence.addresses import belongs_to
from desktop_app.evidence.content_types import is_pdf, looks_like_html
from desktop_app.model.checks import Reason, Unreadable
from desktop_app.model.pages.page import PDF_TYPE, PageFile
from desktop_app.model.sites import host_name
from desktop_app.system.network import USER_AGENT, proxy_for

if TYPE_CHECKING:
    import httpx

    from desktop_app.evidence.transport import HttpReply, Transport

_DOWNLOADS_AT_ONCE = 8
_CONNECTIONS_PER_HOST = 2
_REQUESTS_PER_SECOND = 5
_LARGEST_STUB = 100_000


class DownloadPolicy(Struct, frozen=True):
    contact: str = ""
    """Added to the User-Agent. Some filing sites refuse clients that give none."""
    proxy: str = ""
    trusted_hosts: tuple[str, ...] = ()
    """These hosts, but not their subdomains, may be on a private network."""
    never_contact: tuple[str, ...] = ()
    """These sites and their subdomains."""

    def trusts(self, host: str) -> bool:
        return host in map(host_name, self.trusted_hosts)

    def forbids(self, host: str) -> bool:
        return any(belongs_to(host, site) for site in self.never_contact)


class Limits(Struct, frozen=True):
    size: int = 50_000_000
    """Bytes, after decompression."""
    seconds: float = 60
    """For one request, not counting the wait for its turn."""
    silence: float = 15
    redirects: int = 8


class Download(Struct, frozen=True):
    final_url: str
    file: PageFile
    archived_at: str = ""
    """The `Memento-Datetime` header, in which an archive says when it took the page."""


class _HostQueue:
    def __init__(self) -> None:
        self._connections = asyncio.Semaphore(_CONNECTIONS_PER_HOST)
        self._starts: deque[float] = deque(maxlen=_REQUESTS_PER_SECOND)

    @asynccontextmanager
    async def turn(self, overall: asyncio.Semaphore) -> AsyncIterator[None]:
        async with self._connections, overall:
            while len(self._starts) == self._starts.maxlen:
                if (wait := self._starts[0] + 1 - time.monotonic()) <= 0:
                    break
                await asyncio.sleep(wait)
            self._starts.append(time.monotonic())
            yield


class Downloader:
    def __init__(self, policy: DownloadPolicy, limits: Limits | None = None) -> None:
        self.policy = policy
        """May be replaced at any time. It holds for every request that has not been sent."""
        self._limits = limits or Limits()
        self._hosts: defaultdict[str, _HostQueue] = defaultdict(_HostQueue)
        self._overall = asyncio.Semaphore(_DOWNLOADS_AT_ONCE)
        self._transport: Transport | None = None
        self._loading = asyncio.Lock()

    async def get(self, url: str) -> Download:
        """Download the page at `url`, or raise `Unreadable` with the reason."""
        async with self._loading:  # Or each of the first downloads would load the certificates.
            transport = self._transport = self._transport or await asyncio.to_thread(self._load_transport)
        address = transport.locate(url)
        for _ in range(self._limits.redirects + 1):
            host = host_name(address.raw_host.decode())
            async with self._hosts[host].turn(self._overall):
                policy = self.policy
                if policy.forbids(host):
                    raise Unreadable(Reason.NEVER_CONTACT)
                reply = await transport.request(
                    address,
                    user_agent=_user_agent(policy.contact),
                    proxy=proxy_for(str(address), policy.proxy),
                    trusted=policy.trusts(host),
                )
            location = reply.location or await asyncio.to_thread(_refresh_of, reply, address)
            if not location:
                # Sites often send a PDF as a nameless download.
                content_type = PDF_TYPE if is_pdf(reply.body) else reply.content_type
                file = await asyncio.to_thread(PageFile.of, reply.body, content_type)
                return Download(str(address), file, reply.archived_at)
            address = transport.locate(location, base=address)
        raise Unreadable(Reason.SITE_ERROR)

    def _load_transport(self) -> "Transport":
        from desktop_app.evidence.transport import Transport

        return Transport(size=self._limits.size, seconds=self._limits.seconds, silence=self._limits.silence)


def _refresh_of(reply: "HttpReply", address: "httpx.URL") -> str:
    """Return the web address that a stub sends its reader on to, or nothing for any other page."""
    is_html = "html" in reply.content_type.lower() or looks_like_html(reply.body)
    if not is_html or len(reply.body) > _LARGEST_STUB or b"refresh" not in reply.body.lower():
        return ""
    from desktop_app.evidence.reading.html_layout import parse  # Few downloads need the readers here.
    from desktop_app.evidence.reading.html_markup import refresh_target
    from desktop_app.evidence.reading.plain import decode
    from desktop_app.evidence.transport import Transport

    try:
        target = refresh_target(parse(decode(reply.body, reply.content_type)))
        return target if target and Transport.locate(target, base=address) != address else ""
    except Unreadable:
        return ""


def _user_agent(contact: str) -> str:
    contact = quote(" ".join(contact.split()), safe=" @+:/,")
    return f"{USER_AGENT} ({contact})" if contact else USER_AGENT
