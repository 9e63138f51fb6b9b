"""Changes which claims the words and markers of a document belong to."""

from collections.abc import Callable, Mapping

from msgspec.structs import replace

from desktop_app.text.markdown.runs import runs_of
from desktop_app.text.markdown.statements import map_runs
from desktop_app.text.markdown.tree import Document, Inlines, Marker, Text


def claims_in(document: Document) -> list[int]:
    """List the claims that have words or a marker in the document, in reading order."""
    parts = (part for run in runs_of(document) for part in run)
    return list(dict.fromkeys(part.claim for part in parts if part.claim is not None))


def with_claim_ids(document: Document, ids: Mapping[int, int]) -> Document:
    """Give claims their new ids. One that is not in `ids` loses its marker, and its words are plain text."""

    def change(run: Inlines, _: object) -> Inlines:
        parts: list[Text | Marker] = []
        for part in run:
            new = None if part.claim is None else ids.get(part.claim)
            if isinstance(part, Text):
                parts.append(replace(part, claim=new))
            elif new is not None:
                parts.append(Marker(new))
        return tuple(parts)

    return map_runs(document, change)


def with_repeats_renamed(document: Document, new_id: Callable[[int], int]) -> Document:
    """Give a claim a new id wherever it stands again after its marker."""
    ended: set[int] = set()
    renamed: dict[int, int] = {}

    def change(run: Inlines, _: object) -> Inlines:
        parts = list(run)
        for at, part in enumerate(run):
            if part.claim is not None and part.claim in ended:
                if part.claim not in renamed:
                    renamed[part.claim] = new_id(part.claim)
                parts[at] = replace(part, claim=renamed[part.claim])
            if isinstance(part, Marker):
                ended.add(part.claim)
                renamed.pop(part.claim, None)
        return tuple(parts)

    return map_runs(document, change)
