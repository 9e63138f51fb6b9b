"""A web page opens on its article. Menus are folded away, and a wide table scrolls by itself."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QScrollBar

from desktop_app.evidence.reading import read_page
from desktop_app.model.pages.folded_page import FoldedPage
from desktop_app.model.pages.page import LineKind, PageFile
from tests.support.waiting import until
from tests.ui.panel.desk import Desk, highlight_in_sight, highlighted, page_of, press, settle

PROSE = "Utilities bought more cells than in any earlier quarter, but they paid less for them. " * 2
LINKS = "".join(f'<li><a href="/{name}">{name}</a>' for name in ("Markets", "Storage", "Policy", "Events"))
MARKUP = f"""<title>More cells, for less | Gridwire</title><ul>{LINKS}</ul><p>Sign in</p>
<div class="has-sidebar"><h1>More cells, for less</h1><p>{PROSE}</p><nav><p>Share<p>Print<p>Save</nav>
<figure><figcaption>Cheaper every quarter</figcaption></figure><p>Prices fell 5%. {PROSE}</p></div>
<footer><p>Gridwire employs 40 people.</p></footer>"""
PAGE = read_page(PageFile.of(MARKUP.encode(), "text/html")).page


def test_the_reader_sets_menus_and_footers_apart_and_keeps_their_text():
    assert [PAGE.text[start:end].split("\n") for start, end in PAGE.asides] == [
        ["More cells, for less | Gridwire", "Markets", "Storage", "Policy", "Events", "Sign in"],
        ["Share", "Print", "Save"],
        ["Gridwire employs 40 people."],
    ]
    assert [line.text for line in PAGE.lines() if line.kind is LineKind.CAPTION] == ["Cheaper every quarter"]


def test_every_line_in_sight_maps_back_to_itself():
    for opened in ((), PAGE.asides[:1], PAGE.asides[1:], PAGE.asides):
        folded = FoldedPage(PAGE, opened)
        assert folded.page.kinds.count(LineKind.FOLD) == 3
        for line in folded.page.lines():
            if line.kind is not LineKind.FOLD:
                original = next(PAGE.lines(folded.original(line.start)))
                assert (original.kind, original.text) == (line.kind, line.text)
                assert folded.shown(original.start) == line.start


async def test_menus_unfold_for_a_find_and_for_a_click(app):
    desk = Desk()
    view = await desk.read(PAGE, "Prices fell 5%.")
    assert view.toPlainText().startswith("▸ Above the article · 6 lines\nMore cells, for less\n")
    assert highlighted(view) == ["Prices fell 5%."]
    assert "employs" not in view.toPlainText()
    press((Qt.Key.Key_F, Qt.KeyboardModifier.ControlModifier))
    QTest.keyClicks(app.focusWidget(), "employs")
    await until(lambda: highlighted(view) == ["Prices fell 5%.", "employs"])
    view.verticalScrollBar().setValue(0)
    QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(60, 26))
    assert "Policy" in view.toPlainText()
    assert highlighted(view) == ["Prices fell 5%.", "employs"]
    QTest.keyClick(view, Qt.Key.Key_Return)
    assert "Policy" not in view.toPlainText()


async def test_a_passage_in_the_footer_is_unfolded():
    view = await Desk().read(PAGE, "employs 40 people")
    assert highlighted(view) == ["employs 40 people"]
    assert highlight_in_sight(view)


async def test_a_wide_table_scrolls_to_the_passage_and_the_prose_stays_put():
    rows = ["r " + "\t".join(f"{row},{column:03}" for column in range(20)) for row in range(1, 4)]
    view = await Desk().read(page_of(f"p {PROSE}", *rows, f"p {PROSE}"), "2,018")
    assert highlight_in_sight(view)
    for line in (view.document().firstBlock(), view.document().lastBlock()):
        area = view.document().documentLayout().blockBoundingRect(line)
        assert 0 <= area.left() < area.right() <= view.viewport().width()
    assert view.horizontalScrollBar().value() == 0
    (bar,) = (
        each
        for each in view.findChildren(QScrollBar, options=Qt.FindChildOption.FindDirectChildrenOnly)
        if each.isVisible()
    )
    bar.setValue(0)
    await settle()
    assert not highlight_in_sight(view)
