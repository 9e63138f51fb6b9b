"""A passage's clipping as part of a web page. The picture is inside the page, so that nothing is loaded."""

from base64 import b64encode

from desktop_app.formats.html import escape
from desktop_app.model.pages.page import Clipping

_LINE_PIXELS = 17


def clipping_figure(clipping: Clipping | None) -> str:
    """Write the clipping with its caption, or nothing if there is none."""
    if clipping is None:
        return ""
    width = round(clipping.width * _LINE_PIXELS / clipping.line_height)
    source = f"data:image/png;base64,{b64encode(clipping.png).decode()}"
    words = escape(clipping.words)
    return (
        f'<figure class="clipping"><img src="{source}" width="{width}" alt="{words}">'
        f'<figcaption class="meta">{escape(clipping.caption)}</figcaption></figure>'
    )
