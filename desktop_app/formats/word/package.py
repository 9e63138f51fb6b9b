"""Puts the parts of a Word file together."""

import re
from pathlib import Path
from string import Template

from desktop_app.formats.archives import zipped
from desktop_app.formats.html import escape
from desktop_app.formats.report import Report
from desktop_app.formats.word.body import Body
from desktop_app.formats.word.markup import RELATIONSHIPS, relationship
from desktop_app.formats.word.template import WordTemplate, own_look, own_part, read_template
from desktop_app.model.ids import now

_STYLE = re.compile(r'(<w:(?:pStyle|rStyle|tblStyle) w:val=")(\w+)')
_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.{}+xml"


def word_document(report: Report) -> bytes:
    look = read_template(Path(report.template)) if report.template else own_look()
    body = Body(look.text_width, look.first_free_id())
    text = body.write(report)
    companions = {
        "styles": look.styles,
        "numbering": look.numbering_with(body.list_definitions(), "".join(body.lists)),
        "settings": _filled(
            "settings.xml", even_pages="<w:evenAndOddHeaders/>" if look.has_even_pages else ""
        ),
        "footnotes": _filled("footnotes.xml", footnotes=_restyled("".join(body.notes.written), look)),
    }
    links = look.relationships | {"footnotes.xml": body.notes.links.relationships()}
    if body.comments.written:
        comments = _restyled("".join(body.comments.written), look)
        companions["comments"] = _filled("comments.xml", comments=comments)
        links["comments.xml"] = body.comments.links.relationships()
    links["document.xml"] = [
        *(relationship(name, f"{RELATIONSHIPS}/{name}", f"{name}.xml") for name in companions),
        *links.get("document.xml", ()),
        *body.links.relationships(),
        *body.notes.clippings.relationships(),
    ]
    parts: dict[str, tuple[str, str | bytes]] = {
        "document.xml": (
            _TYPE.format("document.main"),
            _filled("document.xml", body=_restyled(text, look), page=look.page),
        ),
        **{f"{name}.xml": (_TYPE.format(name), content) for name, content in companions.items()},
        **look.parts,
        **body.notes.clippings.parts(),
    }
    return _packed(report.title, parts, links)


def _packed(title: str, parts: dict[str, tuple[str, str | bytes]], links: dict[str, list[str]]) -> bytes:
    types = (
        f'<Override PartName="/word/{name}" ContentType="{escape(kind)}"/>'
        for name, (kind, _) in parts.items()
    )
    members: dict[str, str | bytes] = {
        "[Content_Types].xml": _filled("content-types.xml", parts="".join(types)),
        "_rels/.rels": own_part("package-links.xml"),
        "docProps/core.xml": _filled(
            "properties.xml", title=escape(title), created=f"{now():%Y-%m-%dT%H:%M:%SZ}"
        ),
    }
    members |= {f"word/{name}": content for name, (_, content) in parts.items()}
    members |= {
        f"word/_rels/{name}.rels": _filled("links.xml", links="".join(own)) for name, own in links.items()
    }
    return zipped(members)


def _filled(name: str, **values: str) -> str:
    return Template(own_part(name)).substitute(values)


def _restyled(xml: str, look: WordTemplate) -> str:
    """Call each style what the template calls it. Text is escaped, so only our own tags can match."""
    return _STYLE.sub(lambda use: use[1] + escape(look.style_ids[use[2]]), xml) if look.style_ids else xml
