"""Merges two edits of one document, block by block. Where both changed a block, both wordings are kept."""

from collections.abc import Callable, Hashable, Sequence
from difflib import SequenceMatcher
from typing import TypeVar

from msgspec.structs import replace

from desktop_app.text.markdown.tree import Document, Listing, Node, Table

T = TypeVar("T", bound=Hashable)


def merged(base: Document, ours: Document, theirs: Document) -> Document:
    """Return `base` with the changes of both sides."""
    return _merged(base, ours, theirs, _merged_node)


def _merged_node(base: Node, ours: Node, theirs: Node) -> Node | None:
    """Merge within a list or a table, so that a clash repeats one item or row and not all of them."""
    if isinstance(base, Listing) and isinstance(ours, Listing) and isinstance(theirs, Listing):
        start = theirs.start if ours.start == base.start else ours.start
        return Listing(_merged(base.items, ours.items, theirs.items), start)
    if isinstance(base, Table) and isinstance(ours, Table) and isinstance(theirs, Table):
        rows = _merged(base.rows, ours.rows, theirs.rows)
        if rows and base.alignments == ours.alignments == theirs.alignments:
            return replace(ours, rows=rows)
    return None


def _merged(
    base: Sequence[T],
    ours: Sequence[T],
    theirs: Sequence[T],
    merge_one: Callable[[T, T, T], T | None] = lambda *_: None,
) -> tuple[T, ...]:
    (our_fates, our_new), (their_fates, their_new) = _changes(base, ours), _changes(base, theirs)
    result: list[T] = []
    for at in range(len(base) + 1):
        result += their_new.get(at, ())
        result += [each for each in our_new.get(at, ()) if each not in their_new.get(at, ())]
        if at == len(base):
            break
        old, our, their = base[at], our_fates[at], their_fates[at]
        if old in (our, their) or our == their:
            kept = [their if our == old else our]
        elif our is not None and their is not None and (both := merge_one(old, our, their)) is not None:
            kept = [both]
        else:
            kept = [their, our]
        result += [each for each in kept if each is not None]
    return tuple(result)


def _changes(base: Sequence[T], edited: Sequence[T]) -> tuple[list[T | None], dict[int, Sequence[T]]]:
    """Return what became of each block of `base`, and the new blocks by the index that they stand before."""
    fates: list[T | None] = [None] * len(base)
    new = {}
    for _, start, end, first, last in SequenceMatcher(None, base, edited, autojunk=False).get_opcodes():
        paired = min(end - start, last - first)
        fates[start : start + paired] = edited[first : first + paired]
        if first + paired < last:
            new[end] = edited[first + paired : last]
    return fates, new
