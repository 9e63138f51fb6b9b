"""Joins the printed lines of a PDF report into paragraphs again, with their broken words and addresses."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from msgspec.structs import replace

from desktop_app.evidence.reading.pdf_characters import BROKEN_WORD
from desktop_app.evidence.reports.draft import Block, Cells, DraftParagraph, DraftRun, Words
from desktop_app.evidence.reports.pdf_text import (
    BULLETS,
    Printed,
    PrintedLine,
    loose_lines,
)

_ITEM = re.compile(rf"(?:[{BULLETS}]\s*|[-–] |(\d{{1,4}})[.)] )(?=\S)")
ENTRY = re.compile(
    r"\[\d{1,4}\]:? \S|\d{1,4}[.)]? ?https?://|(?:[ivxl]{1,7} ?|[ⁱᵛˣˡ⁰¹²³⁴-⁹]{1,7} ?)(?:https?://|[A-Z])"
)
FOOTNOTE = re.compile(r"([⁰¹²³⁴-⁹]+|\d{1,4}(?![\d.)]))\s*(?=\D)")
_ENDED = re.compile(r"""[.!?:。]["”’')]*(?: ?(?:[⁰¹²³⁴-⁹ⁱᵛˣ,]|\[\d+\]|\d{1,3}\Z|\ufff9))*\Z""")
_OPEN_ADDRESS = re.compile(r"(?:https?:/?/?|www\.)\S*\Z")
_REST_OF_ADDRESS = re.compile(r"[a-z\d]\S*\Z|\S*[/_=%#&]|\S*\w[.-]\w\S*[.-]\w")
_WORD = re.compile(r"[^\W\d_]+")
_WORD_BEFORE_BREAK = re.compile(rf"(?:\A| )([^\W\d_]+){BROKEN_WORD}\Z")
_SOFT_HYPHEN = "\xad"
_HEADING_SIZE = 1.12
_LONGEST_HEADING = 250


def mark_broken_words(lines: list[PrintedLine]) -> None:
    """Keep the hyphen at the end of a line, unless the report has the word without it elsewhere."""
    known = {word.lower() for line in lines for word in _WORD.findall(line.words.text)}
    for upper, lower in pairwise(lines):
        head, tail = _WORD_BEFORE_BREAK.search(upper.words.text[-40:]), _WORD.match(lower.words.text)
        if head and tail and (head[1] + tail[0]).lower() in known:
            upper.words = Words([*upper.words.cut(0, len(upper.words.text) - 1), DraftRun(_SOFT_HYPHEN)])


class LineJoiner:
    """Joins the lines of all the pages into paragraphs, headings, items and tables."""

    def __init__(self, pages: list[Printed], sizes: Counter[int]) -> None:
        self._pages = pages
        self._body_size = sizes.most_common(1)[0][0] if sizes else 0
        self._heading_sizes = sorted(
            (size for size in sizes if size > _HEADING_SIZE * self._body_size), reverse=True
        )
        pitches = Counter(
            round((upper.baseline - lower.baseline) / lower.size, 1)
            for page in pages
            for upper, lower in pairwise(loose_lines(page))
            if upper.baseline > lower.baseline and lower.words.text[:1].islower()
        )
        self._pitch = pitches.most_common(1)[0][0] if pitches else 1.3
        self._margins: dict[int, float] = {}
        widest = max((line.right for page in pages for line in loose_lines(page)), default=0)
        for lines in map(loose_lines, pages):
            middle = (min((line.left for line in lines), default=0) + widest) / 2
            has_columns = sum(line.left > middle for line in lines) > len(lines) / 5
            first_column = max((line.right for line in lines if line.right < middle), default=widest)
            self._margins |= {
                id(line): first_column if has_columns and line.right < middle else widest for line in lines
            }

    def blocks(self) -> Iterator[Block]:
        gathered: list[list[PrintedLine] | Cells] = []
        for page in self._pages:
            for at, block in enumerate(page):
                last = gathered[-1] if gathered else None
                if not isinstance(block, PrintedLine):
                    rows = [[unwrapped(cell) for cell in row] for row in block]
                    if (
                        (not at or len(rows) == 1)
                        and isinstance(last, Cells)
                        and len(last.rows[0]) == len(rows[0])
                    ):
                        is_repeat = [cell.text for cell in rows[0]] == [cell.text for cell in last.rows[0]]
                        last.rows.extend(rows[1:] if is_repeat else rows)
                    else:
                        gathered.append(Cells(rows))
                elif isinstance(last, list) and self._runs_on(last[-1], block, is_new_page=not at):
                    last.append(block)
                else:
                    gathered.append([block])
        return (each if isinstance(each, Cells) else self._paragraph(each) for each in gathered)

    def _runs_on(self, upper: PrintedLine, lower: PrintedLine, *, is_new_page: bool) -> bool:
        above, text = upper.words.text, lower.words.text
        has_ended = _ENDED.search(above[-40:]) is not None
        ends_in_address = _OPEN_ADDRESS.search(above) or (upper.words.runs[-1].link and " " not in above)
        if abs(upper.size - lower.size) > 0.12 * upper.size:
            return False
        first_word = (lower.right - lower.left) * (len(text.split()[0]) + 2) / len(text)
        is_full = upper.right + 1.25 * first_word > self._margins[id(upper)]
        item = _ITEM.match(text)
        if item and (
            not item[1]
            or not is_full
            or (len(item[1]) < 4 and has_ended)
            or ends_in_address
            or lower.left < upper.left - 2
        ):
            return False
        if ENTRY.match(text) and (ends_in_address or not is_full or "://" in text):
            return False
        drop = (upper.baseline - lower.baseline) / lower.size
        is_heading = round(upper.size) in self._heading_sizes
        is_mid_sentence = not (has_ended or ends_in_address) and (text[0].islower() or text[0] in ".,;")
        if is_heading:
            widest_drop = 1.7
        elif is_mid_sentence:
            widest_drop = 3  # A formula can push the lines of one sentence apart.
        else:
            widest_drop = 1.15 * self._pitch + 0.05
        if not is_new_page and drop > widest_drop:
            return False
        if is_heading or is_mid_sentence:
            return True
        if ends_in_address and not _continues_address(upper, lower):
            return is_full and not (text[0].isupper() or FOOTNOTE.match(text))
        return is_full and not (upper.is_bold and not lower.is_bold and len(above) < 60)

    def _paragraph(self, lines: list[PrintedLine]) -> DraftParagraph:
        words, size = unwrapped(lines), round(lines[0].size)
        if len(words.text) < _LONGEST_HEADING and size in self._heading_sizes and "://" not in words.text:
            return DraftParagraph(words, "heading", self._heading_sizes.index(size) + 1)
        if item := _ITEM.match(words.text):
            number = int(item[1]) if item[1] else None
            return DraftParagraph(Words(words.cut(item.end(), len(words.text))), "item", 1, number)
        if len(lines) == 1 and lines[0].is_bold and not _ENDED.search(words.text):
            return DraftParagraph(words, "heading", len(self._heading_sizes) + 1)
        return DraftParagraph(words)


def unwrapped(lines: list[PrintedLine]) -> Words:
    runs = list(lines[0].words.runs) if lines else []
    in_address = False
    for upper, lower in pairwise(lines):
        above, text = upper.words.text, lower.words.text
        in_address = bool(_OPEN_ADDRESS.search(above) or (in_address and " " not in above))
        in_address = in_address and _continues_address(upper, lower)
        if above.endswith(_SOFT_HYPHEN):
            runs[-1] = replace(runs[-1], text=runs[-1].text[:-1] + ("-" if in_address else ""))
        elif (
            runs
            and not in_address
            and not above.endswith((BROKEN_WORD, "—"))
            and min(above[-1:], text[:1]) < "\u2e80"
        ):
            runs.append(
                DraftRun(" ", link=runs[-1].link if runs[-1].link == lower.words.runs[0].link else "")
            )
        runs += lower.words.runs
    return Words(replace(run, text=run.text.replace(BROKEN_WORD, "-")) for run in runs)


def _continues_address(upper: PrintedLine, lower: PrintedLine) -> bool:
    link = upper.words.runs[-1].link if upper.words.runs else ""
    if link:
        return link == lower.words.runs[0].link
    above, text = upper.words.text, lower.words.text
    if text.startswith(("http", "www.")) or _ITEM.match(text):
        return False
    return above.endswith((BROKEN_WORD, *"-_=?&%")) or _REST_OF_ADDRESS.match(text) is not None
