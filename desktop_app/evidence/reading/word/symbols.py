"""Characters of symbol fonts, which are stored as the key that was pressed: `m` in Symbol draws `µ`."""

import re

from desktop_app.text.marks import unreadable

_PRIVATE = re.compile("[\uf020-\uf0ff]")  # Word also stores the keys here, 0xF000 higher.
_UNKNOWN = unreadable("a symbol")


def _table(rows: dict[int, str]) -> dict[int, str]:
    return {first + at: drawn for first, row in rows.items() for at, drawn in enumerate(row)}


_SYMBOL = _table(
    {
        0x20: " !∀#∃%&∋()∗+,−./0123456789:;<=>?",
        0x40: "≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_",
        0x60: "‾αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}∼",
        0xA0: "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵",
        0xC0: "ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓",
        0xE0: "◊⟨®©™∑",
        0xF1: "⟩∫",
    }
)
_FONTS = {
    "symbol": _SYMBOL,
    "wingdings": _table(
        {
            0x20: " ",
            0x28: "☎✆✉",
            0x4A: "☺😐☹",
            0x6C: "●❍■□☐❑❒⬧⧫◆❖⬥☒",
            0x9E: "·•▪○",
            0xA7: "▪☐",
            0xAB: "★",
            0xD8: "➢",
            0xDF: "←→↑↓↖↗↙↘←→↑↓↖↗↙↘⇦⇨⇧⇩",
            0xFB: "✗✓☒☑",
        }
    ),
    "wingdings 2": _table({0x20: " ", 0x2A: "☐", 0x4F: "✗✓☒☑☒☒", 0x97: "●", 0xA2: "■☐"}),
    "wingdings 3": _table({0x20: " ", 0x70: "▲▼△▽◀▶"}),
    "webdings": _table({0x20: " ", 0x33: "◀▶▲▼", 0x61: "✓", 0x63: "☐", 0x72: "✗"}),
}


def drawn(text: str, font: str) -> str:
    """Return the characters that the font draws for that text."""
    table = _FONTS.get(font.lower())
    if table is None:
        return _PRIVATE.sub(_UNKNOWN, text)
    keys = (ord(each) - 0xF000 if _PRIVATE.match(each) else ord(each) for each in text)
    return "".join(table.get(key, _UNKNOWN) if 0x20 <= key <= 0xFF else chr(key) for key in keys)
