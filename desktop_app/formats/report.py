"""A selection made ready to write. What is said and what is left out is decided here, for all formats."""

from collections.abc import Iterable, Iterator
from datetime import datetime

from msgspec import Struct, structs

from desktop_app.formats import privacy
from desktop_app.formats.selection import Selection
from desktop_app.model import check_wording
from desktop_app.model.check_wording import Remark, Standing
from desktop_app.model.checks import Check, Copy, Decision, Finding, Recheck, Review, Support
from desktop_app.model.cited_text import CitedAnswer, CitedText
from desktop_app.model.claims import Citation, Claim
from desktop_app.model.page import Clipping
from desktop_app.model.page_age import PageAge
from desktop_app.model.publication import NOT_STATED, Publication
from desktop_app.model.quotes import display_quote, link_to_quote
from desktop_app.model.searches import Search
from desktop_app.model.turn import Turn
from desktop_app.text.markdown.runs import text_of
from desktop_app.text.markdown.statements import map_runs
from desktop_app.text.markdown.tree import Document, Heading, Inlines, Marker, Text
from desktop_app.text.plain import day_label, one_line, printable, shorten, web_link

_UNTITLED = "Untitled"
_LONGEST_WORDING = 600
_UNRESOLVED = Remark(Standing.UNCHECKED, "Not checked: this citation names no address.")


class Evidence(Struct, frozen=True, kw_only=True):
    """One citation, with all that may be shown of it."""

    id: str
    """Unique within the report, and safe in an address or attribute."""
    number: int
    source_key: str
    site: str
    title: str
    address: str
    """As the service gave it, or the name of a document. Only `link` is fit to follow."""
    link: str | None
    publication: Publication
    """What the page states about itself. `age` is only the search engine's guess."""
    age: PageAge
    accessed: datetime
    claim: str
    cited_text: str
    """The quote as the service gave it, or completed from our copy if that was cut short."""
    withheld: bool
    finding: Finding
    copy: Copy | None
    pdf_page: int | None
    support: Support
    standing: Standing
    checks: tuple[Remark, ...]
    corrected: tuple[Remark, ...]
    decision: Decision | None
    note: str
    clipping: Clipping | None = None
    """The passage as it stands in its PDF or picture, if the user asked for that."""
    is_labelled: bool = True
    """Whether its marker tells how the claim stands. In a finished document it does not."""
    is_unresolved: bool = False
    """An outside report cited it by a mark that names no address."""
    was_searched: bool = True
    """Whether Claude saw the page on the day of `accessed`, even if we have no copy."""

    @property
    def page_wording(self) -> str:
        """Return what the page says on the claim: where it differs, the passage, or the closest sentence."""
        finding = self.finding
        differing = [
            sentence.text
            for sentence in finding.closest
            if any(conflict.page in sentence.text for conflict in finding.conflicts)
        ]
        closest = [] if finding.resembles_nothing else [sentence.text for sentence in finding.closest]
        return shorten(next(filter(None, [*differing, finding.passage, *closest]), ""), _LONGEST_WORDING)

    @property
    def quote(self) -> str:
        return display_quote(self.cited_text)

    @property
    def quotation(self) -> str:
        """Return the quote in quotation marks with its PDF page, or why there is none."""
        if self.withheld:
            return privacy.WITHHELD
        page = "" if self.pdf_page is None else f" (page {self.pdf_page + 1})"
        return f"“{self.quote}”{page}" if self.quote else ""

    @property
    def quote_link(self) -> str | None:
        return link_to_quote(self.link, self.cited_text, self.pdf_page)

    @property
    def flag(self) -> str:
        """Return the word that goes beside the marker of a claim that should not be read as it stands."""
        return self.standing.value if self.standing in (Standing.DOUBTED, Standing.REJECTED) else ""

    @property
    def label(self) -> str:
        """Return the marker's words, as in `2` or `2: rejected`."""
        return f"{self.number}: {self.flag}" if self.flag else str(self.number)

    @property
    def dates(self) -> str:
        """Give the page's credit and dates, as in `Gridwire, published 4 Mar 2021. Accessed 2 Jan 2027.`

        The search engine's age is given only where the page states no date. The names are the page's text.
        """
        age = f"Page age: {self.age.fixed_label()}." if self.link and not self.publication.date else ""
        return " ".join(filter(None, (self.publication.credit, age, f"Accessed {day_label(self.accessed)}.")))

    @property
    def provenance(self) -> Remark | None:
        """Say how the copy was got, as in `Copy supplied by the analyst, 2 Jan 2027.`"""
        if self.copy is None:
            return None
        origin = check_wording.origin_label(self.copy, "the analyst")
        return Remark(Standing.PLAIN, f"{origin[0].upper()}{origin[1:]}, {day_label(self.copy.taken_at)}.")

    @property
    def remarks(self) -> list[Remark]:
        """List what was checked and in which copy, then what the analyst made of it."""
        got = [self.provenance] if self.provenance else []
        return [*self.checks, *got, *self.review_remarks]

    @property
    def review_remarks(self) -> list[Remark]:
        """List the analyst's correction, decision and note, which all the claim's citations share."""
        return [*self.corrected, *check_wording.review_remarks(Review(self.decision, self.note))]


class Unsourced(Struct, frozen=True, kw_only=True):
    """A statement of fact that cites nothing."""

    claim_id: int
    claim: str
    checks: tuple[Remark, ...]
    decision: Decision | None
    note: str

    @property
    def remarks(self) -> list[Remark]:
        return [*self.checks, *check_wording.review_remarks(Review(self.decision, self.note))]


class Section(Struct, frozen=True, kw_only=True):
    """One cited text, with the question that it answers if it has one."""

    text: CitedText
    question: str
    document: Document
    by_claim: dict[int, tuple[Evidence, ...]]
    unsourced: tuple[Unsourced, ...]
    unfinished: str | None
    tally: str
    is_finished: bool = False

    @property
    def evidence(self) -> list[Evidence]:
        return [each for cited in self.by_claim.values() for each in cited]

    def heading_offset(self, above: int) -> int:
        """Return what to add to the heading levels, so that the highest comes just below `above`."""
        levels = (node.level for node in self.document if isinstance(node, Heading))
        return above + 1 - min(levels, default=1)

    @property
    def byline(self) -> str:
        """Say when the text was written and, for an answer, by which model."""
        day = day_label(self.text.written_at)
        if self.turn:
            return f"Asked {day} · {one_line(self.turn.model)}"
        return day if self.is_finished else f"Written {day}"

    @property
    def turn(self) -> Turn | None:
        """Return the turn, if the text is an answer. Only answers have a place in the search log."""
        return self.text.turn if isinstance(self.text, CitedAnswer) else None

    @property
    def searches(self) -> tuple[Search, ...]:
        return _searches_of(self.text)


class Chapter(Struct, frozen=True):
    """One part of the selection, such as a conversation. Source numbers hold within it."""

    title: str
    sections: tuple[Section, ...]


class Report(Struct, frozen=True):
    title: str
    chapters: tuple[Chapter, ...]
    is_finished: bool = False
    """Whether it is a memo by itself, whose body holds its author's words and nothing of ours."""
    has_appendix: bool = True
    has_comments: bool = False
    template: str = ""

    def sections(self) -> Iterator[tuple[Chapter, Section]]:
        return ((chapter, section) for chapter in self.chapters for section in chapter.sections)

    def outline(self) -> Iterator[tuple[int, str, Section | None]]:
        """List the headings below the title, with their level from 1 and the text that follows each.

        A heading is empty where it would only repeat the one above it.
        """
        is_project = [chapter.title for chapter in self.chapters] != [self.title]
        for chapter in self.chapters:
            above = chapter.title if is_project else self.title
            if is_project:
                yield 1, chapter.title, None
            for section in chapter.sections:
                repeats = section is chapter.sections[0] and one_line(section.question) == above
                yield 1 + is_project, "" if repeats else section.question, section


def build_report(selection: Selection, suffix: str = ".html") -> Report:
    """Make a selection ready to write in the format that `suffix` names."""
    is_finished = selection.memo is not None
    title = one_line(selection.title) or _UNTITLED
    chapters = []
    for at, part in enumerate(selection.parts, 1):
        sections = tuple(
            build_section(
                text,
                name=f"{at}-{position}",
                with_notes=selection.with_notes,
                with_attachments=selection.with_attachments,
                finished_as=title if is_finished else None,
            )
            for position, text in enumerate(part.texts, 1)
        )
        if selection.clippings:
            sections = tuple(_with_clippings(section, selection.clippings) for section in sections)
        own_title = one_line(part.title) or _UNTITLED
        chapters.append(Chapter(own_title if len(selection.parts) > 1 else title, sections))
    return Report(
        title,
        tuple(chapters),
        is_finished=is_finished,
        has_appendix=selection.has_appendix(suffix),
        has_comments=selection.has_comments(suffix),
        template=selection.template or "",
    )


def build_section(
    text: CitedText,
    *,
    name: str = "1",
    with_notes: bool = False,
    with_attachments: bool = False,
    finished_as: str | None = None,
) -> Section:
    """Make a text ready to write. `name` keeps the ids of its evidence apart from other sections'.

    `finished_as` is the title of the finished document that the text is, with no labels and no tally.
    """
    ages = {result.url: result.age for search in _searches_of(text)[::-1] for result in search.results}

    def age_of(url: str | None) -> PageAge:
        if url and url not in ages:
            earlier = text.find_result(url)
            ages[url] = earlier[1].age if earlier else PageAge(None)
        return ages[url] if url else PageAge(None)

    by_claim = {
        claim_id: tuple(
            _evidence(text, claim, citation, name, age_of(citation.source.url), with_notes, with_attachments)
            for citation in claim.citations
        )
        for claim_id, claim in text.claims.items()
    }
    if finished_as is None:
        document = flagged(text, text.document)
        tally = " · ".join(remark.text for remark in check_wording.tally(text))
    else:
        document, tally = _unlabelled(text, finished_as), ""
        for claim_id, cited in by_claim.items():
            by_claim[claim_id] = tuple(structs.replace(each, is_labelled=False) for each in cited)
    return Section(
        text=text,
        question=printable(text.question).strip(),
        document=document,
        by_claim=by_claim,
        unsourced=tuple(_unsourced(text, claim, with_notes) for claim in text.unsourced),
        unfinished=check_wording.unfinished_label(text.holder),
        tally=tally,
        is_finished=finished_as is not None,
    )


def _unlabelled(text: CitedText, title: str) -> Document:
    """Return the document with only its citations' markers, and without a heading that repeats the title."""
    document, claims = text.document, text.claims
    match document:
        case (Heading(inlines=inlines), *_) if one_line(text_of(inlines)).casefold() == title.casefold():
            document = document[1:]

    def shown(part: Text | Marker) -> bool:
        return isinstance(part, Text) or bool(claims[part.claim].citations)

    return map_runs(document, lambda run, _: tuple(filter(shown, run)))


def flagged(text: CitedText, document: Document) -> Document:
    """Write `[no source]` and the like into all or part of the text's document, after the claims' markers."""
    claims = text.claims
    flags = {key: words for key, claim in claims.items() if (words := own_flag(text, claim))}

    def flag(run: Inlines) -> Iterator[Text | Marker]:
        for part in run:
            if isinstance(part, Text) or claims[part.claim].citations:
                yield part
            if isinstance(part, Marker) and part.claim in flags:
                yield Text(f" [{flags[part.claim]}]", claim=part.claim)

    return map_runs(document, lambda run, _: tuple(flag(run))) if flags else document


def own_flag(text: CitedText, claim: Claim) -> str:
    """Return what a reader must know of a claim that its citations' markers do not say."""
    words = []
    if not claim.citations:
        decision = check_wording.review_of(text.holder, claim.id).decision
        words.append(f"no source: {decision}" if decision else "no source")
    if claim.correction:
        words.append("corrected by the analyst")
    return "; ".join(words)


def _unsourced(text: CitedText, claim: Claim, with_notes: bool) -> Unsourced:
    review = check_wording.review_of(text.holder, claim.id)
    return Unsourced(
        claim_id=claim.id,
        claim=claim.statement,
        checks=(check_wording.NO_SOURCE, *check_wording.correction_remarks(claim)),
        decision=review.decision,
        note=printable(review.note).strip() if with_notes else "",
    )


def _searches_of(text: CitedText) -> tuple[Search, ...]:
    return text.answer.searches if isinstance(text, CitedAnswer) else ()


def _evidence(
    text: CitedText,
    claim: Claim,
    citation: Citation,
    name: str,
    age: PageAge,
    with_notes: bool,
    with_attachments: bool,
) -> Evidence:
    holder = text.holder
    source, check = citation.source, check_wording.check_of(holder, citation)
    review = check_wording.review_of(holder, claim.id)
    finding, recheck, opinion = check.finding, check.recheck, holder.opinions.get(claim.id)
    withheld = not with_attachments and privacy.cites_attachment(citation)
    if not with_attachments and any(map(privacy.cites_attachment, claim.citations)):
        finding, opinion = privacy.without_page_figures(finding), opinion and privacy.bare_opinion(opinion)
    if withheld:
        finding = privacy.bare_finding(finding)
        recheck = recheck and Recheck(recheck.at, privacy.bare_finding(recheck.finding), None)
    checks = check_wording.check_remarks(Check(finding, check.copy, recheck), opinion)
    if source.is_unresolved:
        checks = [_UNRESOLVED]
    return Evidence(
        id=f"{name}-{citation.claim_id}-{citation.position}",
        number=citation.number,
        source_key=source.key,
        site="Attached file" if source.attachment else source.site,
        title=source.title or _UNTITLED,
        address=one_line(source.url or source.title),
        link=web_link(printable(source.url or "")),
        publication=check.finding.publication if source.url or not withheld else NOT_STATED,
        age=age,
        accessed=check.copy.taken_at if check.copy else text.written_at,
        claim=claim.statement,
        cited_text="" if withheld else printable(finding.whole_quote or citation.quote),
        withheld=withheld and not source.is_unresolved,
        is_unresolved=source.is_unresolved,
        was_searched=isinstance(text, CitedAnswer),
        finding=finding,
        copy=check.copy,
        pdf_page=citation.pdf_page if finding.pdf_page is None else finding.pdf_page,
        support=check_wording.citation_support(holder, citation),
        standing=check_wording.citation_standing(holder, citation),
        checks=tuple(Remark(remark.standing, one_line(remark.text)) for remark in checks),
        corrected=tuple(check_wording.correction_remarks(claim)),
        decision=review.decision,
        note=printable(review.note).strip() if with_notes else "",
    )


def _with_clippings(section: Section, clippings: dict[str, Clipping]) -> Section:
    by_claim = {
        claim_id: tuple(structs.replace(each, clipping=clippings.get(each.id)) for each in cited)
        for claim_id, cited in section.by_claim.items()
    }
    return structs.replace(section, by_claim=by_claim)


def by_source(evidence: Iterable[Evidence]) -> list[list[Evidence]]:
    """Group citations by their source, in the order of its number."""
    groups: dict[int, list[Evidence]] = {}
    for each in evidence:
        groups.setdefault(each.number, []).append(each)
    return [groups[number] for number in sorted(groups)]


def distinct_markers(evidence: Iterable[Evidence]) -> list[Evidence]:
    """Keep one citation of each source, for formats that write `[1]` and not `[1][1]`."""
    return [max(group, key=lambda each: bool(each.flag)) for group in by_source(evidence)]


def claim_flag(cited: Iterable[Evidence]) -> str:
    """Return a claim's flag. A decision covers all its citations, so their flags never differ."""
    return next((each.flag for each in cited if each.flag and each.is_labelled), "")


def heading_level(heading: Heading, offset: int) -> int:
    return min(max(heading.level + offset, 1), 6)
