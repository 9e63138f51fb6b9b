"""Writes a document's words as they are, with Markdown's signs for its headings, lists and tables."""

from textwrap import indent

from desktop_app.text.markdown.runs import words_of
from desktop_app.text.markdown.tree import Code, Document, Heading, Listing, Node, Paragraph, Quote, Table


def outline_text(document: Document, between: str = "\n\n") -> str:
    """Return the text for a program or a model to read. It has no markers, no styles and no escapes."""
    return between.join(filter(None, map(_node_text, document)))


def _node_text(node: Node) -> str:
    match node:
        case Paragraph():
            return words_of(node.inlines)
        case Heading():
            return f"{'#' * node.level} {words_of(node.inlines)}"
        case Code():
            return f"```{node.language}\n{words_of(node.inlines).rstrip()}\n```"
        case Quote():
            return indent(outline_text(node.children), "> ", lambda _: True)
        case Listing():
            lines = []
            for at, item in enumerate(node.items):
                sign = "- " if node.start is None else f"{node.start + at}. "
                lines.append(sign + indent(outline_text(item, "\n"), " " * len(sign)).lstrip())
            return "\n".join(lines)
        case Table():
            head, *rows = [[" ".join(words_of(cell).split()) for cell in row] for row in node.rows]
            return "\n".join(f"| {' | '.join(row)} |" for row in (head, ["---"] * len(head), *rows))
    return "---"
