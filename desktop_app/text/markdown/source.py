"""Joins an answer's pieces into one Markdown text, with placeholders where each claim starts and ends.

markdown-it keeps no offsets within a block, so claims travel through it as text. A placeholder hugs the
claim's words: before a `#` or after a row's last `|` it would change what the Markdown means.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

from desktop_app.text.markdown.piece import Piece
from desktop_app.text.plain import printable

# Non-characters: `printable` removes them and no entity makes them, so no text can forge a marker.
START, END = "\ufffe", "\uffff"
PLACEHOLDER = re.compile(f"([{START}{END}])([0-9]+)\\1")

_LINE_PREFIX = r"(?:[ \t>]|(?:[-+*]|[0-9]{1,9}[.)]|#{1,6})(?![^ \t\n]))*+"
_WORDLESS_LINE = rf"{_LINE_PREFIX}(?:(?:```|~~~)[`~]*+[\w+#.-]*+[ \t]*+|[-|:*_ \t]*+)(?![^\n])"
_LEADING_SYNTAX = re.compile(rf"(?:\n(?:{_WORDLESS_LINE}|{_LINE_PREFIX})|[\s|*_`]|~~)*+")
_IS_WORDLESS = re.compile(_WORDLESS_LINE).fullmatch


def join_pieces(pieces: Sequence[Piece]) -> str:
    parts: list[str] = []
    # A claim with no words of its own is marked after the last words before it.
    markers: dict[int, list[str]] = {}
    last_words, starts_line = -1, True
    for piece in pieces:
        before, words, after, starts_line = _split(piece.markdown, starts_line)
        if words:
            opening = "" if piece.claim is None else f"{START}{piece.claim}{START}"
            last_words = len(parts)
            parts.append(before + opening + words)
        parts.append(after)
        if piece.claim is not None:
            markers.setdefault(last_words, []).append(f"{END}{piece.claim}{END}")
    first = "".join([*markers.pop(-1), "\n\n"]) if -1 in markers else ""
    for index, ends in markers.items():
        parts[index] += "".join(ends)
    return first + "".join(parts)


def with_bold_closed(pieces: Sequence[Piece]) -> Sequence[Piece]:
    """Close the bold text of an answer that is still arriving, so that its stars never show."""
    line = ""
    for piece in reversed(pieces):
        line = piece.markdown.rpartition("\n")[2] + line
        if "\n" in piece.markdown:
            break
    if "`" in line or not (line.count("**") % 2 or line.endswith("*")):
        return pieces
    closing = "**" if line.rstrip("* ").count("**") % 2 else ""
    return (*pieces[:-1], Piece(pieces[-1].markdown.rstrip("* "), pieces[-1].claim), Piece(closing))


@lru_cache(maxsize=2048)
def _split(markdown: str, starts_line: bool) -> tuple[str, str, str, bool]:
    """Return the leading syntax, the words, the trailing syntax, and whether a line starts next."""
    text = printable(markdown)
    lead = "\n" if starts_line else ""
    next_starts_line = (lead + text).rstrip(" \t").endswith("\n")
    leading = _LEADING_SYNTAX.match(lead + text)
    start = leading.end() - len(lead) if leading else 0
    if start >= len(text):
        return "", "", text, next_starts_line
    lines = text[start:].split("\n")
    while len(lines) > 1 and _IS_WORDLESS(lines[-1]):
        lines.pop()
    words = "\n".join(lines)
    words = words.rstrip(" \t\n|*_`~") or words[0]
    if words.endswith("\\"):  # Stay clear of an escape.
        words = text[start : start + len(words) + 1].rstrip("\n")
    return text[:start], words, text[start + len(words) :], next_starts_line
