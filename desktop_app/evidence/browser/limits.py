"""How much time and room a page gets in the browser."""

from msgspec import Struct


class BrowserLimits(Struct, frozen=True):
    """Times are in seconds, and sizes in bytes."""

    seconds: float = 30
    """For a page's text, not counting the wait for its turn."""
    settle_seconds: float = 12
    """After this, a page that keeps changing is taken as it stands."""
    quiet_seconds: float = 4
    """How long a page that does not show its quotes must stay unchanged before we give up on them."""
    picture_seconds: float = 20
    idle_seconds: float = 30
    """The browser exits when it has had nothing to do for this long."""
    traffic: int = 60_000_000
    """All that a page and its parts may send and receive."""
    size: int = 20_000_000
    """Of the copy."""
    picture_size: int = 8_000_000
