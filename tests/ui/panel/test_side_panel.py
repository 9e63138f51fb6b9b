import subprocess
import sys

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut

from desktop_app.model.cited_text import CitedAnswer
from desktop_app.model.turn import Status
from tests.support.blocks import cite, conversation_of, text, use
from tests.support.waiting import until
from tests.ui.panel.desk import MARGIN, REPORT_PAGE, SURVEY, Desk, press, settle


def test_importing_the_panel_loads_no_tab_and_no_parser():
    script = "import sys, desktop_app.ui.panel.side_panel; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert not [name for name in loaded.split() if name.endswith(("_tab", "markdown_it"))]


async def test_a_hidden_panel_catches_up_when_it_is_shown():
    desk = Desk()
    desk.panel.hide()
    desk.show(conversation_of([use("q")], status=Status.ANSWERING))
    assert desk.panel.searches.results.count() == 0
    desk.panel.show()
    assert desk.panel.searches.results.count() == 1


async def test_a_source_stays_open_while_its_conversation_is_read():
    desk = Desk()
    desk.show(conversation_of([text("First.")], [text("Second.", cite(SURVEY, "The quote."))]))
    desk.panel.show_citation(desk.text, desk.citations[0])
    desk.panel.show_text(CitedAnswer(desk.conversation, desk.conversation.branch()[0]))
    assert "The quote." in desk.words()
    desk.show(conversation_of([text("Another.")]))
    assert "No searches" in desk.words()
    desk.panel.show_source()
    assert "No source chosen" in desk.words()


async def test_the_claim_of_an_open_source_grows_with_the_answer():
    desk = Desk()
    desk.show(conversation_of([text("Prices", cite(SURVEY))], status=Status.ANSWERING))
    desk.panel.show_citation(desk.text, desk.citations[0])
    desk.turn.blocks[0]["text"] += " fell sharply."
    desk.changed()
    await until(lambda: "Prices fell sharply." in desk.words())


async def test_escape_and_find_are_the_panels_own_whatever_the_window_binds():
    desk, taken = Desk(), []
    for keys in ("Esc", "Ctrl+F"):
        QShortcut(QKeySequence(keys), desk.panel, lambda: taken.append(True))
    await desk.read(REPORT_PAGE, MARGIN)
    press((Qt.Key.Key_F, Qt.KeyboardModifier.ControlModifier))
    assert desk.panel.source.reader.finder.bar.field.hasFocus()
    press(Qt.Key.Key_Escape, Qt.Key.Key_Escape)
    assert (desk.heard["return_requested"], taken) == ([()], [])


async def test_a_widened_panel_can_narrow_again():
    desk = Desk(size=(900, 560))
    await desk.read(REPORT_PAGE, MARGIN)
    assert desk.panel.source.reader.x() > 300
    desk.panel.resize(300, 560)
    await settle()
    assert desk.panel.width() == 300


async def test_long_titles_and_claims_fit_a_small_window():
    desk = Desk(size=(300, 560))
    long = "储能电池毛利率" * 40 + " هامش الربح" * 40 + "x" * 300
    desk.show(conversation_of([text(long, *(cite(f"{SURVEY}/{n}", long, long) for n in range(12)))]))
    for show in (desk.panel.show_review, lambda: desk.panel.show_citation(desk.text, desk.citations[0])):
        show()
        await settle()
        assert (desk.panel.width(), desk.panel.height()) == (300, 560)
        assert desk.buttons()["Accept"].visibleRegion().boundingRect() == desk.buttons()["Accept"].rect()
