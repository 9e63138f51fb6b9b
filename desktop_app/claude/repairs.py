"""Finds other ways to send a conversation that the service has refused. Each is tried at most once."""

from collections.abc import Sequence

from msgspec import structs

from desktop_app.claude.errors import ServiceError
from desktop_app.model.blocks import is_thinking
from desktop_app.model.turn import Setup, Turn, is_in_history

_NO_THINKING = "Claude's earlier thinking was left out."
_AS_TEXT = "earlier answers were sent as plain text with their sources. Your saved copy is unchanged."


def repair(
    error: ServiceError, turn: Turn, setup: Setup, earlier: Sequence[Turn]
) -> tuple[Setup, str] | None:
    """Return the next setup to try and the line that tells the user, or None when nothing is left."""
    depth = len(earlier)
    if error.search_is_disabled and setup.tools and not turn.options.search:
        bare = structs.replace(setup, tools=(), tools_for=turn.options, flat_before=depth)
        return bare, f"Search is turned off for your organisation, so {_AS_TEXT}"
    if not (error.is_about_history or error.context_is_full):
        return None
    if not any(map(is_in_history, earlier[setup.flat_before :])):
        return None
    cause = (
        "The conversation had grown too long" if error.context_is_full else "The service refused the history"
    )
    with_thinking = earlier[max(setup.thinking_from, setup.flat_before) :]
    has_thinking = any(
        is_thinking(each.blocks[kept]) for each in with_thinking for kept in each.replayed or ()
    )
    if has_thinking and not error.is_about_encrypted_values:
        return structs.replace(setup, thinking_from=depth), f"{cause}, so {_NO_THINKING}"
    return structs.replace(setup, flat_before=depth), f"{cause}, so {_AS_TEXT}"
