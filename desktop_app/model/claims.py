"""A claim and its citations, and what is noted beside them, wherever the claim stands."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from msgspec import Struct, field

from desktop_app.model.checks import Check, Copy, Opinion, Review
from desktop_app.model.costs import Cost, total_cost
from desktop_app.model.ids import new_id
from desktop_app.model.sources import Source

Annotation = Check | Review | Opinion | Copy
Annotations = Mapping[str, Annotation] | Mapping[int, Annotation]
ANNOTATIONS: dict[str, type[Annotation]] = {
    "checks": Check,
    "reviews": Review,
    "opinions": Opinion,
    "saved_pages": Copy,
}
"""The field of `ClaimHolder` that keeps each type of annotation."""


class Citation(Struct, frozen=True):
    """One source of a claim, with the words that were quoted from it."""

    claim_id: int
    position: int
    number: int
    source: Source
    quote: str
    """`cited_text` as received. `quotes.display_quote` makes it readable."""
    pdf_page: int | None = None
    """The PDF page that the service names, counted from 0."""

    @property
    def key(self) -> str:
        """Name the citation within its holder."""
        return f"{self.claim_id}.{self.position}"


class Claim(Struct, frozen=True):
    """A statement with its citations. One that has none has no source.

    A holder gives the first three fields, and `CitedText.claims` works out the others, as plain text.
    """

    id: int
    """Unique within the holder, and never changed. In a turn, a cited claim's is the index of its block."""
    markdown: str
    """The words that were cited, as they were written."""
    citations: tuple[Citation, ...]
    statement: str = ""
    """What is reviewed and exported: the whole sentence after its label, as corrected."""
    text: str = ""
    """What is checked: the statement without the parts that other claims answer for."""
    wording: str = ""
    """What a correction replaces: the claim's own part as first written, a line to a paragraph or cell."""
    correction: str = ""


class ClaimHolder(Struct, kw_only=True, dict=True):
    """Something that is saved with claims in it, such as a turn. Annotations lie beside its record."""

    id: str = field(default_factory=new_id)
    is_imported: bool = False
    """It came from someone else's file, so its addresses are never contacted unasked."""
    checks: dict[str, Check] = {}
    """By `Citation.key`."""
    reviews: dict[int, Review] = {}
    opinions: dict[int, Opinion] = {}
    """Both by `Claim.id`."""
    saved_pages: dict[str, Copy] = {}
    """Results that the user saved although they were not cited, by address."""

    @cached_property
    def derived(self) -> dict[str, Any]:
        """Return where views of this holder keep what they have worked out. It is never saved or copied."""
        return {}

    @property
    def opinions_cost(self) -> Cost:
        return total_cost(opinion.cost for opinion in self.opinions.values())

    def annotate(self, values: Annotations) -> None:
        """Change the annotations in memory. `research.annotations` calls this, and saves them too."""
        for key, value in values.items():
            getattr(self, kind_of(value))[key] = value

    def copies(self) -> list[Copy]:
        """List every stored file that this depends on."""
        held: list[Copy | None] = list(self.saved_pages.values())
        for check in self.checks.values():
            held += [check.copy, check.picture, check.recheck.copy if check.recheck else None]
        return [copy for copy in held if copy is not None]


def kind_of(annotation: Annotation) -> str:
    """Name the field that keeps `annotation`."""
    return next(name for name, held in ANNOTATIONS.items() if isinstance(annotation, held))


def claim_of(citation_key: str) -> int:
    """Return the id of the claim that a `Citation.key` names, or -1 if it is no such key."""
    claim_id = citation_key.partition(".")[0]
    return int(claim_id) if claim_id.isdecimal() and len(claim_id) < 20 else -1
