"""Stores research runs. Each is a job whose terms hold its plan, and its sections are its conversations."""

from collections.abc import Iterable
from datetime import datetime
from sqlite3 import Row

import msgspec
from msgspec import structs

from desktop_app.library import jobs, listing
from desktop_app.library.database import Database
from desktop_app.library.pages import copies
from desktop_app.library.spending import reservations
from desktop_app.model.conversation import RUN
from desktop_app.model.errors import NotInLibrary
from desktop_app.model.pages.page import PageFile
from desktop_app.model.runs.plan import ResearchRun, RunTerms

_RUNS = f"SELECT * FROM batches WHERE kind = '{RUN}'"


def add(db: Database, run: ResearchRun, files: Iterable[PageFile]) -> None:
    jobs.add(db, run.id, RUN)
    jobs.change(db, run.id, title=run.title, cap_usd=run.cap_usd, terms=msgspec.json.encode(run.terms))
    listing.move_job(db, run.id, run.project_id)
    for file in files:
        copies.keep(db, run.id, file)


def load(db: Database, run_id: str, *, even_hidden: bool = False) -> ResearchRun:
    row = db.execute(f"{_RUNS} AND id = ?", (run_id,)).fetchone()
    if row is None or (row["deleted_by"] and not even_hidden):
        raise NotInLibrary("research run", run_id)
    return _run(db, row)


def newest(db: Database) -> list[ResearchRun]:
    return [_run(db, row) for row in db.execute(f"{_RUNS} AND deleted_by IS NULL ORDER BY updated_at DESC")]


def holding(db: Database, entry_id: str) -> ResearchRun | None:
    """Find the run of which this is a section or the report."""
    query = f"""
        {_RUNS} AND deleted_by IS NULL AND (
            id = (SELECT batch_id FROM conversations WHERE id = ?1)
            OR json_extract(CAST(terms AS TEXT), '$.memo_id') = ?1
        )
    """
    row = db.execute(query, (entry_id,)).fetchone()
    return _run(db, row) if row else None


def change_terms(db: Database, run_id: str, /, **changes: object) -> None:
    terms = structs.replace(load(db, run_id).terms, **changes)
    jobs.change(db, run_id, terms=msgspec.json.encode(terms))


def _run(db: Database, row: Row) -> ResearchRun:
    return ResearchRun(
        id=row["id"],
        title=row["title"],
        terms=msgspec.json.decode(row["terms"], type=RunTerms),
        cap_usd=row["cap_usd"],
        project_id=row["folder_id"],
        updated_at=datetime.fromisoformat(row["updated_at"]),
        running=row["run_by"] is not None,
        cancelled=bool(row["cancelled"]),
        problem=row["problem"],
        budget=reservations.of_job(db, row["id"]),
    )
