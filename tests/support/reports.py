"""One report of our own, written in every style of citing and in every format."""

from html import escape
from typing import NamedTuple

from PySide6.QtCore import QBuffer
from PySide6.QtGui import QPdfWriter, QTextDocument

from tests.support.office import word_file
from tests.support.pages import html_page

STYLES = ("inline", "numbered link", "bracketed", "raised", "bare", "notes", "author and year")
_AUTHORS = ("Lind", "Okafor", "Brandt", "Moreau", "Tanaka", "Silva", "Novak", "Haddad")
_FILLER = (
    "The harbour authority publishes these notes for traders, and revises them when late returns come in."
)


class Statement(NamedTuple):
    words: str
    on_page: str | None
    """None makes its link dead."""
    support: str


STATEMENTS = (
    Statement(*["Container traffic at Velmouth rose 4.5% to 1.2 million units last year."] * 2, "quoted"),
    Statement(
        "Marrow Freight employs 3,400 drivers across the northern routes.",
        "Marrow Freight employs 2,900 drivers across the northern routes.",
        "differs",
    ),
    Statement("Kestrane Logistics opened a cold store beside the eastern quay.", None, "unchecked"),
    Statement(
        "Tessaly Grid paid $87 million for a share in the Orlen wind farm.",
        "Our office is closed on public holidays.",
        "unbacked",
    ),
    Statement(
        "The regulator said that the tariff “does not reflect the cost of dredging” at the port.",
        "The tariff does not reflect the cost of dredging at the port, the regulator said.",
        "quoted",
    ),
    Statement(
        "Rail freight volumes fell 12% after the tunnel was closed.",
        "Rail freight volumes rose 12% after the tunnel was closed.",
        "differs",
    ),
)
UNSOURCED = "Halden Shipping bought 14 tankers in 2025."


class Cite(NamedTuple):
    label: str
    url: str = ""
    kind: str = "link"


def served(site, statements=STATEMENTS):
    """Put each statement's page on the site, and return their addresses."""
    return [
        site.add(
            f"/harbour-notes/{at}",
            html_page(_FILLER, each.on_page or "", _FILLER),
            status=200 if each.on_page else 404,
        )
        for at, each in enumerate(statements)
    ]


def blocks_of(style, urls, statements=STATEMENTS):
    """Return the report as tags with their parts, each of which is text or a `Cite`."""
    cited = [
        _cited(style, at, each.words, url)
        for at, (each, url) in enumerate(zip(statements, urls, strict=True))
    ]
    blocks = [
        ("h1", ["Ports briefing"]),
        ("p", [*cited[0], f" {UNSOURCED} ", *cited[1]]),
        ("h2", ["Operators"]),
    ]
    blocks += [("li", parts) for parts in cited[2:4]]
    blocks += [
        ("p", [part for parts in cited[at : at + 4] for part in (*parts, " ")])
        for at in range(4, len(cited), 4)
    ]
    if style not in ("inline", "numbered link", "notes"):
        blocks.append(("h2", ["Works cited"]))
        for at, url in enumerate(urls):
            label = {"bracketed": f"[{at + 1}]", "author and year": f"{_AUTHORS[at % 8]}, A. (2020)."}
            blocks.append(("p", [f"{label.get(style, f'{at + 1}.')} Harbour notes, ", Cite(url, url)]))
    return blocks


def _cited(style, at, words, url):
    open_words, number = words.removesuffix("."), at + 1
    return {
        "inline": [f"{open_words} (", Cite("Harbour notes", f"{url}?utm_source=chatgpt.com"), ")."],
        "numbered link": [open_words, Cite(f"[{number}]", url), "."],
        "bracketed": [f"{open_words} [{number}]."],
        "raised": [words, Cite(str(number), kind="raised")],
        "bare": [f"{words}{number}"],
        "notes": [words, Cite(str(number), url, "note")],
        "author and year": [f"{open_words} ({_AUTHORS[at % 8]}, 2020)."],
    }[style]


def _notes(blocks):
    return [part for _, parts in blocks for part in parts if isinstance(part, Cite) and part.kind == "note"]


def as_markdown(blocks):
    forms = {"link": "[{0}]({1})", "raised": "<sup>{0}</sup>", "note": "[^{0}]"}
    openings = {"h1": "# ", "h2": "## ", "li": "- ", "p": ""}
    lines = [
        openings[tag]
        + "".join(part if isinstance(part, str) else forms[part.kind].format(*part) for part in parts)
        for tag, parts in blocks
    ]
    return "\n\n".join(
        lines + [f"[^{note.label}]: Harbour notes, {note.url}" for note in _notes(blocks)]
    ).encode()


def as_html(blocks):
    forms = {
        "link": '<a href="{1}">{0}</a>',
        "raised": "<sup>{0}</sup>",
        "note": '<sup><a href="#n{0}">{0}</a></sup>',
    }
    markup = ""
    for tag, parts in blocks:
        inner = "".join(
            escape(part) if isinstance(part, str) else forms[part.kind].format(*part) for part in parts
        )
        markup += f"<ul><li>{inner}</li></ul>" if tag == "li" else f"<{tag}>{inner}</{tag}>"
    notes = "".join(f'<li id="n{note.label}">Harbour notes, {note.url}</li>' for note in _notes(blocks))
    return html_page(f"{markup.replace('</ul><ul>', '')}<ol>{notes}</ol>")


def as_word(blocks):
    def run(part):
        if isinstance(part, str):
            return f"<r><t>{escape(part)}</t></r>"
        return {
            "link": f"<fldSimple instr='HYPERLINK \"{part.url}\"'>{run(part.label)}</fldSimple>",
            "raised": f'<r><rPr><vertAlign val="superscript"/></rPr><t>{part.label}</t></r>',
            "note": f'<r><footnoteReference id="{part.label}"/></r>',
        }[part.kind]

    settings = {"h1": '<outlineLvl val="0"/>', "h2": '<outlineLvl val="1"/>'}
    body = "".join(
        f"<p><pPr>{settings.get(tag, '')}</pPr>{''.join(map(run, parts))}</p>" for tag, parts in blocks
    )
    notes = (
        f'<footnote id="{note.label}"><p>{run(f"See {note.url}.")}</p></footnote>' for note in _notes(blocks)
    )
    return word_file(document=f"<body>{body}</body>", footnotes="".join(notes))


def as_pdf(blocks):
    document, buffer = QTextDocument(), QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    document.setHtml(as_html(blocks).decode())
    document.print_(QPdfWriter(buffer))
    return bytes(buffer.data().data())


FORMATS = {".md": as_markdown, ".html": as_html, ".docx": as_word, ".pdf": as_pdf}
