"""The runs of a paragraph: its text, symbols, tick boxes, links and note marks.

A field is a run of its own kind, spread over several: a beginning, its instruction, a separator, the
result that Word last showed, and an end. Only the result is text. Fields nest, and can span paragraphs.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from itertools import groupby
from xml.etree.ElementTree import Element

from msgspec import Struct
from msgspec.structs import replace

from desktop_app.evidence.reading.word.content import RunStyle, WordRun
from desktop_app.evidence.reading.word.equations import equation_text
from desktop_app.evidence.reading.word.numbering import whole_number
from desktop_app.evidence.reading.word.styles import Styles
from desktop_app.evidence.reading.word.symbols import drawn
from desktop_app.office.package import Relation, is_on, value_at
from desktop_app.text.marks import unreadable

PICTURE = unreadable("a picture")
UNSHOWN = frozenset(("del", "moveFrom", "pPr", "rPr", "sdtPr", "rt", "rubyPr"))
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_HYPERLINK = re.compile(r'\s*HYPERLINK\s+(\\l\s+)?"?([^"\s]+)')
_GRAPHICS = {
    "chart": unreadable("a chart"),
    "relIds": unreadable("a diagram"),
    "pic": PICTURE,
    "imagedata": PICTURE,
}
_SMALLEST_PICTURE = 457_200  # Half an inch. Smaller ones are icons and rules.


class _Field(Struct):
    instruction: str = ""
    shows_result: bool = False


class RunReader:
    """Reads the paragraphs of one part of the file, in order."""

    def __init__(
        self, styles: Styles, relations: Mapping[str, Relation], on_note: Callable[[Element], str]
    ) -> None:
        self._styles, self._relations, self._on_note = styles, relations, on_note
        self._fields: list[_Field] = []
        self._boxes: list[Element] = []

    def read(self, paragraph: Element, look: RunStyle) -> tuple[list[WordRun], list[Element]]:
        """Return the paragraph's runs, and the text boxes that it holds."""
        self._boxes = []
        runs = []
        pieces = (run for run in self._runs(paragraph, look, "") if run.text or run.note)
        for _, alike in groupby(pieces, key=lambda run: (run.look, run.link, run.note, run.is_equation)):
            first, *rest = alike
            runs.append(
                replace(first, text=first.text + "".join(run.text for run in rest)) if rest else first
            )
        return runs, self._boxes

    def _runs(self, parent: Element, look: RunStyle, link: str) -> Iterator[WordRun]:
        for child in parent:
            match child.tag:
                case "r":
                    yield from self._runs(child, self._styles.of_run(look, child.find("rPr")), link)
                case "fldChar" | "instrText":
                    if (shown := self._follow_field(child)) and not look.hidden:
                        yield WordRun(shown, look)
                case tag if tag in UNSHOWN:
                    pass
                case "hyperlink":
                    yield from self._runs(child, look, self._target(child))
                case "fldSimple":
                    yield from self._runs(child, look, _field_link(child.get("instr", "")) or link)
                case "AlternateContent":  # The choices are one thing, for newer and older programs.
                    yield from self._runs(child[0], look, link) if len(child) else ()
                case _ if parent.tag == "r" and (look.hidden or self._is_in_instruction()):
                    pass
                case "footnoteReference" | "endnoteReference":
                    if not look.struck:
                        yield WordRun("", note=self._on_note(child))
                case "oMath" | "oMathPara":
                    yield WordRun(equation_text(child), is_equation=True)
                case _ if (text := self._text(child, look)) is not None:
                    in_field = (_field_link(field.instruction) for field in self._fields)
                    yield WordRun(text, replace(look, font=""), link or next(filter(None, in_field), ""))
                case _:
                    yield from self._runs(child, look, link)

    def _is_in_instruction(self) -> bool:
        return not all(field.shows_result for field in self._fields)

    def _text(self, element: Element, look: RunStyle) -> str | None:
        """Return what the element shows, or None if it only wraps others."""
        match element.tag:
            case "t":
                return drawn(element.text or "", look.font)
            case "sym":
                code = element.get("char", "")
                is_code = re.fullmatch("[0-9A-Fa-f]{1,4}", code)
                return (
                    drawn(chr(int(code, 16)), element.get("font", "")) if is_code else unreadable("a symbol")
                )
            case "drawing" | "pict" | "object":
                return self._graphic(element)
            case _:
                return _CHARACTERS.get(element.tag)

    def _graphic(self, element: Element) -> str:
        self._boxes += nearest(element, "txbxContent")
        if (embedded := element.find(".//OLEObject")) is not None:
            is_equation = embedded.get("ProgID", "").startswith("Equation")
            return unreadable("an equation" if is_equation else "an embedded file")
        size = element.find(".//extent")
        if (
            size is not None
            and min(whole_number(size.get(side, ""), 0) for side in ("cx", "cy")) < _SMALLEST_PICTURE
        ):
            return ""
        found = next(nearest(element, "txbxContent", *_GRAPHICS), None)
        return "" if found is None else _GRAPHICS.get(found.tag, "")

    def _target(self, hyperlink: Element) -> str:
        relation, anchor = self._relations.get(hyperlink.get("id", "")), hyperlink.get("anchor")
        return (relation.target if relation else "") + (f"#{anchor}" if anchor else "")

    def _follow_field(self, element: Element) -> str:
        """Note one piece of a field, and return what a form's control shows, since that has no result."""
        step = element.get("fldCharType")
        if step == "begin":
            self._fields.append(_Field())
            return _control(element)
        if self._fields and step == "end":
            self._fields.pop()
        elif self._fields and step == "separate":
            self._fields[-1].shows_result = True
        elif self._fields:
            self._fields[-1].instruction += element.text or ""
        return ""


def nearest(parent: Element, *names: str) -> Iterator[Element]:
    """Find the descendants with these names, through wrappers such as content controls."""
    for child in parent[:1] if parent.tag == "AlternateContent" else parent:
        if child.tag in names:
            yield child
        elif child.tag not in UNSHOWN:
            yield from nearest(child, *names)


def _field_link(instruction: str) -> str:
    found = _HYPERLINK.match(instruction)
    return ("#" if found[1] else "") + found[2] if found else ""


def _control(beginning: Element) -> str:
    if (box := beginning.find("ffData/checkBox")) is not None:
        state = box.find("checked")
        return "☒" if is_on(box.find("default") if state is None else state) else "☐"
    if (choices := beginning.find("ffData/ddList")) is not None:
        chosen = whole_number(value_at(choices, "result") or value_at(choices, "default"), 0)
        return "".join(entry.get("val", "") for entry in choices.findall("listEntry")[chosen : chosen + 1])
    return ""
