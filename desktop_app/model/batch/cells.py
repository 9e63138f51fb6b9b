"""A cell as the grid, the commands and the exports show it. It can always be derived again."""

from enum import StrEnum

from msgspec import Struct

from desktop_app.model.standing import Standing
from desktop_app.model.table.columns import NOT_FOUND


class CellConcern(StrEnum):
    """Why a cell is worth a look. Listed from most to least pressing."""

    DOUBTED = "doubted"
    CHANGED = "changed"
    NOT_FOUND = "not found"


class Cell(Struct, frozen=True, array_like=True, gc=False):
    """The value of one row in one column, and where its claim is. New fields go last."""

    turn_id: str
    claim_id: int
    text: str = NOT_FOUND
    """As Claude wrote it, or as the analyst corrected it."""
    value: str | int | float | bool | None = None
    """Typed. It is the text if that does not fit the type, and None if nothing was found."""
    unit: str = ""
    fits: bool = True
    standing: Standing | None = None
    number: int = 0
    """That of the source that is most in need of a look, or 0 if it cites none."""
    remark: str = ""
    """Why it is doubted, does not fit or was not found."""
    before: str | None = None
    """What the run before said, if this one really says something else."""
    replaced: str | None = None
    """What this run said, if the analyst's correction stands in its place."""
    cites_file: bool = False
    """Whether it cites an attached file, whose words `remark` may then hold."""

    @property
    def is_found(self) -> bool:
        return self.value is not None

    @property
    def is_doubted(self) -> bool:
        """Say whether its check doubts it, it has no source, or it does not fit, and nobody has decided."""
        is_open = self.standing not in (Standing.ACCEPTED, Standing.REJECTED)
        is_unsourced = self.standing is Standing.UNSOURCED and self.replaced is None
        return self.standing is Standing.DOUBTED or is_unsourced or (is_open and not self.fits)

    @property
    def change(self) -> str:
        """Say what changed, or nothing."""
        if self.before is None:
            return ""
        if self.replaced is None:
            return f"Was {self.before}. Now {self.text}."
        return f"Was {self.before}. This run says {self.replaced}. Your correction, {self.text}, stands."

    def has(self, concern: CellConcern) -> bool:
        if concern is CellConcern.DOUBTED:
            return self.is_doubted
        return self.before is not None if concern is CellConcern.CHANGED else self.value is None

    def explain(self, concern: CellConcern) -> str:
        return self.change if concern is CellConcern.CHANGED else self.remark
