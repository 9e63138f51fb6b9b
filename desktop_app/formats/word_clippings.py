"""The clippings in a Word file: a drawing for the text, and the picture that it refers to."""

from desktop_app.formats.html import escape
from desktop_app.model.page import Clipping

_DRAWING = "http://schemas.openxmlformats.org/drawingml/2006"
_IMAGE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/image"
_POINT = 12_700  # Drawings are measured in English metric units.
_LINE, _WIDEST, _TALLEST = 11 * _POINT, 445 * _POINT, 560 * _POINT


class WordClippings:
    """Gathers the pictures of one file. Add `links()` to the document's links, and `parts()` to its zip."""

    def __init__(self) -> None:
        self._names: dict[bytes, str] = {}
        self._drawn = 0

    def paragraphs(self, clipping: Clipping | None) -> str:
        """Write the clipping and its caption, or nothing if there is none."""
        if clipping is None:
            return ""
        self._drawn += 1
        name = self._names.setdefault(clipping.png, f"clipping{self._drawn}")
        scale = min(_LINE / clipping.line_height, _WIDEST / clipping.width, _TALLEST / clipping.height)
        size = f'cx="{round(clipping.width * scale)}" cy="{round(clipping.height * scale)}"'
        described = f'id="{self._drawn}" name="Clipping {self._drawn}" descr="{escape(clipping.words)}"'
        return (
            '<w:p><w:pPr><w:keepNext/><w:spacing w:before="80" w:after="40" w:line="240" w:lineRule="auto"/>'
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
            '<w:p><w:pPr><w:pStyle w:val="Byline"/></w:pPr>'
            f"<w:r><w:t>{escape(clipping.caption)}</w:t></w:r></w:p>"
        )

    def links(self) -> str:
        return "".join(
            f'<Relationship Id="{name}" Type="{_IMAGE}" Target="media/{name}.png"/>'
            for name in self._names.values()
        )

    def parts(self) -> dict[str, bytes]:
        return {f"word/media/{name}.png": png for png, name in self._names.items()}
