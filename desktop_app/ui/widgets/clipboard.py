"""The system's clipboard."""

from typing import TYPE_CHECKING

from msgspec import DecodeError, Struct, json
from PySide6.QtCore import QMimeData
from PySide6.QtWidgets import QApplication

from desktop_app.model.cited_text import CitedText
from desktop_app.text.markdown.tree import Document

if TYPE_CHECKING:
    from desktop_app.formats.clipboard import Clip

_PASSAGE = "application/x-quotetrail-passage"


class CopiedWords(Struct, frozen=True):
    """Copied words, and where they are from. Their citations are looked up in the library when pasted."""

    entry_id: str
    text_id: str
    nodes: Document
    further: "tuple[CopiedWords, ...]" = ()
    """The rest of a selection that went on into other answers."""

    @classmethod
    def of(cls, text: CitedText, nodes: Document, *further: "CopiedWords") -> "CopiedWords":
        return cls(text.filed_in.id, text.id, nodes, further)


def put_on_clipboard(clip: "Clip", passage: CopiedWords | None = None) -> None:
    QApplication.clipboard().setMimeData(clipboard_content(clip, passage))


def clipboard_content(clip: "Clip", passage: CopiedWords | None) -> QMimeData:
    content = QMimeData()
    content.setText(clip.text)
    content.setHtml(clip.html)
    if passage:
        content.setData(_PASSAGE, json.encode(passage))
    return content


def passage_in(content: QMimeData) -> CopiedWords | None:
    try:
        return json.decode(content.data(_PASSAGE).data(), type=CopiedWords)
    except DecodeError:
        return None
