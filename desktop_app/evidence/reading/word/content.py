"""What a Word file shows, with the formatting that bears on its meaning."""

from collections.abc import Iterator, Sequence

from msgspec import Struct


class RunStyle(Struct, frozen=True, gc=False):
    """How a run is set, once its styles and its own settings are put together."""

    bold: bool = False
    italic: bool = False
    raised: bool = False
    lowered: bool = False
    struck: bool = False
    hidden: bool = False
    font: str = ""


class WordRun(Struct, frozen=True, gc=False):
    """Text with one look. Neighbours that are alike have been joined, and hidden ones left out."""

    text: str
    look: RunStyle = RunStyle()
    link: str = ""
    """The address that it leads to, or `#name` for a bookmark."""
    note: str = ""
    """For a note's mark, which has no text, its key in `WordDocument.notes`."""
    is_equation: bool = False


class WordParagraph(Struct, frozen=True):
    runs: list[WordRun]
    style: str = ""
    """The style's name in lower case, such as `heading 1` or `quote`."""
    heading_level: int | None = None
    """Counted from 1."""
    list_level: int | None = None
    """Counted from 0."""
    number: str = ""
    """As Word draws it, such as `7.1` or `(a)`. Empty for a bullet."""


class TableCell(Struct):
    """A cell. As in HTML, places that a merged cell covers get no cell of their own."""

    blocks: "list[Block]"
    columns: int = 1
    rows: int = 1
    is_header: bool = False


class WordTable(Struct, frozen=True):
    rows: list[list[TableCell]]


Block = WordParagraph | WordTable


class Note(Struct, frozen=True):
    mark: str
    """As it stands in the text, such as `2` or `iv`."""
    blocks: list[Block]


class WordDocument(Struct, frozen=True):
    blocks: list[Block]
    """A text box follows the paragraph that holds it."""
    notes: dict[str, Note]
    """Footnotes and endnotes, in the order of their marks."""
    headers: list[Block]
    footers: list[Block]


def paragraphs_in(blocks: Sequence[Block]) -> Iterator[WordParagraph]:
    """Yield every paragraph in reading order, those in tables too."""
    for block in blocks:
        if isinstance(block, WordParagraph):
            yield block
        else:
            for row in block.rows:
                for cell in row:
                    yield from paragraphs_in(cell.blocks)
