"""The API key: in the OS keyring, one for each endpoint, and never in a file. These calls can block."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from msgspec import Struct

from desktop_app.model.errors import InvalidInput, QuotetrailError

if TYPE_CHECKING:
    from keyring.backend import KeyringBackend

_SERVICE = "Quotetrail"
# Backends that a user may have installed, which would write the key to a plain file or drop it.
_UNSAFE_BACKENDS = ("keyring.backends.fail", "keyring.backends.null", "keyrings.alt")


class KeyringUnavailable(QuotetrailError):
    """There is no keyring, or it stayed locked."""


class Key(Struct, frozen=True):
    secret: str
    kept_in: str
    """Where it came from, to finish the sentence "The key is in …"."""

    def __repr__(self) -> str:
        return f"Key(kept_in={self.kept_in!r})"


def tidy_key(typed: str) -> str:
    secret = typed.strip(" \t\r\n\"'\u00a0\u200b\ufeff")
    if not secret:
        raise InvalidInput("The key is empty.")
    if not (secret.isascii() and secret.isprintable()) or " " in secret:
        raise InvalidInput("That is not a key: it holds spaces or unusual characters. Copy it again.")
    return secret


def environment_key() -> Key | None:
    typed = os.environ.get("ANTHROPIC_API_KEY", "")
    return Key(tidy_key(typed), "the ANTHROPIC_API_KEY variable") if typed.strip() else None


def find_key(endpoint: str) -> Key | None:
    if key := environment_key():
        return key
    with _keyring() as store:
        secret = store.get_password(_SERVICE, endpoint)
        return Key(secret, _described(store)) if secret else None


def store_key(endpoint: str, secret: str) -> Key:
    with _keyring() as store:
        store.set_password(_SERVICE, endpoint, secret)
        return Key(secret, _described(store))


def delete_key(endpoint: str) -> bool:
    """Remove the key from the keyring, and say whether there was one."""
    with _keyring() as store:
        if store.get_password(_SERVICE, endpoint) is None:
            return False
        store.delete_password(_SERVICE, endpoint)
        return True


def _described(store: "KeyringBackend") -> str:
    return f"the system keyring ({store.name})"


@contextmanager
def _keyring() -> Iterator["KeyringBackend"]:
    import keyring
    from keyring.errors import KeyringLocked

    try:
        chosen = keyring.get_keyring()
        stores = getattr(chosen, "backends", [chosen])
        safe = [store for store in stores if not type(store).__module__.startswith(_UNSAFE_BACKENDS)]
        if safe:
            yield safe[0]
            return
    except KeyringLocked as error:
        raise KeyringUnavailable("The system keyring is locked.") from error
    except Exception as error:  # Backends let their own D-Bus and OS errors through.
        raise KeyringUnavailable(f"The system keyring did not answer ({type(error).__name__}).") from error
    raise KeyringUnavailable("This computer has no system keyring to keep a key in.")
