"""Works out the wordings that a claim's card sets side by side, and which of their words differ."""

import re
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher

from msgspec import Struct

from desktop_app.model.checks import Finding, Verdict
from desktop_app.model.claims import Citation, Claim, ClaimHolder
from desktop_app.model.quotes import display_quote
from desktop_app.model.standing import check_of, opinion_of, support_of
from desktop_app.text.plain import one_line, shorten
from desktop_app.text.spans import Span
from desktop_app.ui.panel.remarks import claim_words

_LONGEST = 2000
_LONGEST_FROM_PAGE = 600
_MOST_PAGE_WORDINGS = 2
_WORD = re.compile(r"\S*[^\s.,;:]")
_MOST_WORDS_CHANGED = 0.4
"""Beyond this share of a claim's words, the sentence is another one, and marks would only be noise."""


class Wording(Struct, frozen=True):
    """What the page, the quote or the claim says."""

    label: str
    words: str
    marks: tuple[Span, ...] = ()
    is_source: bool = False
    links: tuple[Span, ...] = ()
    """Where each of the claim's `FigurePlace`s stands in these words."""


class FigurePlace(Struct, frozen=True):
    """Where one of a claim's figures is on one of its pages."""

    figure: str
    in_claim: Span
    citation: Citation
    on_page: Span


def figure_places(holder: ClaimHolder, claim: Claim, shown: Citation | None) -> list[FigurePlace]:
    """List the figures that lead somewhere, to the `shown` source if they can. A rival figure is a place."""
    words, places = shorten(claim_words(claim), _LONGEST), dict[Span, FigurePlace]()
    for citation in sorted(claim.citations, key=lambda each: each != shown):
        finding = check_of(holder, citation).finding
        for check in finding.figures:
            rival = next((each.span for each in finding.conflicts if check.figure in each.claim), None)
            on_page, in_claim = rival or check.span, _find(words, check.figure, _own_start(claim))
            if on_page and in_claim:
                places.setdefault(in_claim, FigurePlace(check.figure, in_claim, citation, on_page))
    return [places[span] for span in sorted(places)]


def wordings_of(holder: ClaimHolder, claim: Claim, citation: Citation | None) -> list[Wording]:
    """List what the source says and then what the claim says, with the words that differ marked."""
    words = shorten(claim_words(claim), _LONGEST)
    sources: list[Wording] = []
    marks: list[Span] = []
    if citation:
        finding = check_of(holder, citation).finding
        sources, marks = _against_conflicts(finding, words, _own_start(claim))
        if not sources and (sentence := doubting_sentence(holder, claim)):
            sources, marks = _against_sentence(sentence, words)
        sources = sources or _quoted(finding, citation)
        in_conflict = "\n".join(conflict.claim for conflict in finding.conflicts)
        missing = (*finding.missing_figures, *finding.missing_names, *finding.missing_words)
        lacking = [each for each in missing if not _find(in_conflict, each)]
        marks += _find_all(words, lacking, _own_start(claim))
    links = tuple(place.in_claim for place in figure_places(holder, claim, citation))
    own = [Wording("Yours" if claim.correction else "Claim", words, tuple(marks), links=links)]
    if claim.correction:
        own.append(Wording("Before", shorten(claim.wording, _LONGEST_FROM_PAGE)))
    return [*sources, *own]


def doubting_sentence(holder: ClaimHolder, claim: Claim) -> str:
    """Return the page's sentence on which the second opinion doubts the claim, if it does."""
    opinion = opinion_of(holder, claim.id)
    return (
        one_line(opinion.sentence)
        if opinion and support_of(Finding(Verdict.FOUND), opinion).is_doubted
        else ""
    )


def _against_conflicts(finding: Finding, words: str, own_start: int) -> tuple[list[Wording], list[Span]]:
    by_sentence: dict[str, list[Span]] = {}
    marks: list[Span] = []
    for conflict in finding.conflicts:
        page_words = one_line(conflict.page)
        sentence, start, as_written = _sentence_at(finding, conflict.span) or (page_words, 0, page_words)
        in_claim, in_page = _differing(conflict.claim, page_words)
        if found := _find(words, conflict.claim, own_start):
            marks += _shifted(in_claim, found[0]) or [found]  # Where the page only adds a word, mark it all.
        # A table's cell may lack the unit that the conflict adds from its heading.
        on_page = in_page if in_page and as_written == page_words else [(0, len(as_written))]
        by_sentence.setdefault(sentence, []).extend(_shifted(on_page, start))
    sources = [_from_page("Page", sentence, spans) for sentence, spans in by_sentence.items()]
    return sources[:_MOST_PAGE_WORDINGS], marks


def _against_sentence(sentence: str, words: str) -> tuple[list[Wording], list[Span]]:
    in_claim, in_page = _differing(words, sentence)
    if len(in_claim) > _MOST_WORDS_CHANGED * len(words.split()):
        in_claim, in_page = [], []
    return [_from_page("Page", sentence, in_page)], in_claim


def _quoted(finding: Finding, citation: Citation) -> list[Wording]:
    quote = one_line(finding.whole_quote or display_quote(citation.quote))
    if finding.verdict is Verdict.CHANGED and finding.passage:
        passage, changes = one_line(finding.passage), finding.differences
        return [
            _from_page("Page", passage, _find_all(passage, (each.on_page for each in changes))),
            Wording("Quote", quote, tuple(_find_all(quote, (each.quoted for each in changes)))),
        ]
    if finding.verdict is Verdict.FOUND and "](" in quote and finding.passage:
        quote = one_line(
            finding.passage
        )  # The service quotes a link as Markdown, which the page does not show.
    sources = [_from_page("Page" if finding.verdict is Verdict.FOUND else "Quote", quote)] if quote else []
    if finding.verdict is not Verdict.FOUND and finding.closest:
        sources.append(_from_page("Closest", one_line(finding.closest[0].text)))
    return sources


def _from_page(label: str, words: str, marks: Iterable[Span] = ()) -> Wording:
    """Put the words in quotation marks. Long ones are cut around the first mark."""
    spans = sorted(marks)
    start = max(spans[0][0] - _LONGEST_FROM_PAGE // 2, 0) if spans and len(words) > _LONGEST_FROM_PAGE else 0
    end = start + _LONGEST_FROM_PAGE
    opening, closing = "“…" if start else "“", "…”" if end < len(words) else "”"
    kept = _shifted((span for span in spans if span[1] <= end), len(opening) - start)
    return Wording(label, f"{opening}{words[start:end]}{closing}", tuple(kept), is_source=True)


def _sentence_at(finding: Finding, span: Span) -> tuple[str, int, str] | None:
    """Return the sentence that holds `span`, where the span starts in it, and the span's own words."""
    known = [(sentence.span[0], sentence.text) for sentence in finding.closest]
    if finding.passage and finding.spans:
        around_quote = f"{finding.before}{finding.passage}{finding.after}"
        known.append((finding.spans[0][0], finding.passage))
        known.append((finding.spans[0][0] - len(finding.before), around_quote))
    for offset, text in known:
        start, end = span[0] - offset, span[1] - offset
        if 0 <= start < end <= len(text):
            before, words, after = (_spaced(part) for part in (text[:start], text[start:end], text[end:]))
            return before.lstrip() + words + after.rstrip(), len(before.lstrip()), words
    return None


def _spaced(text: str) -> str:
    return re.sub(r"\s+", " ", text.replace("\t", " · "))


def _differing(ours: str, theirs: str) -> tuple[list[Span], list[Span]]:
    """Return the words of each text that the other lacks at that place."""
    our_words, their_words = list(_WORD.finditer(ours)), list(_WORD.finditer(theirs))
    left, right = ([word[0].casefold() for word in words] for words in (our_words, their_words))
    in_ours: list[Span] = []
    in_theirs: list[Span] = []
    for change, start, end, their_start, their_end in SequenceMatcher(None, left, right).get_opcodes():
        if change != "equal":
            in_ours += [word.span() for word in our_words[start:end]]
            in_theirs += [word.span() for word in their_words[their_start:their_end]]
    return in_ours, in_theirs


def _own_start(claim: Claim) -> int:
    """Return where the claim's own words begin in its statement, which may hold other claims too."""
    return max(claim.statement.find((claim.correction or claim.wording).partition("\n")[0]), 0)


def _find(text: str, words: str, start: int = 0) -> Span | None:
    """Find `words` from `start`, or else anywhere. `5%` is no part of `15%`."""
    pattern = re.compile(rf"(?<![A-Za-z\d])(?<!\d[.,]){re.escape(one_line(words))}(?![A-Za-z\d])(?![.,]\d)")
    found = pattern.search(text, start) or pattern.search(text)
    return found.span() if found and found[0] else None


def _find_all(text: str, phrases: Iterable[str], start: int = 0) -> Iterator[Span]:
    return filter(None, (_find(text, words, start) for words in phrases))


def _shifted(spans: Iterable[Span], by: int) -> list[Span]:
    return [(start + by, end + by) for start, end in spans]
