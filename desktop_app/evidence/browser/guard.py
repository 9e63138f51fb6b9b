"""The proxy through which the browser makes every connection.

The browser can look up no names, and has no other way out, so frames, redirects, workers and WebSockets all
arrive here. A connection is let through if all of this holds:

1. The page has asked for that host. The browser's own calls to its maker come through the same proxy, but no
   page announces them, so they are refused before any look-up.
2. The site is not one never to contact.
3. The host is trusted, or all of its addresses are public. The connection goes to those very addresses.

A refused connection is closed without a word, so that no page of ours can be taken for the site's.
"""

import asyncio
import base64
from asyncio import StreamReader, StreamWriter
from contextlib import ExitStack, suppress
from urllib.parse import unquote, urlsplit

from desktop_app.evidence.addresses import belongs_to, resolve, vet_for_proxy
from desktop_app.evidence.download import DownloadPolicy
from desktop_app.model.checks import Reason, Unreadable
from desktop_app.model.sites import host_name
from desktop_app.system.network import proxy_for, tls_context

_ANNOUNCEMENT_SECONDS = 5
"""A connection can get here before the browser has told us of its request."""
_CONNECT_SECONDS = 15
_FALLBACK_SECONDS = 3
_END_OF_HEAD = b"\r\n\r\n"
_HOP_HEADERS = (b"connection:", b"proxy-connection:", b"keep-alive:", b"proxy-authorization:")

_Streams = tuple[StreamReader, StreamWriter]


class Guard:
    """Serves one visit on a loopback port. It refuses everything until it is told what to expect."""

    def __init__(self, policy: DownloadPolicy, most_bytes: float) -> None:
        self._policy, self._bytes_left = policy, most_bytes
        self._expected: set[str] = set()
        self._expected_sites: set[str] = set()
        self._announced = asyncio.Event()
        self._connections: set[asyncio.Task[None]] = set()
        self.refusals: dict[str, Reason] = {}
        """Why each host that the page asked for was not reached."""

    @property
    def is_spent(self) -> bool:
        """Say whether the visit has gone past its size, so that some of the page is missing."""
        return self._bytes_left < 0

    async def start(self) -> str:
        """Begin to listen, and return the address to give the browser."""
        self._server = await asyncio.start_server(self._accept, "127.0.0.1", 0)
        return f"http://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"

    def expect(self, url: str, *, whole_site: bool = False) -> None:
        """Note that the page has asked for `url`."""
        if url.startswith(("http:", "https:")):
            (self._expected_sites if whole_site else self._expected).add(host_name(url))
            self._announced.set()

    async def close(self) -> None:
        self._server.close()
        for connection in self._connections:
            connection.cancel()
        await asyncio.gather(*self._connections, return_exceptions=True)

    def _accept(self, reader: StreamReader, writer: StreamWriter) -> None:
        connection = asyncio.create_task(self._serve(reader, writer))
        self._connections.add(connection)
        connection.add_done_callback(self._connections.discard)
        connection.add_done_callback(lambda _: writer.close())

    async def _serve(self, reader: StreamReader, writer: StreamWriter) -> None:
        failures = (OSError, EOFError, ValueError, asyncio.LimitOverrunError, Unreadable)
        with suppress(*failures), ExitStack() as stack:
            request, *headers = (await reader.readuntil(_END_OF_HEAD)).split(b"\r\n")[:-2]
            method, target, version = request.decode("ascii").split(" ")
            is_tunnel = method == "CONNECT"
            url = f"https://{target}" if is_tunnel else target
            address = urlsplit(url)
            proxy = proxy_for(url, self._policy.proxy)
            from_site, to_site = await self._admit(host_name(url), address.port or 80, proxy)
            stack.callback(to_site.close)

            if not is_tunnel and not proxy:
                target = target.removeprefix(f"{address.scheme}://{address.netloc}")
            if proxy or not is_tunnel:
                # The browser would reuse a plain connection for other hosts, so each serves one request.
                headers = headers if is_tunnel else _closing(headers)
                to_site.write(_head(f"{method} {target} {version}".encode(), *headers, *_password(proxy)))
            else:
                writer.write(_head(b"HTTP/1.1 200 Connection established"))

            sending = asyncio.create_task(self._relay(reader, to_site))
            stack.callback(sending.cancel)
            if not is_tunnel:
                status, *headers = (await from_site.readuntil(_END_OF_HEAD)).split(b"\r\n")[:-2]
                writer.write(_head(status, *_closing(headers)))
            await self._relay(from_site, writer)

    async def _admit(self, host: str, port: int, proxy: str | None) -> _Streams:
        """Connect to the host, or to the user's proxy on the way to it, if the rules allow."""
        async with asyncio.timeout(_ANNOUNCEMENT_SECONDS):
            while host not in self._expected and not any(belongs_to(host, s) for s in self._expected_sites):
                self._announced.clear()
                await self._announced.wait()
        try:
            if self._policy.forbids(host):
                raise Unreadable(Reason.NEVER_CONTACT)
            if self.is_spent:
                raise Unreadable(Reason.TOO_LARGE)
            trusted = self._policy.trusts(host)
            async with asyncio.timeout(_CONNECT_SECONDS):
                if proxy is None:
                    return await _connect(await resolve(host, trusted=trusted), port)
                if not trusted:
                    await vet_for_proxy(host)
                return await _connect_to_proxy(proxy)
        except (Unreadable, OSError) as failure:
            self.refusals[host] = failure.reason if isinstance(failure, Unreadable) else Reason.OFFLINE
            raise

    async def _relay(self, reader: StreamReader, writer: StreamWriter) -> None:
        with suppress(OSError):
            while not self.is_spent and (chunk := await reader.read(65_536)):
                self._bytes_left -= len(chunk)
                writer.write(chunk)
                await writer.drain()
        writer.close()


async def _connect(addresses: list[str], port: int) -> _Streams:
    *others, last = addresses
    for address in others:
        with suppress(OSError):
            return await asyncio.wait_for(asyncio.open_connection(address, port), _FALLBACK_SECONDS)
    return await asyncio.open_connection(last, port)


async def _connect_to_proxy(proxy: str) -> _Streams:
    address = urlsplit(proxy)
    if address.scheme == "https":
        return await asyncio.open_connection(address.hostname, address.port or 443, ssl=tls_context())
    if address.scheme == "http":
        return await asyncio.open_connection(address.hostname, address.port or 80)
    raise Unreadable(Reason.OFFLINE)


def _password(proxy: str | None) -> list[bytes]:
    address = urlsplit(proxy or "")
    if not address.username:
        return []
    secret = f"{unquote(address.username)}:{unquote(address.password or '')}"
    return [b"Proxy-Authorization: Basic " + base64.b64encode(secret.encode())]


def _closing(headers: list[bytes]) -> list[bytes]:
    kept = [header for header in headers if not header.lower().startswith(_HOP_HEADERS)]
    return [*kept, b"Connection: close"]


def _head(*lines: bytes) -> bytes:
    return b"\r\n".join(lines) + _END_OF_HEAD
