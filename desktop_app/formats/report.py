"""A selection made ready to write. What is said and what is left out is decided here, for all formats."""

from collections.abc import Iterator

from msgspec import Struct, structs

from desktop_app.formats.evidence import UNTITLED, Evidence, Unsourced, build_evidence, build_unsourced
from desktop_app.formats.selection import Selection
from desktop_app.model import check_wording
from desktop_app.model.cited_text import CitedAnswer, CitedText
from desktop_app.model.claims import Claim
from desktop_app.model.page_age import PageAge
from desktop_app.model.pages.page import Clipping
from desktop_app.model.searches import Search
from desktop_app.model.standing import review_of
from desktop_app.model.turn import Turn
from desktop_app.text.markdown.runs import text_of
from desktop_app.text.markdown.statements import map_runs
from desktop_app.text.markdown.tree import Document, Heading, Inlines, Marker, Text
from desktop_app.text.plain import day_label, one_line, printable


class ReportSection(Struct, frozen=True, kw_only=True):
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
    sections: tuple[ReportSection, ...]


class Report(Struct, frozen=True):
    title: str
    chapters: tuple[Chapter, ...]
    is_finished: bool = False
    """Whether it is a memo by itself, whose body holds its author's words and nothing of ours."""
    has_appendix: bool = True
    has_comments: bool = False
    template: str = ""

    def sections(self) -> Iterator[tuple[Chapter, ReportSection]]:
        return ((chapter, section) for chapter in self.chapters for section in chapter.sections)

    def outline(self) -> Iterator[tuple[int, str, ReportSection | None]]:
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
    title = one_line(selection.title) or UNTITLED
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
        own_title = one_line(part.title) or UNTITLED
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
) -> ReportSection:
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
            build_evidence(
                text, claim, citation, name, age_of(citation.source.url), with_notes, with_attachments
            )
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
    return ReportSection(
        text=text,
        question=printable(text.question).strip(),
        document=document,
        by_claim=by_claim,
        unsourced=tuple(build_unsourced(text, claim, with_notes) for claim in text.unsourced),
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
        decision = review_of(text.holder, claim.id).decision
        words.append(f"no source: {decision}" if decision else "no source")
    if claim.correction:
        words.append("corrected by the analyst")
    return "; ".join(words)


def _searches_of(text: CitedText) -> tuple[Search, ...]:
    return text.answer.searches if isinstance(text, CitedAnswer) else ()


def _with_clippings(section: ReportSection, clippings: dict[str, Clipping]) -> ReportSection:
    by_claim = {
        claim_id: tuple(structs.replace(each, clipping=clippings.get(each.id)) for each in cited)
        for claim_id, cited in section.by_claim.items()
    }
    return structs.replace(section, by_claim=by_claim)


def heading_level(heading: Heading, offset: int) -> int:
    return min(max(heading.level + offset, 1), 6)
