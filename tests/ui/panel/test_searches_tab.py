from datetime import timedelta

from msgspec import structs
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAccessible
from PySide6.QtTest import QTest

from desktop_app.model.turn import Status
from tests.support.blocks import cite, conversation_of, result, results, text, use
from tests.support.corpus import needs_corpus, recorded_conversation, recorded_messages
from tests.support.waiting import until
from tests.ui.panel.desk import BLOG, REPORT, SURVEY, Desk, page_of, press, settle


def listed(desk):
    view = desk.panel.searches.results
    return [view.item(index).text() for index in range(view.count())]


def click(desk, index):
    view = desk.panel.searches.results
    QTest.mouseClick(
        view.viewport(), Qt.MouseButton.LeftButton, pos=view.visualItemRect(view.item(index)).center()
    )


async def test_a_query_appears_while_it_streams_and_then_its_results():
    desk = Desk()
    desk.show(conversation_of([], status=Status.ANSWERING))
    assert "No searches yet" in desk.words()

    desk.turn.blocks.append(use(""))
    desk.turn.partial_inputs[0] = '{"query": "sodium pri'
    desk.changed()
    await until(lambda: listed(desk) == ["sodium pri\nSearching…"])

    desk.turn.blocks[:] = [use("sodium prices"), results(result(SURVEY, "Survey")), text("So.", cite(SURVEY))]
    desk.changed()
    await until(lambda: len(listed(desk)) == 2)
    assert listed(desk) == [
        "sodium prices\n1 result · 1 cited",
        "Survey\nsurvey.example.org · page age unknown · cited as source 1",
    ]
    assert desk.panel.tabs.tabText(0) == "Searches 1"


async def test_empty_failed_and_interrupted_searches_each_say_why():
    desk = Desk()
    blocks = [use("a", "1"), results(use_id="1"), use("b", "2"), results(use_id="2", error="unavailable")]
    desk.show(conversation_of([*blocks, use("c", "3")], status=Status.ANSWERING))
    assert listed(desk)[2] == "c\nSearching…"
    desk.turn.end(Status.STOPPED)
    desk.changed()
    await until(lambda: "Interrupted" in listed(desk)[2])
    assert listed(desk)[:2] == [
        "a\nNo results: the search ran and found nothing",
        "b\nFailed: the search service was unavailable",
    ]


async def test_fetches_and_nested_searches_are_named_as_such():
    fetch = {"type": "server_tool_use", "id": "f", "name": "web_fetch", "input": {"url": REPORT}}
    page = {"type": "web_fetch_result", "url": REPORT, "content": {"title": "Report"}}
    nested = use("inner") | {"caller": {"type": "code_execution_20260120", "tool_id": "outer"}}
    desk = Desk()
    desk.show(
        conversation_of(
            [fetch, {"type": "web_fetch_tool_result", "tool_use_id": "f", "content": page}, nested]
        )
    )
    assert listed(desk)[0] == f"Fetch {REPORT}\nRead the whole page"
    assert "filtering code" in listed(desk)[2]


async def test_ages_count_from_the_search_and_unknown_stays_unknown():
    ages = ("3 days ago", "March 4, 2021", None, "n/a")
    conversation = conversation_of([use("q"), results(*(result(f"{BLOG}/{age}", "T", age) for age in ages))])
    conversation.tip.asked_at -= timedelta(days=30)
    conversation = structs.replace(conversation)  # As if read from the library, with nothing derived yet.
    desk = Desk()
    desk.show(conversation)
    shown = [row.split("page age ")[1].removesuffix(" · not cited") for row in listed(desk)[1:]]
    assert shown == ["4 weeks ago", "Mar 2021 · old", "unknown", "unknown"]


async def test_a_result_of_an_earlier_turn_and_its_marker_lead_to_each_other():
    first = [use("first query"), results(result(BLOG, "Blog"), result(SURVEY, "Survey", "March 4, 2021"))]
    desk = Desk()
    desk.show(conversation_of(first, [text("Again.", cite(SURVEY))]))
    assert listed(desk)[0] == "first query\nFrom an earlier question · 1 cited"
    assert len(listed(desk)) == 2

    click(desk, 1)
    assert desk.heard["citation_chosen"] == [(desk.text, desk.citations[0])]
    assert "page age Mar 2021" in desk.words()
    await settle()
    desk.buttons()["‹ Found by “first query”"].click()
    assert desk.panel.searches.results.hasFocus()
    assert desk.panel.searches.results.current.result.url == SURVEY


async def test_an_uncited_result_can_be_saved_and_then_read_by_keyboard():
    desk = Desk()
    desk.show_sample()
    desk.panel.show_searches()
    press(Qt.Key.Key_Home, Qt.Key.Key_Down, Qt.Key.Key_Down, Qt.Key.Key_Return)
    assert "Accept" not in desk.buttons()
    desk.buttons()["Save a copy"].click()
    assert desk.heard["save_result_requested"] == [(desk.text, BLOG)]

    desk.turn.saved_pages[BLOG] = desk.store.keep(page_of("p Lithium, mostly."))
    desk.changed()
    await until(lambda: desk.panel.source.reader.text.toPlainText() == "Lithium, mostly.")
    assert desk.panel.source.reader.text.hasFocus()
    desk.panel.show_searches()
    assert listed(desk)[2].endswith("saved")


async def test_the_menu_of_a_result_saves_it_and_copies_its_address(app):
    desk = Desk()
    desk.show_sample()
    view = desk.panel.searches.results
    view.setCurrentRow(2)
    view.customContextMenuRequested.emit(QPoint(50, 50))
    actions = desk.menu()
    actions["Save a copy"].trigger()
    actions["Copy address"].trigger()
    assert desk.heard["save_result_requested"] == [(desk.text, BLOG)]
    assert app.clipboard().text() == BLOG


async def test_streaming_keeps_the_place_in_the_list():
    desk = Desk(size=(300, 400))
    found = (result(f"{BLOG}/{number}") for number in range(40))
    desk.show(conversation_of([use("q"), results(*found)], status=Status.ANSWERING))
    view = desk.panel.searches.results
    await settle()
    view.setCurrentRow(20)
    view.verticalScrollBar().setValue(300)
    desk.turn.blocks += [text("So.", cite(f"{BLOG}/3")), use("more", "2")]
    desk.changed()
    await until(lambda: view.count() == 42)
    await settle()
    assert (view.currentRow(), view.verticalScrollBar().value()) == (20, 300)


async def test_screen_readers_get_each_result():
    desk = Desk()
    desk.show_sample()
    view = QAccessible.queryAccessibleInterface(desk.panel.searches.results)
    assert view.child(1).text(QAccessible.Text.Name).startswith("Battery pack price survey")


@needs_corpus
async def test_every_recording_shows_in_every_tab():
    desk = Desk(size=(300, 560))
    for path in recorded_messages():
        desk.show(recorded_conversation(path))
        answer = desk.conversation.answer(desk.turn)
        desk.panel.show_searches()
        assert len(listed(desk)) == sum(1 + len(search.results) for search in answer.searches)
        desk.panel.grab()
        desk.panel.show_review()
        assert desk.panel.review.claims.count() == len(desk.text.claims)
        desk.panel.grab()
        for citation in answer.citations[:2]:
            desk.panel.show_citation(desk.text, citation)
            assert desk.panel.minimumSizeHint().width() <= 300
