"""Finds conversations by their words. What the user types is only ever text, never FTS5 syntax."""

import json
import re
import sys

from desktop_app.library import listing
from desktop_app.library.database import Database
from desktop_app.library.index import PUNCTUATION, SEPARATOR, separated
from desktop_app.model.conversation import Hit
from desktop_app.model.errors import InvalidInput
from desktop_app.text.plain import one_line, printable

MOST_CHARACTERS = 1000

_TERM = re.compile(r'["“]([^"“”]+)["”]|(\S+)')
_INDEXED = re.compile(r"[^\W_]|[&+#%$€£¥]")
_MATCHES = """
    SELECT search.rowid, coalesce(entries.conversation_id, turns.conversation_id),
           coalesce(entries.turn_id, turns.id), entries.sha256
    FROM {tables} ON entries.id = search.rowid
    LEFT JOIN turn_files ON turn_files.sha256 = entries.sha256
    LEFT JOIN turns ON turns.id = turn_files.turn_id
    WHERE {condition} ORDER BY {order} DESC
"""
_BY_WORDS = _MATCHES.format(
    tables="search CROSS JOIN entries", condition="search MATCH ?", order="search.rowid"
)
_BY_PUNCTUATION = _MATCHES.format(
    tables="entries CROSS JOIN search",
    condition="instr(punctuation, ?) AND instr(text, ?) AND entries.sha256 IS NULL",
    order="entries.id",
)
_OPEN, _CLOSE = "\x02", "\x03"
_BEFORE, _AFTER = 24, 140


def find(db: Database, words: str, limit: int | None = 50) -> list[Hit]:
    """Returns the conversations whose text matched most recently, newest first."""
    if len(words) > MOST_CHARACTERS:
        raise InvalidInput(f"A search can be at most {MOST_CHARACTERS:,} characters long.")
    query = _query(printable(words))
    if query:
        matches = db.execute(_BY_WORDS, (query,))
        # In one pass, hence the `+`: each look-up by row would gather the words of a prefix anew.
        marked = f"highlight(search, 0, '{_OPEN}', '{_CLOSE}') FROM search(?1) WHERE rowid >= ?3 AND +rowid"
    else:  # Punctuation alone is not in the index.
        query = separated(one_line(words))
        longest = max(PUNCTUATION.findall(query), key=len, default="")
        matches = db.execute(_BY_PUNCTUATION, (longest, query))
        marked = f"replace(text, ?1, '{_OPEN}' || ?1 || '{_CLOSE}') FROM search WHERE rowid >= ?3 AND rowid"
    best: dict[str, tuple[int, str | None, str | None]] = {}
    for entry, conversation_id, turn_id, sha256 in matches:
        if conversation_id not in best and len(best) == limit:
            break
        # The conversation's own words say more than a page that it cites.
        if conversation_id not in best or (best[conversation_id][2] and not sha256):
            best[conversation_id] = (entry, turn_id, sha256)
    entries = [entry for entry, _, _ in best.values()]
    texts = db.execute(
        f"SELECT rowid, {marked} IN (SELECT value FROM json_each(?2))",
        (query, json.dumps(entries), min(entries, default=sys.maxsize)),
    )
    snippets = {entry: _around_first_match(text) for entry, text in texts}
    hits = []
    for summary in listing.summaries_of(db, best):
        entry, turn_id, sha256 = best[summary.id]
        snippet, match = snippets[entry]
        hits.append(Hit(summary, turn_id, snippet, match, sha256))
    return hits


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
