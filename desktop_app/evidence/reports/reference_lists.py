"""Takes the lists of sources out of a report, and looks its marks up in them.

Under a title such as "Works cited", whatever looks like an entry is one. Without a title, a line must say so
itself: it opens with `[3]` and has an address, or it is numbered, at the end of a text that cites by number.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from desktop_app.evidence.reports.addresses import ADDRESS, Sources, addresses_in, unresolved
from desktop_app.evidence.reports.draft import Block, Cells, DraftParagraph, Words, joined, words_in
from desktop_app.model.memos.memo import Reference
from desktop_app.text.folding import fold

LEVELLED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁽⁾ⁱᵛˣˡ", "0123456789-()ivxl")
YEAR = r"(?:(?:1[5-9]|20)\d\d[a-z]?|n\.d\.)"

_TITLE = re.compile(
    r"[\W\d]{0,8}(?:appendix \w{0,2}\W{1,3})?(?:(?:key|selected|main|primary|data|cited|full|list of) )?"
    r"(?:(?:references?|sources?|citations?|bibliography|(?:works|literature) cited|(?:foot|end) ?notes"
    r"|further reading|(?P<weak>notes|links)|quellen(?:verzeichnis)?|literatur(?:verzeichnis)?|références"
    r"|bibliographie|referencias|referências|fuentes|fontes|fonti|bibliograf[ií]a"
    r"|obras citadas|bronnen|źródła|источники|список литературы"
    r"|[参參]考(?:文[献獻]|[资資]料|[来來]源)|引用的著作|引用文献|[来來]源|出典|참고 ?(?:문헌|자료))"
    r"(?: and | & )?){1,2}(?: (?:list|cited|used|consulted|addendum))?\W{0,3}(?:\([^()]{0,60}\))?\W{0,3}",
    re.IGNORECASE,
)
_BRACKETED = re.compile(r"(?:[\[【]\^?\d{1,4}[\]】][:.]?\s*)+|(?:[⁰¹²³⁴-⁹]+[\s,]*)+|[ⁱᵛˣˡ]+\s*")
_NUMBERED = re.compile(r"\(?(\d{1,4}(?!\d)|[ivxl]{1,7}(?=[\s.A-Z]|http))(?:[.):]\s*|\s+|(?=[A-Zh]))")
CITED_NUMBER = re.compile(r"\[\d{1,4}[\],–-]|[⁰¹²³⁴-⁹ⁱᵛˣ]|[^\d\s]\.(?:\d{1,3}|[ivxl]{2,7})(?!\S)")
_DATED = re.compile(rf"(?<![\d/-]){YEAR}(?![\d/])")
_AUTHOR_AND_YEAR = re.compile(rf"[^\W\d][^()\d]{{1,200}}?(?:\({YEAR}[^()]{{0,20}}\)[.,:]|[.,] {YEAR}\.) ")
_ACCESSED = re.compile(
    r"[,.]?\s*\(?\b(?:accessed|retrieved|available (?:at|from)|last visited)\b.*", re.I | re.S
)
_EDGES = " \n-–—:;,.|<>()[]↩︎↑^"
_LONGEST_ENTRY = 700
_LONGEST_NAME = 200
_LOWEST_HEADING = 6


class ListedSource(Struct, frozen=True):
    """One source in a list."""

    labels: tuple[str, ...]
    words: Words
    position: int
    """How many blocks of the text stand before it."""


class _Line(Struct, frozen=True):
    block: int
    whole: Words
    labels: tuple[str, ...] = ()
    label_length: int = 0
    is_bracketed: bool = False
    has_address: bool = False


def _with_whole_brackets(title: str) -> str:
    """Put back a bracket that was trimmed from an end, but is one of a pair in the title."""
    for opening, closing in ("()", "[]"):
        if closing in title.partition(opening)[0]:
            title = opening + title
        if opening in title.rpartition(closing)[2]:
            title += closing
    return title


def references_in(words: Words, sources: Sources) -> list[Reference]:
    """Return what an entry or a note cites: each address in it, or else itself as unresolved."""
    title = _with_whole_brackets(ADDRESS.sub("", _ACCESSED.sub("", words.text)).strip(_EDGES))
    cited = [sources.reference(address, title) for _, _, address in addresses_in(words)]
    return list(dict.fromkeys(cited)) or [unresolved(words.text.strip(" ↩︎↑^") or "An empty note")]


class ReferenceLists:
    """The entries of all the lists in one report."""

    def __init__(self, entries: list[ListedSource], sources: Sources) -> None:
        self.entries = entries
        self._by_label: dict[str, list[tuple[int, list[Reference]]]] = defaultdict(list)
        self._by_author: dict[tuple[str, str], list[tuple[list[str], list[Reference]]]] = defaultdict(list)
        for entry in entries:
            cited = references_in(entry.words, sources)
            for label in entry.labels:
                self._by_label[label].append((entry.position, _under(f"[{label}]", cited)))
            text = ADDRESS.sub("", _ACCESSED.sub("", entry.words.text))
            if year := _DATED.search(text):
                names = _names(text[: min(year.start(), _LONGEST_NAME)])
                initials = "".join(word[0] for word in re.findall(r"\b[A-Z]\w+", text.partition(".")[0]))
                for name in {*names, initials.lower()}:
                    self._by_author[name, year[0]].append((names, cited))

    @property
    def has_numbers(self) -> bool:
        return bool(self._by_label)

    def numbered(self, label: str, position: int) -> list[Reference]:
        """Look a number up. Where each chapter has a list, it is the next one that counts."""
        listed = self._by_label.get(label)
        if not listed:
            return []
        return listed[min(bisect_left(listed, position + 1, key=lambda each: each[0]), len(listed) - 1)][1]

    def written_by(self, authors: str, year: str) -> list[Reference]:
        """Look an author and a year up. If several entries fit equally well, none is taken."""
        names = [name for name in _names(authors) if name not in ("et", "al", "and", "the")]
        fitting = self._by_author.get((names[0], year), []) if names else []
        if len(names) > 1:
            fitting = [each for each in fitting if set(names) <= set(each[0])]
        if len(fitting) > 1:
            fitting = [each for each in fitting if each[0][:1] == names[:1]]
        if len(fitting) > 1 and "et al" not in authors:
            fitting = [each for each in fitting if set(each[0]) <= {*names, "and"}]
        return _under(f"({authors}, {year})", fitting[0][1]) if len(fitting) == 1 else []


def _under(mark: str, cited: list[Reference]) -> list[Reference]:
    """Name an entry that has no address by its mark too, so that it can be found in the report."""
    return [
        unresolved(f"{mark} {each.source.title}") if each.source.is_unresolved else each for each in cited
    ]


def _names(text: str) -> list[str]:
    return re.findall(r"[^\W\d]{2,}", fold(text))


def without_lists(blocks: list[Block]) -> tuple[list[Block], list[ListedSource]]:
    """Return the report's own text, and the entries of its lists."""
    lines = [line for index, block in enumerate(blocks) for line in _lines(index, block)]
    listed = _under_titles(blocks, lines)
    listed |= _untitled(blocks, lines, listed)
    kept: dict[int, list[Words]] = defaultdict(list)
    shortened = {lines[at].block for at in listed}
    entries: list[ListedSource] = []
    for at, line in enumerate(lines):
        if at not in listed:
            kept[line.block].append(line.whole)
        elif entries and at - 1 in listed and _continues(line, lines[at - 1], blocks, entries[-1]):
            entries[-1] = replace(entries[-1], words=joined([entries[-1].words, line.whole], " "))
        elif not _is_title(line) and not _is_heading(blocks[line.block]):
            entries.append(ListedSource(line.labels, _unlabelled(line), len(kept)))
    text: list[Block] = []
    for index, own in kept.items():
        block = blocks[index]
        is_cut = index in shortened and isinstance(block, DraftParagraph)
        text.append(replace(block, words=joined(own, "\n")) if is_cut else block)
    return text, entries


def _unlabelled(line: _Line) -> Words:
    """Return an entry without its label. A label that is the entry's only link stays."""
    rest = Words(line.whole.cut(line.label_length, len(line.whole.text)))
    return rest if not line.has_address or any(addresses_in(rest)) else line.whole


def _lines(index: int, block: Block) -> list[_Line]:
    if isinstance(block, Cells):
        return [_line(index, joined(row, " "), None) for row in block.rows]
    if block.kind == "code":
        return [_Line(index, block.words)]
    lines = enumerate(block.words.lines())
    return [_line(index, words, None if at else block.number) for at, words in lines]


def _line(index: int, words: Words, number: int | None) -> _Line:
    has_address = any(addresses_in(words))
    if found := _BRACKETED.match(words.text):
        labels = re.findall(r"\w+", found[0].translate(LEVELLED))
        return _Line(index, words, tuple(labels), found.end(), True, has_address)
    if number is not None:
        return _Line(index, words, (str(number),), has_address=has_address)
    found = _NUMBERED.match(words.text)
    if found and not _DATED.match(words.text) and not ADDRESS.match(words.text):
        return _Line(index, words, (found[1],), found.end(), has_address=has_address)
    return _Line(index, words, has_address=has_address)


def _is_title(line: _Line) -> re.Match[str] | None:
    return _TITLE.fullmatch(line.whole.text) if len(line.whole.text) < 100 else None


def _is_heading(block: Block) -> bool:
    return isinstance(block, DraftParagraph) and block.kind == "heading"


def _is_item(block: Block) -> bool:
    return isinstance(block, Cells) or block.level > 0


def _continues(line: _Line, before: _Line, blocks: list[Block], entry: ListedSource) -> bool:
    """Tell whether the line is the rest of the entry before it, such as its address."""
    if line.labels or _is_title(line) or _is_title(before) or isinstance(blocks[line.block], Cells):
        return False
    if len(entry.words.text) > _LONGEST_ENTRY:
        return False
    if entry.labels and line.block == before.block:
        return True
    is_address = ADDRESS.match(line.whole.text) or _ACCESSED.match(line.whole.text)
    return bool(is_address) and not ADDRESS.search(entry.words.text)


def _under_titles(blocks: list[Block], lines: list[_Line]) -> set[int]:
    listed: set[int] = set()
    titles = [at for at, line in enumerate(lines) if _is_title(line) and _may_be_title(blocks[line.block])]
    for start, limit in pairwise([*titles, len(lines)]):
        block = blocks[lines[start].block]
        level = (
            block.level if isinstance(block, DraftParagraph) and block.kind == "heading" else _LOWEST_HEADING
        )
        reached = start + 1
        while reached < limit and _may_be_listed(lines[reached], blocks[lines[reached].block], level):
            reached += 1
        end = _list_end(blocks, lines, start, reached, is_last=reached == limit)
        # "Source:" and a link, in the middle of the text, cite what stands above them.
        is_caption = not _is_heading(block) and reached < len(lines) and end == start + 2
        if start + 1 == limit or (end > start + 1 and not (is_caption and not lines[end - 1].labels)):
            listed.update(range(start, end))
    return listed


def _may_be_title(block: Block) -> bool:
    return isinstance(block, DraftParagraph) and block.kind not in ("item", "code")


def _list_end(blocks: list[Block], lines: list[_Line], title: int, limit: int, *, is_last: bool) -> int:
    """Return where the entries under a title end. Before more text, they must be plainly so."""
    is_weak = (found := _is_title(lines[title])) is not None and found["weak"] is not None
    end = title + 1
    for at, line in enumerate(lines[title + 1 : limit], title + 1):
        if is_weak:
            is_entry = bool(line.labels) and (line.is_bracketed or _is_mostly_address(line))
        else:
            has_source = line.has_address if is_last else _is_mostly_address(line)
            is_entry = bool(line.labels or has_source or _AUTHOR_AND_YEAR.match(line.whole.text))
        is_next_item = (
            title + 1 < end == at and _is_item(blocks[line.block]) and not _is_heading(blocks[line.block])
        )
        if is_entry or is_next_item:
            end = at + 1
    return end


def _may_be_listed(line: _Line, block: Block, level: int) -> bool:
    if isinstance(block, DraftParagraph) and block.kind in ("heading", "code"):
        return block.kind == "heading" and block.level > level
    text = ADDRESS.sub("", line.whole.text)
    if line.labels or _is_item(block) or _AUTHOR_AND_YEAR.match(text):
        return True
    return len(text) < _LONGEST_ENTRY and (line.has_address or not CITED_NUMBER.search(text))


def _is_mostly_address(line: _Line) -> bool:
    linked = sum(end - start for start, end, _ in line.whole.links())
    return line.has_address and bool(ADDRESS.search(line.whole.text) or 2 * linked > len(line.whole.text))


def _untitled(blocks: list[Block], lines: list[_Line], titled: set[int]) -> set[int]:
    listed: set[int] = set()
    for at, line in enumerate(lines):
        following = lines[at + 1] if at + 1 < len(lines) else None
        if line.is_bracketed and following and ADDRESS.fullmatch(following.whole.text):
            listed |= {at, at + 1}
        elif line.is_bracketed and _is_mostly_address(line) and line.label_length < len(line.whole.text):
            listed.add(at)
    for order in (range(len(lines)), reversed(range(len(lines)))):  # A book among the addresses.
        for at in order:
            if lines[at].is_bracketed and lines[at].label_length < len(lines[at].whole.text):
                listed |= {at} if {at - 1, at + 1} & listed else set()
    start = len(lines)
    while start and (
        start - 1 in listed or _may_end_report(lines[start - 1], blocks[lines[start - 1].block])
    ):
        start -= 1
        if lines[start].labels in (("1",), ("i",)):
            break
    tail = [lines[at] for at in range(start, len(lines)) if at not in titled and at not in listed]
    if start and any(line.is_bracketed or _is_mostly_address(line) for line in tail):
        text = " ".join(words.text for words in words_in(blocks[: lines[start].block + 1]))
        is_numbered = any(line.labels for line in tail) and CITED_NUMBER.search(ADDRESS.sub("", text))
        if is_numbered or all(_AUTHOR_AND_YEAR.match(line.whole.text) for line in tail):
            listed.update(range(start, len(lines)))
    return listed


def _may_end_report(line: _Line, block: Block) -> bool:
    if not isinstance(block, DraftParagraph) or block.kind in ("heading", "code"):
        return False
    has_words = line.label_length < len(line.whole.text)
    return bool((line.labels and has_words) or _AUTHOR_AND_YEAR.match(line.whole.text))
