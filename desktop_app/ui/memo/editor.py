"""The memo's editor.

Qt is left to do only what happens inside one line: typing, input methods, and deleting a letter or a word.
That line is then read back. Everything else is an edit of `lines`, which is written into the document. Both
ways end in `commit`, which mends the markers, records the step and announces the new text.
"""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QTimer, Signal

from desktop_app.model.memos.memo import CitedMemo
from desktop_app.text.markdown.merging import merged
from desktop_app.text.markdown.runs import Position
from desktop_app.text.markdown.tree import Document, Marker, Paragraph, Text
from desktop_app.ui.memo import edits
from desktop_app.ui.memo.edits import Edit
from desktop_app.ui.memo.history import History
from desktop_app.ui.memo.lines import (
    BodyBuilder,
    Line,
    Lines,
    Style,
    body_of,
    common_ends,
    lines_of,
    padded,
    table_around,
)
from desktop_app.ui.memo.mending import caret_after_mending, claims_in, mended, with_words_adopted
from desktop_app.ui.memo.view import MemoView

_SETTLED_MS = 400
"""By then research has withdrawn the checks of the claims that were edited."""


class MemoEditor(MemoView):
    """Edits one memo. `take` turns a part of it into nodes whose claims have new ids."""

    edited = Signal(object)
    """Carries the new body, after each step of the user's."""

    formatted = Signal()
    """The format at the caret may have changed."""

    def __init__(self, text: CitedMemo, take: Callable[[Document], Document]) -> None:
        lines, self.riders = with_words_adopted(padded(lines_of(text.memo.body)))
        super().__init__(text, lines)
        self.take, self.history = take, History()
        self._body, self._builder = text.memo.body, BodyBuilder()
        self._typed: tuple[int, int] | None = None
        self._typed_to: Position | None = None
        """Where the word that is being typed has got to."""
        self._emphasis: tuple[Position, Text] | None = None
        """Bold or italics that were chosen with nothing selected, and where."""
        self._settling = QTimer(self, singleShot=True, interval=_SETTLED_MS)
        self._settling.timeout.connect(self._settle)
        self.select((0, 0))
        self.document().contentsChange.connect(self._on_contents_change)
        self.document().contentsChanged.connect(self._read_back)

    def apply(self, edit: Edit) -> None:
        """Make an edit as one step that can be undone."""
        self.commit(edit)
        self.show_claims()

    def insert_nodes(self, nodes: Document, *, continues_claim: bool = False) -> None:
        """Put nodes in place of the selection. A few plain words can continue a claim, as if typed."""
        new = self.lines_to_insert(nodes)
        if continues_claim and len(new) == 1:
            claim = self.typing_style().claim
            new = edits.reworded(new, (0, 0), (0, len(new[0].text)), lambda part: replace(part, claim=claim))
        if new:
            self.apply(edits.inserted(*edits.deleted(self.lines, *self.selection), new))

    def insert_below(self, nodes: Document) -> None:
        """Put nodes on lines of their own, under the line or the table that the caret is in."""
        at, new = self.caret[0], self.lines_to_insert(nodes)
        end = table_around(self.lines, at).stop if self.lines[at].is_cell else at + 1
        start = at if self.lines[at].is_blank else end
        lines = (*self.lines[:start], *new, *self.lines[end:])
        self.apply(Edit(lines, (start + len(new) - 1, len(new[-1].text))))

    def lines_to_insert(self, nodes: Document) -> Lines:
        """Return the lines of nodes whose claims are this memo's."""
        lines, riders = with_words_adopted(lines_of(nodes))
        self.riders |= riders
        return lines

    def show_body(self, *, is_undoable: bool = True) -> None:
        """Show a text that was changed outside the editor. Another window's edit cannot be undone here."""
        before, body = self._body, self.cited.memo.body
        if body is before:
            return
        self._body, (start, end) = body, self.selection
        new = edits.with_blanks_of(self.lines, self.lines_to_insert(body))
        if is_undoable and new != self.lines:
            self.history.record(Edit(self.lines, end))
        elif not is_undoable:
            self.history.rebase(partial(_rebased, before, body))
        places = [edits.place_after(self.lines, new, place) for place in (start, end)]
        selected, scrolled = self.textCursor().selectedText(), self.verticalScrollBar().value()
        self.show_lines(new)
        self.select(*places)
        if self.textCursor().selectedText() != selected:  # Or the next key would replace words never chosen.
            self.select(places[1])
        self.verticalScrollBar().setValue(scrolled)
        self._settle()

    def undo(self) -> None:
        self._go_to(self.history.undo(Edit(self.lines, self.caret)))

    def redo(self) -> None:
        self._go_to(self.history.redo(Edit(self.lines, self.caret)))

    def typing_style(self) -> Text:
        """Return the style and claim that a letter typed now would have."""
        (at, offset), end = self.selection
        line = self.lines[at]
        if end != (at, offset):
            first = line.part_at(offset)
            inside = line.between(offset, end[1]) if end[0] == at else ()
            is_within = bool(inside) and all(isinstance(each, Text) for each in inside)
            claims = {each.claim for each in inside}
            model = first if isinstance(first, Text) else Text("")
            return replace(
                model, text="", corrected=False, claim=model.claim if is_within and len(claims) == 1 else None
            )
        if self._emphasis and self._emphasis[0] == end:
            return self._emphasis[1]
        before, after = line.part_at(offset - 1), line.part_at(offset)
        if isinstance(before, Text):
            link = before.link if isinstance(after, Text) and after.link == before.link else None
            return replace(before, text="", corrected=False, link=link)
        return Text("", after.bold, after.italic) if before is None and isinstance(after, Text) else Text("")

    def emphasise(self, name: str) -> None:
        """Turn `bold` or `italic` on or off, for the selection or for what is typed next."""
        (start, end), style = self.selection, self.typing_style()
        change = {name: not getattr(style, name)}
        if start == end:
            self._emphasis = start, replace(style, **change)
        else:
            self.apply(
                Edit(edits.reworded(self.lines, start, end, lambda part: replace(part, **change)), end)
            )
            self.select(start, end)
        self.formatted.emit()

    def restyle(self, change: Callable[[Style], Style]) -> None:
        start, end = self.selection
        self.apply(Edit(edits.restyled(self.lines, start[0], end[0], change), end))
        self.select(start, end)

    def change_table(self, change: str) -> None:
        self.apply(edits.with_table_changed(self.lines, self.caret[0], change))

    def remove_citation(self, claim: int) -> None:
        lines = edits.renumbered(self.lines, {claim: None})
        self.apply(Edit(lines, caret_after_mending(self.lines, lines, self.caret)))

    def cite(self, start: Position, end: Position, claim: int) -> None:
        """Make the words between two places those of a new claim."""
        lines = edits.reworded(self.lines, start, end, lambda part: replace(part, claim=claim))
        self.apply(Edit(lines, end))

    def _on_contents_change(self, position: int, _removed: int, added: int) -> None:
        if not self.is_writing:
            self._typed = position, position + added

    def _read_back(self) -> None:
        """Take in what Qt has done to the document."""
        typed, self._typed = self._typed, None
        if self.is_writing or typed is None:
            return
        document = self.document()
        if document.blockCount() != len(self.lines):  # Such as a drag to another program, which only copies.
            self.redraw()
            return
        first, last = (
            document.findBlock(min(each, document.characterCount() - 1)).blockNumber() for each in typed
        )
        read = (
            Line(self.renderer.read(document.findBlockByNumber(at)), self.lines[at].style)
            for at in range(first, last + 1)
        )
        shown = (*self.lines[:first], *read, *self.lines[last + 1 :])
        if shown != self.lines:
            self.commit(Edit(shown, self.caret), shown, burst=first)

    def commit(self, edit: Edit, shown: Lines | None = None, burst: int | None = None) -> None:
        """Make an edit. `shown` is given if Qt has made it already, and `burst` is the line typed in."""
        old = self.lines
        head, tail = common_ends(old, edit.lines)
        touched = claims_in((*old[head : len(old) - tail], *edit.lines[head : len(edit.lines) - tail]))
        lines = mended(edit.lines, touched, self.riders, self._copy_claim)
        at = min(edit.caret[0], len(lines) - 1)
        caret = caret_after_mending(edit.lines, lines, (at, edit.caret[1])) if lines else (0, 0)
        if not shown:
            caret = len(padded((*lines[: at + 1], Line()))) - 2, caret[1]
            lines = padded(lines)
        if lines != old:
            before = edits.place_after(lines, old, caret) if shown else self.selection[1]
            is_word_done = lines[caret[0]].text[caret[1] - 1 : caret[1]] == " "
            if before != self._typed_to or not shown:
                self.history.end_burst()
            self.history.record(Edit(old, before), burst)
            self._typed_to = None if is_word_done else caret
        self.show_lines(lines, shown)
        if lines != shown:
            self.select(caret)
        self._announce()

    def _go_to(self, step: Edit | None) -> None:
        if step:
            self.show_lines(step.lines)
            self.select(step.caret)
            self._announce()
            self.show_claims()

    def _announce(self) -> None:
        self._emphasis, self._body = None, self._builder.of(self.lines)
        self._settling.start()
        self.edited.emit(self._body)
        self.formatted.emit()

    def _settle(self) -> None:
        self.markers.edited.clear()
        self.show_claims()

    def _copy_claim(self, claim: int) -> int:
        copied = claims_in(lines_of(self.take((Paragraph((Text("…", claim=claim), Marker(claim))),))))
        return copied.pop()


def _rebased(before: Document, after: Document, step: Edit) -> Edit | None:
    """Return a step of the history with another window's edit in it, or None if the two clash."""
    earlier = body_of(step.lines)
    body = merged(before, earlier, after)
    if len(lines_of(body)) != len(lines_of(earlier)) + len(lines_of(after)) - len(lines_of(before)):
        return None
    return Edit(padded(lines_of(body)), step.caret)
