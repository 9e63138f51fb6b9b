"""Where a copy is to be opened, and what is to be marked in it."""

from msgspec import Struct

from desktop_app.model.checks import Copy
from desktop_app.model.pages.page import FIRST_READING, Page
from desktop_app.text.spans import Span


class Bookmark(Struct, frozen=True):
    """A copy, and where to open it."""

    copy: Copy
    spans: tuple[Span, ...] = ()
    pdf_page: int | None = None
    words: str = ""
    advice: str = ""
    """What the user can do if the copy cannot be read."""
    closest: tuple[Span, ...] = ()
    """The sentences that are closest to the claim, which may lie outside the quote."""
    differing: tuple[Span, ...] = ()
    """The words in which the page differs from the claim."""
    place: Span | None = None
    """A figure to open at, in place of the quote."""
    passage: str | None = None
    """The text that was under `spans` when they were found."""
    picture: Copy | None = None
    """How the page looked in a browser."""

    def in_picture(self) -> "Bookmark":
        """Return the same place in the picture. Its spans are still to be found, since its text differs."""
        return Bookmark(self.picture, words=self.words, passage=self.passage) if self.picture else self

    def fits(self, page: Page) -> bool:
        """Tell whether the spans point into this reading of the copy, and not into an earlier one."""
        return page.reading == FIRST_READING or not self.passage or page.passage(self.spans) == self.passage


def drawn_highlights(bookmark: Bookmark) -> tuple[Span, ...]:
    """Join the quote and the closest sentences, since a picture of a page would show an overlap darker."""
    joined: list[Span] = []
    for start, end in sorted((*bookmark.spans, *bookmark.closest)):
        if joined and start <= joined[-1][1]:
            joined[-1] = joined[-1][0], max(joined[-1][1], end)
        else:
            joined.append((start, end))
    quote_start = bookmark.spans[0][0] if bookmark.spans else 0
    return tuple(sorted(joined, key=lambda span: span[1] <= quote_start))  # The view opens at the first.
