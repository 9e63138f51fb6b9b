"""One figure as it was written, with everything it could mean."""

from enum import Enum, auto
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace


class FigureKind(Enum):
    """What sort of thing a figure gives."""

    NUMBER = auto()
    MONEY = auto()
    PERCENT = auto()  # Percentage points and basis points too.
    MEASURE = auto()
    DATE = auto()  # A year alone too.
    DECADE = auto()
    CODE = auto()  # A time of day or a version, which is compared as it is spelled.


class Hedge(Enum):
    """How the words around a figure loosen it."""

    ABOUT = auto()
    OVER = auto()
    UNDER = auto()

    @property
    def side(self) -> int:
        """Return 1 if the true value is above the figure, -1 if below, and otherwise 0."""
        return {Hedge.OVER: 1, Hedge.UNDER: -1}.get(self, 0)


class Amount(NamedTuple):
    """One value that a written number may stand for."""

    value: float
    step: float
    """What the last digit is worth: 100,000,000 in `1.2bn`."""

    def times(self, factor: float) -> "Amount":
        return Amount(self.value * factor, self.step * factor)


class Day(NamedTuple):
    """A date, with 0 for each part that is not given."""

    year: int = 0
    month: int = 0
    day: int = 0


class Figure(Struct, frozen=True, gc=False):
    """A number or date in a text: where it stands, how it is written, and what it can mean."""

    text: str
    start: int
    end: int
    kind: FigureKind
    amounts: tuple[Amount, ...] = ()
    """Without sign. There are several where the writing is ambiguous, as in `1.200`."""
    days: tuple[Day, ...] = ()
    """Likewise for `03/04/2021`."""
    cells: tuple[Amount, ...] = ()
    """On a page, `120 340` may also be two neighbours in a row."""
    unit: str = ""
    """The currency, or what a measure measures."""
    factor: float = 1
    """Turns a measure into the base unit of its kind."""
    noun: str = ""
    """The word that follows: `stores` in `18 stores`."""
    sign: int = 0
    """0 unless a plus or minus is written."""
    hedge: Hedge | None = None
    in_row: bool = False
    """It stands in a table, whose heading may hold its unit."""
    spelled: bool = False
    """Written in words."""

    def unsigned(self) -> "Figure":
        return replace(self, sign=0)

    def unhedged(self) -> "Figure":
        return replace(self, hedge=None)
