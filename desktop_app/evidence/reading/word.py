"""The text of a Word file as it reads with changes accepted, with its tables and notes."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from desktop_app.model.checks import Reason, Unreadable

_LARGEST_PART = 100_000_000
_OLD_CONTAINER = b"\xd0\xcf\x11\xe0"  # Holds the old format, and also any encrypted new file.
_ENCRYPTED_STREAM = "EncryptedPackage".encode("utf-16-le")
_CHARACTERS = {"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_UNREAD = {"del", "moveFrom", "Fallback", "pPr"}  # Fallback repeats a text box for old readers.


def is_old_office_file(body: bytes) -> bool:
    return body.startswith(_OLD_CONTAINER) and _ENCRYPTED_STREAM not in body


def word_text(body: bytes) -> str:
    if body.startswith(_OLD_CONTAINER):
        raise Unreadable(Reason.ENCRYPTED)
    try:
        with zipfile.ZipFile(io.BytesIO(body)) as archive:
            reader = _Reader()
            blocks = list(reader.blocks(_part(archive, "document")))
            for kind in ("footnote", "endnote"):
                if f"word/{kind}s.xml" in archive.namelist():
                    blocks += reader.notes(_part(archive, f"{kind}s"))
    except (
        zipfile.BadZipFile,
        zlib.error,
        KeyError,
        EOFError,
        RuntimeError,
        ElementTree.ParseError,
    ) as error:
        raise Unreadable(Reason.UNREADABLE) from error
    return "\n\n".join(blocks)


def _part(archive: zipfile.ZipFile, name: str) -> Element:
    entry = archive.getinfo(f"word/{name}.xml")
    if entry.file_size > _LARGEST_PART:
        raise Unreadable(Reason.TOO_LARGE)
    with archive.open(entry) as part:
        return ElementTree.fromstring(part.read(entry.file_size))


def _name(qualified: str) -> str:
    return qualified.rpartition("}")[2]


def _note_id(element: Element) -> tuple[str, str]:
    number = next((value for key, value in element.items() if _name(key) == "id"), "")
    return _name(element.tag).removesuffix("Reference"), number


def _nearest(parent: Element, *names: str) -> Iterator[Element]:
    """Find the descendants with these names, through wrappers such as content controls."""
    for child in parent:
        if _name(child.tag) in names:
            yield child
        elif _name(child.tag) not in _UNREAD:
            yield from _nearest(child, *names)


class _Reader:
    def __init__(self) -> None:
        self._note_numbers: dict[tuple[str, str], int] = {}

    def blocks(self, parent: Element) -> Iterator[str]:
        for block in _nearest(parent, "p", "tbl"):
            if _name(block.tag) == "tbl":
                text = "\n".join(map(self._row, _nearest(block, "tr")))
            else:
                text = "".join(self._runs(block)).strip()
            if text.strip("| \n"):
                yield text

    def notes(self, part: Element) -> Iterator[str]:
        for note in part:
            if number := self._note_numbers.get(_note_id(note)):
                yield f"[{number}] {' '.join(self.blocks(note))}"

    def _row(self, row: Element) -> str:
        cells = (" ".join(self.blocks(cell)).replace("\n", " ") for cell in _nearest(row, "tc"))
        return f"| {' | '.join(cells)} |"

    def _runs(self, paragraph: Element) -> Iterator[str]:
        for part in _nearest(paragraph, "t", "p", "footnoteReference", "endnoteReference", *_CHARACTERS):
            name = _name(part.tag)
            if name == "p":  # In a text box.
                yield f"\n{''.join(self._runs(part))}\n"
            elif name.endswith("Reference"):
                yield f"[{self._note_numbers.setdefault(_note_id(part), len(self._note_numbers) + 1)}]"
            else:
                yield _CHARACTERS.get(name, part.text or "")
