"""The look of a Word file: Quotetrail's own, or that of a firm's .docx or .dotx.

A template gives its styles, theme, list definitions, page setup, headers and footers, with the pictures in
those. Its text, properties, comments and macros are never copied. Styles are matched by name, since their ids
vary with the program and its language, and those that it lacks are added from ours. Parts that are added to
are held in `minidom`, which keeps the namespace prefixes that Word's compatibility marks refer to.
"""

import posixpath
from dataclasses import dataclass, field
from pathlib import Path
from xml.dom import minidom
from xml.etree.ElementTree import Element
from xml.parsers.expat import ExpatError

from desktop_app.formats.html import escape
from desktop_app.formats.word.markup import RELATIONSHIPS, relationship
from desktop_app.model.checks import Reason, Unreadable
from desktop_app.model.errors import InvalidInput
from desktop_app.office.package import Package, is_old_office_file, is_on, open_package
from desktop_app.system.bundled import resource
from desktop_app.system.files import read_file

WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
_MOST_BYTES, _MOST_STYLE_BYTES, _MOST_PARTS = 25_000_000, 5_000_000, 500
_OWN_PAGE = {
    "pgSz": {"w": "11906", "h": "16838"},
    "pgMar": {"top": "1300", "right": "1440", "bottom": "1300", "left": "1440"}
    | {"header": "708", "footer": "600", "gutter": "0"},
}
_PAGE_SETTINGS = ("pgSz", "pgMar", "pgBorders", "pgNumType", "titlePg", "docGrid")  # In Word's order.
_OWN_TEXT_WIDTH = 9026  # In twentieths of a point.
_PROBLEMS = {Reason.ENCRYPTED: "it has a password", Reason.TOO_LARGE: "it is too large"}


@dataclass
class WordTemplate:
    """All of a Word file that does not depend on what it says."""

    styles: str
    page: str
    """The content of the section's properties."""
    numbering: minidom.Document
    text_width: int = _OWN_TEXT_WIDTH
    style_ids: dict[str, str] = field(default_factory=dict)
    """What `styles` calls each of our styles."""
    has_even_pages: bool = False
    parts: dict[str, tuple[str, bytes]] = field(default_factory=dict)
    """The content type and bytes of further parts, by their names in the `word` folder."""
    relationships: dict[str, list[str]] = field(default_factory=dict)
    """By the name of the part that they belong to."""

    def first_free_id(self) -> int:
        """Return a number from which on no list or list definition has its id."""
        kinds = (("num", "numId"), ("abstractNum", "abstractNumId"))
        ids = (each.getAttributeNS(WORD, name) for tag, name in kinds for each in _all(self.numbering, tag))
        return max((int(each) for each in ids if each.isdecimal()), default=0) + 1

    def numbering_with(self, definitions: str, lists: str) -> str:
        """Return the numbering with ours added. Word wants all definitions before the first list."""
        root = _root(self.numbering)
        root.setAttribute("xmlns:w", WORD)
        last = next(iter(_all(self.numbering, "numIdMacAtCleanup")), None)
        first = next(iter(_all(self.numbering, "num")), last)
        root.insertBefore(self.numbering.createComment("definitions"), first)
        root.insertBefore(self.numbering.createComment("lists"), last)
        return root.toxml().replace("<!--definitions-->", definitions, 1).replace("<!--lists-->", lists, 1)


def own_part(name: str) -> str:
    return resource("export", "word", name).read_text("utf-8")


def own_look() -> WordTemplate:
    footer = "application/vnd.openxmlformats-officedocument.wordprocessingml.footer+xml"
    page = "".join(_written(Element(name, values)) for name, values in _OWN_PAGE.items())
    return WordTemplate(
        own_part("styles.xml"),
        f'<w:footerReference w:type="default" r:id="footer"/>{page}',
        _no_numbering(),
        parts={"footer.xml": (footer, own_part("footer.xml").encode())},
        relationships={"document.xml": [relationship("footer", f"{RELATIONSHIPS}/footer", "footer.xml")]},
    )


def read_template(path: Path) -> WordTemplate:
    """Take the look from a Word document or template, or say why that file cannot give one."""
    if not path.is_file():
        raise InvalidInput(f"Could not read the Word template: there is no file at {path}.")
    body = read_file(path, limit=_MOST_BYTES)
    try:
        with open_package(body) as package:
            return _Borrower(package).look()
    except _Unfit as error:
        problem = str(error)
    except (Unreadable, ExpatError) as error:
        reason = error.reason if isinstance(error, Unreadable) else Reason.UNREADABLE
        problem = _PROBLEMS.get(reason, "it is damaged, or not a Word file")
        if is_old_office_file(body):
            problem = "it is in Word's old format"
    raise InvalidInput(
        f"{path.name} cannot be used as the Word template: {problem}. Choose a sound .docx or .dotx."
    )


class _Unfit(Exception):
    """The file is sound, but no template."""


class _Borrower:
    """Copies what makes the look out of a template."""

    def __init__(self, package: Package) -> None:
        self._package = package
        self._names: dict[str, str] = {}
        self._look = WordTemplate("", "", _no_numbering())
        listed = package.tree("[Content_Types].xml")
        self._types = {each.get("PartName", each.get("Extension", "")).lower(): each for each in listed}

    def look(self) -> WordTemplate:
        package, look = self._package, self._look
        document = package.tree(package.main)
        if document.tag != "document":
            raise _Unfit("it is not a Word file")
        styles = package.find(package.main, "styles")
        look.styles, look.style_ids = _with_our_styles(
            self._parsed(styles) if styles else minidom.parseString(own_part("styles.xml"))
        )
        if numbering := package.find(package.main, "numbering"):
            look.numbering = self._parsed(numbering)
            self._copy_relationships(numbering, "numbering.xml")
        for kind in ("theme", "fontTable"):
            if part := package.find(package.main, kind):
                self._attach(kind, part)
        look.has_even_pages = is_on(package.companion("settings").find("evenAndOddHeaders"))
        self._take_page(document.findall("body//pPr/sectPr") + document.findall("body/sectPr"))
        return look

    def _take_page(self, sections: list[Element]) -> None:
        """Take the last section, as any before it are a cover. It inherits the headers that it lacks."""
        targets = self._package.relations(self._package.main)
        margins = {
            (kind, each.get("type", "default")): targets[each.get("id", "")].target
            for section in sections
            for kind in ("header", "footer")
            for each in section.findall(f"{kind}Reference")
        }
        page = [
            f'<w:{kind}Reference w:type="{escape(pages)}" r:id="{self._attach(kind, part)}"/>'
            for (kind, pages), part in margins.items()
        ]
        settings = {name: Element(name, values) for name, values in _OWN_PAGE.items()}
        settings |= {each.tag: each for section in sections[-1:] for each in section}
        page += [_written(settings[name]) for name in _PAGE_SETTINGS if name in settings]
        self._look.page = "".join(page)
        sizes = (
            settings["pgSz"].get("w", ""),
            *(settings["pgMar"].get(side, "") for side in ("left", "right")),
        )
        if all(size.isdecimal() for size in sizes):
            width, left, right = map(int, sizes)
            self._look.text_width = max(width - left - right, 1)

    def _attach(self, kind: str, part: str) -> str:
        """Copy a part that the document itself refers to, and return the id to refer to it by."""
        own = self._look.relationships.setdefault("document.xml", [])
        name = f"{kind}{len(own)}"
        own.append(relationship(name, f"{RELATIONSHIPS}/{kind}", self._copy(part)))
        return name

    def _copy(self, part: str) -> str:
        """Copy a part with all that it refers to, and return its new name."""
        if part not in self._names:
            if len(self._names) == _MOST_PARTS:
                raise Unreadable(Reason.TOO_LARGE)
            suffix = "".join(filter(str.isalnum, posixpath.splitext(part)[1])).lower()
            name = self._names[part] = f"template{len(self._names) + 1}.{suffix or 'bin'}"
            listed = self._types.get(f"/{part.lower()}", self._types.get(suffix))
            kind = "application/octet-stream" if listed is None else listed.get("ContentType", "")
            if suffix == "xml":
                self._package.tree(part)  # Or its damage would show only when Word opens the export.
            self._look.parts[name] = kind, self._package.read(part)
            self._copy_relationships(part, name)
        return self._names[part]

    def _copy_relationships(self, part: str, name: str) -> None:
        targets = self._package.relations(part)
        folder, file = posixpath.split(part)
        for each in self._package.tree(posixpath.join(folder, "_rels", f"{file}.rels")) if targets else ():
            key, is_external = each.get("Id", ""), each.get("TargetMode") == "External"
            target = targets[key].target if is_external else self._copy(targets[key].target)
            copied = relationship(key, each.get("Type", ""), target, is_external=is_external)
            self._look.relationships.setdefault(name, []).append(copied)

    def _parsed(self, part: str) -> minidom.Document:
        content = self._package.read(part)
        if len(content) > _MOST_STYLE_BYTES:
            raise Unreadable(Reason.TOO_LARGE)
        parsed = minidom.parseString(content)
        if _root(parsed).namespaceURI != WORD:
            raise _Unfit("it was saved as Strict Open XML")
        return parsed


def _with_our_styles(theirs: minidom.Document) -> tuple[str, dict[str, str]]:
    """Add the styles that a template lacks, and say what it then calls each of ours."""
    known = {_identity(style): style.getAttributeNS(WORD, "styleId") for style in _all(theirs, "style")}
    for style in _all(theirs, "style"):
        if style.getAttributeNS(WORD, "default") in ("1", "true") and _identity(style)[0] == "paragraph":
            known["paragraph", "normal"] = style.getAttributeNS(WORD, "styleId")
    taken = {name.lower() for name in known.values()}
    ours = _all(minidom.parseString(own_part("styles.xml")), "style")
    ids = {}
    for style in ours:
        own = style.getAttribute("w:styleId")
        ids[own] = known.get(_identity(style)) or (f"{own}Quotetrail" if own.lower() in taken else own)
    root = _root(theirs)
    root.setAttribute("xmlns:w", WORD)
    for style in ours:
        if _identity(style) not in known:
            style.setAttribute("w:styleId", ids[style.getAttribute("w:styleId")])
            for link in (*_all(style, "basedOn"), *_all(style, "next")):
                link.setAttribute("w:val", ids[link.getAttribute("w:val")])
            root.appendChild(theirs.importNode(style, True))
    return root.toxml(), ids


def _identity(style: minidom.Element) -> tuple[str, str]:
    names = [name.getAttributeNS(WORD, "val").lower() for name in _all(style, "name")]
    return style.getAttributeNS(WORD, "type"), "".join(names[:1])


def _all(parent: minidom.Document | minidom.Element, tag: str) -> list[minidom.Element]:
    return list(parent.getElementsByTagNameNS(WORD, tag))


def _root(document: minidom.Document) -> minidom.Element:
    assert document.documentElement is not None
    return document.documentElement


def _no_numbering() -> minidom.Document:
    return minidom.parseString(f'<w:numbering xmlns:w="{WORD}"/>')


def _written(setting: Element) -> str:
    """Write a page setting out again. An `id` would refer to a part that is not copied."""
    values = "".join(f' w:{name}="{escape(value)}"' for name, value in setting.items() if name != "id")
    return f"<w:{setting.tag}{values}>{''.join(map(_written, setting))}</w:{setting.tag}>"
