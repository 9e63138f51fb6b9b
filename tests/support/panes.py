"""One pane of the window by itself, on a library of its own."""

from contextlib import asynccontextmanager

from desktop_app.system.tasks import Tasks
from desktop_app.ui.batch.pane import BatchPane
from desktop_app.ui.compare.pane import ComparePane
from desktop_app.ui.dialogs.monthly_limit import go_over_limit
from desktop_app.ui.wiring.controllers import batch_parts
from tests.support.research import opened


@asynccontextmanager
async def pane_on(kind, home, stand_in=None):
    async with opened(home, stand_in, go_over_limit=lambda warning: go_over_limit(pane, warning)) as research:
        tasks = Tasks(research.troubles.append)
        pane = kind(research, tasks)
        pane.resize(780, 590)
        pane.show()
        try:
            yield research, pane
        finally:
            pane.hide()
            await tasks.close()


def batch_pane(research, tasks):
    return BatchPane(batch_parts(research), tasks)


def compare_pane(research, tasks):
    return ComparePane(research.again, research.asking, research.events, tasks)
