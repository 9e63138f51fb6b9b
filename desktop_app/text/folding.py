"""The rule by which typed words find printed ones, wherever the user searches in a text."""

import re
import unicodedata

# What people type for what pages print.
_TYPED_AS = {"‘’ʼ": "'", "“”": '"', "‐‑‒–—−": "-", "\n\t\xa0\u2009\u202f": " "}
_LATIN_OR_GREEK = re.compile("[\xc0-\u024f\u0386-\u03ce\u1e00-\u1fff]")


def fold(text: str) -> str:
    """Return `text` without differences of case, accents and typography. Each character keeps its offset."""
    for printed, typed in _TYPED_AS.items():
        for character in printed:
            text = text.replace(character, typed)
    text = _LATIN_OR_GREEK.sub(_base_letter, text)
    return text.lower().replace("ς", "σ")


def fold_typed(words: str) -> str:
    """Fold what the user typed or pasted, where an accent may be a character of its own."""
    return fold(unicodedata.normalize("NFC", words))


def _base_letter(letter: re.Match[str]) -> str:
    return unicodedata.normalize("NFD", letter[0])[0]
