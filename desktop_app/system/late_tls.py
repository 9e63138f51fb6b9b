"""Keeps OpenSSL out of the process until a connection needs it. It takes 4 MB, and slows every start.

asyncio imports `ssl` at once if it can, and works without it if it cannot.
"""

import importlib
import sys


def load_asyncio_without_tls() -> None:
    if "ssl" not in sys.modules:
        sys.modules["ssl"] = None  # type: ignore[assignment]
        try:
            importlib.import_module("asyncio")
        finally:
            del sys.modules["ssl"]


def give_asyncio_tls() -> None:
    """Let `asyncio.open_connection` take a TLS context after all."""
    protocol = importlib.import_module("asyncio.sslproto")
    if protocol.ssl is None:
        importlib.reload(protocol)
