"""A research run as it is stored: its brief, its plan, and what its report was written from."""

import re
from collections.abc import Iterable
from datetime import datetime

from msgspec import Struct, field, structs

from desktop_app.model.budget import Budget
from desktop_app.model.conversation import RUN, Summary
from desktop_app.model.errors import InvalidInput
from desktop_app.model.ids import new_id, now
from desktop_app.model.options import Options
from desktop_app.model.sources import Attachment
from desktop_app.text.plain import one_line, printable

MOST_SECTIONS = 20
MOST_BRIEF_CHARACTERS = 10_000
MOST_SECTION_CHARACTERS = 2_000
LIST_MARK = re.compile(r"\s*(?:[-*•–#]+|\(?\d{1,2}[.)])(?:\s+|$)")


class Section(Struct, frozen=True):
    """One part of a plan. Its id is that of its conversation, chosen before that exists."""

    title: str
    focus: str = ""
    """What to find out, where the title does not say it all."""
    id: str = field(default_factory=new_id)


class RunTerms(Struct, frozen=True, kw_only=True):
    """What a run is about, and how it asks."""

    brief: str
    sections: tuple[Section, ...] = ()
    options: Options = Options()
    attachments: tuple[Attachment, ...] = ()
    attached_tokens: int = 0
    """A guess at their size, since every section is sent them all."""
    capture: bool | None = None
    declines_opinions: bool = False
    report_usd: float = 0.0
    """What writing the report could cost."""
    is_wrapping_up: bool = False
    """The user chose to stop and write now, and the report is still to come."""
    memo_id: str | None = None
    written_from: tuple[str, ...] | None = None
    """The sections and answers that Claude's report rests on. While they are the same, it is not due."""
    report_digest: str = ""
    """The hash of the report as it was delivered, by which an edit shows."""


class ResearchRun(Struct, frozen=True, kw_only=True):
    """A run as the library has it at one moment."""

    id: str = field(default_factory=new_id)
    title: str
    terms: RunTerms
    cap_usd: float
    project_id: str | None = None
    updated_at: datetime = field(default_factory=now)
    running: bool = False
    cancelled: bool = False
    problem: str = ""
    budget: Budget = Budget()

    @property
    def kept_back_usd(self) -> float:
        """Return the part of the cap that only the report may use. A small cap means a short report."""
        return min(self.terms.report_usd, self.cap_usd / 3)

    @property
    def summary(self) -> Summary:
        return Summary(
            kind=RUN, id=self.id, title=self.title, updated_at=self.updated_at, project_id=self.project_id
        )


def tidy_brief(typed: str) -> str:
    if len(typed) > MOST_BRIEF_CHARACTERS:
        raise InvalidInput(f"The brief is longer than {MOST_BRIEF_CHARACTERS:,} characters. Shorten it.")
    if brief := printable("\n".join(typed.splitlines())).strip():
        return brief
    raise InvalidInput("The brief is empty.")


def tidy_plan(sections: Iterable[Section]) -> tuple[Section, ...]:
    """Return the sections without blank and repeated ones. Raises `InvalidInput` past a limit."""
    once: dict[tuple[str, str], Section] = {}
    for section in sections:
        if len(section.title) + len(section.focus) > MOST_SECTION_CHARACTERS:
            raise InvalidInput(f"A section is longer than {MOST_SECTION_CHARACTERS:,} characters.")
        title, focus = one_line(section.title), one_line(section.focus)
        if title or focus:
            tidied = structs.replace(section, title=title or focus, focus=focus if title else "")
            once.setdefault((title.casefold(), focus.casefold()), tidied)
        if len(once) > MOST_SECTIONS:
            raise InvalidInput(f"A plan can have {MOST_SECTIONS} sections at most.")
    return tuple(once.values())


def read_plan(text: str) -> tuple[Section, ...]:
    """Read a plan that has one section a line, with or without bullets or numbers."""
    if sections := tidy_plan(Section(without_list_mark(line)) for line in text.splitlines()):
        return sections
    raise InvalidInput("The plan is empty. Give one section a line.")


def without_list_mark(line: str) -> str:
    mark = LIST_MARK.match(line)
    return line[mark.end() :] if mark else line
