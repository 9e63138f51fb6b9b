"""A deleted batch can be brought back, as a conversation can."""

import pytest

from desktop_app.library import listing
from desktop_app.ui.library import deleting
from tests.research.batch.test_queued import held_in_queue
from tests.support.batches import run
from tests.support.research import files_holding, opened
from tests.support.waiting import until
from tests.support.window import opened_window
from tests.ui.window.test_library_pane import pick


async def test_undo_brings_back_every_row_and_waiting_erases_them(home, service, monkeypatch):
    async with opened_window() as user:
        research, deleter = user.session.research, user.session.controllers.library_actions.deleter
        batch = await run(research, 3)
        await pick(user, batch.title, "Delete")
        await until(lambda: deleter.can_undo and batch.title not in user.listed())
        assert await research.library.read(listing.newest) == []
        await deleter.undo()
        await until(lambda: batch.title in user.listed())
        assert (await research.batches.load(batch.id)).progress == batch.progress
        assert len(await research.library.read(listing.newest)) == 3

        monkeypatch.setattr(deleting, "UNDO_SECONDS", 0)
        await pick(user, batch.title, "Delete")
        await until(lambda: not files_holding(home, "Who audits"))


@pytest.mark.parametrize("is_queued", [False, True])
async def test_the_next_start_finishes_the_deletion(home, service, is_queued):
    async with opened(home) as research:
        batch = await (held_in_queue(research, service, 2) if is_queued else run(research, 2))
        await research.batches.hide(batch.id)
        async with opened(home) as other:
            await other.batches.resume()
            await other.maintenance.scrub()
        assert files_holding(home, "Who audits")
    async with opened(home) as research:
        await research.batches.resume()
        await research.maintenance.scrub()
    assert files_holding(home, "Who audits") == []
    assert any(each.path.endswith("/cancel") for each in service.requests) is is_queued
