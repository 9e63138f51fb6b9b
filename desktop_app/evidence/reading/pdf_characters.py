"""The characters of one PDF page, and where each is drawn.

A call to pdfium costs about as much as all else that is done for a character. So only the boxes are asked
for one by one. Baselines, sizes and weights are asked for where a line begins or changes.
"""

import ctypes
import math
import re
import unicodedata
from array import array
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from itertools import compress, repeat
from operator import eq
from typing import Any

import pypdfium2 as pdfium  # type: ignore[import-untyped]
import pypdfium2.raw as pdfium_c  # type: ignore[import-untyped]
from msgspec import Struct

from desktop_app.text.marks import unreadable

Box = tuple[float, float, float, float]
"""Left, top, right and bottom, in points. The top is the greater."""

BROKEN_WORD = "\x02"
"""pdfium's stand-in for a hyphen at the end of a line."""
SLANTED = 4
"""The `turn` of text that runs along no edge of the page, such as a watermark."""

_NOWHERE: Box = (0.0, 0.0, 0.0, 0.0)
_ACCENTS = dict(
    zip(
        "`´¨¯¸ˆˇˉ˘˙˚˛˜˝^~",
        "\u0300\u0301\u0308\u0304\u0327\u0302\u030c\u0304\u0306\u0307\u030a\u0328\u0303\u030b\u0302\u0303",
        strict=True,
    )
)
_ACCENT = re.compile(f"[{re.escape(''.join(_ACCENTS))}]")
_DOTLESS = {"ı": "i", "ȷ": "j"}
_SURROGATES = re.compile("[\ud800-\udbff][\udc00-\udfff]")
# Controls, direction marks, ligatures, shaped Arabic letters, and radicals that stand in for characters.
_ODD = re.compile(
    "[\0\x01\x03-\x09\x0b\x0c\x0e-\x1f\x7f-\xa0\u200e\u200f\u202a-\u202e"
    "\u2e80-\u2fdf\ud800-\udfff\ufb00-\ufdff\ufe70-\ufefc\ufffe\uffff]"
)
# Unicode gives these radicals no decomposition.
_RADICALS = dict(
    zip(
        "⺟⺠⻁⻄⻅⻆⻉⻋⻑⻒⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻫⻬⻭⻮⻯⻰⻲⻳",
        "母民虎西见角贝车長镸长门青韦页风飞食马骨鬼鱼鸟卤麦黄斉齐歯齿竜龙亀龟",
        strict=True,
    )
)
_NO_MEANING = re.compile("[\ue000-\uf8ff\ufffd](?:\\s*[\ue000-\uf8ff\ufffd]){7,}")
_FEWEST_LOST = 8  # Fewer in a row are bullets or ornaments.
_SAMPLES = 7
_BOLD_NAME = re.compile(rb"bold|black|heavy|cmbx|-medi\b", re.IGNORECASE)


def _unchecked(function: Any, returns: Any = ctypes.c_int) -> Callable[..., Any]:
    """Return a pdfium function without the checks of its arguments, which treble the cost of a call."""
    return ctypes.PYFUNCTYPE(returns)(ctypes.cast(function, ctypes.c_void_p).value or 0)


_get_box = _unchecked(pdfium_c.FPDFText_GetLooseCharBox)
_get_origin = _unchecked(pdfium_c.FPDFText_GetCharOrigin)
_get_matrix = _unchecked(pdfium_c.FPDFText_GetMatrix)
_get_size = _unchecked(pdfium_c.FPDFText_GetFontSize, ctypes.c_double)
_get_unicode = _unchecked(pdfium_c.FPDFText_GetUnicode)
_is_unmapped = _unchecked(pdfium_c.FPDFText_HasUnicodeMapError)
_BATCH = 1024
_batch = (pdfium_c.FS_RECTF * _BATCH)()
_batch_places = [ctypes.byref(box) for box in _batch]


class Boxes:
    """The box of each character, in one flat array. A tuple for each would cost a sixth of the reading."""

    def __init__(self, sides: "array[float]") -> None:
        self.sides = sides
        """The left, top, right and bottom of one character after another."""

    def __getitem__(self, index: int) -> Box:
        left, top, right, bottom = self.sides[4 * index : 4 * index + 4]
        return left, top, right, bottom

    def __setitem__(self, index: int, box: Box) -> None:
        self.sides[4 * index : 4 * index + 4] = array("f", box)

    def has_width(self, index: int) -> bool:
        return self.sides[4 * index] != self.sides[4 * index + 2]


class CharacterSetting(Struct, gc=False):
    """How a character is set."""

    turn: int
    """Quarter turns to the left."""
    baseline: float
    """As it is once the page is turned so that the character stands upright."""
    size: float


class PageCharacters:
    """The characters of a PDF page, in the order in which the file draws them."""

    def __init__(self, pdf_page: pdfium.PdfPage) -> None:
        self._matrix, self._x, self._y = array("f", bytes(24)), ctypes.c_double(), ctypes.c_double()
        self._matrix_place = ctypes.byref(pdfium_c.FS_MATRIX.from_buffer(self._matrix))
        self._x_place, self._y_place = ctypes.byref(self._x), ctypes.byref(self._y)
        self._load(pdf_page)
        self.turn = self._commonest_turn()
        """The quarter turns of most of the text."""
        if self.turn != (rotation := pdf_page.get_rotation()) // 90:
            pdf_page.set_rotation(self.turn * 90)  # pdfium orders the words of a line as they are shown.
            self._load(pdf_page)
            pdf_page.set_rotation(rotation)
        self.raw = self._read_raw()
        """One character for each of pdfium's, as it gives them."""
        self.texts = list(self.raw)
        """What each character reads as: usually itself, but it may be nothing, or several."""
        self.boxes = self._read_boxes()
        """The room that each takes up. A space that pdfium made up has no width."""
        self.has_lost_text = False
        """Whether the page shows words that cannot be decoded."""
        self._tidy()
        self._mark_undecodable()
        self._place_accents()

    def setting(self, index: int) -> CharacterSetting:
        _get_matrix(self._handle, index, self._matrix_place)
        a, b, c, d, _, _ = self._matrix
        size = _get_size(self._handle, index)
        if size < 0:
            a, b, size = -a, -b, -size
        if b == 0 and a > 0:
            turn, scale = 0, abs(d)
        else:
            quarters, scale = math.atan2(b, a) / (math.pi / 2), math.hypot(c, d)
            turn = round(quarters) % 4 if abs(quarters - round(quarters)) < 0.1 else SLANTED
        return CharacterSetting(turn, self.baseline(index, turn), max(size * scale, 1.0))

    def baseline(self, index: int, turn: int) -> float:
        _get_origin(self._handle, index, self._x_place, self._y_place)
        value = self._x.value if turn % 2 else self._y.value
        return -value if turn in (1, 2) else value

    def upright_boxes(self, turn: int, indexes: Sequence[int]) -> Boxes:
        """Return all the boxes, with those at `indexes` turned so that their text stands upright."""
        if not turn:
            return self.boxes
        boxes = Boxes(self.boxes.sides[:])
        for index in indexes:
            left, top, right, bottom = boxes[index]
            if turn == 1:
                boxes[index] = bottom, -left, top, -right
            elif turn == 2:
                boxes[index] = -right, -bottom, -left, -top
            else:
                boxes[index] = -top, right, -bottom, left
        return boxes

    def ink_box(self, index: int) -> Box:
        left, bottom, right, top = self._text_page.get_charbox(index)
        return left, top, right, bottom

    def is_bold(self, index: int) -> bool:
        name = ctypes.create_string_buffer(128)
        pdfium_c.FPDFText_GetFontInfo(self._text_page, index, name, len(name), None)
        return _BOLD_NAME.search(name.value) is not None

    def _load(self, pdf_page: pdfium.PdfPage) -> None:
        self._text_page = pdf_page.get_textpage()
        self._handle = ctypes.byref(self._text_page.raw.contents)  # The quickest form to pass.
        self._count: int = self._text_page.count_chars()

    def _commonest_turn(self) -> int:
        spread = (self._count * (2 * step + 1) // (2 * _SAMPLES) for step in range(_SAMPLES))
        near = (range(index, min(index + 3, self._count)) for index in spread)
        inked = (next((at for at in each if _get_unicode(self._handle, at) > 32), None) for each in near)
        turns = Counter(self.setting(index).turn for index in inked if index is not None)
        del turns[SLANTED]
        return turns.most_common(1)[0][0] if turns else 0

    def _read_raw(self) -> str:
        text: str = self._text_page.get_text_range(errors="replace")
        if len(text) != self._count:  # It left some out, or made one of two.
            codes = array("i", map(_get_unicode, repeat(self._handle), range(self._count)))
            text = (
                "".join(map(chr, codes))
                if 0 <= min(codes) <= max(codes) <= 0x10FFFF
                else "\ufffd" * len(codes)
            )
        return text.replace("\ufffe", BROKEN_WORD)

    def _read_boxes(self) -> Boxes:
        sides = array("f")
        for start in range(0, self._count, _BATCH):
            indexes = range(start, min(start + _BATCH, self._count))
            deque(map(_get_box, repeat(self._handle), indexes, _batch_places), maxlen=0)
            sides.frombytes(ctypes.string_at(_batch, 16 * len(indexes)))
        return Boxes(sides)

    def _tidy(self) -> None:
        for odd in _ODD.finditer(self.raw):
            plain = _RADICALS.get(odd[0]) or unicodedata.normalize("NFKC", odd[0])
            self.texts[odd.start()] = plain if plain.isprintable() else " " if plain == "\t" else ""
        for pair in _SURROGATES.finditer(self.raw):
            self.texts[pair.start()] = pair[0].encode("utf-16", "surrogatepass").decode("utf-16")

    def _mark_undecodable(self) -> None:
        stretches = [list(range(*found.span())) for found in _NO_MEANING.finditer(self.raw)]
        if 1 in map(_is_unmapped, repeat(self._handle), range(0, self._count, _FEWEST_LOST)):
            unmapped = list(self._unmapped_stretches())
            # A font with no map may still number its letters as ASCII does, as TeX's bitmap fonts do.
            if not _reads_as_words("".join(self.raw[at] for stretch in unmapped for at in stretch)):
                stretches += unmapped
        for stretch in stretches:
            is_text = len(stretch) >= _FEWEST_LOST
            for index in stretch:
                self.texts[index] = "" if is_text else "\ufffd"
            if is_text:
                self.texts[stretch[0]] = unreadable("some text")
                self.has_lost_text = True

    def _unmapped_stretches(self) -> Iterator[list[int]]:
        stretch: list[int] = []
        is_unmapped = map(_is_unmapped, repeat(self._handle), range(self._count))
        for index in compress(range(self._count), map(eq, is_unmapped, repeat(1))):
            if stretch and self.raw[stretch[-1] + 1 : index].strip(" \r\n"):
                yield stretch
                stretch = []
            stretch.append(index)
        if stretch:
            yield stretch

    def _place_accents(self) -> None:
        """Put each accent that is drawn on its own onto the letter over which it stands."""
        for accent in _ACCENT.finditer(self.raw):
            at = accent.start()
            left, top, right, bottom = self.boxes[at]
            x, y = (left + right) / 2, (top + bottom) / 2
            for index in (at + 1, at - 1, at + 2, at - 2, at + 3, at - 3):
                letter = self.texts[index] if 0 <= index < self._count else ""
                if letter.isalpha() and letter not in _ACCENTS:
                    left, top, right, bottom = self.boxes[index]
                    if left < x < right and bottom < y < top:
                        accented = _DOTLESS.get(letter, letter) + _ACCENTS[accent[0]]
                        self.texts[index] = unicodedata.normalize("NFC", accented)
                        self.texts[at], self.boxes[at] = "", _NOWHERE
                        break


def _reads_as_words(text: str) -> bool:
    letters = [character for character in text if "a" <= character <= "z"]
    vowels = sum(letter in "aeiou" for letter in letters)
    return len(letters) > max(len(text) * 0.5, 15) and 0.3 < vowels / len(letters) < 0.55
