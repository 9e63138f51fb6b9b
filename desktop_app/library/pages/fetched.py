"""Keeps the PDFs that Claude fetched as files, beside the record that they came in.

A record is written twice a second while its answer streams, and overwritten when it is deleted, both under
the write lock. So it is stored without them, and has them again when it is loaded.
"""

import base64
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from desktop_app.library.database import Database
from desktop_app.library.pages import copies
from desktop_app.model.blocks import Block, object_at, text_at
from desktop_app.model.pages.page import PDF_TYPE, PageFile
from desktop_app.model.turn import Turn


def set_apart(blocks: Sequence[Block]) -> tuple[list[Block], dict[str, str]]:
    """Return the blocks without their documents' base64, and that by its place. `blocks` stay as they are."""
    lean, documents = list(blocks), {}
    for at, place, source in _sources(blocks):
        if data := text_at(source, "data"):
            result = blocks[at]["content"]
            document = result["content"] | {"source": source | {"data": ""}}
            lean[at] = blocks[at] | {"content": result | {"content": document}}
            documents[place] = data
    return lean, documents


def keep(db: Database, turn_id: str, documents: Mapping[str, str]) -> None:
    """Store those of a turn's documents that it does not have yet."""
    for place in documents.keys() - _stored(db, turn_id).keys() if documents else ():
        file = _file_of(documents[place])
        copies.keep(db, turn_id, file)
        row = (turn_id, place, file.sha256, file.content_type == PDF_TYPE)
        db.execute("INSERT INTO fetched_documents VALUES (?, ?, ?, ?)", row)


def load_into(db: Database, turn: Turn) -> None:
    for _, place, source in _sources(turn.blocks):
        if place not in (stored := _stored(db, turn.id)):
            continue
        sha256, is_decoded = stored[place]
        if file := copies.load_file(db, sha256):
            source["data"] = (base64.b64encode(file.body) if is_decoded else file.body).decode()
        else:
            turn.setup = None  # It can no longer go back to the service as it came.


def _stored(db: Database, turn_id: str) -> dict[str, tuple[str, bool]]:
    rows = db.execute("SELECT place, sha256, is_decoded FROM fetched_documents WHERE turn_id = ?", (turn_id,))
    return {place: (sha256, is_decoded) for place, sha256, is_decoded in rows}


def _sources(blocks: Sequence[Block]) -> Iterator[tuple[int, str, Block]]:
    """Yield each fetched PDF's block number, a name for that place, and its `source`."""
    for at, block in enumerate(blocks):
        if block.get("type") == "web_fetch_tool_result":
            source = object_at(object_at(object_at(block, "content"), "content"), "source")
            if source.get("type") == "base64":
                yield at, f"{at} {block.get('tool_use_id')!a}", source


def _file_of(data: str) -> PageFile:
    """Decode it, so that it is one file with the cited copy, if encoding that gives back the same text."""
    with suppress(ValueError):
        body = base64.b64decode(data)
        if base64.b64encode(body).decode() == data:
            return PageFile.of(body, PDF_TYPE)
    return PageFile.of(data.encode(), "text/plain")
