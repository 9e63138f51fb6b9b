"""Reads the sources of what a project holds, and stores those that were added to it, and highlights."""

import json
from collections.abc import Collection, Iterable
from contextlib import suppress

import msgspec

from desktop_app.library import conversations, copies, erasing, listing
from desktop_app.library.database import Database, stamp
from desktop_app.model.cited_text import CitedAnswer
from desktop_app.model.conversation import Project
from desktop_app.model.errors import NotInLibrary
from desktop_app.model.ids import new_id
from desktop_app.model.page import PageFile
from desktop_app.model.project_sources import Highlight, ProjectSource, sources_in
from desktop_app.model.sources import Source


def make_once(db: Database, project: Project) -> str:
    """Save a new project and return its id, or that of one which another process has just made."""
    for existing in listing.projects(db).values():
        if existing.name.casefold() == project.name.casefold():
            return existing.id
    listing.save_project(db, project)
    return project.id


def versions(db: Database, project_id: str) -> dict[str, str]:
    """Return, for each conversation of a project, a text that changes whenever its sources may have."""
    query = """
        SELECT id, json_array(updated_at, tip_id, sources, claims, (
            SELECT count(*) || ifnull(max(at), '') FROM turns JOIN annotations ON holder_id = turns.id
            WHERE conversation_id = conversations.id
        )) FROM conversations WHERE folder_id = ? AND deleted_by IS NULL ORDER BY created_at
    """
    return dict(db.execute(query, (project_id,)).fetchall())


def sources_of(db: Database, entry_ids: Iterable[str]) -> dict[str, list[ProjectSource]]:
    """Read the sources of conversations, on the branch that is shown, with their attached files."""
    found: dict[str, list[ProjectSource]] = {}
    for entry_id in entry_ids:
        sources = found.setdefault(entry_id, [])
        with suppress(NotInLibrary):
            conversation = conversations.load(db, entry_id)
            for turn in conversation.branch():
                sources += sources_in(CitedAnswer(conversation, turn))
                sources += [ProjectSource(Source.of_file(each), (each.copy,)) for each in turn.attachments]
    return found


def added_sources(db: Database, project_id: str) -> list[ProjectSource]:
    rows = db.execute("SELECT record FROM added_sources WHERE folder_id = ? ORDER BY rowid", (project_id,))
    return [msgspec.json.decode(record, type=ProjectSource) for (record,) in rows]


def add_source(db: Database, project_id: str, added: ProjectSource, file: PageFile) -> None:
    """Keep a source and one copy of it for a project. Adding it again keeps one more copy."""
    holder_id, record = new_id(), msgspec.json.encode(added)
    query = "INSERT INTO added_sources SELECT ?, id, ?, ? FROM folders WHERE id = ?"
    if not db.execute(query, (holder_id, file.sha256, record, project_id)).rowcount:
        raise NotInLibrary("project", project_id)
    copies.keep(db, holder_id, file)


def remove_source(db: Database, project_id: str, hashes: Collection[str]) -> None:
    db.execute(
        "DELETE FROM added_sources WHERE folder_id = ? AND sha256 IN (SELECT value FROM json_each(?))",
        (project_id, json.dumps(list(hashes))),
    )
    erasing.note_traces(db)


def highlights(db: Database, hashes: Collection[str]) -> list[Highlight]:
    query = "SELECT * FROM highlights WHERE sha256 IN (SELECT value FROM json_each(?)) ORDER BY start"
    rows = [dict(row) for row in db.execute(query, (json.dumps(list(hashes)),))]
    return msgspec.convert(rows, list[Highlight])


def add_highlight(db: Database, highlight: Highlight) -> None:
    db.execute(
        "INSERT INTO highlights SELECT ?, sha256, ?, ?, ? FROM files WHERE sha256 = ?",
        (highlight.id, highlight.start, highlight.text, stamp(highlight.at), highlight.sha256),
    )


def remove_highlight(db: Database, highlight_id: str) -> None:
    db.execute("DELETE FROM highlights WHERE id = ?", (highlight_id,))
