"""Opens an address in the user's browser."""

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from desktop_app.text.plain import web_link


def open_link(url: str | None) -> None:
    """The one way to the browser. Only `http` and `https` addresses get there."""
    if link := web_link(url):
        QDesktopServices.openUrl(QUrl(link))
