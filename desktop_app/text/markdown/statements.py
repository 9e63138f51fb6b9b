"""Works out what each claim of a document states, and which statements of fact cite nothing.

The service cites fragments, such as `$1.25 billion`. A fragment's statement is its whole sentence, after
its label: the words before a colon, the item that its list hangs from, or its row and column headings.

Where one sentence holds several claims, it is shared out between them at the joints of its clauses. A claim
answers only for its own share, which is also what a correction replaces.

Each run (a paragraph, heading or cell) is read alone, given its `RunContext`, so a reading can be kept for as
long as the run stays the same.
"""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from itertools import pairwise
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from desktop_app.text.markdown.runs import MARKER, spans_of, text_of, words_of
from desktop_app.text.markdown.tree import (
    Document,
    Heading,
    Inlines,
    Listing,
    Marker,
    Node,
    Paragraph,
    Quote,
    Rule,
    Table,
    Text,
)
from desktop_app.text.prose import has_amount, states_fact, word_count
from desktop_app.text.sentences import sentence_spans
from desktop_app.text.spans import Span

_MOST_LABEL_WORDS = 8
_MOST_FRAGMENT_WORDS = 4
_LONGEST_SENTENCE = 1500
"""Past this, a claim is shown with its own share alone, which keeps the work linear."""

_LABEL = re.compile(rf"([^:：\n{MARKER}]{{1,80}}?)(?::\s+|：\s*)(?=\S)")
_BOLD_LABEL_END = re.compile(r"\s+[-–—]\s+(?=\S)")
_ORNAMENT = re.compile(r"^(?:[^\w$€£¥(\"“'‘~<>+−-]+|\d{1,2}[.)]\s+)+")
_JOINTS = (
    re.compile(r"[;；]\s*|,?\s+(?=(?:and|but|while|whereas|versus|vs|against|compared|und|aber|et|mais)\b)"),
    re.compile(r",\s+|[，、]|\s+(?=[(–—])"),
)
_UNSPACED_END = re.compile(rf"[.!?]{MARKER}+(?=[A-Z])")
_NUMBERED = re.compile(r"\d{1,2}[.)] ")
_GAP = re.compile(r"Not found(?::|$| for “)")
"""A line that says what was looked for in vain has no source to cite."""
SOURCE_LABEL = re.compile(r"(?i)(?:data )?(?:sources?|quellen?|fuentes?|(?:资料|数据)?来源) ?[:：]")
"""How a line opens that credits a table or a chart."""
_NOTHING = re.compile(r"(?i)(?:n/?a|none|unknown|not)\b")
_STOPS = (".", "!", "。", "！")


class RunContext(Struct, frozen=True, cache_hash=True):
    """What stands around a run."""

    kind: Literal["prose", "item", "cell", "heading"] = "prose"
    label: str = ""
    """The headings of its cell, or the item that its list hangs from."""
    topic: str = ""
    """The heading or lead-in above it. Only a bare fragment needs that to be understood."""


Row = tuple[Inlines, ...]

_OPEN_PROSE, _HEADING = RunContext(), RunContext("heading")


class Share(Struct, frozen=True):
    """The part of a run that one claim answers for."""

    claim: int | None
    """None for a statement of fact that cites nothing."""
    start: int
    end: int
    """Offsets into the run's `text_of`."""
    label: str
    words: str
    sentence: str
    """The whole sentences that the words stand in."""
    is_open: bool = False
    """Its sentence has no full stop, and nothing follows it in the run."""


def labelled(label: str, words: str) -> str:
    return f"{label}: {words}" if label and words else words


def map_runs(
    document: Document,
    change: Callable[[Inlines, RunContext], Inlines],
    around: RunContext = _OPEN_PROSE,
    change_row: Callable[[Row, Row], Row] | None = None,
) -> Document:
    """Return the document with each run put through `change`, in reading order.

    `change_row` takes the place of `map_cells` for the rows of the outermost tables.
    """
    nodes: list[Node] = []
    for node in document:
        if isinstance(node, Paragraph):
            nodes.append(Paragraph(change(node.inlines, around)))
            if around.kind == "item" and len(nodes) == 1 and len(document) > 1:
                label = _item_label(node.inlines)
                around = replace(around, label=", ".join(filter(None, (around.label, label))))
            elif len(document) > 1:
                around = replace(around, topic=_lead_in(node.inlines))
        elif isinstance(node, Listing):
            inside = replace(around, kind="item")
            nodes.append(Listing(tuple(map_runs(item, change, inside) for item in node.items), node.start))
        elif isinstance(node, Quote):
            nodes.append(Quote(map_runs(node.children, change, around)))
        elif isinstance(node, Table):
            header, map_row = node.rows[0], change_row or partial(map_cells, change)
            headings = tuple(change(cell, _HEADING) for cell in header)
            nodes.append(Table(node.alignments, (headings, *(map_row(row, header) for row in node.rows[1:]))))
        elif isinstance(node, Rule):
            nodes.append(node)
        else:
            nodes.append(replace(node, inlines=change(node.inlines, _HEADING)))
            around = replace(
                around, topic=_as_label(words_of(node.inlines)) if isinstance(node, Heading) else ""
            )
    return tuple(nodes)


def map_cells(change: Callable[[Inlines, RunContext], Inlines], row: Row, header: Row) -> Row:
    """Return a row of a table with each cell put through `change`."""
    name, (corner, *columns) = _tidy(words_of(row[0])), _headings(header)
    others = (RunContext("cell", ", ".join(filter(None, (name, column)))) for column in columns)
    return tuple(map(change, row, (RunContext("heading" if columns else "cell", corner), *others)))


def shares_of(run: Inlines, setting: RunContext) -> list[Share]:
    """Share a run out between its claims and its statements of fact that cite nothing."""
    text, owners = text_of(run), _owners(run)
    if not owners and setting.kind == "heading":
        return []
    bold = {start: end for start, end, span in spans_of(run) if span.bold}
    spans = list(_sentences(text))
    shares: list[Share] = []
    topic, first = setting.topic, 0
    for start, end in spans:
        while first < len(owners) and owners[first][2] <= start:
            first += 1
        last = first
        while last < len(owners) and owners[last][1] < end:
            last += 1
        cited = [(claim, max(begin, start), min(stop, end)) for claim, begin, stop in owners[first:last]]
        is_bold = bold.get(start, start) >= end - 1
        if not cited and (line := _as_title(text[start:end], is_bold)) is not None:
            topic = line
            continue
        own, start = _split_label(text, start, cited[0][1] + 1 if cited else end, bold.get(start))
        sentence = _plain(text[start:end])
        is_fragment = word_count(sentence) <= _MOST_FRAGMENT_WORDS and setting.kind != "cell"
        label = ", ".join(filter(None, (setting.label, own))) or (topic if is_fragment else "")
        topic = own or topic
        is_open = end == spans[-1][1] and not sentence.endswith(_STOPS)
        for claim, begin, stop in _share_out(text, start, end, cited):
            words = _plain(text[begin:stop])
            whole = sentence if len(sentence) <= _LONGEST_SENTENCE else words
            if shares and shares[-1].claim == claim:  # The claim runs on from the sentence before.
                so_far = shares.pop()
                words, whole = f"{so_far.words} {words}", f"{so_far.sentence} {whole}"
                shares.append(Share(claim, so_far.start, stop, so_far.label, words, whole, is_open))
            else:
                shares.append(Share(claim, begin, stop, label, words, whole, is_open))
        if not cited and _is_fact(run, sentence, own, setting):
            shares.append(Share(None, start, end, label, sentence, sentence, is_open))
    return shares


@lru_cache(maxsize=64)
def _headings(header: Row) -> tuple[str, ...]:
    return tuple(_tidy(words_of(cell)) for cell in header)


def _sentences(text: str) -> Iterator[Span]:
    """Yield the sentences. The service can leave out the space between two that it cites."""
    for start, end in sentence_spans(text):
        yield from pairwise(
            [start, *(found.end() for found in _UNSPACED_END.finditer(text, start, end)), end]
        )


def _owners(run: Inlines) -> list[tuple[int, int, int]]:
    """List each claim of the run, with where its words and its marker start and end."""
    found: dict[int, tuple[int, int, int]] = {}
    offset = 0
    for part in run:
        end = offset + (1 if isinstance(part, Marker) else len(part.text))
        if part.claim is not None:
            found[part.claim] = part.claim, found[part.claim][1] if part.claim in found else offset, end
        offset = end
    return list(found.values())


def _share_out(
    text: str, start: int, end: int, cited: list[tuple[int, int, int]]
) -> list[tuple[int, int, int]]:
    """Divide a sentence between its claims. The words between two of them part at a joint, if any."""
    if not cited:
        return []
    starts, ends = [start], []
    for (_, _, left), (_, right, _) in pairwise(cited):
        joint = next(filter(None, (pattern.search(text, left, right) for pattern in _JOINTS)), None)
        ends.append(joint.start() if joint else left)
        starts.append(joint.end() if joint else right - len(text[left:right].lstrip()))
    return list(zip((claim for claim, _, _ in cited), starts, [*ends, end], strict=True))


def _split_label(text: str, start: int, limit: int, bold_end: int | None) -> tuple[str, int]:
    """Return the label that opens a sentence, if it ends before `limit`, and where the rest starts."""
    if (found := _LABEL.match(text, start, limit)) and (label := _as_label(found[1])):
        return label, found.end()
    dash = _BOLD_LABEL_END.match(text, bold_end, limit) if bold_end else None
    if dash and (label := _as_label(text[start:bold_end])):
        return label, dash.end()
    return "", start


def _as_title(line: str, is_bold: bool) -> str | None:
    """Return the label that a line gives to what follows, or None if it is more than a title."""
    is_title = line.endswith((":", "：")) or (
        is_bold and (not line.endswith(_STOPS) or _NUMBERED.match(line))
    )
    return _as_label(line) if is_title and not has_amount(line) else None


def _lead_in(run: Inlines) -> str:
    last = run[-1] if run else None
    if not isinstance(last, Text) or not (last.bold or last.text.endswith((":", "："))):
        return ""
    return _as_title(words_of(run).rpartition("\n")[2], last.bold and len(run) == 1) or ""


def _item_label(run: Inlines) -> str:
    """Return what an item is called, for the items that hang from it."""
    words = words_of(run)
    found = _LABEL.match(words)
    if found:
        return _as_label(found[1])
    return "" if words.endswith(_STOPS) or has_amount(words) else _as_label(words)


@lru_cache(maxsize=1024)
def _as_label(words: str) -> str:
    return _tidy(words) if word_count(words) <= _MOST_LABEL_WORDS else ""


def _tidy(label: str) -> str:
    return _ORNAMENT.sub("", _plain(label[:200])).rstrip(":： ")


def _plain(text: str) -> str:
    return " ".join(text.replace(MARKER, "").split())


def _is_fact(run: Inlines, sentence: str, label: str, setting: RunContext) -> bool:
    if setting.kind == "heading" or all(isinstance(part, Text) and (part.code or part.link) for part in run):
        return False
    if _GAP.match(label or sentence) or (SOURCE_LABEL.match(f"{label}:") and not has_amount(sentence)):
        return False
    is_value = setting.kind != "prose" or bool(label)
    if is_value and word_count(sentence) <= _MOST_FRAGMENT_WORDS and not sentence.endswith(("?", *_STOPS)):
        is_name = bool(label) or (setting.kind == "cell" and " " in sentence)
        return any(map(str.isdigit, sentence)) or (
            is_name and sentence.istitle() and not _NOTHING.match(sentence)
        )
    return states_fact(sentence)
