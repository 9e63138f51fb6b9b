"""All the text of an HTML page, menus included: a reader's "main text" loses three quotes in ten."""

from itertools import chain

from msgspec.structs import replace

from desktop_app.evidence.reading.embedded import embedded_texts
from desktop_app.evidence.reading.grid import Grid, TextLine
from desktop_app.evidence.reading.html_asides import asides_in
from desktop_app.evidence.reading.html_layout import Layout, parse
from desktop_app.evidence.reading.plain import page_of
from desktop_app.evidence.reading.publication import publication_in
from desktop_app.evidence.reading.walls import Signs, signs_in
from desktop_app.model.pages.page import LineKind, Page
from desktop_app.text.plain import one_line

_COMPARED = 500  # Each embedded line costs a search of the page. Past this many, repeats are kept.


def read_html(markup: str) -> tuple[Page, Signs]:
    tree = parse(markup)
    blocks = Layout(tree).run()
    heading = tree.css_first("title:not(svg title)")
    title = one_line(heading.text()) if heading else ""
    leading, trailing = embedded_texts(tree)
    lines = chain.from_iterable(block.lines if isinstance(block, Grid) else [block] for block in blocks)
    shown = " ".join(text for _, text in lines)
    seen = {text for text in [title, *leading, *trailing][:_COMPARED] if text in shown}

    def unseen(texts: list[str]) -> list[TextLine]:
        return [(LineKind.EMBEDDED, text) for text in dict.fromkeys(texts) if text not in seen]

    leading = [title, *leading]
    trailing = [text for text in trailing if text not in leading]
    blocks = [*unseen(leading), *blocks, *unseen(trailing)]
    page = page_of(title, blocks)
    asides = asides_in(page, blocks, [one_line(node.text()) for node in tree.css("h1")])
    return replace(page, asides=asides, publication=publication_in(tree)), signs_in(tree, markup)
