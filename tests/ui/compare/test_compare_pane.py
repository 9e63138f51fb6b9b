import pytest
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QLabel, QPushButton

from desktop_app.demo.questions import first_questions
from desktop_app.ui.theme import apply_theme
from tests.stand_in.api import StrictDemo
from tests.support.blocks import text
from tests.support.panes import compare_pane, pane_on
from tests.support.research import ask
from tests.support.service import Message
from tests.support.waiting import until

pytestmark = pytest.mark.usefixtures("connected")


def shown(pane, name):
    return [each for each in pane.findChildren(QPushButton) if each.text() == name and each.isVisible()]


def words_on(pane):
    return "\n".join(each.text() for each in pane.findChildren(QLabel) if each.isVisible())


async def test_it_is_live_then_opens_offline_then_outlives_the_original(app, home, service):
    service.reply(Message([text("The margin is 18%.")]), Message([text("The margin is 8%.")], hang_after=5))
    async with pane_on(compare_pane, home) as (research, pane):
        original, turn = await ask(research)
        again, _ = await research.again.ask(original, turn)
        await pane.show_comparison(again)
        await until(lambda: service.hanging and pane.new.text.document)
        assert pane.summary.text().startswith("Asking again")
        service.release()
        await until(lambda: pane.summary.text() == "18% → 8%")
        assert not shown(pane, "Stop")
    requests = len(service.requests)
    async with pane_on(compare_pane, home) as (research, pane):
        await pane.show_comparison(again := await research.store.open(again.id))
        apply_theme(app, "dark", 1.3)
        await until(lambda: pane.summary.text() == "18% → 8%")
        opened_ids = []
        pane.conversation_opened.connect(opened_ids.append)
        for each in await until(lambda: len(found := shown(pane, "Open")) == 2 and found):
            each.click()
        assert opened_ids == [original.id, again.id]
        pane.old.text.copy()
        assert QGuiApplication.clipboard().text() == "The margin is 18%. [no source]"
        QGuiApplication.clipboard().clear()

        await research.maintenance.erase([original.id])
        await until(lambda: "no longer in the library" in pane.summary.text())
        assert (pane.old, "18%" in words_on(pane)) == (None, False)
    assert len(service.requests) == requests


async def test_a_stopped_answer_is_not_compared(home, service):
    service.reply(Message([text("It is 18%.")]), Message([text("It is 8%.")], hang_after=4))
    async with pane_on(compare_pane, home) as (research, pane):
        await pane.show_comparison((await research.again.ask(*await ask(research)))[0])
        await until(lambda: service.hanging)
        shown(pane, "Stop")[0].click()
        await until(lambda: "not compared" in pane.summary.text())


async def test_old_quotes_are_looked_for_on_request(home):
    with StrictDemo(pace=0) as demo:
        async with pane_on(compare_pane, home, demo) as (research, pane):
            original, turn = await ask(research, None, first_questions()[0])
            await research.store.set_capture(original, False)
            await pane.show_comparison((await research.again.ask(original, turn))[0])
            (download,) = await until(lambda: shown(pane, "Download and look"))
            assert "left its page" not in pane.summary.text()
            download.click()
            await until(lambda: "it says “$82”, not “$87”" in words_on(pane))
