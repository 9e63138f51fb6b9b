"""Paragraphs, runs and relationships as Word's XML."""

import re
from collections.abc import Iterable

from desktop_app.formats.html import escape
from desktop_app.model.check_wording import Remark
from desktop_app.model.standing import Standing
from desktop_app.text.bidi import stretches
from desktop_app.text.plain import is_right_to_left, web_link

RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
BOLD, ITALIC = "<w:b/><w:bCs/>", "<w:i/><w:iCs/>"

_LONGEST_LINK = 2_000
_REMARK_STYLES = {Standing.DOUBTED: "Doubted", Standing.REJECTED: "Rejected"}
_ISOLATES = re.compile("[\u2066-\u2069]")  # Word draws them as boxes. Its runs have a direction of their own.


class Links:
    """The addresses that one part of the file links to."""

    def __init__(self) -> None:
        self._ids: dict[str, str] = {}

    def around(self, url: str | None, runs: str) -> str:
        address = web_link(url)
        if address is None or len(address) > _LONGEST_LINK:
            return runs
        # Word calls the whole file corrupt if an address has a second #.
        page, mark, fragment = address.partition("#")
        link_id = self._ids.setdefault(page + mark + fragment.replace("#", "%23"), f"link{len(self._ids)}")
        return f'<w:hyperlink r:id="{link_id}">{runs}</w:hyperlink>'

    def address(self, url: str | None) -> str:
        """Write an address out, as a link to itself."""
        return self.around(url, run(url, "Hyperlink")) if url else ""

    def relationships(self) -> list[str]:
        kind = f"{RELATIONSHIPS}/hyperlink"
        return [relationship(link_id, kind, url, is_external=True) for url, link_id in self._ids.items()]


def relationship(name: str, kind: str, target: str, *, is_external: bool = False) -> str:
    mode = ' TargetMode="External"' if is_external else ""
    return f'<Relationship Id="{escape(name)}" Type="{escape(kind)}" Target="{escape(target)}"{mode}/>'


def paragraph(style: str, runs: str, properties: str = "") -> str:
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/>{properties}</w:pPr>{runs}</w:p>'


def plain_paragraph(style: str, text: str, properties: str = "") -> str:
    """Write a paragraph of one look, in the direction of its words."""
    return paragraph(style, run(text), properties + ("<w:bidi/>" if is_right_to_left(text) else ""))


def spaced(parts: Iterable[str]) -> str:
    return run(" ").join(filter(None, parts))


def remark_runs(remarks: Iterable[Remark]) -> str:
    return spaced(run(remark.text, _REMARK_STYLES.get(remark.standing, ""), rtl=False) for remark in remarks)


def run(text: str, style: str = "", looks: str = "", *, rtl: bool | None = None) -> str:
    """Write a run for each direction in `text`, since Word does not work that out from the letters."""
    text = _ISOLATES.sub("", text)
    opening, runs = '<w:t xml:space="preserve">', []
    for part, is_rtl in stretches(text, right_to_left=is_right_to_left(text) if rtl is None else rtl):
        content = (
            escape(part).replace("\n", f"</w:t><w:br/>{opening}").replace("\t", f"</w:t><w:tab/>{opening}")
        )
        runs.append(styled(f"{opening}{content}</w:t>", style, looks + ("<w:rtl/>" if is_rtl else "")))
    return "".join(runs) if text else ""


def styled(content: str, style: str, looks: str = "") -> str:
    properties = (f'<w:rStyle w:val="{style}"/>' if style else "") + looks
    return f"<w:r><w:rPr>{properties}</w:rPr>{content}</w:r>" if properties else f"<w:r>{content}</w:r>"
