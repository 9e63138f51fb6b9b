"""One question and the service's response to it, as stored."""

from datetime import datetime
from enum import StrEnum

from msgspec import Struct, field

from desktop_app.model.blocks import Block
from desktop_app.model.checks import Copy
from desktop_app.model.claims import ClaimHolder
from desktop_app.model.costs import Charge, Cost, total_cost
from desktop_app.model.ids import now
from desktop_app.model.options import Options
from desktop_app.model.passages import Passage
from desktop_app.model.problems import Problem
from desktop_app.model.sources import Attachment
from desktop_app.model.table.columns import read_request
from desktop_app.text.plain import shorten

FIX_HEADLINE = "Fix the claims that do not stand in your last answer."


class Status(StrEnum):
    """A turn starts as `ANSWERING` and ends, once, as one of the others."""

    ANSWERING = "answering"
    COMPLETE = "complete"
    STOPPED = "stopped"  # By the user.
    INTERRUPTED = "interrupted"  # The connection or the process died after the response began.
    CUT_SHORT = "cut_short"  # By a limit on length, context or continuations.
    REFUSED = "refused"
    FAILED = "failed"  # No response at all.


class Setup(Struct, frozen=True, kw_only=True):
    """All that a turn was sent with besides the messages. Follow-ups resend it unchanged."""

    endpoint: str
    system: str
    tools: tuple[Block, ...]
    tools_for: Options
    """The options that `tools` was built from."""
    preamble: str
    """The date and standing instructions that went before the question."""
    thinking_from: int = 0
    """Turns before this position in the branch were sent without their thinking."""
    flat_before: int = 0
    """Turns before this position were sent as plain text and a list of sources."""


class Turn(ClaimHolder, kw_only=True):
    """A question, how it was sent, and the blocks that came back."""

    parent_id: str | None = None
    copied_from: tuple[str, ...] = ()
    """The conversations that Ask again copied it through, as context. It is erased with any of them."""
    question: str
    attachments: tuple[Attachment, ...] = ()
    passages: tuple[Passage, ...] = ()
    """What went with the question, of the project's saved sources."""
    options: Options = Options()
    asked_at: datetime = field(default_factory=now)
    ended_at: datetime | None = None
    status: Status = Status.ANSWERING
    setup: Setup | None = None
    """None for a turn that cannot be replayed as received, and so goes back as plain text."""

    blocks: list[Block] = field(default_factory=list)
    """The record. Everything shown is derived from these."""
    partial_inputs: dict[int, str] = field(default_factory=dict)
    """The JSON so far of tool inputs that have not finished streaming, by block."""
    replayed: list[int] | None = None
    """Which blocks go back to the service. Chosen once, because later thinking is bound to them."""
    container_id: str = ""
    """Where the service keeps filtering code that has paused."""
    charges: list[Charge] = field(default_factory=list)
    problem: Problem | None = None
    notes: list[str] = field(default_factory=list)
    """Things the user should know about how this was sent, a line each."""

    revision: int = 0
    """Goes up whenever `blocks` or `status` changes, so that what is derived from them can be cached."""

    @property
    def cost(self) -> Cost:
        return total_cost(charge.cost for charge in self.charges)

    @property
    def model(self) -> str:
        return self.charges[-1].model if self.charges else self.options.model

    @property
    def headline(self) -> str:
        """Return the question as it is shown. A request for a fix goes by its first line.

        The rest of that quotes doubted figures, which must not pass for figures that the user gave.
        """
        if request := read_request(self.question):
            return request.headline
        return FIX_HEADLINE if self.question.startswith(f"{FIX_HEADLINE}\n\n") else self.question

    @property
    def has_files(self) -> bool:
        """Say whether any of the user's own files went with it, whole or in passages."""
        return bool(self.attachments) or any(passage.source.attachment for passage in self.passages)

    def copies(self) -> list[Copy]:
        return [*(attachment.copy for attachment in self.attachments), *super().copies()]

    def end(self, status: Status, problem: Problem | None = None) -> None:
        self.status, self.problem, self.ended_at = status, problem, now()
        self.revision += 1


def title_from(question: str) -> str:
    return shorten(question, 100)


def is_in_history(turn: Turn) -> bool:
    """Say whether follow-ups carry this turn to the service."""
    return turn.status not in (Status.REFUSED, Status.FAILED)
