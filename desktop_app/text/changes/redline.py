"""The new text with the old one's words struck out in it."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from enum import StrEnum

from msgspec import Struct

from desktop_app.text.changes.statements import ComparedStatement, paired

_TOKEN = re.compile(r"[\u3040-\u9fff]\s*|[$€£¥+−-]?\w+(?:[.,'’]\w+)*%?\s*|\S\s*")
_MOST_TOKENS = 400
"""A longer statement is replaced whole, since the time to compare grows with the square."""


class EditKind(StrEnum):
    KEPT = "kept"
    REMOVED = "removed"
    ADDED = "added"


class Edited(Struct, frozen=True):
    edit: EditKind
    text: str


RedlineRow = tuple[Edited, ...]
"""One statement."""


def redline(old: Sequence[ComparedStatement], new: Sequence[ComparedStatement]) -> list[RedlineRow]:
    """Follow the new text's order. A statement that is gone stands after the one that it used to follow."""
    partners = paired(old, new)
    kept = set(partners.values())

    def gone_from(start: int) -> Iterator[RedlineRow]:
        while start < len(old) and start not in kept:
            yield (Edited(EditKind.REMOVED, str(old[start])),)
            start += 1

    rows = list(gone_from(0))
    for at, statement in enumerate(new):
        if at in partners:
            rows.append(tuple(_edits(str(old[partners[at]]), str(statement))))
            rows += gone_from(partners[at] + 1)
        else:
            rows.append((Edited(EditKind.ADDED, str(statement)),))
    return rows


def is_edited(row: RedlineRow) -> bool:
    return any(each.edit is not EditKind.KEPT for each in row)


def as_plain_text(row: RedlineRow) -> str:
    """Write a row as `wdiff` does: `rose [-5%-]{+8%+}`."""
    forms = {EditKind.KEPT: "{}", EditKind.REMOVED: "[-{}-]", EditKind.ADDED: "{{+{}+}}"}
    words = ((each, each.text.rstrip()) for each in row)
    return "".join(forms[each.edit].format(bare) + each.text[len(bare) :] for each, bare in words)


def _edits(old: str, new: str) -> Iterator[Edited]:
    if old == new:
        yield Edited(EditKind.KEPT, new)
        return
    earlier, later = _TOKEN.findall(old), _TOKEN.findall(new)
    if max(len(earlier), len(later)) > _MOST_TOKENS:
        earlier, later = [old], [new]
    matcher = SequenceMatcher(
        None, list(map(str.rstrip, earlier)), list(map(str.rstrip, later)), autojunk=False
    )
    for tag, a, b, c, d in matcher.get_opcodes():
        if tag == "equal":
            yield Edited(EditKind.KEPT, "".join(later[c:d]))
            continue
        if a < b:
            yield Edited(EditKind.REMOVED, "".join(earlier[a:b]))
        if c < d:
            yield Edited(EditKind.ADDED, "".join(later[c:d]))
