"""The way to the service: its endpoint, the key for it, and one client that all questions share."""

import asyncio
from functools import cached_property
from typing import TYPE_CHECKING, Protocol

from desktop_app.claude.catalog import Catalog
from desktop_app.model.errors import QuotetrailError
from desktop_app.system import keys
from desktop_app.system.keys import Key, KeyringUnavailable
from desktop_app.system.network import tls_context
from desktop_app.system.settings import SettingsFile
from desktop_app.system.threads import in_thread

if TYPE_CHECKING:
    from desktop_app.claude.client import Client


class NoKey(QuotetrailError):
    """There is no API key for the endpoint, or the keyring that may hold it cannot be read."""


class DemoService(Protocol):
    """The demo's service. It replaces the real one and the web, whatever the settings say."""

    @property
    def url(self) -> str: ...
    @property
    def key(self) -> str: ...
    @property
    def hosts(self) -> tuple[str, ...]: ...


class ServiceConnection:
    """Finds the key for the current endpoint, and makes the client that uses it."""

    def __init__(self, settings: SettingsFile, demo: DemoService | None) -> None:
        self._settings, self._demo = settings, demo
        self._keys = {demo.url: Key(demo.key, "the demo")} if demo else {}
        self._clients: dict[tuple[str, ...], Client] = {}
        self._looking = asyncio.Lock()

    @cached_property
    def catalog(self) -> Catalog:
        return Catalog(lambda: self._settings.current.deployments)

    @property
    def endpoint(self) -> str:
        return self._demo.url if self._demo else self._settings.for_network().endpoint_in_use()

    async def key(self) -> Key | None:
        """Return the key for the endpoint, if there is one. Raises `KeyringUnavailable`."""
        endpoint = self.endpoint
        async with self._looking:  # A locked keyring should ask for its password once.
            if endpoint not in self._keys and (found := await in_thread(keys.find_key, endpoint)):
                self._keys[endpoint] = found
        return self._keys.get(endpoint)

    async def store_key(self, secret: str) -> Key:
        endpoint = self.endpoint
        stored = await in_thread(keys.store_key, endpoint, secret)
        self._keys[endpoint] = keys.environment_key() or stored
        return stored

    def use_key_until_closing(self, secret: str) -> None:
        self._keys[self.endpoint] = Key(secret, "memory, until Quotetrail closes")

    async def delete_key(self) -> bool:
        self._keys.pop(self.endpoint, None)
        return await in_thread(keys.delete_key, self.endpoint)

    async def client(self) -> "Client":
        endpoint = self.endpoint
        try:
            key = await self.key()
        except KeyringUnavailable as error:
            raise NoKey(f"There is no API key. {error} Enter the key, or set ANTHROPIC_API_KEY.") from error
        if key is None:
            raise NoKey("There is no API key yet. Add one in the window, or with “quotetrail key set”.")
        return await self._client_with(endpoint, key.secret)

    async def refresh_models(self, secret: str | None = None) -> None:
        """Fetch the list of models. With `secret`, this tests a key before it is stored."""
        client = await self._client_with(self.endpoint, secret) if secret else await self.client()
        await self.catalog.refresh(client)

    async def close(self) -> None:
        for client in self._clients.values():
            await client.aclose()

    async def _client_with(self, endpoint: str, secret: str) -> "Client":
        settings = self._settings.for_network()
        identity = (endpoint, secret, settings.workspace_id, settings.proxy)

        if identity not in self._clients:
            # On threads, since they would stall the window. OpenSSL reads certificates while Python imports.
            tls, client_class = await asyncio.gather(in_thread(tls_context), in_thread(_load_client))
            client = await in_thread(
                client_class,
                endpoint,
                secret,
                workspace_id=settings.workspace_id,
                proxy=settings.proxy,
                tls=tls,
            )
            self._clients.setdefault(identity, client)
        return self._clients[identity]


def _load_client() -> type["Client"]:
    from desktop_app.claude.client import Client, warm_up

    warm_up()
    return Client
