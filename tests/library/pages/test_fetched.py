"""PDFs that Claude fetched are kept as files, and come back in the record exactly as they were received."""

import base64

import msgspec
import pytest

from desktop_app.library import conversations
from desktop_app.library.pages import copy_folder
from desktop_app.model.pages.page import PDF_TYPE, PageFile
from tests.support.blocks import conversation_of, fetched_pdf, text
from tests.support.research import files_holding, opened, stored

pytestmark = pytest.mark.anyio
PDF = b"%PDF-1.7 qzxfetched " * 500
DATA = base64.b64encode(PDF).decode()


async def add(research, data=DATA):
    conversation = conversation_of([fetched_pdf(data), text("It says so.")])
    await research.library.write(conversations.add_whole, conversation, {}, "owner")
    return conversation


def record_bytes(db):
    return db.execute("SELECT max(length(record)) FROM turns").fetchone()[0]


@pytest.mark.parametrize("data", [DATA, base64.encodebytes(PDF).decode(), f"é{DATA}"], ids=range(3))
async def test_the_record_is_stored_without_it_and_loads_whole(research, data):
    conversation = await add(research, data)
    assert conversation.tip.blocks[0] == fetched_pdf(data)
    assert (await stored(research, conversation)).tip.blocks == conversation.tip.blocks
    assert await research.library.read(record_bytes) < 2000


async def test_it_is_one_file_with_the_copy_and_goes_with_the_last_conversation(research, home):
    first, second = await add(research), await add(research)
    assert await research.library.read(copy_folder.names) == {PageFile.of(PDF, PDF_TYPE).sha256}
    await research.maintenance.erase([first.id])
    assert (await stored(research, second)).tip.blocks == second.tip.blocks
    await research.maintenance.erase([second.id])
    assert files_holding(home, "qzxfetched", DATA[:40]) == []


async def test_it_comes_back_from_a_backup(research, tmp_path):
    conversation = await add(research)
    await research.maintenance.back_up(tmp_path / "backup.db")
    await research.maintenance.erase([conversation.id])
    await research.maintenance.restore(tmp_path / "backup.db")
    assert (await stored(research, conversation)).tip.blocks == conversation.tip.blocks


async def test_one_that_was_stored_in_its_record_is_moved_out(home):
    def store_as_before(db, turn):
        db.execute("UPDATE turns SET record = ?", (msgspec.json.encode(turn),))
        db.execute("INSERT INTO packed_turns SELECT id FROM turns")

    async with opened(home) as research:
        conversation = await add(research, "")
        conversation.tip.blocks[0] = fetched_pdf(DATA)
        await research.library.write(store_as_before, conversation.tip)
    async with opened(home) as research:
        assert (await stored(research, conversation)).tip.blocks == conversation.tip.blocks
        assert await research.library.read(record_bytes) < 2000
        await research.maintenance.erase([conversation.id])
        assert files_holding(home, "qzxfetched", DATA[:40]) == []
