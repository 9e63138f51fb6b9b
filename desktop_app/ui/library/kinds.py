"""The kinds of entry that the library lists. Controllers declare them; the list and header only read them."""

from collections.abc import Awaitable, Callable, Collection, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING

from desktop_app.model.conversation import Hit

if TYPE_CHECKING:
    from desktop_app.formats.export import Part

Act = Callable[[str], Awaitable[object]]
"""Does something to the entry with this id."""


@dataclass(frozen=True)
class Deletion:
    """The steps of deleting an entry in a way that can briefly be undone."""

    hide: Act
    unhide: Act
    erase: Callable[[Collection[str]], Awaitable[object]]
    what_stays: Callable[[Collection[str]], Awaitable[str]] | None = None
    """Says what other entries still hold of these, if anything."""


@dataclass(frozen=True)
class EntryKind:
    """How one kind of entry looks, and what can be done with it. What is None is not offered."""

    name: str
    """As `Summary.kind` has it. `library/listing.py` has the query that lists it."""
    icon: str
    open: Act
    _: KW_ONLY
    rename: Callable[[str, str], Awaitable[object]] | None = None
    move: Callable[[str, str | None], Awaitable[object]] | None = None
    pin: Callable[[str, bool], Awaitable[object]] | None = None
    export: Act | None = None
    part: "Callable[[str], Awaitable[Part]] | None" = None
    """Gives the entry as part of an export, so that several go into one file."""
    delete: Deletion | Act | None = None
    """A plain function asks first, since nothing will undo it."""
    open_hit: Callable[[Hit], Awaitable[object]] | None = None
    """Opens the entry where a search matched."""
    more: Callable[[str], Mapping[str, Callable[[], object]]] | None = None
    """Gives further items for the entry's menu."""


class EntryKinds(dict[str, EntryKind]):
    """Every kind of one window, by name. Entries of any other kind are not listed."""

    def add(self, *kinds: EntryKind) -> None:
        self.update({kind.name: kind for kind in kinds})
