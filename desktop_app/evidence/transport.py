"""One HTTP request. It uses httpcore directly, which keeps no cookies and follows no redirects."""

import asyncio
import ssl
import zlib
from collections.abc import Iterable
from contextlib import suppress

import httpcore
import httpx
from msgspec import Struct

from desktop_app.evidence.addresses import resolve, vet_for_proxy
from desktop_app.model.checks import Reason, Unreadable
from desktop_app.system.network import tls_context

_ACCEPT = "text/html,application/xhtml+xml,application/pdf,text/plain;q=0.9,*/*;q=0.5"
_FALLBACK_SECONDS = 3
_REDIRECTS = {301, 302, 303, 307, 308}
_REFUSALS = {
    **dict.fromkeys((401, 403, 406, 407, 418, 429, 451, 999), Reason.BLOCKED),
    **dict.fromkeys((404, 410), Reason.GONE),
    402: Reason.WALL,
}


class HttpReply(Struct, frozen=True):
    """What a site sent back: a body, or the location of a redirect."""

    location: str = ""
    content_type: str = ""
    body: bytes = b""
    archived_at: str = ""


class _PinnedBackend(httpcore.AnyIOBackend):
    """Connects to the addresses that were checked, so that a second look-up cannot change them."""

    def __init__(self, addresses: list[str]) -> None:
        self._addresses = addresses

    async def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,
        local_address: str | None = None,
        socket_options: Iterable[httpcore.SOCKET_OPTION] | None = None,
    ) -> httpcore.AsyncNetworkStream:
        *others, last = self._addresses
        for address in others:
            with suppress(httpcore.ConnectError, httpcore.ConnectTimeout):
                return await super().connect_tcp(address, port, _FALLBACK_SECONDS)
        return await super().connect_tcp(last, port, timeout)


class _Inflater:
    """Unpacks gzip, zlib, or the bare stream that some servers send as `deflate`."""

    def __init__(self) -> None:
        self.stream = zlib.decompressobj(zlib.MAX_WBITS | 32)
        self._opening: bytes | None = b""  # Until there is enough of it to hold a header.

    def inflate(self, chunk: bytes, most: int) -> bytes:
        if self._opening is not None:
            chunk = self._opening = self._opening + chunk
            if len(chunk) < 2:
                return b""
            self._opening = None
            try:
                self.stream.copy().decompress(chunk[:2])
            except zlib.error:
                self.stream = zlib.decompressobj(-zlib.MAX_WBITS)
        return self.stream.decompress(chunk, most)


class Transport:
    """Makes single requests within the limits, to addresses that it has checked."""

    def __init__(self, *, size: int, seconds: float, silence: float) -> None:
        self._size, self._seconds = size, seconds
        self._timeouts = dict.fromkeys(("connect", "read", "write"), silence)
        self._tls = tls_context()

    @staticmethod
    def locate(url: str, base: httpx.URL | None = None) -> httpx.URL:
        """Return `url` as it will be requested: absolute, and without a password or fragment."""
        try:
            address = base.join(url) if base else httpx.URL(url.strip())
            has_host = address.host and "%" not in address.host and 0 <= (address.port or 0) < 2**16
            if address.scheme in ("http", "https") and has_host:
                return address.copy_with(userinfo=b"", fragment=None)
        except (httpx.InvalidURL, ValueError) as error:
            raise Unreadable(Reason.NOT_WEB) from error
        raise Unreadable(Reason.NOT_WEB)

    async def request(
        self, url: httpx.URL, *, user_agent: str, proxy: str | None, trusted: bool
    ) -> HttpReply:
        headers = {
            "Host": url.netloc.decode(),
            "User-Agent": user_agent,
            "Accept": _ACCEPT,
            "Accept-Encoding": "gzip",
        }
        try:
            async with (
                asyncio.timeout(self._seconds),
                await self._route(url.raw_host.decode(), proxy, trusted) as pool,
                pool.stream(
                    "GET",
                    _core_url(url),
                    headers=list(headers.items()),
                    extensions={"timeout": self._timeouts},
                ) as response,
            ):
                return await self._read(response)
        except (TimeoutError, httpcore.TimeoutException) as error:
            raise Unreadable(Reason.TIMED_OUT) from error
        except (httpcore.ProtocolError, httpcore.ReadError, zlib.error) as error:
            raise Unreadable(Reason.SITE_ERROR) from error
        except (httpcore.NetworkError, httpcore.ProxyError, OSError) as error:
            raise Unreadable(Reason.CERTIFICATE if _is_distrust(error) else Reason.OFFLINE) from error

    async def _route(self, host: str, proxy: str | None, trusted: bool) -> httpcore.AsyncConnectionPool:
        if proxy is None:
            backend = _PinnedBackend(await resolve(host, trusted=trusted))
            return httpcore.AsyncConnectionPool(self._tls, network_backend=backend)
        if not trusted:
            await vet_for_proxy(host)
        try:
            via = httpx.Proxy(proxy)
        except (httpx.InvalidURL, ValueError) as error:
            raise Unreadable(Reason.OFFLINE) from error
        if via.url.scheme not in ("http", "https"):
            raise Unreadable(Reason.OFFLINE)
        tls = self._tls if via.url.scheme == "https" else None
        return httpcore.AsyncConnectionPool(
            self._tls, proxy=httpcore.Proxy(_core_url(via.url), via.raw_auth, ssl_context=tls)
        )

    async def _read(self, response: httpcore.Response) -> HttpReply:
        headers = httpx.Headers(response.headers)
        if response.status in _REDIRECTS and headers.get("location"):
            return HttpReply(location=headers["location"])
        if refusal := refusal_for(response.status):
            raise Unreadable(refusal, response.status)
        if int(headers.get("content-length", 0)) > self._size:
            raise Unreadable(Reason.TOO_LARGE)
        encoding = headers.get("content-encoding", "").lower().strip(", ")  # Some send an empty one too.
        if encoding in ("br", "zstd"):  # Sent although we did not ask for it.
            raise Unreadable(Reason.UNREADABLE)
        inflater = _Inflater() if encoding in ("gzip", "x-gzip", "deflate") else None
        body = bytearray()
        async for chunk in response.aiter_stream():
            body += inflater.inflate(chunk, self._size + 1 - len(body)) if inflater else chunk
            if len(body) > self._size:
                raise Unreadable(Reason.TOO_LARGE)
            if inflater and inflater.stream.unused_data:
                break
        if inflater and (not inflater.stream.eof or inflater.stream.unused_data.strip()):
            raise Unreadable(Reason.SITE_ERROR)  # Part of a page would make true quotes look absent.
        return HttpReply(
            "", headers.get("content-type", ""), bytes(body), headers.get("memento-datetime", "")
        )


def refusal_for(status: int) -> Reason | None:
    """Say why a reply with this status holds no page, if it holds none."""
    return None if status in (200, 202, 203) else _REFUSALS.get(status, Reason.SITE_ERROR)


def _core_url(url: httpx.URL) -> httpcore.URL:
    return httpcore.URL(scheme=url.raw_scheme, host=url.raw_host, port=url.port, target=url.raw_path)


def _is_distrust(error: BaseException | None) -> bool:
    while error is not None and not isinstance(error, ssl.SSLCertVerificationError):
        error = error.__cause__ or error.__context__
    return error is not None
