"""Lists and arranges entries: titles, pins, projects and drafts. The tables say folder for project."""

import json
from collections.abc import Iterable
from datetime import datetime, time

import msgspec

from desktop_app.library import erasing, index
from desktop_app.library.database import Database, stamp
from desktop_app.model.conversation import BATCH, CONVERSATION, MEMO, RUN, SOURCE, Project, Summary
from desktop_app.model.search_filter import SearchFilter

_SUMMARIES = {
    CONVERSATION: """
        SELECT id, title, updated_at, folder_id AS project_id, batch_id, pinned,
               sources, claims, reviewed, doubts, EXISTS (
                   SELECT 1 FROM turns WHERE conversation_id = conversations.id AND answered_by IS NOT NULL
               ) AS answering
        FROM conversations WHERE deleted_by IS NULL
    """,
    BATCH: """
        SELECT id, title, updated_at, folder_id AS project_id, run_by IS NOT NULL AS answering, (
            SELECT ifnull(sum(doubts), 0) FROM conversations
            WHERE batch_id = batches.id AND deleted_by IS NULL
        ) AS doubts
        FROM batches WHERE deleted_by IS NULL AND kind = 'batch'
    """,
    RUN: """
        SELECT id, title, updated_at, folder_id AS project_id, run_by IS NOT NULL AS answering, EXISTS (
            SELECT 1 FROM memos WHERE memos.deleted_by IS NULL AND memos.id = iif(
                json_valid(CAST(terms AS TEXT)), json_extract(CAST(terms AS TEXT), '$.memo_id'), NULL
            )
        ) AS is_exportable
        FROM batches WHERE deleted_by IS NULL AND kind = 'run'
    """,
    MEMO: """
        SELECT id, title, updated_at, folder_id AS project_id, sources, claims, reviewed, doubts
        FROM memos WHERE deleted_by IS NULL
    """,
    SOURCE: """
        SELECT id, json_extract(CAST(record AS TEXT), '$.source.title') AS title, folder_id AS project_id,
               json_extract(CAST(record AS TEXT), '$.copies[0].taken_at') AS updated_at
        FROM added_sources WHERE TRUE
    """,
}
"""For each kind of entry, a query for the fields of `Summary`. Further conditions are appended to it."""
_ON_THEIR_OWN = {CONVERSATION: "AND batch_id IS NULL", BATCH: "", RUN: "", MEMO: ""}
"""The kinds that make up the library, each with the condition that leaves out what is part of another."""


def newest(db: Database, kinds: Iterable[str] = (CONVERSATION,)) -> list[Summary]:
    return _newest_first(summary for kind in kinds for summary in summaries(db, kind, ""))


def in_project(db: Database, project_id: str | None, limit: int = -1) -> list[Summary]:
    """List a project's conversations, pinned ones first.

    None stands for the top of the library. Rows of a batch are listed with their batch instead.
    """
    clauses = "AND folder_id IS ? AND batch_id IS NULL ORDER BY pinned DESC, updated_at DESC LIMIT ?"
    return summaries(db, CONVERSATION, clauses, project_id, limit)


def entries(db: Database, project_id: str | None, limit: int | None = None) -> list[Summary]:
    """List all that a project or the top of the library holds, pinned ones first and then the latest."""
    most = -1 if limit is None else limit
    found = in_project(db, project_id, most)
    for kind in (each for each in _SUMMARIES if each not in (CONVERSATION, SOURCE)):
        found += summaries(db, kind, "AND folder_id IS ? ORDER BY updated_at DESC LIMIT ?", project_id, most)
    return sorted(found, key=lambda summary: (summary.pinned, summary.updated_at), reverse=True)[:limit]


def everything(db: Database, only: SearchFilter, is_doubted: bool, limit: int) -> list[Summary]:
    """List the latest entries, in projects or not. `is_doubted` keeps those with claims to look at."""
    conditions = "AND updated_at >= ?1" + (" AND folder_id = ?2" if only.project_id else "")
    conditions += " AND doubts > 0" if is_doubted else ""
    since = stamp(datetime.combine(only.since, time.min)) if only.since else ""
    found: list[Summary] = []
    for kind, own in _ON_THEIR_OWN.items():
        if only.kind in (None, kind) and not (is_doubted and kind == RUN):  # A run's are in its report.
            clauses = f"{own} {conditions} ORDER BY updated_at DESC LIMIT ?3"
            found += summaries(db, kind, clauses, since, only.project_id, limit)
    return _newest_first(found)[:limit]


def count(db: Database, most: int) -> int:
    """Count the entries of the whole library, and stop at `most`, so that a large one takes no longer."""
    query = """
        SELECT count(*) FROM (
            SELECT 1 FROM conversations WHERE batch_id IS NULL AND deleted_by IS NULL
            UNION ALL SELECT 1 FROM batches WHERE deleted_by IS NULL AND kind IN ('batch', 'run')
            UNION ALL SELECT 1 FROM memos WHERE deleted_by IS NULL
            LIMIT ?
        )
    """
    return int(db.execute(query, (most,)).fetchone()[0])


def summaries_of(db: Database, ids: Iterable[str]) -> list[Summary]:
    """Look up entries of any kind."""
    chosen, listed = "AND id IN (SELECT value FROM json_each(?))", json.dumps(list(ids))
    return _newest_first(summary for kind in _SUMMARIES for summary in summaries(db, kind, chosen, listed))


def summaries(db: Database, kind: str, clauses: str, *values: object) -> list[Summary]:
    """List the entries of one kind. `clauses` is appended to its query, and binds `values`."""
    rows = [dict(row, kind=kind) for row in db.execute(_SUMMARIES[kind] + clauses, values)]
    return msgspec.convert(rows, list[Summary], strict=False)


def _newest_first(summaries: Iterable[Summary]) -> list[Summary]:
    return sorted(summaries, key=lambda summary: summary.updated_at, reverse=True)


def rename(db: Database, conversation_id: str, title: str) -> None:
    if db.execute("UPDATE conversations SET title = ? WHERE id = ?", (title, conversation_id)).rowcount:
        index.put_title(db, conversation_id, title)


def pin(db: Database, conversation_id: str, pinned: bool) -> None:
    db.execute("UPDATE conversations SET pinned = ? WHERE id = ?", (pinned, conversation_id))


def move(db: Database, conversation_id: str, project_id: str | None) -> None:
    query = "UPDATE conversations SET folder_id = (SELECT id FROM folders WHERE id = ?) WHERE id = ?"
    db.execute(query, (project_id, conversation_id))


def move_job(db: Database, job_id: str, project_id: str | None) -> None:
    query = "UPDATE batches SET folder_id = (SELECT id FROM folders WHERE id = ?) WHERE id = ?"
    db.execute(query, (project_id, job_id))


def set_capture(db: Database, conversation_id: str, capture: bool | None) -> None:
    db.execute("UPDATE conversations SET capture = ? WHERE id = ?", (capture, conversation_id))


def projects(db: Database) -> dict[str, Project]:
    rows = [dict(row) for row in db.execute("SELECT * FROM folders ORDER BY name COLLATE NOCASE")]
    return {project.id: project for project in msgspec.convert(rows, list[Project], strict=False)}


def save_project(db: Database, project: Project) -> None:
    db.execute(
        "INSERT INTO folders VALUES (:id, :name, :capture, :profile)"
        " ON CONFLICT (id) DO UPDATE SET name = :name, capture = :capture, profile = :profile",
        msgspec.structs.asdict(project),
    )


def remove_project(db: Database, project_id: str) -> None:
    """Remove a project. What it holds stays, and keeps its choice about downloading pages."""
    for table in ("conversations", "memos"):
        db.execute(
            f"UPDATE {table} SET capture = (SELECT capture FROM folders WHERE id = ?1)"
            " WHERE folder_id = ?1 AND capture IS NULL",
            (project_id,),
        )
    db.execute(
        "UPDATE batches SET terms = CAST(json_set(CAST(terms AS TEXT), '$.capture', json(("
        "SELECT CASE capture WHEN 1 THEN 'true' WHEN 0 THEN 'false' END FROM folders WHERE id = ?1"
        "))) AS BLOB) WHERE folder_id = ?1 AND json_extract(CAST(terms AS TEXT), '$.capture') IS NULL",
        (project_id,),
    )
    db.execute("DELETE FROM folders WHERE id = ?", (project_id,))
    erasing.note_traces(db)  # The sources that were added to it have gone too.


def draft(db: Database, conversation_id: str) -> str:
    row = db.execute("SELECT text FROM drafts WHERE conversation_id = ?", (conversation_id,)).fetchone()
    return row[0] if row else ""


def save_draft(db: Database, conversation_id: str, text: str) -> None:
    db.execute("DELETE FROM drafts WHERE conversation_id = ?", (conversation_id,))
    if text:
        db.execute(
            "INSERT INTO drafts SELECT ?1, ?2 WHERE ?1 = '' OR ?1 IN (SELECT id FROM conversations)",
            (conversation_id, text),
        )
