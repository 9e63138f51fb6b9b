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


def separated(text: str) -> str:
    return SEPARATOR.join(_STANDS_ALONE.split(unicodedata.normalize("NFKC", text)))


def put_title(db: Database, conversation_id: str, title: str) -> None:
    put(db, f"title:{conversation_id}", [title], conversation_id)


def put_turn(db: Database, conversation_id: str, turn_id: str, text: str) -> None:
    put(db, f"turn:{turn_id}", [text], conversation_id, turn_id)


def put_note(db: Database, holder_id: str, claim: str, note: str) -> None:
    turn = db.execute("SELECT conversation_id FROM turns WHERE id = ?", (holder_id,)).fetchone()
    put(db, f"note:{holder_id}:{claim}", [note], turn[0] if turn else None, holder_id)


def put(
    db: Database,
    subject: str,
    texts: Iterable[str],
    conversation_id: str | None = None,
    holder_id: str | None = None,
) -> None:
    """Index `texts` in place of what `subject` had. They are erased with their conversation or holder."""
    db.execute("DELETE FROM entries WHERE subject = ?", (subject,))
    for text in map(separated, filter(None, texts)):
        punctuation = " ".join(set(PUNCTUATION.findall(text)))
        entry = db.execute(
            "INSERT INTO entries VALUES (NULL, ?, ?, ?, ?)",
            (subject, conversation_id, holder_id, punctuation),
        )
        db.execute("INSERT INTO search (rowid, text) VALUES (?, ?)", (entry.lastrowid, text))
