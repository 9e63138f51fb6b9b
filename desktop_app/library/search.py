"""Finds entries by their words. What the user types is only ever text, never FTS5 syntax.

Two indexes are searched, each from its newest row until enough is found: that of the entries' own words, and
that of saved pages. A plain search gives a hit for each entry that has the words or keeps a page with them. A
grouped one is for reading: a page is one hit however many entries keep it, and so are the rows of a batch.
"""

import json
import re
from collections import Counter
from collections.abc import Collection, Iterator
from sqlite3 import Cursor

from msgspec import Struct, structs

from desktop_app.library import listing, projects
from desktop_app.library.database import Database
from desktop_app.library.index import PUNCTUATION, SEPARATOR, separated
from desktop_app.library.pages import copy_folder, page_index
from desktop_app.model.conversation import BATCH, CONVERSATION, MEMO, SOURCE, Hit, Summary
from desktop_app.model.errors import InvalidInput
from desktop_app.model.project_sources import identity_of
from desktop_app.model.search_filter import EVERYTHING, SearchFilter
from desktop_app.text.plain import one_line, printable

MOST_CHARACTERS = 1000

_LINE_MARKS = re.compile(r"(?m)^(?:#{1,6}|>) ")
"""Of the headings and quotations in an answer's Markdown."""
_TERM = re.compile(r'["“]([^"“”]+)["”]|(\S+)')
_INDEXED = re.compile(r"[^\W_]|[&+#%$€£¥]")
_MATCHES = """
    SELECT search.rowid, coalesce(conversation_id, holder_id), holder_id, batch_id
    FROM {tables} ON entries.id = search.rowid LEFT JOIN conversations ON conversations.id = conversation_id
    WHERE {condition}
    AND (conversation_id IS NULL OR :any_turns AND (:project IS NULL OR folder_id = :project))
    ORDER BY {order} DESC
"""
"""The last condition only saves work: the filter has the last word on what comes through."""
_KEEPERS = """
    SELECT coalesce(conversation_id, holder_id), holder_id FROM holdings LEFT JOIN turns ON id = holder_id
    WHERE sha256 = ?
"""
_BY_WORDS = _MATCHES.format(
    tables="search CROSS JOIN entries", condition="search MATCH :query", order="search.rowid"
)
_BY_PUNCTUATION = _MATCHES.format(
    tables="entries CROSS JOIN search",
    condition="instr(punctuation, :longest) AND instr(text, :query)",
    order="entries.id",
)
_OPEN, _CLOSE = "\x02", "\x03"
# In one pass, hence the `+`: each look-up by row would gather the words of a prefix anew.
_MARKED_WORDS = f"highlight(search, 0, '{_OPEN}', '{_CLOSE}') FROM search(?1) WHERE rowid >= ?3 AND +rowid"
_MARKED_TEXT = f"replace(text, ?1, '{_OPEN}' || ?1 || '{_CLOSE}') FROM search WHERE rowid >= ?3 AND rowid"
_BEFORE, _AFTER = 24, 140
_MATCHES_AT_ONCE, _PAGES_AT_ONCE = 200, 60


class _Search(Struct, frozen=True):
    query: str
    limit: int | None
    only: SearchFilter
    grouped: bool

    @property
    def values(self) -> dict[str, object]:
        """Return what the queries for matches take."""
        longest = max(PUNCTUATION.findall(self.query), key=len, default="")
        any_turns = self.only.kind in (None, CONVERSATION, BATCH)
        return {
            "query": self.query,
            "longest": longest,
            "project": self.only.project_id,
            "any_turns": any_turns,
        }

    def has_enough(self, found: Collection[object]) -> bool:
        return self.limit is not None and len(found) >= self.limit


def find(
    db: Database, words: str, limit: int | None = 50, only: SearchFilter = EVERYTHING, grouped: bool = False
) -> list[Hit]:
    """Return what matched most recently, newest first. A search for sources alone is always grouped."""
    if len(words) > MOST_CHARACTERS:
        raise InvalidInput(f"A search can be at most {MOST_CHARACTERS:,} characters long.")
    search = _Search(_query(printable(words)), limit, only, grouped or only.kind == SOURCE)
    if not search.query:  # Punctuation alone is not in the index.
        search = structs.replace(search, query=separated(one_line(words)))
        hits = _in_own_words(db, search, db.execute(_BY_PUNCTUATION, search.values), _MARKED_TEXT)
    elif only.kind == SOURCE:
        hits = _in_sources(db, search)
    else:
        hits = _in_own_words(db, search, db.execute(_BY_WORDS, search.values), _MARKED_WORDS)
        if not search.grouped:
            # An entry's own words say more than a page that it cites.
            hits = list({hit.summary.id: hit for hit in (*_in_kept_pages(db, search), *hits)}.values())
        elif only.kind is None:
            hits += _in_sources(db, search)
    return sorted(hits, key=lambda hit: hit.summary.updated_at, reverse=True)[:limit]


def _in_own_words(db: Database, search: _Search, matches: Cursor, marked: str) -> list[Hit]:
    joins_rows = search.grouped and search.only.kind != BATCH
    newest: dict[str, tuple[Summary, int, str | None]] = {}
    """By entry, or by batch where its rows are joined."""
    seen: set[str] = set()
    counts: Counter[str] = Counter()
    while not search.has_enough(newest) and (some := matches.fetchmany(_MATCHES_AT_ONCE)):
        unknown = {entry_id for _, entry_id, _, batch_id in some if not (joins_rows and batch_id in newest)}
        allowed = {
            each.id: each for each in listing.summaries_of(db, unknown - seen) if search.only.allows(each)
        }
        for row, entry_id, holder_id, batch_id in some:
            group = batch_id if joins_rows and batch_id else entry_id
            if entry_id in allowed and not search.has_enough(newest):
                newest.setdefault(group, (allowed[entry_id], row, holder_id))
            counts[group] += group in newest and entry_id not in seen
            seen.add(entry_id)
    matches.close()
    snippets = _snippets(db, marked, search.query, [row for _, row, _ in newest.values()])
    return [
        Hit(summary, holder_id, *snippets[row], others=counts[group] - 1)
        for group, (summary, row, holder_id) in newest.items()
    ]


def _in_kept_pages(db: Database, search: _Search) -> list[Hit]:
    """Give a hit for each conversation and memo that keeps a page with the words."""
    hits: dict[str, Hit] = {}
    for sha256, snippet, keepers in _matching_pages(db, search):
        for summary in listing.summaries_of(db, keepers.keys() - hits.keys()):
            if summary.kind in (CONVERSATION, MEMO) and search.only.allows(summary):
                hits[summary.id] = Hit(summary, keepers[summary.id], *snippet, sha256)
        if search.has_enough(hits):
            break
    return list(hits.values())


def _in_sources(db: Database, search: _Search) -> list[Hit]:
    """Give a hit for each source, in its newest copy that has the words."""
    hits: dict[str, Hit] = {}
    places: dict[str, set[str]] = {}
    for sha256, snippet, keepers in _matching_pages(db, search):
        having = [each for each in listing.summaries_of(db, keepers) if search.only.allows_place(each)]
        found = projects.source_of_copy(db, having[0], keepers[having[0].id], sha256) if having else None
        if found:
            key = identity_of(found[0])
            hits.setdefault(key, Hit(having[0], keepers[having[0].id], *snippet, sha256, *found))
            places.setdefault(key, set()).update(each.id for each in having if each.kind != BATCH)
        if search.has_enough(hits):
            break
    return [structs.replace(hit, others=max(len(places[key]) - 1, 0)) for key, hit in hits.items()]


def _matching_pages(db: Database, search: _Search) -> Iterator[tuple[str, tuple[str, str], dict[str, str]]]:
    """Yield each page's hash, its snippet and match, and a holder of it for each entry that keeps it."""
    query = "SELECT max(rowid), name FROM search(?) GROUP BY name ORDER BY 1 DESC"
    for shard in page_index.shards(db):
        with page_index.reading(db, shard) as index:
            pages = index.execute(query, (search.query,)).fetchall()
            for start in range(0, len(pages), _PAGES_AT_ONCE):
                some = dict(pages[start : start + _PAGES_AT_ONCE])
                snippets = _snippets(index, _MARKED_WORDS, search.query, some)
                for part, name in some.items():
                    sha256 = copy_folder.sha256_in(name)
                    yield sha256, snippets[part], dict(db.execute(_KEEPERS, (sha256,)).fetchall())


def _snippets(index: Database, marked: str, query: str, rows: Collection[int]) -> dict[int, tuple[str, str]]:
    if not rows:
        return {}
    texts = index.execute(
        f"SELECT rowid, {marked} IN (SELECT value FROM json_each(?2))",
        (query, json.dumps(list(rows)), min(rows)),
    )
    return {row: _around_first_match(text) for row, text in texts}


def _query(words: str) -> str:
    """Build a query for every word, as a prefix from two letters on. Quoted words are a phrase."""
    phrases = []
    for quoted, word in _TERM.findall(words):
        term = separated(quoted or word).replace('"', " ")
        if _INDEXED.search(term):
            phrases.append(f'"{term}"' + ("*" if word and re.search(r"[^\W_]{2}$", term) else ""))
    return " ".join(phrases)


def _around_first_match(marked: str) -> tuple[str, str]:
    before, _, rest = marked.replace(SEPARATOR, "").partition(_OPEN)
    lead = before.rpartition("\n")[2]
    if len(lead) > _BEFORE:
        lead = "…" + lead[-_BEFORE:].split(" ", 1)[-1]
    return one_line(_LINE_MARKS.sub("", lead + rest[:_AFTER])), one_line(rest.partition(_CLOSE)[0])
