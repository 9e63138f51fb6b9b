"""The width of the chat column. It stands apart so that the composer can line up without loading the pane."""

from desktop_app.ui.theme import px

_WIDEST, _NARROWEST, _MARGIN = 700, 160, 24


def column_width(available: int | None = None) -> int:
    """Return the width of the text in a pane that is `available` wide, or else its greatest width."""
    if available is None:
        return px(_WIDEST)
    return max(px(_NARROWEST), min(px(_WIDEST), available - 2 * px(_MARGIN)))
