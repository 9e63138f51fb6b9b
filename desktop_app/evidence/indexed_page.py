"""One page under examination. Each step is done when it is first needed, and kept."""

from functools import cached_property

from msgspec.structs import replace

from desktop_app.evidence.claims.page_claims import PageClaims
from desktop_app.evidence.claims.report import Examined
from desktop_app.evidence.matching.finder import QuoteFinder, QuoteMatch
from desktop_app.evidence.matching.pieces import QuotePart, split_quote
from desktop_app.evidence.page_figures import PageFigures
from desktop_app.evidence.reading import ExtractedPage, extractions_of, read_page
from desktop_app.evidence.reading.html_doubles import Extraction
from desktop_app.model.checks import Difference, Finding, Reason, Unreadable, Verdict
from desktop_app.model.pages.page import Page, PageFile
from desktop_app.text.marks import live_text
from desktop_app.text.plain import one_line
from desktop_app.text.sentences import sentence_breaks
from desktop_app.text.spans import Span

_CONTEXT = 400


class IndexedPage:
    """A page with the indexes that find quotes and figures in it. Each is built on first use."""

    def __init__(self, file: PageFile) -> None:
        self.file = file

    @property
    def page(self) -> Page:
        return self._reading().page

    @property
    def obstacle(self) -> Reason | None:
        return self._reading().obstacle

    @cached_property
    def _claims(self) -> PageClaims:
        return PageClaims(self.page, PageFigures(live_text(self.page.text)))

    def examine(self, quote: str, pdf_page: int | None, claim: str, question: str) -> Examined:
        """Look for the quote, and hold the claim against the passage that it leads to."""
        finding = replace(self.look_for(quote, pdf_page), publication=self.page.publication)
        if finding.verdict is Verdict.FOUND and split_quote(quote)[-1].trails_off:
            rest = _rest_of_sentence(self.page.text, finding.spans[-1][1])
            finding = replace(finding, whole_quote=one_line(f"{finding.passage}{rest}"))
        report = self._claims.examine(claim, question, finding.spans)
        if self.obstacle and not finding.spans:  # A wall's own words say nothing of the claim.
            report = replace(report, clashes=(), closest=())
        return Examined(finding, report, self.obstacle is None)

    def look_for(self, quote: str, pdf_page: int | None) -> Finding:
        starts = self.page.pdf_page_starts
        pieces = split_quote(quote)
        if not pieces:
            return Finding(Verdict.UNCHECKED, Reason.EMPTY_QUOTE)
        begin = starts[pdf_page] if pdf_page is not None and 0 <= pdf_page < len(starts) else 0
        near = self._finder.find(pieces, begin)
        if not (near and near.is_exact):
            near = self._as_extracted(pieces) or near
        if near and near.is_exact:
            return self._finding(Verdict.FOUND, near.spans)
        # Words that a walled page merely lacks may be behind the wall.
        # A PDF's unread pages hide no words of a sentence that was read.
        is_in_pdf = self.obstacle is Reason.SCANNED and near is not None
        is_replaced = near and any(each.quoted and each.on_page for each in near.differences)
        if self.obstacle and not (is_in_pdf or is_replaced):
            return Finding(Verdict.UNCHECKED, self.obstacle)
        if near:
            return self._finding(Verdict.CHANGED, near.spans, near.differences)
        return Finding(Verdict.ABSENT)

    def _as_extracted(self, pieces: list[QuotePart]) -> QuoteMatch | None:
        """Find a quote that has the page's ruby readings in it, or its formulas twice."""
        for extraction, finder in self._extractions:
            found = finder.exactly(pieces)
            if found and found.is_exact:
                shown = split_quote(" … ".join(map(extraction.as_shown, found.spans)))
                if shown and (match := self._finder.find(shown)) and match.is_exact:
                    return match
        return None

    @cached_property
    def _extractions(self) -> list[tuple[Extraction, QuoteFinder]]:
        return [(each, QuoteFinder(each.page)) for each in extractions_of(self.file)]

    def _reading(self) -> ExtractedPage:
        if isinstance(self._outcome, Reason):
            raise Unreadable(self._outcome)
        return self._outcome

    @cached_property
    def _outcome(self) -> ExtractedPage | Reason:
        try:
            return read_page(self.file)
        except Unreadable as error:
            return error.reason

    @cached_property
    def _finder(self) -> QuoteFinder:
        return QuoteFinder(self.page, self._reading().margins)

    def _finding(
        self, verdict: Verdict, spans: list[Span], differences: tuple[Difference, ...] = ()
    ) -> Finding:
        page = self.page
        start, end = spans[0][0], spans[-1][1]
        return Finding(
            verdict,
            spans=tuple(spans),
            passage=page.passage(spans),
            before=_context_before(page.text, start),
            after=_context_after(page.text, end),
            pdf_page=page.pdf_page_at(start) if page.pdf_page_starts else None,
            differences=differences,
        )


def _rest_of_sentence(text: str, end: int) -> str:
    """Return the text from `end` to the end of its sentence, or as much as is in reach."""
    latest = end + _CONTEXT
    gap = next((gap for gap in sentence_breaks(text, max(end - 3, 0), latest) if gap[1] >= end), None)
    if gap or latest >= len(text):
        return text[end : gap[0] if gap else latest]
    return text[end:latest].rpartition(" ")[0] + "…"


def _context_before(text: str, start: int) -> str:
    """Return the text that leads up to `start`, from the beginning of a sentence if one is in reach."""
    if start <= _CONTEXT:
        return text[:start]
    earliest = start - _CONTEXT
    gap = next(sentence_breaks(text, earliest, start), None)
    return text[gap[1] if gap else earliest : start]


def _context_after(text: str, end: int) -> str:
    """Return the text that follows `end`, up to the end of a sentence if one is in reach."""
    latest = end + _CONTEXT
    if latest > len(text):
        return text[end:]
    gaps = list(sentence_breaks(text, end + 1, latest))
    return text[end : gaps[-1][0] if gaps else latest]
