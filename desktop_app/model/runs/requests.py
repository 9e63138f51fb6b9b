"""What Claude is asked for a section and for the report, and the gaps that we name ourselves."""

from collections.abc import Sequence

from desktop_app.model.runs.plan import Section
from desktop_app.model.runs.progress import DISAGREEMENT, NOT_FOUND, SectionProgress
from desktop_app.model.searches import SearchState
from desktop_app.text.markdown.tree import Document, Heading, Listing, Paragraph, Text
from desktop_app.text.plain import shorten

GAPS_HEADING = "Gaps in the research"
REPORT_TASK = "Write the report that answers this brief"
_SECTION_RULES = f"""\
Research only this section; the others are researched apart. Cite a source for each fact. If sources \
disagree, end with a line that begins “{DISAGREEMENT}:” and cites each side. For what you looked for and \
could not find, end with a line that begins “{NOT_FOUND}:”."""
_REPORT_RULES = """\
Follow the order of the sections. Wherever sources disagree, say so, and cite each side. Say what the brief \
asks that the passages do not answer, and never fill a gap with a guess. A list of the gaps that are noted \
above is added after your text, so do not repeat it."""


def section_request(brief: str, section: Section) -> str:
    subject = "\n".join(filter(None, (section.title, section.focus)))
    return f"{subject}\n\nThis is one section of a report. {_SECTION_RULES}\n\nThe report's brief: {brief}"


def report_instruction(brief: str, sections: Sequence[SectionProgress]) -> str:
    lines = [f"{REPORT_TASK}:\n<brief>\n{brief}\n</brief>\nIt was researched in these sections:"]
    for number, each in enumerate(sections, 1):
        lines.append(f"{number}. {shorten(each.section.title, 200)}")
        if each.gap:
            lines.append(f"   Gap: this section {each.gap}.")
        for lead in (DISAGREEMENT, NOT_FOUND):
            lines += [f"   {lead}: {words}" for words in each.closing_lines(lead)]
    return "\n".join([*lines, _REPORT_RULES])


def gaps_in(sections: Sequence[SectionProgress]) -> Document:
    """Write the closing list of gaps. It is ours, so that no reply can leave a failed section unnamed."""
    lines = []
    for each in sections:
        name = f"“{shorten(each.section.title, 200)}”"
        if each.gap:
            lines.append(f"{NOT_FOUND}: the section {name} {each.gap}.")
        lines += [f"{NOT_FOUND} for {name}: {words}" for words in each.closing_lines(NOT_FOUND)]
        empty = dict.fromkeys(f"“{one.query}”" for one in each.searches if one.state is SearchState.EMPTY)
        if empty:
            lines.append(f"{NOT_FOUND} for {name}: any result for {', '.join(empty)}.")
    items = tuple((Paragraph((Text(line),)),) for line in lines)
    return (Heading(2, (Text(GAPS_HEADING),)), Listing(items)) if items else ()
