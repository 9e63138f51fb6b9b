"""Builds the lines of a PDF page from where its characters stand.

Characters that follow on along one baseline make a run. Runs that are level make a line, and those that are
raised or lowered are written so. A line ends at a gap that no space explains, so it never holds more than
one cell of a table or one column of prose. Distances in the code are shares of the type's size.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from operator import attrgetter

from msgspec import Struct

from desktop_app.evidence.reading.pdf_characters import SLANTED, Boxes, PageCharacters
from desktop_app.evidence.reading.pdf_direction import RIGHT_TO_LEFT, in_reading_order
from desktop_app.text.marks import lowered, raised

_LETTER_GAP = 0.2
_WORD_GAP = 0.9
_LONGEST_SCRIPT = 16
_SIGN_BEFORE = re.compile(r"\(?[A-Z]{0,2}[$€£¥₹₩]\(?")
_SIGN_AFTER = {")", "%", ")%", "%)"}


class PdfLine(Struct, gc=False):
    """Text along one baseline, within one cell or column. Places are in points, with the text upright."""

    text: str
    left: float
    right: float
    baseline: float
    """It is greater further up the page."""
    size: float
    characters: list[range]
    """Their indexes in `PageCharacters`, in reading order."""

    def is_level_with(self, other: "PdfLine") -> bool:
        apart = abs(self.baseline - other.baseline)
        return apart < 0.3 * self.size and apart < 0.3 * other.size

    def shares_width_with(self, other: "PdfLine") -> bool:
        return self.left < other.right and other.left < self.right


def lines_by_turn(characters: PageCharacters) -> Iterator[list[PdfLine]]:
    """Yield the lines of each direction in which text runs, the commonest first."""
    waiting: dict[int, Sequence[int]] = {characters.turn: range(len(characters.raw))}
    has_right_to_left = RIGHT_TO_LEFT.search(characters.raw) is not None
    for turn in dict.fromkeys([characters.turn, 0, 1, 2, 3]):
        if turn in waiting:
            indexes = (
                waiting[turn] if turn == characters.turn else _with_spaces(characters.raw, waiting[turn])
            )
            builder = _LineBuilder(
                characters, turn, characters.upright_boxes(turn, indexes), has_right_to_left
            )
            yield builder.lines(indexes)
            waiting = builder.other_turns | waiting
    if SLANTED in waiting:
        yield [_slanted_line(characters, waiting[SLANTED])]


class _LineBuilder:
    def __init__(self, characters: PageCharacters, turn: int, boxes: Boxes, has_right_to_left: bool) -> None:
        self._characters, self._turn, self._has_right_to_left = characters, turn, has_right_to_left
        self._boxes = boxes
        self._draws_spaces = _draws_spaces(characters.raw, characters.boxes)
        self.other_turns: dict[int, list[int]] = {}

    def lines(self, indexes: Sequence[int]) -> list[PdfLine]:
        lines: list[PdfLine] = []
        for runs in _level_groups(self._runs(indexes)):
            if self._has_right_to_left and any(RIGHT_TO_LEFT.search(run.text) for run in runs):
                lines += self._right_to_left_lines(runs)
            else:
                lines += runs if len(runs) == 1 else self._joined(runs)
        return [line for line in lines if line.text]

    def _runs(self, indexes: Sequence[int]) -> Iterator[PdfLine]:
        """Yield the runs. This loop sees every character, so it does as little as it can."""
        characters, raw, boxes, turn = self._characters, self._characters.raw, self._boxes, self._turn
        texts, draws_spaces = characters.texts, self._draws_spaces
        start = last = -3
        run_left = reached = baseline = size = floor = back = near = far = 0.0
        is_spaced = False
        baselines: dict[float, float] = {}  # By the bottom of a box, which varies with font and letter.
        lefts, rights, bottoms = boxes.sides[0::4], boxes.sides[2::4], boxes.sides[3::4]
        drawn: Iterable[tuple[int, str, float, float, float]]
        is_whole_page = isinstance(indexes, range)
        unbroken = None  # The bottom of the character just before, if that went on with a run.
        if is_whole_page:
            drawn = zip(indexes, raw, lefts, rights, bottoms, strict=True)
        else:
            drawn = ((at, raw[at], lefts[at], rights[at], bottoms[at]) for at in indexes)
        for index, character, left, right, bottom in drawn:
            if bottom == unbroken and back < left - reached < near and character > " ":  # Within a word.
                reached, last = right, index
                continue
            unbroken = None
            if character in " \r\n":
                if left != right:
                    is_spaced = True
                elif character != " ":
                    texts[index] = " " if character == "\n" else ""
                continue
            gap = left - reached
            if bottom == floor:
                # The letters of a ligature share one box, which can be wide.
                if (back < gap < near or right == reached) and last == index - 1:
                    reached, last, unbroken = right, index, floor if is_whole_page else None
                    continue
                if (
                    near < gap < far
                    and last == index - 2
                    and (is_spaced or not (draws_spaces or raw[last].isdigit()))
                ):
                    reached, last, is_spaced = right, index, False
                    unbroken = floor if is_whole_page else None
                    continue
            if left == right and not texts[index]:
                continue
            if start >= 0 and index - last < 6:
                is_apart = last < index - 1
                if is_apart and not (is_spaced or draws_spaces):
                    is_spaced = not (raw[last].isdigit() and raw[index].isdigit())
                follows = back < gap < (far if is_spaced else near)
                if follows and bottom != floor:
                    if (own := baselines.get(bottom)) is None:
                        own = baselines[bottom] = characters.baseline(index, turn)
                    if follows := abs(own - baseline) < 0.08 * size:
                        baseline = own  # A scan's lines may slope.
                if follows:
                    if is_apart and not is_spaced and gap < 0.1 * size:
                        texts[last + 1 : index] = [""] * (index - last - 1)
                    reached, last, floor, is_spaced = max(right, reached), index, bottom, False
                    continue
            if start >= 0:
                yield self._run(start, last + 1, run_left, reached, baseline, size)
            setting = characters.setting(index)
            baseline, size = setting.baseline, setting.size
            if setting.turn == turn:
                start, last, run_left, reached, floor = index, index, left, right, bottom
                back, near, far, is_spaced = -0.8 * size, _LETTER_GAP * size, _WORD_GAP * size, False
            else:
                self.other_turns.setdefault(setting.turn, []).append(index)
                start = last = -3
        if start >= 0:
            yield self._run(start, last + 1, run_left, reached, baseline, size)

    def _run(self, start: int, end: int, left: float, right: float, baseline: float, size: float) -> PdfLine:
        text = " ".join("".join(self._characters.texts[start:end]).split())
        return PdfLine(text, left, right, baseline, size, [range(start, end)])

    def _joined(self, runs: list[PdfLine]) -> list[PdfLine]:
        """Join the runs of one level into lines, from left to right."""
        runs.sort(key=attrgetter("left"))
        self._write_scripts(runs)
        lines = runs[:1]
        for run in runs[1:]:
            line = lines[-1]
            between = self._between(line, run)
            if between is None:
                lines.append(run)
                continue
            if run.size > line.size and len(line.text) <= _LONGEST_SCRIPT:
                line.baseline, line.size = run.baseline, run.size
            line.text = f"{line.text}{between}{run.text}".replace("  ", " ")
            line.right = max(line.right, run.right)
            line.characters += run.characters
        for line in lines:
            line.text = line.text.strip()
        return lines

    def _between(self, line: PdfLine, run: PdfLine) -> str | None:
        """Return what joins a run to the line, or None if it begins another."""
        gap = (run.left - line.right) / max(line.size, run.size)
        if len(line.text) < 5 and _SIGN_BEFORE.fullmatch(line.text) and run.text[:1] in "0123456789(.-−–—":
            return ""  # Accounts set the currency at the left of its cell.
        if gap >= _WORD_GAP or gap < -0.8:
            return None
        if gap < 0.12 or (run.text in _SIGN_AFTER and line.text[-1:].isdigit()):
            return ""
        after = line.characters[-1].stop
        if self._characters.raw[after : after + 1] == " " and self._boxes.has_width(after):
            return " "
        is_between_figures = line.text[-1:].isdigit() and run.text[:1].isdigit()
        return None if gap >= _LETTER_GAP and (self._draws_spaces or is_between_figures) else " "

    def _write_scripts(self, runs: list[PdfLine]) -> None:
        """Write as raised or lowered each short run that stands off the baseline of the one it touches."""
        bases: list[PdfLine | None] = [None, *runs, None]
        for place, run in enumerate(runs):
            if len(run.text) > _LONGEST_SCRIPT or not run.text:
                continue
            for base in (bases[place], bases[place + 2]):
                if base is None or base.baseline == run.baseline:
                    continue
                gap = max(run.left - base.right, base.left - run.right) / base.size
                rise = (run.baseline - base.baseline) / base.size
                is_small = run.size < 0.9 * base.size
                is_mark = is_small or (run.size <= base.size and rise > 0.2 and base is bases[place])
                if is_mark and gap < (0.6 if is_small else 0.12) and not -0.08 < rise < 0.15:
                    self._rewrite(run, raised(run.text) if rise > 0 else lowered(run.text))
                    run.baseline = base.baseline
                    break

    def _rewrite(self, run: PdfLine, text: str) -> None:
        texts = self._characters.texts
        written = iter("".join(text.split()))
        for index in run.characters[0]:
            texts[index] = "".join(each if each.isspace() else next(written, "") for each in texts[index])
        run.text = text

    def _right_to_left_lines(self, runs: list[PdfLine]) -> list[PdfLine]:
        runs.sort(key=attrgetter("left"))
        self._write_scripts(runs)
        main = max(runs, key=lambda run: run.right - run.left)
        indexes = [index for run in runs for index in run.characters[0]]
        parts = in_reading_order(self._characters, self._boxes, indexes, main.size)
        return [
            PdfLine(text, left, right, main.baseline, main.size, [range(at, at + 1) for at in ordered])
            for text, left, right, ordered in parts
        ]


def _level_groups(runs: Iterable[PdfLine]) -> Iterator[list[PdfLine]]:
    """Group the runs that are drawn one after another at one height, with their raised and lowered parts."""
    group: list[PdfLine] = []
    main = None
    for run in runs:
        if main and (run.baseline == main.baseline or run.is_level_with(main) or _is_script(run, group[-1])):
            group.append(run)
            if run.size > main.size:
                main = run
        elif main and run.is_level_with(group[-1]):
            group.append(run)
        else:
            if group:
                yield group
            group, main = [run], run
    if group:
        yield group


def _is_script(run: PdfLine, previous: PdfLine) -> bool:
    """Tell whether one of two runs may be raised or lowered beside the other."""
    small, large = (run, previous) if run.size <= previous.size else (previous, run)
    touches = -0.8 < (run.left - previous.right) / large.size < (0.6 if small.size < large.size else 0.12)
    is_near = abs(small.baseline - large.baseline) < 0.65 * large.size
    return touches and is_near and len(small.text) <= _LONGEST_SCRIPT


def _draws_spaces(raw: str, boxes: Boxes) -> bool:
    """Tell whether the file draws its spaces. TeX, for one, only leaves gaps."""
    spaces = (raw.find(" ", start) for start in range(0, len(raw), len(raw) // 40 + 1))
    drawn = [boxes.has_width(at) for at in spaces if at >= 0]
    return sum(drawn) > 0.15 * len(drawn)


def _with_spaces(raw: str, indexes: Sequence[int]) -> list[int]:
    return [at for index in indexes for at in range(index, index + 1 + raw.startswith(" ", index + 1))]


def _slanted_line(characters: PageCharacters, indexes: Sequence[int]) -> PdfLine:
    texts = characters.texts
    gaps = ("" if index == before + 1 else " " for before, index in pairwise([-1, *indexes]))
    text = "".join(gap + texts[index] for gap, index in zip(gaps, indexes, strict=True))
    size = characters.setting(indexes[0]).size
    return PdfLine(text.strip(), 0, 0, 0, size, [range(index, index + 1) for index in indexes])
