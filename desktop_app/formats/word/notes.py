"""The footnotes of a Word file, and the appendix that refers to them by number."""

import re
from collections.abc import Iterator

from desktop_app.formats import appendix
from desktop_app.formats.evidence import Evidence
from desktop_app.formats.footnotes import Footnotes, footnoted
from desktop_app.formats.report import Report
from desktop_app.formats.word.clippings import Clippings
from desktop_app.formats.word.markup import (
    BOLD,
    Links,
    paragraph,
    plain_paragraph,
    remark_runs,
    run,
    spaced,
    styled,
)

_KEEP = "<w:keepNext/>"
_ENDS_IN_A_FIGURE = re.compile(r"(?:[\d¼-¾]|[mb]illion|bn)\S*(?:\s\S{1,4})?(?<![.,;:!?”’。])$")
_FIGURE_AND_UNIT = 24


class Notes:
    """Collects the footnotes as the body refers to them."""

    def __init__(self, text_width: int) -> None:
        self.clippings = Clippings(text_width)
        self.written: list[str] = []
        self.links = Links()
        self._wording = Footnotes()
        self._numbers: dict[str, int] = {}

    def references(self, cited: tuple[Evidence, ...], after: str) -> str:
        """Add the footnotes of a claim, and return the raised numbers that go `after` some words.

        After a figure or its unit they get brackets, or `450 km` and note 2 would be an area.
        """
        numbers = {(each.source_key, each.pdf_page): self._add(each) for each in footnoted(cited)}
        self._numbers.update({each.id: numbers[each.source_key, each.pdf_page] for each in cited})
        marks = (styled(f'<w:footnoteReference w:id="{n}"/>', "FootnoteReference") for n in numbers.values())
        raised = run(",", "FootnoteReference").join(marks)
        if raised and _ENDS_IN_A_FIGURE.search(after[-_FIGURE_AND_UNIT:]):
            return run("[", "FootnoteReference") + raised + run("]", "FootnoteReference")
        return raised

    def appendix(self, report: Report) -> Iterator[str]:
        """Write the evidence appendix, if the report has one. Call this after the body is written."""
        for at, (heading, entries) in enumerate(appendix.parts(report)):
            if not at:
                yield plain_paragraph("Heading1", appendix.TITLE, "<w:pageBreakBefore/>")
                yield plain_paragraph("Byline", appendix.PREFACE, _KEEP)
            if heading:
                yield plain_paragraph("Heading2", heading)
            for entry in entries:
                yield plain_paragraph("EvidenceClaim", entry.claim)
                for evidence in entry.cited:
                    yield from self._evidence(evidence)
                if entry.remarks:
                    yield paragraph("EvidenceText", remark_runs(entry.remarks))

    def _evidence(self, evidence: Evidence) -> Iterator[str]:
        number = self._numbers.get(evidence.id)
        label = run(f"Note {number}.", looks=BOLD) if number else ""
        name = run(appendix.source_label(evidence), rtl=False)
        yield paragraph("EvidenceText", spaced([label, name]), _KEEP)
        yield from (plain_paragraph("EvidenceQuote", line, _KEEP) for line in appendix.quotations(evidence))
        yield self.clippings.paragraphs(evidence.clipping)
        yield paragraph("EvidenceText", remark_runs(appendix.findings(evidence)))

    def _add(self, evidence: Evidence) -> int:
        number, note = len(self.written) + 1, self._wording.next(evidence)
        parts = [
            styled("<w:footnoteRef/>", "FootnoteReference"),
            run(note.name, rtl=False),
            self.links.address(note.link),
            run(note.access),
        ]
        text = paragraph("FootnoteText", spaced(parts))
        self.written.append(f'<w:footnote w:id="{number}">{text}</w:footnote>')
        return number
