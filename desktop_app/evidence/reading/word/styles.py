"""Word's styles, through which text can be raised, struck, hidden or numbered with no sign on the text."""

import re
from xml.etree.ElementTree import Element

from msgspec import Struct
from msgspec.structs import replace

from desktop_app.evidence.reading.word.content import RunStyle
from desktop_app.office.package import is_on, value_at

_SWITCHES = {"b": "bold", "i": "italic", "vanish": "hidden"}
_HEADING = re.compile(r"heading ?([1-9])")
_BODY_TEXT = "9"  # The outline level of what is no heading.
_LEAST_SHIFT = 4  # Half-points. Less only lines text up.


class ParagraphStyle(Struct, frozen=True):
    name: str = ""
    look: RunStyle = RunStyle()
    heading_level: int | None = None
    list_id: str = ""
    list_level: str = ""


class Styles:
    """Works out each style from those that it is based on."""

    def __init__(self, root: Element) -> None:
        self._elements = {style.get("styleId", ""): style for style in root.iterfind("style")}
        self._paragraphs: dict[str, ParagraphStyle] = {}
        self._characters: dict[tuple[RunStyle, str], RunStyle] = {}

    def of_paragraph(self, settings: Element | None) -> ParagraphStyle:
        """Return a paragraph's style, with its own settings laid over it."""
        style_id = value_at(settings, "pStyle")
        if style_id not in self._paragraphs:
            style = ParagraphStyle()
            for element in self._ancestry(style_id):
                style = replace(style, look=_look_with(style.look, element.find("rPr")))
                style = _style_with(style, element.find("pPr"))
            name = value_at(self._elements.get(style_id), "name", default=style_id).lower()
            level = 1 if name == "title" else style.heading_level
            if heading := _HEADING.fullmatch(name):
                level = int(heading[1])
            self._paragraphs[style_id] = replace(style, name=name, heading_level=level)
        return _style_with(self._paragraphs[style_id], settings)

    def of_run(self, inherited: RunStyle, settings: Element | None) -> RunStyle:
        if style_id := value_at(settings, "rStyle"):
            if (inherited, style_id) not in self._characters:
                look = inherited
                for element in self._ancestry(style_id):
                    look = _look_with(look, element.find("rPr"))
                self._characters[inherited, style_id] = look
            inherited = self._characters[inherited, style_id]
        return _look_with(inherited, settings)

    def _ancestry(self, style_id: str) -> list[Element]:
        """List the style and those that it is based on, the most basic first."""
        line: dict[str, Element] = {}
        while style_id in self._elements and style_id not in line:
            line[style_id] = self._elements[style_id]
            style_id = value_at(line[style_id], "basedOn")
        return list(reversed(line.values()))


def _style_with(style: ParagraphStyle, settings: Element | None) -> ParagraphStyle:
    if settings is None:
        return style
    if (outline := value_at(settings, "outlineLvl")).isdecimal():
        style = replace(style, heading_level=None if outline == _BODY_TEXT else int(outline) + 1)
    if (numbering := settings.find("numPr")) is not None:
        list_id = value_at(numbering, "numId", default=style.list_id)
        style = replace(
            style, list_id=list_id, list_level=value_at(numbering, "ilvl", default=style.list_level)
        )
    return style


def _look_with(look: RunStyle, settings: Element | None) -> RunStyle:
    if settings is None:
        return look
    changes: dict[str, bool | str] = {}
    for setting in settings:
        value = setting.get("val", "")
        if setting.tag in _SWITCHES:
            changes[_SWITCHES[setting.tag]] = is_on(setting)
        elif setting.tag in ("strike", "dstrike"):
            changes["struck"] = is_on(settings.find("strike")) or is_on(settings.find("dstrike"))
        elif setting.tag == "rFonts" and (font := setting.get("ascii") or setting.get("hAnsi")):
            changes["font"] = font
        elif setting.tag == "vertAlign" and (
            value != "baseline" or not changes.keys() & {"raised", "lowered"}
        ):
            changes.update(raised=value == "superscript", lowered=value == "subscript")
        elif (
            setting.tag == "position"
            and value.removeprefix("-").isdecimal()
            and abs(int(value)) >= _LEAST_SHIFT
        ):
            changes.update(raised=int(value) > 0, lowered=int(value) < 0)
    return replace(look, **changes) if changes else look
