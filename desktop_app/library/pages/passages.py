"""Chooses stretches of saved pages: all of them if they fit, and otherwise those that a search ranks best.

The index of saved pages says which pages are worth loading. Those are cut into chunks of about a paragraph,
which a throwaway index ranks. Each page's best chunk comes first, so that one long report cannot crowd out
the other sources, and room that is left goes to the openings of the pages.
"""

import json
import re
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from itertools import chain, pairwise, zip_longest

from msgspec import Struct

from desktop_app.library.database import Database
from desktop_app.library.index import separated
from desktop_app.library.pages import copies, copy_folder, page_index
from desktop_app.model.checks import Copy
from desktop_app.model.pages.page import LineKind, Page
from desktop_app.model.passages import Passage
from desktop_app.model.sources import Source
from desktop_app.text.sentences import sentences
from desktop_app.text.spans import Span
from desktop_app.text.words import content_words

_CHUNK = re.compile(r".{1,1000}(?:\n|\Z)|.{1,1000}(?:[.!?] |[。！？])|.{1,1000}\S{0,80}", re.DOTALL)
_MOST_LOADED = 4_000_000
"""So many characters of pages are ranked chunk by chunk."""
_MOST_TERMS = 120
_TERM = re.compile(r"\w+(?:[.,]\d+)*")
_UNSPACED = re.compile("\x1f(.)\x1f(?=\x1f(.)\x1f)")

Saved = tuple[Source, Copy]


class _Chunk(Struct, frozen=True, order=True):
    page: int
    """Its page's place among those that were loaded."""
    start: int
    end: int


def choose(
    db: Database,
    saved: Sequence[Saved],
    words: str,
    room: int,
    needed: Mapping[str, Sequence[Span]],
    sent: Sequence[Passage] = (),
) -> list[Passage]:
    """Return passages of about `room` bytes in all, in the order of their pages.

    `needed` has places that come first, by the hash of their copy. What has been `sent` is left out.
    """
    loaded = _load(db, saved, words, needed, _MOST_LOADED)
    chunks = [list(_chunks(at, page)) for at, (_, page) in enumerate(loaded)]
    first = [
        chunk
        for ((_, copy), _), of_page in zip(loaded, chunks, strict=True)
        for start, end in needed.get(copy.sha256, ())
        for chunk in of_page
        if chunk.start < end and start < chunk.end
    ]
    ranked = _ranked([*chain(*chunks)], loaded, words)
    best_of_each = {chunk.page: chunk for chunk in reversed(ranked)}
    leading = [chunk for chunk in ranked if best_of_each[chunk.page] is chunk]
    openings = filter(None, chain(*zip_longest(*chunks)))
    known = {(each.source.key, sentence) for each in sent for sentence in each.sentences}
    chosen = []
    for chunk in dict.fromkeys(chain(first, ranked[:5], leading, ranked, openings)):
        (source, _), page = loaded[chunk.page]
        text = page.text[chunk.start : chunk.end]
        if known and all((source.key, sentence) in known for sentence in sentences(text)):
            continue
        room -= len(text.encode(errors="replace"))
        if room < 0:
            break
        chosen.append(chunk)
    return [each for chunk in _joined(sorted(chosen), loaded) if (each := _passage(chunk, loaded)).sentences]


def best_sentences(db: Database, saved: Sequence[Saved], statement: str, limit: int) -> list[Passage]:
    """Return the single sentences or table rows that are most like `statement`, the best first."""
    loaded = _load(db, saved, statement, {}, _MOST_LOADED // 4)
    chunks = [chunk for at, (_, page) in enumerate(loaded) for chunk in _chunks(at, page)]
    passages = [_passage(chunk, loaded) for chunk in _ranked(chunks, loaded, statement)[:40]]
    single = list(
        dict.fromkeys(
            Passage(each.source, (sentence,), each.copy, each.pdf_page)
            for each in passages
            for sentence in each.sentences
        )
    )
    return [single[at] for at in _rank([each.text for each in single], statement)[:limit]]


def has_text(db: Database, copy: Copy) -> bool:
    query = "SELECT 1 FROM pages WHERE sha256 = ? AND content_type = ?"
    return db.execute(query, (copy.sha256, copy.content_type)).fetchone() is not None


def _load(
    db: Database, saved: Sequence[Saved], words: str, needed: Mapping[str, object], most: int
) -> list[tuple[Saved, Page]]:
    scores = _page_scores(db, [copy.sha256 for _, copy in saved], words)
    loaded = []
    for each in sorted(saved, key=lambda each: (each[1].sha256 not in needed, scores.get(each[1].sha256, 0))):
        if most < 0 and each[1].sha256 not in needed:
            break
        if page := copies.load_page(db, each[1]):
            loaded.append((each, page))
            most -= len(page.text)
    return loaded


def _page_scores(db: Database, hashes: list[str], words: str) -> dict[str, float]:
    """Score pages by their best part. The lower, the better."""
    scores: dict[str, float] = {}
    query = _any_of(words)
    shards = "SELECT DISTINCT shard FROM pages WHERE sha256 IN (SELECT value FROM json_each(?))"
    for (shard,) in db.execute(shards, (json.dumps(hashes),)).fetchall() if query else ():
        with page_index.reading(db, shard) as index:
            for name, score in index.execute("SELECT name, rank FROM search(?)", (query,)):
                sha256 = copy_folder.sha256_in(name)
                scores[sha256] = min(score, scores.get(sha256, 0))
    return scores


def _chunks(at: int, page: Page) -> Iterator[_Chunk]:
    for start, end in pairwise([0, *page.pdf_page_starts[1:], len(page.text)]):
        yield from (_Chunk(at, *found.span()) for found in _CHUNK.finditer(page.text, start, end))


def _ranked(chunks: list[_Chunk], loaded: list[tuple[Saved, Page]], words: str) -> list[_Chunk]:
    texts = [loaded[chunk.page][1].text[chunk.start : chunk.end] for chunk in chunks]
    return [chunks[at] for at in _rank(texts, words)]


def _rank(texts: list[str], words: str) -> list[int]:
    """Return the places of the texts that have any of the words, the best first."""
    query = _any_of(words)
    if not query:
        return []
    with closing(sqlite3.connect(":memory:")) as index:
        index.execute(
            "CREATE VIRTUAL TABLE texts USING fts5(text, content = '',"
            " tokenize = 'porter unicode61 remove_diacritics 2')"
        )
        index.executemany("INSERT INTO texts (rowid, text) VALUES (?, ?)", enumerate(map(separated, texts)))
        return [at for (at,) in index.execute("SELECT rowid FROM texts(?) ORDER BY rank", (query,))]


def _any_of(words: str) -> str:
    """Build a query for any of the words. Scripts without spaces are looked for two letters at a time."""
    text = separated(words)
    terms = [term for term in _TERM.findall(text.casefold()) if len(term) > 2 or term.isascii()]
    terms = [term for term in terms if term[0].isdigit() or content_words(term)] + [
        *map(" ".join, _UNSPACED.findall(text))
    ]
    return " OR ".join(f'"{term}"' for term in list(dict.fromkeys(terms))[:_MOST_TERMS])


def _joined(chunks: list[_Chunk], loaded: list[tuple[Saved, Page]]) -> list[_Chunk]:
    """Join the chunks that follow each other on one page of a PDF, or in any other copy."""
    joined: list[_Chunk] = []
    for chunk in chunks:
        follows = bool(joined) and (joined[-1].page, joined[-1].end) == (chunk.page, chunk.start)
        if follows and chunk.start not in loaded[chunk.page][1].pdf_page_starts:
            joined[-1] = _Chunk(chunk.page, joined[-1].start, chunk.end)
        else:
            joined.append(chunk)
    return joined


def _passage(chunk: _Chunk, loaded: list[tuple[Saved, Page]]) -> Passage:
    """Split a chunk into sentences and whole table rows. One that opens inside a table gets its headings."""
    (source, copy), page = loaded[chunk.page]
    found = []
    for table in page.tables:
        if table.start <= chunk.start < table.end:
            found += [table.caption, "\t".join(map(" ".join, table.column_headings))]
    for line in page.lines(chunk.start, chunk.end):
        text = line.text[max(chunk.start - line.start, 0) : chunk.end - line.start]
        found += [text] if line.kind in (LineKind.TABLE_ROW, LineKind.TABLE_HEADER) else sentences(text)
    pdf_page = page.pdf_page_at(chunk.start) if page.pdf_page_starts else None
    return Passage(source, tuple(each for each in found if each.strip()), copy, pdf_page)
