"""The directions, names and statuses that changed between statements about the same thing."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from desktop_app.text.changes.change import Change, ChangeKind
from desktop_app.text.changes.statements import ComparedStatement, paired
from desktop_app.text.changes.statuses import changed_statuses
from desktop_app.text.changes.subjects import subjects_in
from desktop_app.text.directions import Direction, find_directions, is_negated
from desktop_app.text.folding import fold
from desktop_app.text.names import ProperName
from desktop_app.text.plain import shorten
from desktop_app.text.words import content_words

_SUCCESSION = re.compile(r"(?i)\b(?:succeed|replac|t(?:ook|akes?|aken) over|former|previously)")
_JOINED = re.compile(r",? (?:and|or|&|with) |, |/")
_NEARLY_THE_SAME = 0.6


def word_changes(
    old: Sequence[ComparedStatement], new: Sequence[ComparedStatement], question: str
) -> list[Change]:
    known = set(re.findall(r"\w+", fold(question)))
    changes: dict[tuple[str, str, str], Change] = {}
    for new_at, old_at in sorted(paired(old, new).items()):
        earlier, later = old[old_at], new[new_at]
        if earlier.text == later.text:
            continue
        found = {
            ChangeKind.NAME: _names(earlier, later, known),
            ChangeKind.DIRECTION: _directions(earlier.text, later.text),
            ChangeKind.STATUS: _statuses(earlier.text, later.text),
        }
        for kind, wordings in found.items():
            for before, after in wordings:
                changes.setdefault((before, after, str(later)), Change(kind, before, after, str(later)))
    return list(changes.values())


def _directions(old: str, new: str) -> Iterator[tuple[str, str]]:
    earlier, later = find_directions(old), find_directions(new)
    for one in earlier:
        rivals = [other for other in later if other.axis is one.axis]
        of_its_subject = [other for other in rivals if _subject(new, other) == _subject(old, one)]
        rivals = of_its_subject or rivals
        is_alone = of_its_subject or sum(each.axis is one.axis for each in earlier) == len(rivals)
        if rivals and is_alone and all(map(one.opposes, rivals)):
            yield one.text, rivals[0].text


def _subject(text: str, direction: Direction) -> list[str]:
    return [word.stem for word in content_words(text[: direction.start])[-1:]]


def _statuses(old: str, new: str) -> Iterator[tuple[str, str]]:
    yield from changed_statuses(old, new)
    if is_negated(old) != is_negated(new):
        earlier, later = ({word.stem for word in content_words(text)} for text in (old, new))
        if len(earlier & later) >= _NEARLY_THE_SAME * len(earlier | later):
            yield _differing(old, new)


def _differing(old: str, new: str) -> tuple[str, str]:
    """Return the words around the negation that only one of the two has."""
    earlier, later = old.rstrip(".").split(), new.rstrip(".").split()
    for tag, a, b, c, d in SequenceMatcher(None, earlier, later, autojunk=False).get_opcodes():
        if tag != "equal" and is_negated(" ".join(earlier[a:b] + later[c:d])):
            return " ".join(earlier[max(a - 1, 0) : b + 1]), " ".join(later[max(c - 1, 0) : d + 1])
    return shorten(old, 40), shorten(new, 40)


def _names(old: ComparedStatement, new: ComparedStatement, known: set[str]) -> Iterator[tuple[str, str]]:
    earlier, later = subjects_in(old.text), subjects_in(new.text)
    gone = [name for name in earlier if not _is_in(name, new.text, later) and not known >= set(name.words)]
    came = [name for name in later if not _is_in(name, old.text, earlier) and not known >= set(name.words)]
    if came and not gone and _SUCCESSION.search(new.text) and not _SUCCESSION.search(old.text):
        gone = [name for name in earlier if not known & set(name.words)]
    if gone and came:
        yield from ((one.text, other.text) for one, other in zip(gone, came, strict=False))
    elif _have_swapped(old.text, earlier, new.text, later):
        yield earlier[0].text, later[0].text


def _is_in(name: ProperName, text: str, names: Sequence[ProperName]) -> bool:
    """Tell whether a text has the name.

    A shorter form or the initials are the same name. `Anna Wren` is not `Anna Hale`.
    """
    if set(name.words) <= set(re.findall(r"\w+", fold(text))):
        return True
    for other in names:
        shorter, longer = sorted((name.words, other.words), key=len)
        if set(shorter) <= set(longer) or shorter == ("".join(word[0] for word in longer),):
            return True
    return False


def _have_swapped(old: str, earlier: Sequence[ProperName], new: str, later: Sequence[ProperName]) -> bool:
    """Say whether two names have changed places around the same words, as buyer and bought."""
    if len(earlier) != 2 or [each.words for each in earlier] != [each.words for each in reversed(later)]:
        return False
    between = old[earlier[0].end : earlier[1].start]
    is_plain = not _JOINED.fullmatch(between) and not any(map(str.isdigit, between))
    return is_plain and between == new[later[0].end : later[1].start]
