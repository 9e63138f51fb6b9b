"""What a list or a search of the library is narrowed to."""

from datetime import date

from msgspec import Struct

from desktop_app.model.conversation import BATCH, CONVERSATION, MEMO, SOURCE, Summary

KINDS = {"conversation": CONVERSATION, "table": BATCH, "memo": MEMO, "source": SOURCE}
"""The kinds that can be asked for, by the word that users know them by."""


class SearchFilter(Struct, frozen=True):
    """Whatever is None lets everything through."""

    project_id: str | None = None
    kind: str | None = None
    since: date | None = None
    until: date | None = None
    """Both days count, in the user's time zone. An entry's date is that of its last change."""

    def allows_place(self, entry: Summary) -> bool:
        """Say whether an entry is in the project and between the dates."""
        if self.project_id not in (None, entry.project_id):
            return False
        if self.since is None and self.until is None:
            return True
        return (self.since or date.min) <= entry.updated_at.astimezone().date() <= (self.until or date.max)

    def allows(self, entry: Summary) -> bool:
        """Say whether an entry passes. A row of a batch counts as part of a table."""
        return self.kind in (None, BATCH if entry.batch_id else entry.kind) and self.allows_place(entry)


EVERYTHING = SearchFilter()
