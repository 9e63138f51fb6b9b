"""Right and wrong claims of our own, model-labelled, on the invented pages in `FOLDER`.

A file opens with `@ html`, `@ pdf` or `@ word`, and then gives its page, one block a line. A line that starts
with `|` is a row of a table. After the page come the claims:

    > The first words of the sentence or row that is quoted
    + A right claim
    - kind of error: A wrong claim
"""

import io
import re
from itertools import groupby
from pathlib import Path

import docx

from desktop_app.evidence.content_types import local_file
from desktop_app.evidence.indexed_page import IndexedPage
from desktop_app.text.sentences import sentence_spans
from tests.support.claim_sets import LabelledClaim
from tests.support.pages import html_file, pdf_document

FOLDER = Path(__file__).parents[1] / "evidence" / "claims" / "labelled"
_LONGEST_QUOTE = 150


def invented_claims(prefix=""):
    """Each claim's `half` is the first word of its file's name, which tells when it was written."""
    for path in sorted(FOLDER.glob(f"{prefix}*.txt")):
        kind, *lines = path.read_text(encoding="utf-8").splitlines()
        first = next(at for at, line in enumerate(lines) if line.startswith("> "))
        page = _WRITERS[kind.removeprefix("@ ")](lines[:first])
        yield from claims_on(page, lines[first:], path.stem.partition("-")[0])


def claims_on(page, lines, group):
    text, quote = IndexedPage(page).page.text.replace("\t", " · "), ""
    for line in lines:
        mark, words = line[0], line[2:]
        if mark == ">":
            quote = _quote(text, words)
        elif mark == "+":
            yield LabelledClaim(group, page, quote, words, True, "")
        else:
            kind, claim = words.split(": ", 1)
            yield LabelledClaim(group, page, quote, claim, False, kind)


def _quote(text, opening):
    """Quote the row or the sentence, and cut it as the service does."""
    start = text.index(opening)
    line = text[start:].partition("\n")[0]
    whole = line if " · " in line else line[: next(iter(sentence_spans(line)))[1]]
    return whole if len(whole) <= _LONGEST_QUOTE else f"{whole[:_LONGEST_QUOTE]}..."


def _cells(line):
    return re.split(r" ?\| ", line)[1:] if line.startswith("|") else [line]


def _html(lines):
    blocks = []
    for is_table, run in groupby(lines, lambda line: line.startswith("|")):
        if is_table:
            head, *body = map(_cells, run)
            rows = ["<th>".join(["<tr>", *head]), *("<td>".join(["<tr>", *row]) for row in body)]
            blocks.append(f"<table>{''.join(rows)}</table>")
        else:
            blocks += run
    return html_file(*blocks)


def _word(lines):
    document, body = docx.Document(), io.BytesIO()
    for is_table, run in groupby(lines, lambda line: line.startswith("|")):
        rows = list(map(_cells, run))
        if is_table:
            table = document.add_table(len(rows), len(rows[0]))
            for row, texts in zip(table.rows, rows, strict=True):
                for cell, text in zip(row.cells, texts, strict=True):
                    cell.text = text
        else:
            for [text] in rows:
                document.add_paragraph(text)
    document.save(body)
    return local_file("page.docx", body.getvalue())


def _pdf(lines):
    """Place each cell by itself, with no rules between, as a typeset table has them."""
    drawing = " ".join(
        f"BT /F 9 Tf {40 + 110 * column} {740 - 16 * row} Td <{text.encode('cp1252').hex()}> Tj ET"
        for row, line in enumerate(lines)
        for column, text in enumerate(_cells(line))
    )
    return local_file("page.pdf", pdf_document(drawing.encode()))


_WRITERS = {"html": _html, "word": _word, "pdf": _pdf}
