"""The single file in which a browser saves a page with its frames, styles and pictures."""

import re
from email import message_from_bytes

from desktop_app.evidence.reading.plain import decode
from desktop_app.model.checks import Reason, Unreadable

_HEADERS = re.compile(
    rb"(?:(?:[\w-]+:|[ \t])[^\n]*\n){1,40}?Content-Type:\s*multipart/related", re.IGNORECASE
)


def is_mhtml(body: bytes) -> bool:
    return _HEADERS.match(body, 0, 16_384) is not None


def markup_in(body: bytes) -> str:
    """Return the page's markup, followed by that of its frames and by its style sheets."""
    pages, sheets = [], []
    for part in message_from_bytes(body).walk():
        kind = part.get_content_type()
        if kind not in ("text/html", "application/xhtml+xml", "text/css"):
            continue
        content = part.get_payload(decode=True)
        text = decode(content, str(part["Content-Type"])) if isinstance(content, bytes) else ""
        if kind == "text/css":
            sheets.append(f"<style>{text.replace('<', ' ')}</style>")
        else:
            pages.append(f"{text}<hr>")
    if not pages:
        raise Unreadable(Reason.UNREADABLE)
    return "".join(pages + sheets)
