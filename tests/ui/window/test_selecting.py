"""A selection that crosses answers, and the facts in the status bar."""

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.support import chat
from tests.support.blocks import cite, result, results, text, use
from tests.support.service import Message
from tests.support.waiting import until
from tests.support.window import opened_window

LEFT = Qt.MouseButton.LeftButton


def answer(before, claim, site, after):
    url = f"https://{site}.example/"
    found = [use(site, f"srvtoolu_{site}"), results(result(url, site), use_id=f"srvtoolu_{site}")]
    return Message([*found, text(before), text(claim, cite(url, claim, site)), text(after)])


async def two_answers(user, service):
    user.window.resize(1300, 1000)
    service.reply(
        answer("Left out. ", "Prices fell.", "survey", ""), answer("", "Costs rose.", "report", " Unwanted.")
    )
    turns = [await user.ask("Prices?"), await user.ask("And costs?")]
    return [(await user.marker(turn))[0] for turn in turns]


def copied():
    chat.press(Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    return QApplication.clipboard().text()


async def test_a_drag_into_the_next_answer_copies_both_with_one_list_of_sources(service):
    async with opened_window() as user:
        first, second = await two_answers(user, service)
        end = first.mapFromGlobal(second.mapToGlobal(chat.point_of(second, "Costs rose.", end=True)))
        QTest.mousePress(first, LEFT, pos=chat.point_of(first, "Prices"))
        QTest.mouseMove(first, end)
        QTest.mouseRelease(first, LEFT, pos=end)
        body, sources = copied().split("\n\nSources\n")
        assert body.split("\n\n") == ["Prices fell.[1]", "And costs?", "Costs rose.[2]"]
        assert [line[:10] for line in sources.splitlines()] == ["[1] survey", "[2] report"]

        memo = await user.research.memos.create("Memo")
        panes = []
        user.session.controllers.memo.pane_made.subscribe(panes.append)
        await user.session.controllers.memo.open(memo.id)
        panes[0].editor.paste()
        await until(lambda: [each.source.title for each in panes[0].text.citations] == ["survey", "report"])


async def test_shift_and_a_click_extend_backwards_and_a_plain_click_ends_it(service):
    async with opened_window() as user:
        first, second = await two_answers(user, service)
        QTest.mouseClick(second, LEFT, pos=chat.point_of(second, "Costs", end=True))
        QTest.mouseClick(first, LEFT, Qt.KeyboardModifier.ShiftModifier, chat.point_of(first, "fell"))
        assert copied().startswith("fell.[1]\n\nAnd costs?\n\nCosts[2]\n")
        chat.drag_over(first, "Left", "out")
        assert copied() == "Left out"


async def test_a_cost_that_is_not_known_is_left_out_of_the_status_bar(service):
    async with opened_window() as user:
        turn = await user.ask("Why?")
        bar = user.window.statusBar()
        await until(lambda: any(each.startswith("This conversation $") for each in chat.buttons(bar)))
        turn.charges = [replace(each, prices=None) for each in turn.charges]
        user.navigator.show(user.conversation)
        await until(lambda: all(each.startswith("This month $") for each in chat.buttons(bar)))
