"""Word's equations on one line, with brackets wherever the layout did their work: `(a+b)/2`."""

import re
from xml.etree.ElementTree import Element

from desktop_app.office.package import is_on, value_at
from desktop_app.text.marks import lowered, raised, struck

_ONE_TERM = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d]+|\([^()]*\)|.?")
_SMALL = re.compile(r"[\d+\-−()]*")


def equation_text(element: Element | None) -> str:
    if element is None or element.tag.endswith("Pr") or element.tag in ("del", "moveFrom"):
        return ""

    def part(name: str) -> str:
        return equation_text(element.find(name))

    def setting(name: str, default: str) -> str:
        return value_at(element, f"{element.tag}Pr", name, default=default)

    match element.tag:
        case "t":
            return element.text or ""
        case "r" if is_on(element.find("rPr/vanish")):
            return ""
        case "r" if is_on(element.find("rPr/strike")):
            return struck(part("t"))
        case "f" if setting("type", "") == "noBar":
            return f"{part('num')}; {part('den')}"
        case "f":
            return f"{_term(part('num'))}/{_term(part('den'))}"
        case "sSup" | "sSub" | "sSubSup":
            return _term(part("e")) + _scripts(part("sub"), part("sup"))
        case "sPre":
            return _scripts(part("sub"), part("sup")) + part("e")
        case "limLow":
            return part("e") + _scripts(part("lim"), "")
        case "limUpp":
            return part("e") + _scripts("", part("lim"))
        case "rad":
            return f"{_scripts('', part('deg'))}√{_term(part('e'))}"
        case "nary":
            return f"{setting('chr', '∫')}{_scripts(part('sub'), part('sup'))} {part('e')}"
        case "d":
            inside = setting("sepChr", "|").join(map(equation_text, element.iterfind("e")))
            return f"{setting('begChr', '(')}{inside}{setting('endChr', ')')}"
        case "func":
            return f"{part('fName')} {part('e')}"
        case "acc":
            return _term(part("e")) + setting("chr", "\u0302")
        case "bar":
            return _term(part("e")) + "\u0305"
        case "phant" if setting("show", "1") in ("0", "off", "false"):
            return ""
        case "m" | "eqArr" | "oMathPara":
            return "; ".join(filter(None, map(equation_text, element)))
        case "mr":
            return ", ".join(map(equation_text, element.iterfind("e")))
        case _:
            return _in_a_row(element)


def _in_a_row(element: Element) -> str:
    """Join the parts, keeping a fraction apart from its neighbours: 2 and 3/8 are not 23/8."""
    text, last_tag = "", ""
    for child in element:
        if not (part := equation_text(child)):
            continue
        touches = text[-1:].isalnum() and part[0].isalnum()
        if touches and ("f" in (last_tag, child.tag) or (last_tag not in ("r", "t") and part[0].isdigit())):
            text += " "
        text, last_tag = text + part, child.tag
    return text


def _term(text: str) -> str:
    return text if _ONE_TERM.fullmatch(text) else f"({text})"


def _scripts(below: str, above: str) -> str:
    low = lowered(below) if _SMALL.fullmatch(below) else f"_{_term(below)}"
    return low + (raised(above) if _SMALL.fullmatch(above) else f"^{_term(above)}")
