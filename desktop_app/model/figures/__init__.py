"""Amounts, percentages and dates in text, and whether two of them say the same."""

from desktop_app.model.figures.comparing import comparable, same_figure
from desktop_app.model.figures.figure import Figure, Kind
from desktop_app.model.figures.notable import notable_figures
from desktop_app.model.figures.notation import Notation, notation_of
from desktop_app.model.figures.reading import find_figures

__all__ = [
    "Figure",
    "Kind",
    "Notation",
    "comparable",
    "find_figures",
    "notable_figures",
    "notation_of",
    "same_figure",
]
