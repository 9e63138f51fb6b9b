"""Reads the sources of what a project holds, and stores those that were added to it, and highlights."""

import json
from collections.abc import Collection, Iterable
from contextlib import suppress

import msgspec

from desktop_app.library import conversations, erasing, listing, memos
from desktop_app.library.database import Database
from desktop_app.library.pages import copies
from desktop_app.model.checks import Copy
from desktop_app.model.cited_text import CitedAnswer
from desktop_app.model.conversation import BATCH, MEMO, SOURCE, Conversation, Project, Summary
from desktop_app.model.errors import LibraryError, NotInLibrary
from desktop_app.model.ids import new_id
from desktop_app.model.memos.memo import CitedMemo
from desktop_app.model.pages.page import PageFile
from desktop_app.model.project_sources import ProjectSource, sources_in
from desktop_app.model.sources import Source
from desktop_app.model.turn import Turn


def make_once(db: Database, project: Project) -> str:
    """Save a new project and return its id, or that of one which another process has just made."""
    for existing in listing.projects(db).values():
        if existing.name.casefold() == project.name.casefold():
            return existing.id
    listing.save_project(db, project)
    return project.id


def versions(db: Database, project_id: str) -> dict[str, str]:
    """Return, for each conversation and memo of a project, a text that changes with its sources."""
    query = """
        SELECT id, json_array(updated_at, tip_id, sources, claims, (
            SELECT count(*) || ifnull(max(at), '') FROM turns JOIN annotations ON holder_id = turns.id
            WHERE conversation_id = conversations.id
        )) FROM conversations WHERE folder_id = ? AND deleted_by IS NULL ORDER BY created_at
    """
    of_memos = """
        SELECT id, json_array(revision, (
            SELECT count(*) || max(at) FROM annotations WHERE holder_id = memos.id
        )) FROM memos WHERE folder_id = ? AND deleted_by IS NULL ORDER BY created_at
    """
    return dict([*db.execute(query, (project_id,)), *db.execute(of_memos, (project_id,))])


def sources_of(db: Database, entry_ids: Iterable[str]) -> dict[str, list[ProjectSource]]:
    """Read the sources of memos, and of conversations on the branch that is shown."""
    found: dict[str, list[ProjectSource]] = {}
    for entry_id in entry_ids:
        sources = found.setdefault(entry_id, [])
        with suppress(NotInLibrary, LibraryError):  # One damaged memo must not hide the other sources.
            if memos.exists(db, entry_id):
                sources += sources_in(CitedMemo(memos.load(db, entry_id)))
            else:
                conversation = conversations.load(db, entry_id)
                sources += [each for turn in conversation.branch() for each in _of_turn(conversation, turn)]
    return found


def source_of_copy(db: Database, entry: Summary, holder_id: str, sha256: str) -> tuple[Source, Copy] | None:
    """Return the source that a stored file is a copy of, for one holder. A page's picture is none."""
    if entry.kind == SOURCE:
        sources = [
            each for each in added_sources(db, entry.project_id or "") if each.copies[0].sha256 == sha256
        ]
    elif entry.kind == MEMO:
        sources = sources_of(db, [entry.id])[entry.id]
    elif entry.kind == BATCH:
        sources = []
    else:
        conversation = conversations.load(db, entry.id, even_hidden=True)
        sources = _of_turn(conversation, conversation.turns[holder_id])
    return next(
        ((each.source, copy) for each in sources for copy in each.copies if copy.sha256 == sha256), None
    )


def _of_turn(conversation: Conversation, turn: Turn) -> list[ProjectSource]:
    attached = (ProjectSource(Source.of_file(each), (each.copy,)) for each in turn.attachments)
    return [*sources_in(CitedAnswer(conversation, turn)), *attached]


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
