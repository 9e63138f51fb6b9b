"""The clippings in a Word file: a drawing for the text, and the picture that it refers to."""

from desktop_app.formats.html import escape
from desktop_app.formats.word.markup import RELATIONSHIPS, plain_paragraph, relationship
from desktop_app.model.pages.page import Clipping

_DRAWING = "http://schemas.openxmlformats.org/drawingml/2006"
_FIRST_ID = 10_000  # Clear of the drawings in a template.
_POINT = 12_700  # Drawings are measured in English metric units.
_LINE, _TALLEST = 11 * _POINT, 420 * _POINT
_INDENT = 24  # In points: what the evidence is indented by, and a little for the frame.


class Clippings:
    """Collects the pictures as the appendix shows them."""

    def __init__(self, text_width: int) -> None:
        """`text_width` is in twentieths of a point."""
        self._widest = (text_width // 20 - _INDENT) * _POINT
        self._names: dict[bytes, str] = {}
        self._drawn = 0

    def paragraphs(self, clipping: Clipping | None) -> str:
        """Write the clipping and its caption, or nothing if there is none."""
        if clipping is None:
            return ""
        self._drawn += 1
        name = self._names.setdefault(clipping.png, f"clipping{self._drawn}")
        scale = min(_LINE / clipping.line_height, self._widest / clipping.width, _TALLEST / clipping.height)
        size = f'cx="{round(clipping.width * scale)}" cy="{round(clipping.height * scale)}"'
        described = (
            f'id="{_FIRST_ID + self._drawn}" name="Clipping {self._drawn}" descr="{escape(clipping.words)}"'
        )
        return (
            '<w:p><w:pPr><w:pStyle w:val="EvidenceText"/><w:keepNext/>'
            '<w:spacing w:before="80" w:after="40" w:line="240" w:lineRule="auto"/>'
            f'</w:pPr><w:r><w:drawing><wp:inline xmlns:wp="{_DRAWING}/wordprocessingDrawing" '
            f'xmlns:a="{_DRAWING}/main" xmlns:pic="{_DRAWING}/picture"><wp:extent {size}/>'
            f'<wp:effectExtent l="9525" t="9525" r="9525" b="9525"/><wp:docPr {described}/>'
            f'<a:graphic><a:graphicData uri="{_DRAWING}/picture"><pic:pic>'
            f"<pic:nvPicPr><pic:cNvPr {described}/><pic:cNvPicPr/></pic:nvPicPr>"
            f'<pic:blipFill><a:blip r:embed="{name}"/><a:stretch><a:fillRect/></a:stretch></pic:blipFill>'
            f'<pic:spPr><a:xfrm><a:off x="0" y="0"/><a:ext {size}/></a:xfrm>'
            '<a:prstGeom prst="rect"><a:avLst/></a:prstGeom>'
            '<a:ln w="6350"><a:solidFill><a:srgbClr val="BFC4CC"/></a:solidFill></a:ln></pic:spPr>'
            "</pic:pic></a:graphicData></a:graphic></wp:inline></w:drawing></w:r></w:p>"
        ) + plain_paragraph("EvidenceText", clipping.caption, "<w:keepNext/>")

    def relationships(self) -> list[str]:
        kind = f"{RELATIONSHIPS}/image"
        return [relationship(name, kind, f"clippings/{name}.png") for name in self._names.values()]

    def parts(self) -> dict[str, tuple[str, bytes]]:
        """Return the content type and bytes of each picture, by its name in the `word` folder."""
        return {f"clippings/{name}.png": ("image/png", png) for png, name in self._names.items()}
