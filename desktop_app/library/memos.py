"""Stores memos and their earlier versions.

A memo's `revision` goes up with each save of its text. A save names the revision that it is an edit of, and
is refused if that is no longer the stored one, so the caller merges and nobody's words are overwritten.
"""

import json
from collections.abc import Collection, Iterable
from datetime import datetime, timedelta

import msgspec
from msgspec import Struct, structs

from desktop_app.library import annotations, erasing, index, listing
from desktop_app.library.database import Database, stamp
from desktop_app.library.owners import Owner
from desktop_app.library.pages import copies
from desktop_app.library.snapshots import ReviewCounts
from desktop_app.model.claims import ANNOTATIONS, Annotations
from desktop_app.model.conversation import MEMO, Summary
from desktop_app.model.errors import LibraryError, NotInLibrary
from desktop_app.model.ids import new_id, now
from desktop_app.model.memos.memo import CitedMemo, Memo, Reference, Version, marked_words
from desktop_app.model.pages.page import PageFile
from desktop_app.model.sources import Attachment
from desktop_app.text.markdown.runs import runs_of, words_of
from desktop_app.text.markdown.tree import Document

MOST_VERSIONS = 100
_BETWEEN_VERSIONS = timedelta(minutes=10)


class _Record(Struct, frozen=True):
    references: dict[int, tuple[Reference, ...]]
    numbers: dict[str, int]
    original: Attachment | None = None
    is_imported: bool = False


class MemoSnapshot(Struct, frozen=True):
    """A memo as it is at one moment, ready to store. The live one changes while the library writes."""

    memo: Memo
    progress: ReviewCounts
    sources: int

    @classmethod
    def of(cls, memo: Memo) -> "MemoSnapshot":
        text = CitedMemo(memo)
        mutable = (*ANNOTATIONS, "references", "numbers")
        frozen = structs.replace(memo, **{name: dict(getattr(memo, name)) for name in mutable})
        sources = {citation.number for citation in text.citations if not citation.source.is_unresolved}
        return cls(frozen, ReviewCounts.of(text), len(sources))


def add(db: Database, snapshot: MemoSnapshot, files: Iterable[PageFile] = ()) -> None:
    """Store a new memo with its annotations. It keeps `files`, and the stored copies that it names."""
    memo = snapshot.memo
    db.execute(
        "INSERT INTO memos (id, title, folder_id, capture, created_at, updated_at, revision, body, record)"
        " VALUES (?, ?, (SELECT id FROM folders WHERE id = ?), ?, ?, '', 0, '[]', '')",
        (memo.id, memo.title, memo.project_id, memo.capture, stamp(memo.created_at)),
    )
    put_text(db, snapshot, memo.revision)
    for file in files:
        copies.keep(db, memo.id, file)
    copies.hold(db, memo.id, [copy.sha256 for copy in memo.copies()])
    for name in ANNOTATIONS:
        annotations.put(db, memo.id, getattr(memo, name))


def save(
    db: Database, snapshot: MemoSnapshot, changed: Iterable[Annotations], kept: Iterable[tuple[str, Document]]
) -> Memo | None:
    """Store an edit, the annotations that it changed, and texts to keep as versions, each with its reason.

    If someone else has saved since, store nothing and return their memo.
    """
    memo = snapshot.memo
    row = db.execute("SELECT revision, updated_at, body FROM memos WHERE id = ?", (memo.id,)).fetchone()
    if row is None:  # It has been erased meanwhile.
        return None
    if row["revision"] != memo.revision:
        return load(db, memo.id, even_hidden=True)
    body = msgspec.json.encode(memo.body)
    for reason, earlier in kept:
        add_version(db, memo.id, msgspec.json.encode(earlier), row["updated_at"], reason)
    if body != row["body"] and (len(body) < len(row["body"]) * 0.75 or _is_version_due(db, memo.id)):
        add_version(db, memo.id, row["body"], row["updated_at"])
    put_text(db, snapshot, memo.revision + 1)
    for values in changed:
        annotations.put(db, memo.id, values)
    return None


def put_text(db: Database, snapshot: MemoSnapshot, revision: int) -> None:
    """Overwrite a memo's text and citations, and index them."""
    memo = snapshot.memo
    db.execute(
        "UPDATE memos SET revision = ?, updated_at = ?, body = ?, record = ?, sources = ?,"
        " claims = ?, reviewed = ?, doubts = ? WHERE id = ?",
        (
            *(revision, stamp(memo.updated_at), msgspec.json.encode(memo.body), _record(memo)),
            *(snapshot.sources, *snapshot.progress.columns, memo.id),
        ),
    )
    _index(db, memo.id, memo.body)


def exists(db: Database, memo_id: str) -> bool:
    query = "SELECT 1 FROM memos WHERE id = ? AND deleted_by IS NULL"
    return db.execute(query, (memo_id,)).fetchone() is not None


def load(db: Database, memo_id: str, *, even_hidden: bool = False) -> Memo:
    row = db.execute("SELECT * FROM memos WHERE id = ?", (memo_id,)).fetchone()
    if row is None or (row["deleted_by"] and not even_hidden):
        raise NotInLibrary("memo", memo_id)
    try:
        record, body = msgspec.json.decode(row["record"], type=_Record), _body(row["body"])
    except (msgspec.DecodeError, UnicodeError) as error:
        raise LibraryError(f"The memo “{row['title']}” is damaged. Restore it from a backup.") from error
    memo = Memo(
        id=memo_id,
        title=row["title"],
        project_id=row["folder_id"],
        capture=None if row["capture"] is None else bool(row["capture"]),
        created_at=datetime.fromisoformat(row["created_at"]),
        updated_at=datetime.fromisoformat(row["updated_at"]),
        revision=row["revision"],
        body=body,
        **structs.asdict(record),
    )
    annotations.load_into(db, memo)
    return memo


def newest(db: Database) -> list[Summary]:
    return _summaries(db, "")


def in_project(db: Database, project_id: str | None) -> list[Summary]:
    return _summaries(db, "AND folder_id IS ?", project_id)


def drawing_on(db: Database, conversation_ids: Collection[str]) -> list[Summary]:
    """List the memos that have taken something from these conversations."""
    chosen = "SELECT memo_id FROM memo_origins WHERE origin_id IN (SELECT value FROM json_each(?))"
    return _summaries(db, f"AND id IN ({chosen})", json.dumps(list(conversation_ids)))


def note_origin(db: Database, memo_id: str, origin_id: str) -> None:
    """Note that a memo has taken something from a conversation, or from any other entry of the library."""
    query = "INSERT OR IGNORE INTO memo_origins SELECT ?2, id FROM memos WHERE id = ?1 AND id != ?2"
    db.execute(query, (memo_id, origin_id))


def rename(db: Database, memo_id: str, title: str) -> None:
    if db.execute("UPDATE memos SET title = ? WHERE id = ?", (title, memo_id)).rowcount:
        _index(db, memo_id, load(db, memo_id, even_hidden=True).body)


def move(db: Database, memo_id: str, project_id: str | None) -> None:
    query = "UPDATE memos SET folder_id = (SELECT id FROM folders WHERE id = ?) WHERE id = ?"
    db.execute(query, (project_id, memo_id))


def set_capture(db: Database, memo_id: str, capture: bool | None) -> None:
    db.execute("UPDATE memos SET capture = ? WHERE id = ?", (capture, memo_id))


def hide(db: Database, memo_id: str, owner: str | None) -> None:
    """Hide a memo, or show it again if `owner` is None. If the owner dies, the next start erases it."""
    db.execute("UPDATE memos SET deleted_by = ? WHERE id = ?", (owner, memo_id))


def adopt_checks(db: Database, owner: Owner) -> list[str]:
    """Take over the memos whose pages were left unchecked, and return their ids."""
    living = owner.living()
    query = "SELECT id, checked_by FROM memos WHERE checked_by IS NOT NULL AND deleted_by IS NULL"
    adopted = [memo_id for memo_id, by in db.execute(query).fetchall() if by not in living]
    db.executemany("UPDATE memos SET checked_by = ? WHERE id = ?", [(owner.id, each) for each in adopted])
    return adopted


def versions(db: Database, memo_id: str) -> list[Version]:
    query = "SELECT id, at, reason FROM memo_versions WHERE memo_id = ? ORDER BY kept_at DESC, rowid DESC"
    return msgspec.convert([dict(row) for row in db.execute(query, (memo_id,))], list[Version])


def version_body(db: Database, version_id: str) -> Document:
    row = db.execute("SELECT body FROM memo_versions WHERE id = ?", (version_id,)).fetchone()
    if row is None:
        raise NotInLibrary("version", version_id)
    return _body(row["body"])


def add_version(db: Database, memo_id: str, body: bytes, at: str, reason: str = "") -> None:
    """Keep a text, unless it is empty. Past the limit, the oldest that has no reason goes first."""
    if body == b"[]":
        return
    same = "FROM memo_versions WHERE memo_id = ? AND body = ?"
    if not reason and db.execute(f"SELECT 1 {same}", (memo_id, body)).fetchone():
        return
    db.execute(f"DELETE {same}", (memo_id, body))
    db.execute(
        "DELETE FROM memo_versions WHERE id IN (SELECT id FROM memo_versions WHERE memo_id = ?"
        " ORDER BY reason != '' DESC, kept_at DESC LIMIT -1 OFFSET ?)",
        (memo_id, MOST_VERSIONS - 1),
    )
    row = (new_id(), memo_id, at, stamp(now()), reason, body)
    db.execute("INSERT INTO memo_versions VALUES (?, ?, ?, ?, ?, ?)", row)


def forget_versions(db: Database, memo_id: str) -> None:
    db.execute("DELETE FROM memo_versions WHERE memo_id = ?", (memo_id,))
    erasing.note_traces(db)


def let_go(db: Database, memo_id: str, owner: Owner) -> None:
    """Drop the citations, annotations and copies of claims that are neither in the text nor in a version.

    Another process may still bring one back by an undo, so this does nothing while there is one.
    """
    if not exists(db, memo_id) or owner.living() - {owner.id}:
        return
    memo = load(db, memo_id)
    gone = (memo.references.keys() | memo.reviews.keys()) - CitedMemo(memo).claims.keys()
    for (body,) in db.execute("SELECT body FROM memo_versions WHERE memo_id = ?", (memo_id,)) if gone else ():
        gone -= marked_words(_body(body)).keys()
    if not gone:
        return
    for claim_id in gone:
        memo.references.pop(claim_id, None)
        index.put_note(db, memo_id, str(claim_id), "")
    memo.checks = {key: check for key, check in memo.checks.items() if int(key.partition(".")[0]) not in gone}
    cited = {each.source.key for references in memo.references.values() for each in references}
    memo.numbers = {key: number for key, number in memo.numbers.items() if key in cited}
    db.execute("UPDATE memos SET record = ?, revision = revision + 1 WHERE id = ?", (_record(memo), memo_id))
    db.execute(
        "DELETE FROM annotations WHERE holder_id = ? AND kind != 'saved_pages'"
        " AND CAST(key AS INTEGER) IN (SELECT value FROM json_each(?))",
        (memo_id, json.dumps(list(gone))),
    )
    db.execute(
        "DELETE FROM holdings WHERE holder_id = ? AND sha256 NOT IN (SELECT value FROM json_each(?))",
        (memo_id, json.dumps([copy.sha256 for copy in memo.copies()])),
    )
    erasing.note_traces(db)


def _is_version_due(db: Database, memo_id: str) -> bool:
    query = "SELECT 1 FROM memo_versions WHERE memo_id = ? AND kept_at > ?"
    return db.execute(query, (memo_id, stamp(now() - _BETWEEN_VERSIONS))).fetchone() is None


def _summaries(db: Database, condition: str, *values: object) -> list[Summary]:
    return listing.summaries(db, MEMO, f"{condition} ORDER BY updated_at DESC", *values)


def _index(db: Database, memo_id: str, body: Document) -> None:
    (title,) = db.execute("SELECT title FROM memos WHERE id = ?", (memo_id,)).fetchone()
    index.put(db, f"memo:{memo_id}", ["\n".join([title, *map(words_of, runs_of(body))])], None, memo_id)


def _record(memo: Memo) -> bytes:
    return msgspec.json.encode(_Record(memo.references, memo.numbers, memo.original, memo.is_imported))


def _body(encoded: bytes) -> Document:
    body: Document = msgspec.json.decode(encoded, type=Document)
    return body
