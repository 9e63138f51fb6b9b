"""Prints an answer as it streams, with its searches and narration as progress."""

import asyncio
import time
from collections.abc import Sequence
from functools import partial

from desktop_app.cli.terminal import note, put
from desktop_app.model.answer import Answer
from desktop_app.model.check_wording import finding_summary
from desktop_app.model.conversation import Conversation
from desktop_app.model.narration import GAP, before_narration
from desktop_app.model.quotes import display_quote
from desktop_app.model.searches import SearchState
from desktop_app.model.standing import Standing, check_of, finding_standing, opinion_of
from desktop_app.model.turn import Status, Turn
from desktop_app.text.plain import one_line

_STALL_SECONDS = 0.5


class LivePrinter:
    def __init__(self, conversation: Conversation, turn: Turn, *, with_answer: bool) -> None:
        self._conversation, self._turn, self._with_answer = conversation, turn, with_answer
        self._searches: set[str] = set()
        self._piece = self._offset = 0
        self._space = ""
        """What goes before the next words."""
        self._narrated = 0
        self._stall: asyncio.TimerHandle | None = None
        self._has_begun = self._inside_line = self._ended_line_early = False

    def on_turn_changed(self, conversation: Conversation, turn: Turn) -> None:
        if turn is not self._turn:
            return
        answer = conversation.answer(turn)
        if self._with_answer:
            self._put_new_text(answer)
            for narration in answer.narration[self._narrated :]:
                self._end_line()
                note(one_line(narration))
            self._narrated = len(answer.narration)
        for search in answer.searches:
            if search.state is not SearchState.RUNNING and search.id not in self._searches:
                self._searches.add(search.id)
                self._end_line()
                note(f"{'Fetched' if search.is_fetch else 'Searched'} “{search.query}”. {search.outcome()}")
        if turn.status is not Status.ANSWERING:
            self._end_line()

    def on_turn_waiting(self, conversation: Conversation, turn: Turn, why: str, until: float | None) -> None:
        if turn is self._turn and until is not None:
            note(f"{why} Trying again in {max(1, round(until - time.monotonic()))} s; Ctrl+C cancels.")

    def _put_new_text(self, answer: Answer, *, has_stalled: bool = False) -> None:
        """Print what is new of the answer. Words that may be narration wait until that is known."""
        if self._stall:
            self._stall.cancel()
        is_answering = self._turn.status is Status.ANSWERING
        for piece in answer.pieces[self._piece :]:
            is_open = is_answering and self._piece == len(answer.pieces) - 1
            start, end = self._offset, len(piece.markdown)
            if piece.claim is None:
                start, end = _without_narration(piece.markdown, start, answer.narration)
                if is_open and self._turn.options.search:
                    end = start + before_narration(piece.markdown[start:end], has_stalled=has_stalled)
            # Trailing space is held back, since a marker may have to go before it.
            words = piece.markdown[start:end].rstrip()
            self._put_words(words)
            self._offset = start + len(words)
            if is_open and (piece.claim is None or self._turn.blocks[-1].get("type") == "text"):
                if not has_stalled:
                    later = partial(self._put_new_text, answer, has_stalled=True)
                    self._stall = asyncio.get_running_loop().call_later(_STALL_SECONDS, later)
                return
            cited = answer.cited_blocks[piece.claim].citations if piece.claim is not None else ()
            self._put_words("".join(dict.fromkeys(f"[{each.number}]" for each in cited)))
            self._space = GAP.markdown if piece is GAP else self._space + piece.markdown[self._offset : end]
            self._piece, self._offset = self._piece + 1, 0

    def _put_words(self, words: str) -> None:
        if words:
            self._put(self._space + words if self._has_begun else words)
            self._space, self._has_begun = "", True

    def _put(self, text: str) -> None:
        if text:
            put(text.removeprefix("\n") if self._ended_line_early else text, end="")
            self._inside_line, self._ended_line_early = not text.endswith("\n"), False

    def _end_line(self) -> None:
        if self._inside_line:
            put("")
            self._inside_line, self._ended_line_early = False, True


def _without_narration(text: str, start: int, narration: Sequence[str]) -> tuple[int, int]:
    """Return the bounds of what is left to print of an uncited text, from `start` on."""
    end = len(text)
    for words in narration:
        if text.rstrip().endswith(words):
            end = min(end, text.rindex(words))
        elif text.lstrip().startswith(words):
            start = max(start, len(text) - len(text.lstrip().removeprefix(words).lstrip()))
    return start, end


def put_sources(turn: Turn, answer: Answer) -> None:
    """Print each source, with whatever its checks doubt or could not do."""
    lines: dict[int, list[str]] = {}
    for cited in answer.citations:
        heading = f"[{cited.number}] {cited.source.title} {one_line(cited.source.url or '')}".rstrip()
        under = lines.setdefault(cited.number, [heading])
        finding, opinion = check_of(turn, cited).finding, opinion_of(turn, cited.claim_id)
        if (standing := finding_standing(finding, opinion)) in (Standing.DOUBTED, Standing.UNCHECKED):
            remarks = finding_summary(finding, opinion)
            under.append(f"    {standing.sign} “{display_quote(cited.quote)}”\n      {remarks}")
    if lines:
        put(
            "\n".join(
                ["\nSources", *(line for number in sorted(lines) for line in dict.fromkeys(lines[number]))]
            )
        )
