"""One thing that two texts say differently."""

from enum import StrEnum

from msgspec import Struct


class ChangeKind(StrEnum):
    FIGURE = "figure"
    DIRECTION = "direction"
    NAME = "name"
    STATUS = "status"


class Change(Struct, frozen=True):
    """Both wordings, or one for a figure that is new or gone, and the statement that they are in."""

    kind: ChangeKind
    before: str | None
    after: str | None
    context: str

    def __str__(self) -> str:
        if self.before and self.after:
            return f"{self.before} → {self.after}"
        return f"{self.after} is new" if self.after else f"{self.before} is gone"
