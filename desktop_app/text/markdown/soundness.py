"""Says whether a tree from someone else's file is one that the parser or the editor could have made."""

from desktop_app.text.markdown.runs import runs_of
from desktop_app.text.markdown.tree import Document, Heading, Listing, Quote, Table, Text
from desktop_app.text.plain import web_link

_DEEPEST = 40


def is_sound(document: Document) -> bool:
    if not _has_sound_shape(document, _DEEPEST):
        return False
    parts = (part for run in runs_of(document) for part in run)
    return all(part.link is None or web_link(part.link) for part in parts if isinstance(part, Text))


def _has_sound_shape(document: Document, depth_left: int) -> bool:
    for node in document:
        match node:
            case Quote():
                is_fit = depth_left > 0 and _has_sound_shape(node.children, depth_left - 1)
            case Listing():
                is_fit = depth_left > 0 and bool(node.items) and 0 <= (node.start or 0) < 10**9
                is_fit = is_fit and all(_has_sound_shape(item, depth_left - 1) for item in node.items)
            case Table():
                is_fit = bool(node.alignments) and {len(row) for row in node.rows} == {len(node.alignments)}
            case Heading():
                is_fit = 1 <= node.level <= 6
            case _:
                is_fit = True
        if not is_fit:
            return False
    return True
