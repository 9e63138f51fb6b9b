"""Cuts two texts into statements, and pairs those that are about the same thing."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from msgspec import Struct

from desktop_app.text.markdown.runs import runs_of, words_of
from desktop_app.text.markdown.tree import Document, Table
from desktop_app.text.plain import one_line
from desktop_app.text.sentences import sentences
from desktop_app.text.words import content_words

_LEAST_LIKENESS = 0.15
_SAME_PLACE_BONUS = 1.0
COMMON = 100
"""A word that is in more statements than this does not say which of them belong together."""
_SPELLED_OUT = {"ceo": "chief executive", "cfo": "chief financial officer", "boss": "chief executive"}
_ABBREVIATION = re.compile(rf"(?i)\b(?:{'|'.join(_SPELLED_OUT)})\b")


class ComparedStatement(Struct, frozen=True):
    """A sentence, or a cell of a table."""

    text: str
    place: str = ""
    """The row and column of a cell."""

    def __str__(self) -> str:
        return f"{self.place}: {self.text}" if self.place else self.text


def statements_in(document: Document) -> list[ComparedStatement]:
    found = []
    for node in document:
        if isinstance(node, Table):
            header, *rows = ([one_line(words_of(cell)) for cell in row] for row in node.rows)
            for row in rows:
                for at, (heading, cell) in enumerate(zip(header, row, strict=True)):
                    found.append(ComparedStatement(cell, f"{row[0]}, {heading}" if at else heading))
        else:
            for run in runs_of((node,)):
                found += (ComparedStatement(one_line(each)) for each in sentences(words_of(run)))
    return [each for each in found if each.text]


def paired(old: Sequence[ComparedStatement], new: Sequence[ComparedStatement]) -> dict[int, int]:
    """Return, by position in `new`, the position of the old statement that each one takes over from."""
    if len(old) == len(new) == 1:
        return {0: 0}
    return best_pairs(_candidates(old, new))


def best_pairs(candidates: Iterator[tuple[float, int, int]]) -> dict[int, int]:
    """Take the likeliest pairs first. Each candidate is a score, an old position and a new one."""
    partners: dict[int, int] = {}
    taken: set[int] = set()
    for _, old_at, new_at in sorted(candidates, key=lambda each: (-each[0], each[1:])):
        if new_at not in partners and old_at not in taken:
            partners[new_at] = old_at
            taken.add(old_at)
    return partners


def alike(old: Sequence[frozenset[str]], new: Sequence[frozenset[str]]) -> Iterator[tuple[float, int, int]]:
    """Score the sets of words that overlap, up to 1, or 2 if they are equal. A rare word counts for more."""
    uses = Counter(word for each in old for word in each) | Counter(word for each in new for word in each)
    holding: defaultdict[object, list[int]] = defaultdict(list)
    for at, words in enumerate(old):
        for key in (words, *(word for word in words if uses[word] <= COMMON)):
            holding[key].append(at)
    for new_at, later in enumerate(new):
        for old_at in {at for key in (later, *later) for at in holding.get(key, ())[:COMMON]}:
            earlier = old[old_at]
            if earlier == later:
                yield 2.0, old_at, new_at
            else:
                shared = sum(1 / uses[word] for word in earlier & later)
                yield shared / sum(1 / uses[word] for word in earlier | later), old_at, new_at


def _candidates(
    old: Sequence[ComparedStatement], new: Sequence[ComparedStatement]
) -> Iterator[tuple[float, int, int]]:
    for likeness, old_at, new_at in alike([_stems(each) for each in old], [_stems(each) for each in new]):
        earlier, later = old[old_at], new[new_at]
        if earlier == later:
            yield 4.0, old_at, new_at
        elif earlier.place and later.place:
            if earlier.place == later.place and ", " in later.place:  # Not the names of two rows.
                yield likeness + _SAME_PLACE_BONUS, old_at, new_at
        elif likeness >= _LEAST_LIKENESS:
            yield likeness, old_at, new_at


def _stems(statement: ComparedStatement) -> frozenset[str]:
    text = _ABBREVIATION.sub(lambda found: _SPELLED_OUT[found[0].lower()], statement.text)
    stems = {word.stem for word in content_words(text) if not word.stem[0].isdigit()}
    return frozenset(
        stems | {word.stem for word in content_words(statement.place)} | {statement.place} - {""}
    )
