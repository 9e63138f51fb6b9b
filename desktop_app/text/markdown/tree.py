"""The shape of a parsed answer, and of a memo, which is stored in this form: no name here may change."""

from typing import Literal

from msgspec import Struct


class Text(Struct, frozen=True, tag=True, omit_defaults=True):
    text: str
    """May hold `\\n`, which is a line break."""
    bold: bool = False
    italic: bool = False
    code: bool = False
    struck: bool = False
    link: str | None = None
    """Only ever `http` or `https`."""
    claim: int | None = None
    """The `Claim.id` that this text is part of."""
    corrected: bool = False
    """The analyst put these words in place of others."""


class Marker(Struct, frozen=True, tag=True, omit_defaults=True):
    """The end of a claim. It is shown as a number for each of the claim's citations, or as `no source`."""

    claim: int
    unsourced: bool = False


Inlines = tuple[Text | Marker, ...]
Alignment = Literal["left", "center", "right"]


class Paragraph(Struct, frozen=True, tag=True, omit_defaults=True):
    inlines: Inlines


class Heading(Struct, frozen=True, tag=True, omit_defaults=True):
    level: int
    inlines: Inlines


class Code(Struct, frozen=True, tag=True, omit_defaults=True):
    inlines: Inlines
    language: str = ""


class Quote(Struct, frozen=True, tag=True, omit_defaults=True):
    children: "tuple[Node, ...]"


class Listing(Struct, frozen=True, tag=True, omit_defaults=True):
    items: "tuple[tuple[Node, ...], ...]"
    start: int | None = None
    """The first number, or None for bullets."""


class Table(Struct, frozen=True, tag=True, omit_defaults=True):
    alignments: tuple[Alignment, ...]
    rows: tuple[tuple[Inlines, ...], ...]
    """The first is the header. Every row has one cell for each alignment."""


class Rule(Struct, frozen=True, tag=True, omit_defaults=True):
    pass


Node = Paragraph | Heading | Code | Quote | Listing | Table | Rule
Document = tuple[Node, ...]
