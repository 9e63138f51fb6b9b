"""Prints an answer as it streams, with its searches as progress."""

import time

from desktop_app.cli.terminal import note, put
from desktop_app.model.answer import Answer
from desktop_app.model.check_wording import Standing, check_of, finding_standing, finding_summary, opinion_of
from desktop_app.model.conversation import Conversation
from desktop_app.model.quotes import display_quote
from desktop_app.model.searches import SearchState
from desktop_app.model.turn import Status, Turn
from desktop_app.text.plain import one_line


class LivePrinter:
    def __init__(self, conversation: Conversation, turn: Turn, *, with_answer: bool) -> None:
        self._conversation, self._turn, self._with_answer = conversation, turn, with_answer
        self._searches: set[str] = set()
        self._piece = self._offset = 0
        self._inside_line = self._ended_line_early = False

    def on_turn_changed(self, conversation: Conversation, turn: Turn) -> None:
        if turn is not self._turn:
            return
        answer = conversation.answer(turn)
        if self._with_answer:
            self._put_new_text(answer)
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

    def _put_new_text(self, answer: Answer) -> None:
        is_writing = self._turn.status is Status.ANSWERING and any(
            block.get("type") == "text" for block in self._turn.blocks[-1:]
        )
        for piece in answer.pieces[self._piece :]:
            # Trailing space is held back, since a marker may have to go before it.
            words = piece.markdown.rstrip()
            self._put(words[self._offset :])
            self._offset = len(words)
            if self._piece == len(answer.pieces) - 1 and is_writing:
                return
            cited = answer.cited_blocks[piece.claim].citations if piece.claim is not None else ()
            self._put(
                "".join(dict.fromkeys(f"[{each.number}]" for each in cited)) + piece.markdown[len(words) :]
            )
            self._piece, self._offset = self._piece + 1, 0

    def _put(self, text: str) -> None:
        if text:
            put(text.removeprefix("\n") if self._ended_line_early else text, end="")
            self._inside_line, self._ended_line_early = not text.endswith("\n"), False

    def _end_line(self) -> None:
        if self._inside_line:
            put("")
            self._inside_line, self._ended_line_early = False, True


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
