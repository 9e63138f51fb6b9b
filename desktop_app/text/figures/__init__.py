"""Amounts, percentages and dates in text, and whether two of them say the same."""

from desktop_app.text.figures.comparing import comparable, same_figure
from desktop_app.text.figures.figure import Figure, FigureKind
from desktop_app.text.figures.notable import notable_figures
from desktop_app.text.figures.notation import Notation, notation_of
from desktop_app.text.figures.reading import find_figures

__all__ = [
    "Figure",
    "FigureKind",
    "Notation",
    "comparable",
    "find_figures",
    "notable_figures",
    "notation_of",
    "same_figure",
]
