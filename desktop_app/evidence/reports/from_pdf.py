"""Reads a PDF as a draft: its lines become paragraphs again, across pages, and its footnotes become notes."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from itertools import pairwise
from statistics import median_high, median_low

from msgspec.structs import replace

from desktop_app.evidence.reading.margins import margin_lengths
from desktop_app.evidence.reading.pdf import opened
from desktop_app.evidence.reading.pdf_characters import BROKEN_WORD
from desktop_app.evidence.reports.addresses import ADDRESS
from desktop_app.evidence.reports.draft import NOTE_MARK, Block, Cells, Draft, DraftParagraph, DraftRun, Words
from desktop_app.evidence.reports.marks import POWER
from desktop_app.evidence.reports.pdf_text import BULLETS, PrintedLine, PrintedPage, PrintedTable
from desktop_app.evidence.reports.reference_lists import CITED_NUMBER, LEVELLED
from desktop_app.model.audit import MOST_CHARACTERS
from desktop_app.model.checks import Reason, Unreadable

Printed = list[PrintedLine | PrintedTable]

_MOST_PDF_PAGES = 1000
_PAGE_NUMBER = re.compile(r"(?:page )?[-– ]*\d{1,4}(?: ?(?:/|of) ?\d{1,4})?[-– ]*", re.IGNORECASE)
_ITEM = re.compile(rf"(?:[{BULLETS}]\s*|[-–] |(\d{{1,4}})[.)] )(?=\S)")
_ENTRY = re.compile(
    r"\[\d{1,4}\]:? \S|\d{1,4}[.)]? ?https?://|(?:[ivxl]{1,7} ?|[ⁱᵛˣˡ⁰¹²³⁴-⁹]{1,7} ?)(?:https?://|[A-Z])"
)
_RAISED_NUMBER = re.compile(r"[⁰¹²³⁴-⁹]+")
_FOOTNOTE = re.compile(r"([⁰¹²³⁴-⁹]+|\d{1,4}(?![\d.)]))\s*(?=\D)")
_ENDED = re.compile(r"""[.!?:。]["”’')]*(?: ?(?:[⁰¹²³⁴-⁹ⁱᵛˣ,]|\[\d+\]|\d{1,3}\Z|\ufff9))*\Z""")
_OPEN_ADDRESS = re.compile(r"(?:https?:/?/?|www\.)\S*\Z")
_REST_OF_ADDRESS = re.compile(r"[a-z\d]\S*\Z|\S*[/_=%#&]|\S*\w[.-]\w\S*[.-]\w")
_WORD = re.compile(r"[^\W\d_]+")
_WORD_BEFORE_BREAK = re.compile(rf"(?:\A| )([^\W\d_]+){BROKEN_WORD}\Z")
_SOFT_HYPHEN = "\xad"
_HEADING_SIZE = 1.12
_LONGEST_HEADING = 250
_LONGEST_OVERLAP = 5


def pdf_draft(body: bytes) -> Draft:
    pages = _without_margins(list(_printed_pages(body)))
    pages[1:] = [_without_overlap(before, page) for before, page in pairwise(pages)]
    sizes: Counter[int] = Counter()
    for line in (line for page in pages for line in _lines(page)):
        sizes[round(line.size)] += len(line.words.text)
    if not any(pages):
        raise Unreadable(Reason.SCANNED)
    _mark_broken_words([line for page in pages for line in _all_lines(page)])
    notes: dict[str, Words] = {}
    for index, page in enumerate(pages):
        pages[index] = _without_footnotes(page, pages[index - 1] if index else [], index, notes)
    return Draft(list(_Flow(pages, sizes).blocks()), notes)


def _printed_pages(body: bytes) -> Iterator[Printed]:
    length = 0
    with opened(body) as document:
        if len(document) > _MOST_PDF_PAGES:
            raise Unreadable(Reason.TOO_LARGE)
        for index in range(len(document)):
            with closing(document[index]) as pdf_page:
                page = list(PrintedPage(document, pdf_page).blocks())
            length += sum(len(line.words.text) for line in _all_lines(page))
            if length > MOST_CHARACTERS:
                raise Unreadable(Reason.TOO_LARGE)
            yield page


def _lines(page: Printed) -> list[PrintedLine]:
    return [block for block in page if isinstance(block, PrintedLine)]


def _all_lines(page: Printed) -> Iterator[PrintedLine]:
    for block in page:
        yield from (
            [block]
            if isinstance(block, PrintedLine)
            else (line for row in block for cell in row for line in cell)
        )


def _without_margins(pages: list[Printed]) -> list[Printed]:
    """Drop running headers, footers and page numbers. They stand outside the room that the text fills."""
    by_height = [sorted(_lines(page), key=lambda line: -line.baseline) for page in pages]
    lengths = margin_lengths([[line.words.text for line in lines] for lines in by_height])
    apart: set[int] = set()
    for lines, (top, bottom) in zip(by_height, lengths, strict=True):
        apart.update(map(id, [*_standing_apart(lines, top), *_standing_apart(lines[::-1], bottom)]))
    rest = [[line.baseline for line in lines if id(line) not in apart] for lines in by_height]
    tops, bottoms = ([heights[at] for heights in rest if heights] or [0] for at in (0, -1))
    highest, lowest = median_low(tops), median_high(bottoms)
    dropped = {
        id(line)
        for lines in by_height
        for line in lines
        if id(line) in apart and not lowest - line.size < line.baseline < highest + line.size
    }
    return [[block for block in page if id(block) not in dropped] for page in pages]


def _standing_apart(inwards: list[PrintedLine], repeated: int) -> list[PrintedLine]:
    """Return the lines at a page's edge that other pages repeat, if a gap parts them from the rest."""
    found = 0
    for count, (line, inner) in enumerate(pairwise(inwards[:4]), 1):
        repeated -= len(line.words.text) + 1
        if not _PAGE_NUMBER.fullmatch(line.words.text) and (repeated < -1 or _cites(line.words)):
            break
        if abs(line.baseline - inner.baseline) > 1.8 * line.size:
            found = count
    return inwards[:found]


def _without_overlap(before: Printed, page: Printed) -> Printed:
    """Drop the lines that end the page before too. Some programs draw them twice, and hide one."""
    ending, opening = (
        [each.words.text if isinstance(each, PrintedLine) else id(each) for each in part]
        for part in (before[-_LONGEST_OVERLAP:], page[:_LONGEST_OVERLAP])
    )
    counts = (count for count in range(_LONGEST_OVERLAP, 0, -1) if ending[-count:] == opening[:count])
    return page[next(counts, 0) :]


def _cites(words: Words) -> bool:
    """Tell whether a line may hold a citation or an entry, which no running header does."""
    has_linked_words = any(run.link and not ADDRESS.search(run.text) for run in words.runs)
    return bool(has_linked_words or _ENTRY.match(words.text) or CITED_NUMBER.search(words.text))


def _raised_in(page: Printed) -> dict[str, float]:
    """Return each raised number, with the size of its line."""
    lines = _all_lines(page)
    return {
        mark.translate(LEVELLED): line.size
        for line in lines
        for mark in _RAISED_NUMBER.findall(line.words.text)
    }


def _without_footnotes(page: Printed, before: Printed, index: int, notes: dict[str, Words]) -> Printed:
    """Move the page's footnotes to `notes`. Their marks are above them, or on the page before."""
    raised = _raised_in(before)
    start = None
    for at, block in enumerate(page):
        if _opens_footnotes(page[at:], raised):
            start = at
            break
        raised |= _raised_in([block])
    if start is None:
        return page
    own: dict[str, list[PrintedLine]] = {}
    lines: list[PrintedLine] = []
    for line in _lines(page[start:]):
        found = _FOOTNOTE.match(line.words.text)
        if found and (number := found[1].translate(LEVELLED)) in raised and number not in own:
            lines = own[number] = []
            line = replace(line, words=Words(line.words.cut(found.end(), len(line.words.text))))
        lines.append(line)
    notes |= {f"{index} {number}": _unwrapped(lines) for number, lines in own.items()}
    for line in _all_lines([*before, *page[:start]]):
        runs, reached = [], 0
        for mark in _RAISED_NUMBER.finditer(line.words.text):
            number = mark[0].translate(LEVELLED)
            if number in own and not POWER.search(line.words.text[: mark.start()]):
                runs += [
                    *line.words.cut(reached, mark.start()),
                    DraftRun(NOTE_MARK, note=f"{index} {number}"),
                ]
                reached = mark.end()
        line.words = Words([*runs, *line.words.cut(reached, len(line.words.text))])
    return page[:start]


def _opens_footnotes(rest: Printed, raised: dict[str, float]) -> bool:
    """Tell whether the rest of a page is notes, all under numbers that were raised above them."""
    first = rest[0]
    if not isinstance(first, PrintedLine) or not (found := _FOOTNOTE.match(first.words.text)):
        return False
    number, lines = found[1].translate(LEVELLED), _lines(rest)
    if number not in raised or first.words.runs[0].link or len(lines) < len(rest):
        return False
    for line in lines[1:]:
        following = _FOOTNOTE.match(line.words.text)
        if following and following[1].translate(LEVELLED) == str(int(number) + 1):
            number = str(int(number) + 1)
    is_set_apart = first.size < 0.95 * raised.get(number, 0) or (number in raised and not found[1].isascii())
    return is_set_apart and all(line.size < 1.05 * first.size for line in lines)


def _mark_broken_words(lines: list[PrintedLine]) -> None:
    """Keep the hyphen at the end of a line, unless the report has the word without it elsewhere."""
    known = {word.lower() for line in lines for word in _WORD.findall(line.words.text)}
    for upper, lower in pairwise(lines):
        head, tail = _WORD_BEFORE_BREAK.search(upper.words.text[-40:]), _WORD.match(lower.words.text)
        if head and tail and (head[1] + tail[0]).lower() in known:
            upper.words = Words([*upper.words.cut(0, len(upper.words.text) - 1), DraftRun(_SOFT_HYPHEN)])


class _Flow:
    """Joins the lines of all the pages into passages."""

    def __init__(self, pages: list[Printed], sizes: Counter[int]) -> None:
        self._pages = pages
        self._body_size = sizes.most_common(1)[0][0] if sizes else 0
        self._heading_sizes = sorted(
            (size for size in sizes if size > _HEADING_SIZE * self._body_size), reverse=True
        )
        pitches = Counter(
            round((upper.baseline - lower.baseline) / lower.size, 1)
            for page in pages
            for upper, lower in pairwise(_lines(page))
            if upper.baseline > lower.baseline and lower.words.text[:1].islower()
        )
        self._pitch = pitches.most_common(1)[0][0] if pitches else 1.3
        self._margins: dict[int, float] = {}
        widest = max((line.right for page in pages for line in _lines(page)), default=0)
        for lines in map(_lines, pages):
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
                    rows = [[_unwrapped(cell) for cell in row] for row in block]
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
        return (each if isinstance(each, Cells) else self._passage(each) for each in gathered)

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
        if _ENTRY.match(text) and (ends_in_address or not is_full or "://" in text):
            return False
        drop = (upper.baseline - lower.baseline) / lower.size
        is_heading = round(upper.size) in self._heading_sizes
        is_mid_sentence = not (has_ended or ends_in_address) and (text[0].islower() or text[0] in ".,;")
        # A formula can push the lines of one sentence apart.
        widest_drop = 1.7 if is_heading else 3 if is_mid_sentence else 1.15 * self._pitch + 0.05
        if not is_new_page and drop > widest_drop:
            return False
        if is_heading or is_mid_sentence:
            return True
        if ends_in_address and not _continues_address(upper, lower):
            return is_full and not (text[0].isupper() or _FOOTNOTE.match(text))
        return is_full and not (upper.is_bold and not lower.is_bold and len(above) < 60)

    def _passage(self, lines: list[PrintedLine]) -> DraftParagraph:
        words, size = _unwrapped(lines), round(lines[0].size)
        if len(words.text) < _LONGEST_HEADING and size in self._heading_sizes and "://" not in words.text:
            return DraftParagraph(words, "heading", self._heading_sizes.index(size) + 1)
        if item := _ITEM.match(words.text):
            number = int(item[1]) if item[1] else None
            return DraftParagraph(Words(words.cut(item.end(), len(words.text))), "item", 1, number)
        if len(lines) == 1 and lines[0].is_bold and not _ENDED.search(words.text):
            return DraftParagraph(words, "heading", len(self._heading_sizes) + 1)
        return DraftParagraph(words)


def _unwrapped(lines: list[PrintedLine]) -> Words:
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
