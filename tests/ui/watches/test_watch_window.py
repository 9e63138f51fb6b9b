import pytest

from desktop_app.library import watches
from desktop_app.model.ids import today
from tests.support.blocks import text
from tests.support.service import Message
from tests.support.waiting import until
from tests.support.window import opened_window

pytestmark = pytest.mark.usefixtures("connected")


async def watch_the_rate(user, service):
    service.reply(Message([text("The rate is 2.5%.")]))
    await user.ask("What is the rate?")
    user.choose("Research", "Watch this…")
    await user.click("Watch", await user.dialog())
    await until(lambda: "Watching: every week" in user.window.statusBar().currentMessage())
    (watch,) = await user.research.watches.listed()
    return watch


async def test_what_fell_due_meanwhile_runs_at_the_next_start_and_is_announced(service):
    async with opened_window() as user:
        watch = await watch_the_rate(user, service)
        await user.research.library.write(watches.change, watch.id, due_on=today().isoformat())
    service.reply(Message([text("The rate is 2%.")]))
    async with opened_window() as user:
        await user.sees("Something has changed in")
        await user.click("See what changed")
        await user.sees("2.5% → 2%")
        assert [each.news_id for each in await user.research.watches.listed()] == [None]
    assert len(service.accepted) == 2


async def test_a_run_can_be_started_and_cancelled_and_the_watch_stopped(service):
    async with opened_window() as user:
        await watch_the_rate(user, service)
        user.choose("Research", "Watching")
        service.reply(Message([text("The rate is slow to come.")], hang_after=2))
        await user.click("Run now")
        await until(lambda: service.hanging)
        await user.click("Cancel this run")
        await user.sees("This run was cancelled.")
        assert not user.research.asking.is_answering
        await user.click("Stop watching")
        await user.sees("Nothing is watched.")


async def test_a_watch_comes_back_from_a_backup_paused(service, tmp_path):
    async with opened_window() as user:
        watch = await watch_the_rate(user, service)
        await user.research.maintenance.back_up(tmp_path / "backup.db")
        await user.research.watches.remove(watch)
        await user.research.maintenance.restore(tmp_path / "backup.db")
        assert [each.due_on for each in await user.research.watches.listed()] == [None]
