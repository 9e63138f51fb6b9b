"""Which figures of an answer state something that a source should back."""

import re

from desktop_app.text.figures.comparing import counts_things, same_figure
from desktop_app.text.figures.figure import Figure, FigureKind
from desktop_app.text.figures.reading import find_figures

_CONTEXT = 24
_LARGEST_IN_PROSE = 12
_ADDRESS_OR_NOTE = re.compile(r"https?://\S+|\[\d{1,3}(?:[,–-] ?\d{1,3})*\]")
_LIST_NUMBER = re.compile(r"^[ \t>#*]*\d{1,3}[.)](?!\S)|\(\d\d?\)", re.MULTILINE)
_NAME_BEFORE = re.compile(
    r"(?:[A-Za-z]|[A-Z][A-Za-z]*-|§ ?|24/"
    r"|\b(?i:article|chapter|fig\.|figure|form|item|level|page|part|phase|rule|scope|section|stage|step|"
    r"table|tier|type|version|iso|fortune|s&p|ftse|nasdaq|nikkei|russell|stoxx) )\Z"
)
_PROPER_NOUN_BEFORE = re.compile(r"[\w,] [a-z]?[A-Z]\w* \Z")
_NAME_AFTER = re.compile(r"[A-Z](?![a-z])|-[A-Z]|[a-wyz]\b|\([a-z]\)|/7\b")
_LOOSE_NUMBER = re.compile(
    r"an? (?:hour|week|month|year|decade)"
    r"|both|pair|couple|dozen|twice|doubl|tripl|first|second|third|[a-z]+th\b",
    re.IGNORECASE,
)
_FORM_OR_NETWORK = re.compile(r"\d+-[A-Z]|[2-6]G|3M|401[kK]")


def notable_figures(text: str, question: str = "") -> list[Figure]:
    """Return the figures worth checking: not the question's own, list numbers, or parts of names."""
    asked = find_figures(question)
    return [
        figure
        for figure in _figures_in_prose(text)
        if _states_something(figure, text) and not any(same_figure(figure, theirs) for theirs in asked)
    ]


def positions_in_names(text: str) -> set[int]:
    """Return where the numbers begin that are only part of a name."""
    return {figure.start for figure in _figures_in_prose(text) if not _states_something(figure, text)}


def is_quantity(figure: Figure, text: str) -> bool:
    """Tell whether a figure measures something, as even "two days" and "a third" do."""
    if figure.days:
        return False
    if not figure.spelled or _states_something(figure, text):
        return _states_something(figure, text)
    if _LOOSE_NUMBER.match(figure.text):
        return False
    return figure.kind is not FigureKind.NUMBER or counts_things(figure)


def _figures_in_prose(text: str) -> list[Figure]:
    skipped = {
        position
        for pattern in (_ADDRESS_OR_NOTE, _LIST_NUMBER)
        for found in pattern.finditer(text)
        for position in range(*found.span())
    }
    return [figure for figure in find_figures(text) if figure.start not in skipped]


def _states_something(figure: Figure, text: str) -> bool:
    if figure.spelled:  # "One of the two" is prose; "five percent" and "forty" are figures.
        has_unit = figure.kind is FigureKind.MONEY or figure.text.endswith(("cent", "point", "points"))
        return has_unit or (
            figure.kind in (FigureKind.NUMBER, FigureKind.MEASURE)
            and figure.amounts[0].value > _LARGEST_IN_PROSE
        )
    if _FORM_OR_NETWORK.fullmatch(figure.text):
        return False
    if figure.kind not in (FigureKind.NUMBER, FigureKind.CODE):
        return True
    before = text[max(figure.start - _CONTEXT, 0) : figure.start]
    if _NAME_BEFORE.search(before) or _NAME_AFTER.match(text, figure.end):
        return False
    may_be_name = figure.text.isdigit() and len(figure.text) < 4 and _PROPER_NOUN_BEFORE.search(before)
    return not may_be_name or counts_things(figure)
