"""Reads a Word file as a draft."""

import re
from collections.abc import Iterator, Sequence

from desktop_app.evidence.reading.word import content
from desktop_app.evidence.reading.word.walk import read_word
from desktop_app.evidence.reports.draft import (
    NOTE_MARK,
    Block,
    Draft,
    DraftParagraph,
    DraftRun,
    MergedCell,
    Words,
    joined,
    table_of,
)
from desktop_app.model.checks import Reason, Unreadable
from desktop_app.model.memos.audit import MOST_CHARACTERS
from desktop_app.office.package import open_package
from desktop_app.text.marks import lowered, raised

_TAG = re.compile(r"<[^<>]*>\s*")
_PLAIN_NUMBER = re.compile(r"\W?(\d{1,9})\W?")


def word_draft(body: bytes) -> Draft:
    with open_package(body) as package:
        # Building the tree of an overlong file would take far longer than this.
        if len(_TAG.sub("", package.read(package.main).decode(errors="replace"))) > 2 * MOST_CHARACTERS:
            raise Unreadable(Reason.TOO_LARGE)
        document = read_word(package)
    notes = {key: _all_words(note.blocks, " ") for key, note in document.notes.items()}
    return Draft(list(_blocks(document.blocks)), notes)


def _blocks(blocks: Sequence[content.Block]) -> Iterator[Block]:
    for block in blocks:
        if isinstance(block, content.WordParagraph):
            if not block.style.startswith("toc "):
                yield _passage(block)
        elif all(len(row) == 1 for row in block.rows):  # A box around some text.
            yield from _blocks([inner for row in block.rows for inner in row[0].blocks])
        else:
            yield table_of(
                [MergedCell(_all_words(cell.blocks, "\n"), cell.columns, cell.rows) for cell in row]
                for row in block.rows
            )


def _passage(paragraph: content.WordParagraph) -> DraftParagraph:
    words = _words(paragraph)
    numbered = joined([Words([DraftRun(paragraph.number)]), words], " ")
    if paragraph.heading_level or paragraph.style == "title":
        return DraftParagraph(numbered, "heading", paragraph.heading_level or 1)
    if paragraph.list_level is not None:
        number = _PLAIN_NUMBER.fullmatch(paragraph.number)
        level = paragraph.list_level + 1
        return (
            DraftParagraph(words, "item", level, int(number[1]))
            if number
            else DraftParagraph(numbered, "item", level)
        )
    if paragraph.style in ("source code", "html preformatted"):
        return DraftParagraph(words, "code")
    return DraftParagraph(
        words, "quote" if "quote" in paragraph.style or paragraph.style == "block text" else "paragraph"
    )


def _all_words(blocks: Sequence[content.Block], between: str) -> Words:
    return joined(map(_words, content.paragraphs_in(blocks)), between)


def _words(paragraph: content.WordParagraph) -> Words:
    runs = paragraph.runs
    return Words(_run(run) for at, run in enumerate(runs) if not _brackets_a_note(runs, at)).stripped()


def _brackets_a_note(runs: Sequence[content.WordRun], at: int) -> bool:
    """Say whether a run is a raised bracket that belongs to the note mark beside it."""
    is_bracket = runs[at].look.raised and runs[at].text in ("[", "]")
    return is_bracket and any(each.note for each in runs[max(at - 1, 0) : at + 2])


def _run(run: content.WordRun) -> DraftRun:
    if run.note:
        return DraftRun(NOTE_MARK, note=run.note)
    look, text = run.look, run.text
    if look.raised:
        text = raised(text)
    elif look.lowered:
        text = lowered(text)
    link = "" if run.link.startswith("#") else run.link
    return DraftRun(text, look.bold, look.italic, run.is_equation, look.struck, link)
