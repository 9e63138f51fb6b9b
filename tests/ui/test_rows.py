"""A long list writes and measures the rows in sight at once, and the others later."""

from msgspec import Struct

from desktop_app.ui.widgets.rows import RowList
from tests.support.waiting import until


class Row(Struct, frozen=True):
    key: int
    words: str = "Row"

    def describe(self):
        return f"{self.words} {self.key}"

    def height(self, width):
        return 20 + self.key % 5 * 3000 // width

    def paint(self, painter, area, look):
        pass


def shown(count):
    view = RowList("Rows")
    view.resize(300, 400)
    view.show()
    view.set_rows([Row(at) for at in range(count)])
    return view


def is_written(view, at):
    item, row = view.item(at), view.rows[at]
    return (item.text(), view.visualItemRect(item).height()) == (row.describe(), row.height(view.width()))


async def test_rows_far_down_are_written_later_and_the_current_one_holds_still_meanwhile():
    view = shown(1000)
    assert is_written(view, 10)
    assert not is_written(view, 500)
    view.set_current(700)
    view.doItemsLayout()
    view.scrollTo(view.currentIndex())
    assert is_written(view, 700)
    top = view.visualItemRect(view.item(700)).top()
    await until(lambda: is_written(view, 999))
    assert all(is_written(view, at) for at in range(1000))
    assert view.visualItemRect(view.item(700)).top() == top
    view.deleteLater()


async def test_every_row_follows_a_change_of_words_or_of_width():
    view = shown(300)
    await until(lambda: is_written(view, 299))
    view.set_rows([Row(at, "Line") for at in range(250)])
    await until(lambda: all(is_written(view, at) for at in range(250)))
    view.resize(150, 400)
    await until(lambda: all(is_written(view, at) for at in range(250)))
    assert view.count() == 250
    view.deleteLater()
