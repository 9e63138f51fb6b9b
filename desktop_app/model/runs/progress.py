"""How far each section of a run has come. It is all derived from the section's conversation."""

import re

from msgspec import Struct

from desktop_app.model.cited_text import CitedAnswer
from desktop_app.model.conversation import Conversation
from desktop_app.model.jobs import State
from desktop_app.model.runs.plan import Section
from desktop_app.model.searches import Search
from desktop_app.model.turn import FIX_HEADLINE, Status, Turn
from desktop_app.text.markdown.runs import runs_of, words_of
from desktop_app.text.plain import one_line, shorten

NOT_FOUND, DISAGREEMENT = "Not found", "Sources disagree"
"""A section is asked to begin its closing lines with these words."""
_NOTHING = re.compile(r"(none|nothing|n/a)?\W*", re.IGNORECASE)
_DUE = (Status.STOPPED, Status.INTERRUPTED, Status.FAILED)
_GAPS = {
    State.WAITING: "was not researched",
    State.ANSWERING: "was not finished",
    State.STOPPED: "was stopped before it was finished",
    State.INTERRUPTED: "broke off before it was finished",
    State.CUT_SHORT: "was cut short",
    State.REFUSED: "was not researched, since Claude declined it",
    State.FAILED: "was not researched, since the request failed",
}


class SectionProgress(Struct, frozen=True):
    """A live view of a section. It has no conversation until it has been asked."""

    section: Section
    conversation: Conversation | None = None

    @property
    def answers(self) -> list[CitedAnswer]:
        """List its answer and the fix of that. The analyst's own follow-ups are no part of the run."""
        if self.conversation is None:
            return []
        turns = self.conversation.branch()[:2]
        return [CitedAnswer(self.conversation, turn) for turn in turns if is_part_of_run(turn)]

    @property
    def state(self) -> State:
        return State(self.answers[0].turn.status) if self.answers else State.WAITING

    @property
    def is_due(self) -> bool:
        return not self.answers or self.answers[0].turn.status in _DUE

    @property
    def may_be_fixed(self) -> bool:
        """Say whether its one round of fixes is still to come, and would follow straight on the answer."""
        if self.conversation is None or self.state is not State.COMPLETE:
            return False
        later = self.conversation.branch()[1:]
        return not later or (len(later) == 1 and is_part_of_run(later[0]) and later[0].status in _DUE)

    @property
    def is_fixing(self) -> bool:
        return any(fix.is_arriving for fix in self.answers[1:])

    @property
    def evidence(self) -> CitedAnswer | None:
        """Return the answer that the report draws on: the fixed one, if that is whole and cites anything."""
        if self.state in (State.WAITING, State.REFUSED, State.FAILED):
            return None
        first, *fixes = self.answers
        return next((fix for fix in fixes if fix.turn.status is Status.COMPLETE and fix.citations), first)

    @property
    def searches(self) -> list[Search]:
        return [search for each in self.answers for search in each.answer.searches]

    @property
    def gap(self) -> str:
        """Say what is missing, in words that follow the section's name. It is empty for a whole section."""
        if self.state is State.COMPLETE and self.evidence and not self.evidence.citations:
            return "found no source to cite"
        return _GAPS.get(self.state, "")

    def closing_lines(self, lead: str) -> list[str]:
        """Return what the answer says after `NOT_FOUND` or `DISAGREEMENT`."""
        text = self.evidence
        if text is None or text.is_arriving:
            return []
        found = _lines_by_lead(text).get(lead.casefold(), ())
        return [shorten(words, 400) for words in found if not _NOTHING.fullmatch(words)][:5]


def is_part_of_run(turn: Turn) -> bool:
    return turn.parent_id is None or turn.headline == FIX_HEADLINE


def _lines_by_lead(text: CitedAnswer) -> dict[str, list[str]]:
    """Return what follows the colon of each line, by the words before it. Every update of a run asks."""
    document, found = text.holder.derived.get("lines by lead", (None, {}))
    if document is not text.document:
        found = {}
        for line in (each for run in runs_of(text.document) for each in words_of(run).splitlines()):
            start, _, rest = one_line(line).partition(":")
            found.setdefault(start.casefold(), []).append(rest.strip())
        text.holder.derived["lines by lead"] = text.document, found
    lines: dict[str, list[str]] = found
    return lines
