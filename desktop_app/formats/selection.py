"""What the user chose to export."""

from collections.abc import Iterable

from msgspec import Struct

from desktop_app.model.cited_text import CitedAnswer, CitedText
from desktop_app.model.conversation import Conversation
from desktop_app.model.memos.memo import CitedMemo, Memo
from desktop_app.model.pages.page import Clipping
from desktop_app.model.turn import Turn, title_from
from desktop_app.text.titles import short_title


class Part(Struct, frozen=True):
    """The chosen texts of one entry of the library. Source numbers hold within it."""

    title: str
    texts: tuple[CitedText, ...]
    """In reading order. For a conversation, they are one answer or the current branch."""
    is_whole: bool = False
    """Whether the entry itself was chosen. Only then can a bundle hold a conversation's other branches."""

    @classmethod
    def of_turns(cls, conversation: Conversation, turns: Iterable[Turn], *, is_whole: bool = False) -> "Part":
        """Make a part of some of a conversation's answers."""
        texts = tuple(CitedAnswer(conversation, turn) for turn in turns)
        return cls(_title_to_share(conversation), texts, is_whole)

    @classmethod
    def of_memo(cls, memo: Memo) -> "Part":
        return cls(memo.title, (CitedMemo(memo),), is_whole=True)

    @property
    def turns(self) -> list[Turn]:
        """Return the turns of those texts that are answers."""
        return [text.turn for text in self.texts if isinstance(text, CitedAnswer)]

    @property
    def conversation(self) -> Conversation | None:
        """Return the conversation that the texts are answers in, if they are answers."""
        return next((text.conversation for text in self.texts if isinstance(text, CitedAnswer)), None)

    @property
    def all_turns(self) -> list[Turn]:
        """Return every turn of that conversation, chosen or not."""
        return list(self.conversation.turns.values()) if self.conversation else []


class Selection(Struct, frozen=True):
    """What goes into one exported file, such as an answer, a conversation or a project."""

    title: str
    parts: tuple[Part, ...]
    with_notes: bool = False
    with_attachments: bool = False
    with_branches: bool = False
    """Whether a bundle also holds the questions that were edited away, and the answers that were retried."""
    with_evidence: bool | None = None
    """Whether a document ends with its quotes and checks. None leaves that to `has_appendix`."""
    with_comments: bool | None = None
    """Whether a Word file has a comment on each doubted claim. None leaves that to `has_comments`."""
    template: str | None = None
    """The path of a Word template. None follows Settings, and an empty one asks for Quotetrail's own look."""
    with_clippings: bool = False
    """Whether the evidence shows each passage as it stands in its PDF or picture."""
    clippings: dict[str, Clipping] = {}
    """By `Evidence.id`. The export cuts them just before it writes."""

    @property
    def memo(self) -> Memo | None:
        """Return the memo, if one is exported by itself. It is then written as a finished document."""
        texts = [text for part in self.parts for text in part.texts]
        return texts[0].memo if len(texts) == 1 and isinstance(texts[0], CitedMemo) else None

    def has_comments(self, suffix: str) -> bool:
        """Say whether that format gets comments. Unless told, an audited report's Word file does."""
        is_audit = self.memo is not None and self.memo.original is not None
        return suffix == ".docx" and (is_audit if self.with_comments is None else self.with_comments)

    def has_appendix(self, suffix: str) -> bool:
        """Say whether that format gets the appendix. Unless told, only a memo to hand in lacks it."""
        if suffix == ".zip":
            return True
        if self.with_evidence is not None:
            return self.with_evidence
        needs_it = self.with_notes or self.with_attachments or self.with_clippings
        if self.memo is None or suffix == ".html" or needs_it:
            return True
        return self.memo.original is not None and not self.has_comments(suffix)


def _title_to_share(conversation: Conversation) -> str:
    """Return the title that the user gave, or else today's first question, which may have been edited."""
    firsts = [turn.question for turn in conversation.turns.values() if turn.parent_id is None]
    made = {*map(short_title, firsts), *map(title_from, firsts)}
    branch = conversation.branch()
    return title_from(branch[0].headline) if branch and conversation.title in made else conversation.title
