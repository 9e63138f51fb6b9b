"""One sitting of the `openings` benchmark: start the window, open one entry of the library, and work in it.

Its arguments are the entry's kind, its id and the names of what to do there.
"""

import asyncio
import statistics
import sys
import time
from functools import partial

from PySide6.QtCore import QEvent, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractScrollArea, QApplication

from tests.benchmarks._timing import Heartbeat, run_as_the_app
from tests.support.waiting import until
from tests.support.window import opened_window

PAUSE = 1.2
"""Seconds. Nobody clicks sooner after a start, and whatever an opening has put off is done by then."""


async def opening(user, name, act):
    """Time an act until it has been painted, and then watch for work that it has put off."""
    began, cpu = time.perf_counter(), time.process_time()
    await act()
    for _ in range(5):  # A layout climbs one parent at a time.
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
    user.window.repaint()
    wall, cpu = (time.perf_counter() - began) * 1000, (time.process_time() - cpu) * 1000
    beat = Heartbeat(user.window)
    await asyncio.sleep(PAUSE)
    print(f"  {name:<22}{wall:5.0f} ms, {cpu:4.0f} of CPU; longest update after it {max(beat.stalls):.0f} ms")
    beat.deleteLater()


async def updates(user, name, acts, pause):
    """Time every update during and after some acts, in CPU time of the window's thread."""
    beat = Heartbeat(user.window)
    for act in acts:
        act()
        user.window.update(0, 0, 1, 1)  # So that this gap counts as an update.
        await asyncio.sleep(pause)
    await asyncio.sleep(PAUSE)
    median, p99 = (statistics.quantiles(beat.work, n=100, method="inclusive")[at] for at in (49, 98))
    print(f"  {name:<22}median {median:.1f} ms, p99 {p99:.1f} ms; longest {max(beat.stalls):.0f} ms")
    beat.deleteLater()


def pressing(keys):
    return (lambda key=key: QTest.keyClick(QApplication.focusWidget(), key) for key in keys)


async def scroll(user):
    areas = user.window.pages.currentWidget().findChildren(QAbstractScrollArea)
    bar = max((each.verticalScrollBar() for each in areas if each.isVisible()), key=lambda bar: bar.maximum())
    step = (
        bar.SliderAction.SliderPageStepSub
        if bar.value() > bar.maximum() / 2
        else bar.SliderAction.SliderPageStepAdd
    )
    await updates(user, "scroll a screen", [partial(bar.triggerAction, step)] * 30, 0.04)


async def write(user):
    editor = user.session.controllers.memo.pane.editor
    lines = editor.lines
    editor.select((next(at for at in range(len(lines) // 2, len(lines)) if len(lines[at].parts) > 1), 2))
    editor.setFocus()
    await asyncio.sleep(PAUSE)
    keys = [*[Qt.Key.Key_A] * 7, *[Qt.Key.Key_Backspace] * 7] * 6
    await updates(user, "type", pressing(keys), 0.06)


async def review(user):
    async def show():
        user.window.set_panel_wanted(True)
        user.navigator.panel.show_review()

    await opening(user, "open Review", show)
    await updates(user, "go to the next claim", pressing([Qt.Key.Key_J] * 15), 0.1)
    await updates(user, "decide and go on", pressing([Qt.Key.Key_A, Qt.Key.Key_J] * 15), 0.1)


async def listing(user, project_id):
    """Open a project, as far as its list of conversations. Its sources are counted meanwhile."""
    project = user.session.controllers.project
    user.session.tasks.start(project.open(project_id))
    await until(lambda: user.navigator.open_id == project_id and project.page.conversations.rows)


async def sit(kind, entry_id, *acts):
    async with opened_window() as user:
        user.window.resize(1440, 870)
        await asyncio.sleep(PAUSE)
        opener = partial(listing, user) if kind == "listing" else user.session.controllers.kinds[kind].open
        open_entry = partial(opener, entry_id)
        await opening(user, "open, first", open_entry)
        user.navigator.begin_new()
        await asyncio.sleep(0.3)
        await opening(user, "open, again", open_entry)
        for act in acts:
            await {"scroll": scroll, "write": write, "review": review}[act](user)


if __name__ == "__main__":
    run_as_the_app(partial(sit, *sys.argv[1:]))
