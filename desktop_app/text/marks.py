"""How every reader writes what plain text has no form for: raised, lowered, struck and unreadable parts."""

import re

_RAISED = str.maketrans("0123456789+-−–=()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾")
_RAISED_LETTERS = str.maketrans("abcdefghijklmnoprstuvwxyz", "ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ")
_LOWERED = str.maketrans("0123456789+-−–=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎")
_SMALL_PRINT = re.compile(r"[^\W\d]{3}")
_LONE_LETTER = re.compile(r"(?<![^\W\d])[a-z](?![^\W\d])")

STRUCK_OPENING, CLOSING = "⟦struck out: ", "⟧"
STRUCK = re.compile(r"⟦struck out: ([^⟦⟧\n\t]*)⟧")
UNREADABLE = re.compile(r"⟦[^⟦⟧\n\t]* could not be read⟧")
SCANNED_PAGE = "⟦a scanned page could not be read⟧"
_MARKED = re.compile(f"{STRUCK.pattern}|{UNREADABLE.pattern}")


def raised(text: str) -> str:
    """Write superscript so that it cannot join the number before it: `$450²`, never `$4502`."""
    if _is_not_notation(text):
        return _apart(text)
    return _LONE_LETTER.sub(lambda letter: letter[0].translate(_RAISED_LETTERS), text).translate(_RAISED)


def lowered(text: str) -> str:
    """Write subscript, as in `CO₂`."""
    return _apart(text) if _is_not_notation(text) else text.translate(_LOWERED)


def struck(text: str) -> str:
    """Write text that has a line through it, as in `⟦struck out: $900⟧`. Spaces around it stay outside."""
    words = " ".join(STRUCK.sub(r"\1", text).replace("⟦", "[").replace("⟧", "]").split())
    if not words:
        return text
    before, after = (" " if edge.isspace() else "" for edge in (text[0], text[-1]))
    return f"{before}{STRUCK_OPENING}{words}{CLOSING}{after}"


def unreadable(part: str) -> str:
    """Say that something stood here, as in `⟦an equation could not be read⟧` for `an equation`."""
    return f"⟦{part} could not be read⟧"


def live_text(text: str) -> str:
    """Return the text with spaces for its struck and unreadable parts, so that offsets stay the same."""
    return _MARKED.sub(lambda mark: " " * len(mark[0]), text) if CLOSING in text else text


def _is_not_notation(text: str) -> bool:
    """Tell whether it is small print or a bracketed note mark, which read best as they are."""
    return text.lstrip().startswith("[") or _SMALL_PRINT.search(text) is not None


def _apart(text: str) -> str:
    before, after = (" " if edge.isdigit() else "" for edge in (text[0], text[-1]))
    return f"{before}{text}{after}"
