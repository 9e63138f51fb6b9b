"""Keeps the search index in step with the text that it covers.

FTS5 splits text at spaces and punctuation. That would lose Chinese and Japanese words inside their sentences,
and make `C++` the same as `C`. So each such character is made a word of its own by an invisible separator
on both sides, and is searched for as part of a phrase.
"""

import re
import unicodedata
from collections.abc import Iterable

from desktop_app.library.database import Database

SEPARATOR = "\x1f"
# Thai to Khmer, then kana, Han and Hangul. The signs are the schema's `tokenchars`.
_STANDS_ALONE = re.compile(
    "([&+#%$€£¥\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U000323af])"
)
PUNCTUATION = re.compile(r"(?:[^\w\s&+#%$€£¥]|_)+")
"""This matches what FTS5 leaves out."""
_PAGE_PART = re.compile(r".{1,8000}(?:\n|\Z)|.{1,8000}\S{0,80}", re.DOTALL)
"""A page is indexed in parts, since the time to make a snippet grows with the length of its row."""


def separated(text: str) -> str:
    return SEPARATOR.join(_STANDS_ALONE.split(unicodedata.normalize("NFKC", text)))


def put_title(db: Database, conversation_id: str, title: str) -> None:
    put(db, f"title:{conversation_id}", [title], conversation_id)


def put_turn(db: Database, conversation_id: str, turn_id: str, text: str) -> None:
    put(db, f"turn:{turn_id}", [text], conversation_id, turn_id)


def put_note(db: Database, conversation_id: str, turn_id: str, claim: str, note: str) -> None:
    put(db, f"note:{turn_id}:{claim}", [note], conversation_id, turn_id)


def put_page(db: Database, sha256: str, text: str) -> None:
    put(db, f"page:{sha256}", (part[0] for part in _PAGE_PART.finditer(text)), sha256=sha256)


def put(
    db: Database,
    subject: str,
    texts: Iterable[str],
    conversation_id: str | None = None,
    turn_id: str | None = None,
    sha256: str | None = None,
) -> None:
    db.execute("DELETE FROM entries WHERE subject = ?", (subject,))
    for text in map(separated, filter(None, texts)):
        punctuation = "" if sha256 else " ".join(set(PUNCTUATION.findall(text)))
        entry = db.execute(
            "INSERT INTO entries VALUES (NULL, ?, ?, ?, ?, ?)",
            (subject, conversation_id, turn_id, sha256, punctuation),
        )
        db.execute("INSERT INTO search (rowid, text) VALUES (?, ?)", (entry.lastrowid, text))
