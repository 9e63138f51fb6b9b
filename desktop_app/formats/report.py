"""A selection made ready to write. What is said and what is left out is decided here, for all formats."""

from collections.abc import Iterable, Iterator
from datetime import datetime

from msgspec import Struct

from desktop_app.formats import privacy
from desktop_app.formats.selection import Selection
from desktop_app.model import check_wording
from desktop_app.model.answer import Answer
from desktop_app.model.check_wording import Remark, Standing
from desktop_app.model.checks import Copy, Decision, Finding, Recheck
from desktop_app.model.claims import Citation, Claim
from desktop_app.model.conversation import Conversation
from desktop_app.model.page_age import PageAge
from desktop_app.model.quotes import display_quote, link_to_quote
from desktop_app.model.turn import Turn
from desktop_app.text.markdown.parse import parse
from desktop_app.text.markdown.tree import Document, Heading
from desktop_app.text.markdown.uncited import uncited_figures
from desktop_app.text.plain import day_label, one_line, printable, web_link

_UNTITLED = "Untitled"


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
    age: PageAge
    accessed: datetime
    claim: str
    cited_text: str
    withheld: bool
    finding: Finding
    copy: Copy | None
    pdf_page: int | None
    standing: Standing
    checks: tuple[Remark, ...]
    decision: Decision | None
    note: str

    @property
    def quote(self) -> str:
        return display_quote(self.cited_text)

    @property
    def quotation(self) -> str:
        """The quote in quotation marks with its PDF page, or why there is none."""
        if self.withheld:
            return privacy.WITHHELD
        page = "" if self.pdf_page is None else f" (page {self.pdf_page + 1})"
        return f"“{self.quote}”{page}" if self.quote else ""

    @property
    def quote_link(self) -> str | None:
        return link_to_quote(self.link, self.cited_text)

    @property
    def flag(self) -> str:
        """The word that goes beside the marker of a claim that should not be read as it stands."""
        return self.standing.value if self.standing in (Standing.DOUBTED, Standing.REJECTED) else ""

    @property
    def label(self) -> str:
        """`2`, or `2: rejected`."""
        return f"{self.number}: {self.flag}" if self.flag else str(self.number)

    @property
    def dates(self) -> str:
        """`Page age: about 4 Mar 2021. Accessed 2 Jan 2027.`"""
        accessed = f"Accessed {day_label(self.accessed)}."
        return f"Page age: {self.age.fixed_label()}. {accessed}" if self.link else accessed

    @property
    def remarks(self) -> list[Remark]:
        """What was checked, then what the analyst made of it."""
        remarks = list(self.checks)
        if self.decision:
            remarks.append(Remark(Standing(self.decision), f"{self.decision.capitalize()} by the analyst."))
        if self.note:
            remarks.append(Remark(Standing.PLAIN, f"Note: {one_line(self.note)}"))
        return remarks


class Section(Struct, frozen=True, kw_only=True):
    """A question and its answer."""

    turn: Turn
    answer: Answer
    question: str
    document: Document
    by_claim: dict[int, tuple[Evidence, ...]]
    unfinished: str | None
    tally: str

    @property
    def evidence(self) -> list[Evidence]:
        return [each for cited in self.by_claim.values() for each in cited]

    def heading_offset(self, above: int) -> int:
        """What to add to the answer's heading levels, so that its highest comes just below level `above`."""
        levels = (node.level for node in self.document if isinstance(node, Heading))
        return above + 1 - min(levels, default=1)

    @property
    def byline(self) -> str:
        return f"Asked {day_label(self.turn.asked_at)} · {one_line(self.turn.model)}"


class Chapter(Struct, frozen=True):
    """A conversation. Source numbers hold within it."""

    title: str
    sections: tuple[Section, ...]


class Report(Struct, frozen=True):
    title: str
    chapters: tuple[Chapter, ...]

    def sections(self) -> Iterator[tuple[Chapter, Section]]:
        return ((chapter, section) for chapter in self.chapters for section in chapter.sections)

    def outline(self) -> Iterator[tuple[int, str, Section | None]]:
        """The headings below the title, with their level from 1 and the answer that follows each.

        A heading is empty where it would only repeat the one above it.
        """
        is_folder = [chapter.title for chapter in self.chapters] != [self.title]
        for chapter in self.chapters:
            above = chapter.title if is_folder else self.title
            if is_folder:
                yield 1, chapter.title, None
            for section in chapter.sections:
                repeats = section is chapter.sections[0] and one_line(section.question) == above
                yield 1 + is_folder, "" if repeats else section.question, section


def build_report(selection: Selection) -> Report:
    title = one_line(selection.title) or _UNTITLED
    chapters = []
    for at, part in enumerate(selection.parts, 1):
        sections = tuple(
            build_section(
                part.conversation,
                turn,
                name=f"{at}-{position}",
                with_notes=selection.with_notes,
                with_attachments=selection.with_attachments,
            )
            for position, turn in enumerate(part.turns, 1)
        )
        own_title = one_line(part.conversation.title) or _UNTITLED
        chapters.append(Chapter(own_title if len(selection.parts) > 1 else title, sections))
    return Report(title, tuple(chapters))


def build_section(
    conversation: Conversation,
    turn: Turn,
    *,
    name: str = "1",
    with_notes: bool = False,
    with_attachments: bool = False,
) -> Section:
    answer = conversation.answer(turn)
    document = parse(answer.pieces)
    ages = {result.url: result.age for search in answer.searches[::-1] for result in search.results}

    def age_of(url: str | None) -> PageAge:
        if url and url not in ages:
            earlier = conversation.find_result(turn, url)
            ages[url] = earlier[1].age if earlier else PageAge(None)
        return ages[url] if url else PageAge(None)

    by_claim = {
        block: tuple(
            _evidence(turn, claim, citation, name, age_of(citation.source.url), with_notes, with_attachments)
            for citation in claim.citations
        )
        for block, claim in answer.claims.items()
    }
    tally = check_wording.tally(turn, answer, len(uncited_figures(document, turn.question)))
    return Section(
        turn=turn,
        answer=answer,
        question=printable(turn.question).strip(),
        document=document,
        by_claim=by_claim,
        unfinished=check_wording.unfinished_label(turn),
        tally=" · ".join(remark.text for remark in tally),
    )


def _evidence(
    turn: Turn,
    claim: Claim,
    citation: Citation,
    name: str,
    age: PageAge,
    with_notes: bool,
    with_attachments: bool,
) -> Evidence:
    source, check = citation.source, check_wording.check_of(turn, citation)
    review = check_wording.review_of(turn, claim.block)
    finding, recheck, opinion = check.finding, check.recheck, turn.opinions.get(claim.block)
    withheld = not with_attachments and privacy.cites_attachment(citation)
    if not with_attachments and any(map(privacy.cites_attachment, claim.citations)):
        finding, opinion = privacy.without_page_figures(finding), opinion and privacy.bare_opinion(opinion)
    if withheld:
        finding = privacy.bare_finding(finding)
        recheck = recheck and Recheck(recheck.at, privacy.bare_finding(recheck.finding), None)
    checks = check_wording.finding_remarks(finding)
    checks += [check_wording.recheck_remark(recheck)] if recheck else []
    checks += [check_wording.opinion_remark(opinion)] if opinion else []
    return Evidence(
        id=f"{name}-{citation.block}-{citation.position}",
        number=citation.number,
        source_key=source.key,
        site="Attached file" if source.attachment else source.site,
        title=source.title or _UNTITLED,
        address=one_line(source.url or source.title),
        link=web_link(printable(source.url or "")),
        age=age,
        accessed=check.copy.taken_at if check.copy else turn.asked_at,
        claim=one_line(claim.text),
        cited_text="" if withheld else printable(citation.quote),
        withheld=withheld,
        finding=finding,
        copy=check.copy,
        pdf_page=citation.pdf_page if finding.pdf_page is None else finding.pdf_page,
        standing=check_wording.citation_standing(turn, citation),
        checks=tuple(Remark(remark.standing, one_line(remark.text)) for remark in checks),
        decision=review.decision,
        note=printable(review.note).strip() if with_notes else "",
    )


def by_source(evidence: Iterable[Evidence]) -> list[list[Evidence]]:
    """Citations grouped by their source, in the order of its number."""
    groups: dict[int, list[Evidence]] = {}
    for each in evidence:
        groups.setdefault(each.number, []).append(each)
    return [groups[number] for number in sorted(groups)]


def distinct_markers(evidence: Iterable[Evidence]) -> list[Evidence]:
    """For formats whose markers lead to a source rather than to a quote: `[1]`, and not `[1][1]`."""
    return [max(group, key=lambda each: bool(each.flag)) for group in by_source(evidence)]


def claim_flag(cited: Iterable[Evidence]) -> str:
    """A decision covers all of a claim's citations, so they never carry different flags."""
    return next((each.flag for each in cited if each.flag), "")


def heading_level(heading: Heading, offset: int) -> int:
    return min(max(heading.level + offset, 1), 6)
