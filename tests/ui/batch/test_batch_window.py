import asyncio

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog, QFileDialog, QLineEdit

from desktop_app.model.errors import InvalidInput
from desktop_app.model.options import Options
from desktop_app.ui.batch.dialog import BatchDialog, new_batch
from desktop_app.ui.batch.exporting import export_batch
from desktop_app.ui.batch.money import read_cap
from desktop_app.ui.batch.table_input import RawTable
from desktop_app.ui.wiring.controllers import batch_parts
from tests.stand_in.api import StrictDemo
from tests.support.batches import begin, costing, echo, run
from tests.support.blocks import text
from tests.support.chat import buttons
from tests.support.panes import batch_pane, pane_on
from tests.support.research import change_settings, opened
from tests.support.service import Disconnect, Failure, Message
from tests.support.waiting import until

pytestmark = pytest.mark.usefixtures("connected")


async def press(parent, name):
    (await until(lambda: buttons(parent).get(name))).click()


async def dialog_of(parent, kind=QDialog):
    return await until(lambda: next((each for each in parent.findChildren(kind) if each.isVisible()), None))


async def setting_up(research, pane):
    starting = asyncio.create_task(new_batch(pane, batch_parts(research), Options()))
    return starting, await dialog_of(pane, BatchDialog)


def cells(pane, title, role=Qt.ItemDataRole.DisplayRole):
    model = pane.grid.model()
    at = [column.title for column in model.columns].index(title)
    return [model.index(row, at).data(role) for row in range(model.rowCount())]


async def test_an_attached_file_goes_with_every_row_and_turns_search_off(home, service, tmp_path):
    (memo := tmp_path / "memo.txt").write_text("The reserve price is secret.")
    async with pane_on(batch_pane, home) as (research, pane):
        starting, dialog = await setting_up(research, pane)
        dialog.rows.pasted.setPlainText("Norvane\nOstrel")
        dialog.template.setPlainText("What does the memo say of {Item}?")
        await press(dialog, "Attach…")
        chooser = await dialog_of(dialog, QFileDialog)
        chooser.findChild(QLineEdit, "fileNameEdit").setText(str(memo))
        chooser.accept()
        await until(lambda: "memo.txt  ✕" in buttons(dialog))
        await press(dialog, "Start")
        await pane.show_batch(await starting)
        await until(lambda: pane.status.text().startswith("2 of 2 rows"))
        sent = [("reserve price" in str(each), bool(each.get("tools"))) for each in service.accepted]
        assert sent == [(True, False)] * 2


async def test_the_demo_batch_from_dialog_to_export_and_asking_again(home, tmp_path):
    with StrictDemo(pace=0) as demo:
        async with pane_on(batch_pane, home, demo) as (research, pane):
            starting, dialog = await setting_up(research, pane)
            await until(lambda: dialog.estimate.text().startswith("5 questions, roughly $"))
            await press(dialog, "Start")
            await pane.show_batch(await starting)
            await until(lambda: pane.status.text().startswith("5 of 5 rows · cost"))
            assert cells(pane, "Answer")[1] == "Brill & Tamsin, since 2008."
            assert (
                cells(pane, "Checks")[2] == "! 1 claim doubted · ! 1 figure not on its page · 1 quote found"
            )
            assert pane.status.text().endswith("1 claim doubted")

            shown = []
            pane.conversation_opened.connect(shown.append)
            pane.batch_opened.connect(shown.append)
            QTest.keyClick(pane.filter, Qt.Key.Key_Down)
            assert cells(pane, "Company") == ["Tessaly Grid", "Quillon Anodes"]
            pane.grid.selectRow(0)
            QTest.keyClick(pane.grid, Qt.Key.Key_Return)
            assert "Tessaly" in (await research.store.open(shown.pop())).title

            (listed,) = await research.batches.listed()
            exporting = asyncio.create_task(export_batch(pane, research.batches, listed.id))
            chooser = await dialog_of(pane, QFileDialog)
            chooser.findChild(QLineEdit).setText(str(output := tmp_path / "out.csv"))
            chooser.accept()
            await exporting
            assert "Tessaly Grid,00002761," in output.read_text(encoding="utf-8")

            await press(pane, "Ask again…")
            await press(await dialog_of(pane, BatchDialog), "Start")
            await pane.show_batch((await until(lambda: shown))[0])
            await until(lambda: cells(pane, "What changed") == ["Same answer and sources"] * 5)


async def test_a_pasted_list_keeps_its_first_line_and_an_error_loses_nothing(home, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    async with pane_on(batch_pane, home) as (research, pane):
        starting, dialog = await setting_up(research, pane)
        dialog.rows.pasted.setPlainText("Acme, Inc.\nBeta")
        dialog.template.insertPlainText("Who audits ")
        await press(dialog, "+ Item")
        await until(lambda: dialog.questions.stringList() == ["Who audits Acme, Inc.", "Who audits Beta"])
        await press(dialog, "Start")
        await until(lambda: "no API key" in dialog.error.text())
        assert dialog.template.toPlainText() == "Who audits {Item}"
        await press(dialog, "Cancel")
        assert (await starting, await research.batches.listed()) == (None, [])


async def test_the_monthly_limit_is_asked_about_before_anything_is_sent(home, service):
    async with pane_on(batch_pane, home) as (research, pane):
        change_settings(research, monthly_limit=0.1)
        starting, dialog = await setting_up(research, pane)
        dialog.rows.use_file(RawTable("firms.csv", b"Company;Code\nA;1\nB;2\n"))
        await press(dialog, "+ Company")
        await press(dialog, "Start")
        question = await dialog_of(dialog)
        assert service.requests == []
        await press(question, "Go on")
        await research.jobs.finished(await starting)
    assert len(service.accepted) == 2


async def test_cancel_resume_raise_the_cap_and_retry(home, service):
    service.responder = costing(0.1)
    service.reply(echo({"messages": [{"role": "user", "content": "it"}]}, hang_after=0), Failure(400))
    async with pane_on(batch_pane, home) as (research, pane):
        await pane.show_batch(await begin(research, 6, cap_usd=0.35))
        await until(lambda: service.hanging)
        await press(pane, "Cancel")
        await press(pane, "Resume")
        await press(pane, "Raise the cap…")
        dialog = await dialog_of(pane)
        dialog.findChild(QLineEdit).setText("$2")
        await press(dialog, "Save and resume")
        await until(lambda: pane.status.text().startswith("5 of 6 rows · 1 failed"))
        await press(pane, "Retry failed rows")
        spent = "at least $0.60 (probably $0.69)"  # With the row that was cancelled.
        await until(lambda: pane.status.text() == f"6 of 6 rows · cost {spent} of a $2.00 cap")


async def test_retrying_unconfirmed_rows_warns_of_paying_twice(home, service):
    service.intercept("/batches", Disconnect(), served=True)
    async with pane_on(batch_pane, home) as (research, pane):
        await pane.show_batch((await run(research, 2, queued=True)).id)
        await press(pane, "Retry failed rows")
        await press(await dialog_of(pane), "Cancel")
    assert len(service.batches.created) == 1


async def test_outside_text_stays_text_and_a_deleted_batch_leaves_the_screen(home, service):
    service.reply(Message([text("<img src=x> <b>Wren</b>")]))
    async with pane_on(batch_pane, home) as (research, pane):
        await pane.show_batch((batch := await run(research, 1)).id)
        assert "&lt;img" in cells(pane, "Answer", Qt.ItemDataRole.ToolTipRole)[0]
        await research.batches.delete(batch.id)
        await until(lambda: pane.grid.model().rowCount() == 0)


async def test_it_follows_a_batch_that_another_process_runs(home, service):
    service.responder = lambda params: echo(params, hang_after=0)
    async with pane_on(batch_pane, home) as (_, pane), opened(home) as other:
        await pane.show_batch(await begin(other, 1))
        assert "Another Quotetrail" in pane.notice.text()
        await until(lambda: service.hanging)
        service.release()
        await until(lambda: pane.status.text().startswith("1 of 1 row · cost"))


def test_a_cap_as_people_type_it():
    assert list(map(read_cap, ["", "$5", " 2,50 ", ".5", "1500"])) == [None, 5, 2.5, 0.5, 1500]
    with pytest.raises(InvalidInput):
        read_cap("1,500")
