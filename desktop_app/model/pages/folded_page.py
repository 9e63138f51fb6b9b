"""A page with its menus and footers folded away, and the map between it and the whole page."""

from bisect import bisect_right
from collections.abc import Collection

from desktop_app.model.pages.page import LineKind, Page
from desktop_app.text.plain import counted
from desktop_app.text.spans import Span


class FoldedPage:
    """Each aside of `whole` is one line of `page`. An aside that is open follows that line."""

    def __init__(self, whole: Page, opened: Collection[Span] = ()) -> None:
        self.whole, self.opened = whole, frozenset(opened)
        self.labels: dict[Span, Span] = {}
        """Where the line that stands for each aside is in `page`."""
        # The stretches that both pages have: where each starts in either, and its length.
        self._whole_starts: list[int] = []
        self._shown_starts: list[int] = []
        self._lengths: list[int] = []
        self.page = self._fold() if whole.asides else whole

    def shown(self, offset: int) -> int:
        """Return where an offset of the whole page is shown. One that is folded away is at its label."""
        return self._carry(offset, self._whole_starts, self._shown_starts)

    def original(self, offset: int) -> int:
        """Return the offset in the whole page. A label stands at the start of its aside."""
        return self._carry(offset, self._shown_starts, self._whole_starts)

    def shown_span(self, span: Span) -> Span:
        return self.shown(span[0]), self.shown(span[1])

    def aside_at(self, offset: int) -> Span | None:
        """Return the aside whose label is at that offset of `page`."""
        return next((aside for aside, (start, end) in self.labels.items() if start <= offset <= end), None)

    def _carry(self, offset: int, starts: list[int], other_starts: list[int]) -> int:
        if not starts:
            return offset
        index = max(bisect_right(starts, offset) - 1, 0)
        return other_starts[index] + min(offset - starts[index], self._lengths[index])

    def _fold(self) -> Page:
        text, kinds = self.whole.text, self.whole.kinds
        texts: list[str] = []
        letters: list[str] = []
        taken = line = length = 0
        for aside in (*self.whole.asides, None):
            kept = text[taken : aside[0] if aside else len(text)]
            self._whole_starts.append(taken)
            self._shown_starts.append(length)
            self._lengths.append(len(kept))
            lines = kept.count("\n")
            texts.append(kept)
            letters.append(kinds[line : line + lines] if aside else kinds[line:])
            line, length = line + lines, length + len(kept)
            if aside:
                start, end = aside
                inside, is_open = text.count("\n", start, end) + 1, aside in self.opened
                label = self._label(aside, inside)
                self.labels[aside] = length, length + len(label)
                texts.append(f"{label}\n" if is_open else label)
                length += len(texts[-1])
                letters.append(LineKind.FOLD)
                taken = start if is_open else end
                if not is_open:  # The line break after it is kept, and that line has its letter already.
                    line += inside - 1
                    kinds = kinds[:line] + LineKind.FOLD + kinds[line + 1 :]
                    letters.pop()
        return Page(self.whole.title, "".join(texts), "".join(letters))

    def _label(self, aside: Span, lines: int) -> str:
        what = "Menus and links"
        if aside[0] == 0:
            what = "Above the article"
        elif aside[1] == len(self.whole.text):
            what = "Below the article"
        return f"{'▾' if aside in self.opened else '▸'} {what} · {counted(lines, 'line')}"


def asides_holding(page: Page, spans: Collection[Span]) -> set[Span]:
    """Return the asides that must be open for all of `spans` to be seen."""
    return {
        aside for aside in page.asides if any(start < aside[1] and aside[0] < end for start, end in spans)
    }
