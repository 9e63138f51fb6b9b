"""Keeps every marker with its own words, whatever an edit has done to them.

After each edit, the claims that it touched are put back in order:

- A claim has one marker, which stands right after its last words. When those have gone, so has the marker.
- A claim's words stand together. Where other words now part them, each stretch but the last becomes a claim
  of its own, with the same citations.
- A claim that never had words of its own rides on the claim whose marker it follows.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence

from msgspec.structs import replace

from desktop_app.text.markdown.runs import MARKER, Position
from desktop_app.text.markdown.tree import Marker, Text
from desktop_app.text.sentences import sentence_spans
from desktop_app.ui.memo.lines import Line, Lines

_Place = tuple[int, int]
"""The index of a line, and that of one of its parts."""


def claims_in(lines: Iterable[Line]) -> set[int]:
    return {part.claim for line in lines for part in line.parts if part.claim is not None}


def mended(
    lines: Lines, claims: set[int], riders: Mapping[int, int], copy_claim: Callable[[int], int]
) -> Lines:
    """Return the lines with `claims` in order. `riders` gives the host of each claim that has no words."""
    claims = claims | {riders[each] for each in claims if each in riders}
    claims |= {rider for rider, host in riders.items() if host in claims}
    holding = [at for at, line in enumerate(lines) for part in line.parts if part.claim in claims]
    if not holding:
        return lines
    first, end = holding[0], holding[-1] + 1
    window = lines[first:end]
    riding = [part for line in window for part in line.parts if part.claim in riders and part.claim in claims]
    owners: dict[_Place, int] = {}
    markers: dict[_Place, list[Text | Marker]] = {}
    for claim, stretches in _stretches(window, claims).items():
        for stretch in stretches:
            owner = claim if stretch is stretches[-1] else copy_claim(claim)
            owners.update(dict.fromkeys(stretch, owner))
            markers[stretch[-1]] = [Marker(owner)]
        markers[stretches[-1][-1]] += [
            each for each in riding if isinstance(each, Marker) and riders[each.claim] == claim
        ]
    result = list(lines)
    for at, line in enumerate(window):
        parts: list[Text | Marker] = []
        for index, part in enumerate(line.parts):
            if part.claim not in claims:
                parts.append(part)
            elif isinstance(part, Text):
                parts += [replace(part, claim=owners.get((at, index))), *markers.get((at, index), ())]
        if (changed := line.holding(parts)) != line:
            result[first + at] = changed
    return tuple(result)


def with_words_adopted(lines: Sequence[Line]) -> tuple[Lines, dict[int, int]]:
    """Give a marker that has no words the sentence before it or, if that is cited, name its claim as host."""
    worded = {part.claim for line in lines for part in line.parts if isinstance(part, Text)}
    result, riders = list(lines), {}
    for at, line in enumerate(lines):
        for marker in [part for part in line.parts if isinstance(part, Marker) and part.claim not in worded]:
            parts = list(result[at].parts)
            index = parts.index(marker)
            before = [part for part in parts[:index] if isinstance(part, Text) and part.text.strip()]
            if before and before[-1].claim is not None:
                riders[marker.claim] = before[-1].claim
            elif before:
                result[at] = _adopted(result[at], len(Line(tuple(parts[:index])).text), marker.claim)
    return tuple(result), riders


def caret_after_mending(before: Lines, after: Lines, caret: Position) -> Position:
    """Return the place between the same two letters, on the same side of any markers there."""
    at, offset = caret
    passed, text = before[at].text[:offset], after[at].text
    letters, offset = len(passed) - passed.count(MARKER), 0
    while offset < len(text) and (letters or (passed.endswith(MARKER) and text[offset] == MARKER)):
        letters -= text[offset] != MARKER
        offset += 1
    return at, offset


def _stretches(lines: Lines, claims: set[int]) -> dict[int, list[list[_Place]]]:
    """Find where each claim's words are, as stretches that no other words interrupt."""
    found: dict[int, list[list[_Place]]] = {}
    current: int | None = None
    spaces: list[_Place] = []
    for at, line in enumerate(lines):
        for index, part in enumerate(line.parts):
            if isinstance(part, Marker):
                continue
            if part.text.isspace():
                if part.claim == current:
                    spaces.append((at, index))
                continue
            if part.claim is not None and part.claim in claims:
                stretches = found.setdefault(part.claim, [])
                if part.claim == current:
                    stretches[-1] += [*spaces, (at, index)]
                else:
                    stretches.append([(at, index)])
            current, spaces = part.claim, []
    return found


def _adopted(line: Line, end: int, claim: int) -> Line:
    text = line.text[:end]
    start = max(text.rfind(MARKER) + 1, *(start for start, _ in sentence_spans(text)))
    words = (replace(part, claim=claim) for part in line.between(start, end))
    return line.holding((*line.between(0, start), *words, *line.between(end)))
