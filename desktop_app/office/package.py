"""The zip of XML parts that a Word file and a workbook both are.

Parts are found through their relationships, since their names vary by program. Namespaces are dropped,
since Strict files use other ones for the same elements.
"""

import io
import posixpath
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from desktop_app.model.checks import Reason, Unreadable

MOST_INFLATED_BYTES = 100_000_000
"""Of the parts that are read. Pictures do not count."""

_ZIP = b"PK\x03\x04"
_OLD_CONTAINER = b"\xd0\xcf\x11\xe0"  # Holds the old formats, and also any encrypted new file.
_ENCRYPTED_STREAM = "EncryptedPackage".encode("utf-16-le")
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    ElementTree.ParseError,
    EOFError,
    LookupError,
    RuntimeError,
    ValueError,
    ArithmeticError,
)


def is_office_file(body: bytes) -> bool:
    """Tell whether the bytes start as a Word or Excel file of any age does."""
    return body.startswith((_ZIP, _OLD_CONTAINER))


def is_old_office_file(body: bytes) -> bool:
    return body.startswith(_OLD_CONTAINER) and _ENCRYPTED_STREAM not in body


class Relation(NamedTuple):
    kind: str
    """The last word of its type, such as `styles` or `hyperlink`."""
    target: str
    """The name of a part, or an address outside the file."""


class Package:
    """The parts of one Word file or workbook."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._entries = {_key(entry.filename): entry for entry in archive.infolist()}
        self._sizes_read: dict[str, int] = {}
        self.main = self.find("", "officeDocument") or next(
            filter(self.has, ("word/document.xml", "xl/workbook.xml")), "xl/workbook.xml"
        )

    def has(self, part: str) -> bool:
        return _key(part) in self._entries

    def read(self, part: str) -> bytes:
        entry = self._entries[_key(part)]
        self._sizes_read[entry.filename] = entry.file_size
        if sum(self._sizes_read.values()) > MOST_INFLATED_BYTES:
            raise Unreadable(Reason.TOO_LARGE)
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise Unreadable(Reason.UNREADABLE)  # `zipfile` inflates the other methods without a bound.
        with self._archive.open(entry) as stream:
            return stream.read(entry.file_size)

    def tree(self, part: str) -> Element:
        root = ElementTree.fromstring(self.read(part))
        for element in root.iter():
            element.tag = local_name(element.tag)
            if attributes := element.items():
                element.attrib = {local_name(name): value for name, value in attributes}
        return root

    def relations(self, part: str) -> dict[str, Relation]:
        """Return what a part refers to, by id. The empty name stands for the whole file."""
        folder, name = posixpath.split(part)
        listing = posixpath.join(folder, "_rels", f"{name}.rels")
        relations = {}
        for each in self.tree(listing) if self.has(listing) else ():
            target = each.get("Target", "")
            if each.get("TargetMode") != "External":
                target = posixpath.normpath(posixpath.join(folder, target.replace("\\", "/"))).lstrip("/")
            relations[each.get("Id", "")] = Relation(each.get("Type", "").rpartition("/")[2], target)
        return relations

    def find(self, part: str, kind: str) -> str | None:
        """Return the part of that kind that belongs to `part`, as listed or else by its usual name."""
        listed = [each.target for each in self.relations(part).values() if each.kind == kind]
        return next(filter(self.has, [*listed, posixpath.join(posixpath.dirname(part), f"{kind}.xml")]), None)

    def companion(self, kind: str) -> Element:
        """Return the main part's styles, numbering or the like: an empty element if it has none."""
        part = self.find(self.main, kind)
        return self.tree(part) if part else Element(kind)

    def is_workbook(self) -> bool:
        return any(each.kind == "worksheet" for each in self.relations(self.main).values())


@contextmanager
def open_package(body: bytes) -> Iterator[Package]:
    """Open the file. Damage that is met inside the block is raised as `Unreadable`."""
    if body.startswith(_OLD_CONTAINER):
        raise Unreadable(Reason.UNREADABLE if is_old_office_file(body) else Reason.ENCRYPTED)
    try:
        with zipfile.ZipFile(io.BytesIO(body)) as archive:
            yield Package(archive)
    except _DAMAGE as error:
        raise Unreadable(Reason.UNREADABLE) from error


@lru_cache(maxsize=2048)
def local_name(qualified: str) -> str:
    return qualified.rpartition("}")[2]


def value_at(parent: Element | None, *path: str, default: str = "") -> str:
    """Return the `val` of the element at that path, which is how both formats store a setting."""
    for name in path:
        parent = None if parent is None else parent.find(name)
    return default if parent is None else parent.get("val", default)


def is_on(switch: Element | None) -> bool:
    """Tell whether a setting such as `<strike/>` is there, and not turned off."""
    return switch is not None and switch.get("val") not in ("0", "false", "off")


def _key(part: str) -> str:
    return unquote(part).replace("\\", "/").lstrip("/").lower()
