"""Finds conversations by their words. What the user types is only ever text, never FTS5 syntax."""

import json
import re
from collections.abc import Collection, Iterable
from sqlite3 import Row
from typing import NamedTuple

from desktop_app.library import copy_folder, listing, page_index
from desktop_app.library.database import Database
from desktop_app.library.index import PUNCTUATION, SEPARATOR, separated
from desktop_app.model.conversation import Hit
from desktop_app.model.errors import InvalidInput
from desktop_app.text.plain import one_line, printable

MOST_CHARACTERS = 1000

_TERM = re.compile(r'["“]([^"“”]+)["”]|(\S+)')
_INDEXED = re.compile(r"[^\W_]|[&+#%$€£¥]")
_MATCHES = """
    SELECT search.rowid, conversation_id, holder_id FROM {tables} ON entries.id = search.rowid
    WHERE {condition} AND conversation_id IS NOT NULL ORDER BY {order} DESC
"""
_BY_WORDS = _MATCHES.format(
    tables="search CROSS JOIN entries", condition="search MATCH ?", order="search.rowid"
)
_BY_PUNCTUATION = _MATCHES.format(
    tables="entries CROSS JOIN search",
    condition="instr(punctuation, ?) AND instr(text, ?)",
    order="entries.id",
)
_OPEN, _CLOSE = "\x02", "\x03"
# In one pass, hence the `+`: each look-up by row would gather the words of a prefix anew.
_MARKED_WORDS = f"highlight(search, 0, '{_OPEN}', '{_CLOSE}') FROM search(?1) WHERE rowid >= ?3 AND +rowid"
_MARKED_TEXT = f"replace(text, ?1, '{_OPEN}' || ?1 || '{_CLOSE}') FROM search WHERE rowid >= ?3 AND rowid"
_BEFORE, _AFTER = 24, 140


class _Place(NamedTuple):
    """Where a conversation matched: the fields of a `Hit` that follow its summary."""

    turn_id: str | None
    snippet: str
    match: str
    page_sha256: str | None = None


def find(db: Database, words: str, limit: int | None = 50) -> list[Hit]:
    """Returns the conversations whose text matched most recently, newest first."""
    if len(words) > MOST_CHARACTERS:
        raise InvalidInput(f"A search can be at most {MOST_CHARACTERS:,} characters long.")
    query = _query(printable(words))
    if query:
        own = _in_own_words(db, db.execute(_BY_WORDS, (query,)), _MARKED_WORDS, query, limit)
        places = _in_pages(db, query, limit) | own  # Its own words say more than a page that it cites.
    else:  # Punctuation alone is not in the index.
        query = separated(one_line(words))
        longest = max(PUNCTUATION.findall(query), key=len, default="")
        places = _in_own_words(db, db.execute(_BY_PUNCTUATION, (longest, query)), _MARKED_TEXT, query, limit)
    return [Hit(summary, *places[summary.id]) for summary in listing.summaries_of(db, places)[:limit]]


def _in_own_words(
    db: Database, matches: Iterable[Row], marked: str, query: str, limit: int | None
) -> dict[str, _Place]:
    newest: dict[str, tuple[int, str | None]] = {}
    for entry, conversation_id, turn_id in matches:
        if len(newest) == limit:
            break
        newest.setdefault(conversation_id, (entry, turn_id))
    snippets = _snippets(db, marked, query, [entry for entry, _ in newest.values()])
    return {each: _Place(turn_id, *snippets[entry]) for each, (entry, turn_id) in newest.items()}


def _in_pages(db: Database, query: str, limit: int | None) -> dict[str, _Place]:
    places: dict[str, _Place] = {}
    for shard in page_index.shards(db):
        if limit is not None and len(places) >= limit:
            break
        with page_index.reading(db, shard) as index:
            if index:
                places = _in_shard(db, index, query) | places
    return places


def _in_shard(db: Database, index: Database, query: str) -> dict[str, _Place]:
    newest: dict[str, tuple[int, str, str]] = {}
    keepers = "SELECT conversation_id, id FROM holdings JOIN turns ON id = holder_id WHERE sha256 = ?"
    pages = "SELECT max(rowid), name FROM search(?) GROUP BY name ORDER BY 1 DESC"
    for part, name in index.execute(pages, (query,)):
        sha256 = copy_folder.sha256_in(name)
        for conversation_id, turn_id in db.execute(keepers, (sha256,)):
            newest.setdefault(conversation_id, (part, turn_id, sha256))
    snippets = _snippets(index, _MARKED_WORDS, query, [part for part, _, _ in newest.values()])
    return {
        each: _Place(turn_id, *snippets[part], sha256) for each, (part, turn_id, sha256) in newest.items()
    }


def _snippets(index: Database, marked: str, query: str, rows: Collection[int]) -> dict[int, tuple[str, str]]:
    if not rows:
        return {}
    texts = index.execute(
        f"SELECT rowid, {marked} IN (SELECT value FROM json_each(?2))",
        (query, json.dumps(list(rows)), min(rows)),
    )
    return {row: _around_first_match(text) for row, text in texts}


def _query(words: str) -> str:
    """Builds a query for every word, as a prefix from two letters on. Quoted words are a phrase."""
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
    return one_line(lead + rest[:_AFTER]), one_line(rest.partition(_CLOSE)[0])
