"""What the Source tab is about: a citation, a result that was not cited, or a copy on its own."""

from msgspec import Struct

from desktop_app.model.check_wording import check_of
from desktop_app.model.checks import NOT_CHECKED, Check, Copy
from desktop_app.model.claims import Citation
from desktop_app.model.searches import Result, Search
from desktop_app.model.turn import Turn


class Subject(Struct, frozen=True, eq=False):
    """Checks and copies are read from the turn each time, since they arrive while the source is open."""

    title: str
    url: str | None
    turn: Turn | None = None
    citation: Citation | None = None
    found: tuple[Search, Result] | None = None
    stored: Copy | None = None
    words: str = ""
    """What to scroll to where there is no quote."""

    @property
    def check(self) -> Check:
        return check_of(self.turn, self.citation) if self.turn and self.citation else NOT_CHECKED

    @property
    def copy(self) -> Copy | None:
        attachment = self.citation.source.attachment if self.citation else None
        saved = self.turn.saved_pages.get(self.url or "") if self.turn and not self.citation else None
        return self.stored or self.check.copy or saved or (attachment.copy if attachment else None)
