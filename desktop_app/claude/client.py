"""Speaks HTTP to the service. The key goes to this one endpoint: redirects are not followed."""

import asyncio
import math
import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from urllib.parse import urlsplit

import anyio
import httpx
import msgspec

from desktop_app.claude.errors import NotConnected, RequestFailed, ServiceError
from desktop_app.claude.events import MOST_BYTES, read_object
from desktop_app.claude.platforms import platform_at
from desktop_app.claude.retries import Backoff
from desktop_app.model.blocks import Block
from desktop_app.model.errors import InvalidInput
from desktop_app.model.problems import Problem, Remedy
from desktop_app.system.network import USER_AGENT, proxy_for, tls_context

API_VERSION = "2026-10-21"
SILENCE_SECONDS = 300.0
_MOST_ERROR_BYTES = 100_000
_UPLOAD_PIECE_BYTES = 256_000


def warm_up() -> None:
    """Have anyio load what httpx needs of it. Call it on a thread, or the first request stalls the window."""
    anyio.run(anyio.sleep, 0, backend_options={"loop_factory": asyncio.SelectorEventLoop})


class Client:
    """Sends requests to one endpoint with one key, and turns each failure into a `RequestFailed`."""

    def __init__(
        self,
        endpoint: str,
        key: str,
        *,
        workspace_id: str = "",
        proxy: str = "",
        silence: float = SILENCE_SECONDS,
        tls: ssl.SSLContext | None = None,
    ) -> None:
        self.endpoint = endpoint
        self.platform = platform = platform_at(endpoint)
        if platform.needs_workspace and not workspace_id:
            raise InvalidInput(f"{platform.name} needs a workspace id. Add it in Settings.")
        self.backoff = Backoff()
        self._key, self._silence = key, silence
        headers = {"anthropic-version": API_VERSION, "user-agent": USER_AGENT}
        headers |= {"authorization": f"Bearer {key}"} if platform.takes_bearer_key else {"x-api-key": key}
        if workspace_id:
            headers["anthropic-workspace-id"] = workspace_id
        self._proxy = proxy_for(endpoint, proxy)
        tls = tls or tls_context()
        try:
            proxy_tls = tls if self._proxy and self._proxy.startswith("https:") else None
            route = httpx.Proxy(self._proxy, ssl_context=proxy_tls) if self._proxy else None
            self._http = httpx.AsyncClient(
                base_url=endpoint,
                headers=headers,
                timeout=httpx.Timeout(None, connect=10),  # `_watched` notices silence.
                transport=httpx.AsyncHTTPTransport(verify=tls, proxy=route),
                trust_env=False,
            )
        except (ValueError, ImportError, httpx.InvalidURL):
            raise InvalidInput(
                "The endpoint, workspace id or proxy is not usable. A proxy must be http:// or https://."
            ) from None

    @asynccontextmanager
    async def open(
        self, method: str, path: str, body: Block | None = None
    ) -> AsyncIterator[AsyncIterator[bytes]]:
        """Yield a successful response's body as it arrives. Reading too may raise `RequestFailed`."""
        content = b"" if body is None else msgspec.json.encode(body)
        if len(content) > self.platform.most_request_bytes:
            raise ServiceError(413, {}, {})  # As the service would say, after the whole upload.
        headers = {"content-type": "application/json", "content-length": str(len(content))} if content else {}
        try:
            async with (
                asyncio.timeout(self._silence) as deadline,
                self._http.stream(
                    method,
                    path,
                    content=self._watched(_pieces(content), deadline) if content else None,
                    headers=headers,
                ) as response,
            ):
                if not response.is_success or "html" in response.headers.get("content-type", ""):
                    said = await _read_up_to(response.aiter_bytes(), _MOST_ERROR_BYTES)
                    raise ServiceError.from_http(response.status_code, said, response.headers)
                yield self._watched(response.aiter_bytes(), deadline)
        except ServiceError as error:
            raise error.without(self._key) from None
        except (httpx.RequestError, ssl.SSLError, TimeoutError) as error:
            raise self._explain(error) from None

    async def call(self, method: str, path: str, body: Block | None = None) -> Block:
        async with self.open(method, path, body) as chunks:
            return read_object(await _read_up_to(chunks, MOST_BYTES))

    async def aclose(self) -> None:
        await self._http.aclose()

    async def _watched(self, chunks: AsyncIterator[bytes], deadline: asyncio.Timeout) -> AsyncIterator[bytes]:
        """Pass on what is sent or received, and put the deadline for silence off now and then.

        httpx would set a timer for each read, and qasync keeps a cancelled timer until it is due.
        """
        clock, renewed = asyncio.get_running_loop().time, -math.inf
        async for chunk in chunks:
            if clock() > renewed + self._silence / 10 and not deadline.expired():
                renewed = clock()
                deadline.reschedule(renewed + self._silence)
            yield chunk

    def _explain(self, error: Exception) -> RequestFailed:
        host = urlsplit(self.endpoint).hostname
        if _caused_by(error, ssl.SSLCertVerificationError):
            message = (
                f"The certificate of {host} is not trusted. On a company network, add your company's "
                "authority to the system's store, or name its file in SSL_CERT_FILE."
            )
            return RequestFailed(Problem(message, Remedy.CONNECTION))
        if isinstance(error, httpx.ProxyError):
            message = f"The proxy would not connect to {host}. Check the proxy and its password in Settings."
            return RequestFailed(Problem(message, Remedy.CONNECTION))
        if isinstance(error, httpx.ConnectError | httpx.ConnectTimeout):
            route = " through the proxy" if self._proxy else ""
            cause = f"Could not reach {host}{route}."
            problem = Problem(f"{cause} You may be offline: check your connection and try again.")
            return NotConnected(problem, cause=cause, retryable=True)
        if isinstance(error, httpx.TimeoutException | TimeoutError):
            cause = "The service went silent."
        else:
            cause = "The connection to the service was lost."
        return RequestFailed(Problem(f"{cause} Try again."), cause=cause, retryable=True)


async def _pieces(content: bytes) -> AsyncIterator[bytes]:
    """Cut a request up, so that a long upload shows progress and does not pass for silence."""
    for start in range(0, len(content), _UPLOAD_PIECE_BYTES):
        yield content[start : start + _UPLOAD_PIECE_BYTES]


def _caused_by(error: BaseException | None, kind: type[BaseException]) -> bool:
    if error is None:
        return False
    return isinstance(error, kind) or _caused_by(error.__cause__ or error.__context__, kind)


async def _read_up_to(chunks: AsyncIterator[bytes], limit: int) -> bytes:
    body = bytearray()
    async for chunk in chunks:
        body += chunk
        if len(body) > limit:
            break
    return bytes(body)
