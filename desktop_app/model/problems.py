"""Why a turn did not end well, sorted by what the user can do next."""

from enum import StrEnum

from msgspec import Struct


class Remedy(StrEnum):
    RETRY = "retry"
    CONTINUE = "continue"
    KEY = "key"  # Add or replace the key.
    ACCOUNT = "account"  # Credit, limits or access: settled in the Claude Console.
    CONNECTION = "connection"  # The endpoint, proxy, certificates or workspace id in Settings.
    SEARCH_OFF = "search_off"
    REMOVE_SITES = "remove_sites"
    OPTIONS = "options"  # Another model, effort, location or site list.
    NEW_CONVERSATION = "new_conversation"


class Problem(Struct, frozen=True, omit_defaults=True):
    message: str
    """What happened and what to do next, in plain sentences."""
    remedy: Remedy = Remedy.RETRY
    request_id: str | None = None
    sites: tuple[str, ...] = ()
    """For `REMOVE_SITES`: the allowed sites that block the crawler."""

    def __str__(self) -> str:
        return f"{self.message} (Request {self.request_id})" if self.request_id else self.message
