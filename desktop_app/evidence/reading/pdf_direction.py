"""Puts a line with right-to-left text into the order in which it is read.

Files draw such a line in any order, so its characters are first sorted by where they stand. Then the
right-to-left stretches are turned round, while numbers and Latin words keep their own direction.
"""

import re
import unicodedata
from collections.abc import Iterator

from desktop_app.evidence.reading.pdf_characters import Box, Boxes, PageCharacters

RIGHT_TO_LEFT = re.compile("[\u0590-\u065f\u066e-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")

_CELL_GAP = 0.7
_WORD_GAP = 0.2
# Over one letter for each character: Left, Right, Digit, Separator, Unit, Per cent, or a dot for any other.
_KINDS = {"L": "L", "R": "R", "AL": "R", "EN": "D", "AN": "D", "CS": "S", "ES": "S", "ET": "U"}
_NUMBER = r"U*D+(?:SD+)*[UP]*"
_FORWARDS = re.compile(rf"(?:{_NUMBER})?L(?:[^R]*L)?(?:[.S]?{_NUMBER})?|{_NUMBER}")
_BACKWARDS = re.compile(r"R(?:[^L]*R)?")
_MIRRORED = str.maketrans("()[]{}", ")(][}{")
_SPACE = -1

_Glyph = list[int]
"""The characters that one shape stands for, with their accents, in reading order."""


def is_right_to_left(text: str) -> bool:
    backwards = len(RIGHT_TO_LEFT.findall(text))
    return backwards > 0 and backwards * 2 >= sum(map(str.isalpha, text))


def in_reading_order(
    characters: PageCharacters, boxes: Boxes, indexes: list[int], size: float
) -> list[tuple[str, float, float, list[int]]]:
    """Return the text, left edge, right edge and characters of each cell on one level."""
    texts = characters.texts
    inked = [index for index in indexes if texts[index].strip()]
    cells = []
    for glyphs in _cells(characters, boxes, inked, size):
        left, right = boxes[glyphs[0][0]][0], boxes[glyphs[-1][0]][2]
        ordered = [index for glyph in _turned(glyphs, texts) for index in glyph]
        text = "".join(" " if index == _SPACE else texts[index] for index in ordered)
        cells.append((text, left, right, [index for index in ordered if index != _SPACE]))
    return cells[::-1] if is_right_to_left("".join(cell[0] for cell in cells)) else cells


def _cells(characters: PageCharacters, boxes: Boxes, inked: list[int], size: float) -> Iterator[list[_Glyph]]:
    """Yield the glyphs of each cell from left to right, with spaces between the words."""
    cell: list[_Glyph] = []
    reached = 0.0
    for glyph in _glyphs(characters.texts, boxes, inked):
        left, _, right, _ = boxes[glyph[0]]
        gap = (left - reached) / size
        if cell and gap > _CELL_GAP:
            yield cell
            cell = []
        elif cell and gap > _WORD_GAP:
            cell.append([_SPACE])
        reached = max(right, reached) if cell else right
        cell.append(glyph)
    if cell:
        yield cell


def _glyphs(texts: list[str], boxes: Boxes, inked: list[int]) -> list[_Glyph]:
    def middle(index: int) -> float:
        return (boxes[index][0] + boxes[index][2]) / 2

    accents = {index for index in inked if unicodedata.combining(texts[index][0])}
    by_box: dict[Box, _Glyph] = {}  # The letters of a ligature share one.
    for index in inked:
        if index not in accents:
            by_box.setdefault(boxes[index], []).append(index)
    for glyph in by_box.values():
        if len(glyph) > 1 and RIGHT_TO_LEFT.match(texts[glyph[0]]):
            glyph.reverse()  # pdfium turned them round with the rest of their word.
    glyphs = sorted(by_box.values(), key=lambda glyph: middle(glyph[0]))
    for accent in sorted(accents) if glyphs else ():
        min(glyphs, key=lambda glyph: abs(middle(glyph[0]) - middle(accent))).append(accent)
    return glyphs


def _turned(glyphs: list[_Glyph], texts: list[str]) -> list[_Glyph]:
    shown = [" " if glyph[0] == _SPACE else texts[glyph[0]][0] for glyph in glyphs]
    kinds = "".join(
        "P" if each in "%٪" else _KINDS.get(unicodedata.bidirectional(each), ".") for each in shown
    )
    if is_right_to_left("".join(shown)):
        stretches = [(0, len(glyphs))]
    else:
        stretches = [found.span() for found in _BACKWARDS.finditer(kinds)]
    for start, end in stretches:
        for forwards in _FORWARDS.finditer(kinds, start, end):
            glyphs[slice(*forwards.span())] = reversed(glyphs[slice(*forwards.span())])
        glyphs[start:end] = reversed(glyphs[start:end])
        _face_brackets([glyph[0] for glyph in glyphs[start:end] if glyph[0] != _SPACE], texts)
    return glyphs


def _face_brackets(indexes: list[int], texts: list[str]) -> None:
    """Turn the brackets round if they close before they open. Files differ on which of a pair they name."""
    brackets = [index for index in indexes if texts[index] in "()[]{}"]
    if len(brackets) > 1 and texts[brackets[0]] in ")]}" and texts[brackets[-1]] in "([{":
        for index in brackets:
            texts[index] = texts[index].translate(_MIRRORED)
