"""Writes MathML on one line, so that `3/8` and `10⁶` stay the numbers that they are."""

import re

from selectolax.lexbor import LexborNode

from desktop_app.text.marks import lowered, raised, unreadable

_DEEPEST = 40
_UNSEEN = {"annotation", "annotation-xml", "mphantom", "-comment"}
_ONE_TERM = re.compile(r"[\w.,]*|\([^()]*\)")
_SMALL = re.compile(r"[-−+]?\d+|[^\W\d]{1,2}|[+−-]?|[′″*†∘]+")
_INVISIBLE = dict.fromkeys(range(0x2061, 0x2065))


def maths_text(node: LexborNode, depth: int = 0) -> str:
    if node.tag == "-text":
        return (node.text_content or "").strip("\n\t ").translate(_INVISIBLE)
    if depth > _DEEPEST:
        return unreadable("a formula")
    if node.tag in ("mtext", "ms"):
        return node.text()
    children = [
        child
        for child in node.iter(include_text=True)
        if child.tag not in _UNSEEN and (child.tag != "-text" or (child.text_content or "").strip())
    ]
    parts = [maths_text(child, depth + 1) for child in children]
    match node.tag, parts:
        case "mfrac", [above, below]:
            return f"{_term(above)}/{_term(below)}"
        case "msup" | "mover", [base, power]:
            return base + _power(power)
        case "msub" | "munder", [base, index]:
            return base + _index(index)
        case "msubsup" | "munderover", [base, index, power]:
            return base + _index(index) + _power(power)
        case "msqrt", _:
            return f"√{_term(_row(parts))}"
        case "mroot", [base, degree]:
            return f"{raised(degree)}√{_term(base)}"
        case "mfenced", _:
            return f"({', '.join(parts)})"
        case "mtable", _:
            return "; ".join(parts)
        case "mtr" | "mlabeledtr", _:
            return " ".join(parts)
        case "mspace", _:
            return " "
    return _row(parts)


def _row(parts: list[str]) -> str:
    """Join the parts, with a space where two numbers would run together, as in `1 1/2`."""
    row: list[str] = []
    for part in filter(None, parts):
        if row and row[-1][-1].isdecimal() and part[0].isdecimal() and "/" in row[-1] + part:
            row.append(" ")
        row.append(part)
    return "".join(row)


def _term(text: str) -> str:
    return text if _ONE_TERM.fullmatch(text) else f"({text})"


def _power(text: str) -> str:
    return raised(text) if _SMALL.fullmatch(text) else f"^({text})"


def _index(text: str) -> str:
    return lowered(text) if _SMALL.fullmatch(text) else f"_{_term(text)}"
