"""A turn without what ties it to one organisation or machine. Applied on the way out and on the way in."""

from typing import Any

from msgspec import structs

from desktop_app.model.passages import Passage
from desktop_app.model.turn import Status, Turn

_OPAQUE_KEYS = ("signature", "container", "file_id")


def portable_turn(turn: Turn) -> Turn:
    """Return the turn without what ties it to an organisation or machine.

    Blocks keep their positions, since checks and reviews hang on them.
    """
    return structs.replace(
        turn,
        blocks=[_without_opaque_values(block) for block in turn.blocks],
        status=Status.INTERRUPTED if turn.status is Status.ANSWERING else turn.status,
        # The next question starts from these options, so a bundle must not steer it.
        options=structs.replace(turn.options, instructions="", read_pages=False, from_sources=False),
        passages=tuple(Passage(each.source, (), None, each.pdf_page) for each in turn.passages),
        is_imported=True,
        setup=None,
        container_id="",
        copied_from=(),
        replayed=None,
        # These can name the endpoint and the request.
        problem=None,
        notes=[],
        revision=0,
    )


def _without_opaque_values(value: Any) -> Any:
    if isinstance(value, list):
        return [_without_opaque_values(item) for item in value]
    if not isinstance(value, dict):
        return value
    if value.get("type") == "redacted_thinking":
        return {"type": "redacted_thinking"}
    return {
        key: _without_opaque_values(item)
        for key, item in value.items()
        if not key.startswith("encrypted_") and key not in _OPAQUE_KEYS
    }
