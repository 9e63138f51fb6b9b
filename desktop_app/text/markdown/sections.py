"""A document's sections: each heading with all that follows it, up to the next of its level or above."""

from desktop_app.text.markdown.tree import Document, Heading


def section_at(document: Document, index: int) -> slice:
    """Return the blocks of the section that holds this block. Those before any heading are a section too."""
    levels = {at: node.level for at, node in enumerate(document) if isinstance(node, Heading)}
    start = max((at for at in levels if at <= index), default=0)
    later = (at for at, level in levels.items() if at > start and level <= levels.get(start, level))
    return slice(start, next(later, len(document)))
