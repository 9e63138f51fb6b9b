"""How long the side panel holds up the window: `python -m tests.benchmarks.reader`.

Pages are already read, as they are once a quote has been checked, so this times the panel alone: from
the call that a click makes until the panel has been laid out and painted. Times are the CPU time of
the window's thread.
"""

import asyncio
import os
import random
import statistics
import time
from contextlib import aclosing

import qasync
from PySide6.QtWidgets import QApplication

from desktop_app.model.checks import Check, Finding, Verdict
from desktop_app.model.turn import Status
from desktop_app.text.markdown.parse import parse
from desktop_app.text.markdown.piece import Piece
from desktop_app.ui.theme import apply_theme
from tests.support.blocks import cite, conversation_of, result, results, text, use
from tests.support.pages import pdf_file
from tests.support.waiting import until
from tests.ui.panel.desk import REPORT, Desk, Files, filing, highlight_in_sight, page_of, press, settle

RUNS = 15
SENTENCE = "p Deliveries rose for the third quarter in a row, led by two utility projects’ orders. "
PAGES = {
    "article, 12 kB": lambda: page_of(*[SENTENCE + SENTENCE[2:] * 3] * 35),
    "prose, 10 MB": lambda: page_of(*[SENTENCE + SENTENCE[2:] * 7] * 15_000),
    "tables of 6 columns, 10 MB": lambda: filing(180_000),
    "tables of 30 columns, 10 MB": lambda: filing(45_000, 30),
    "one line, 10 MB": lambda: page_of(SENTENCE * 120_000),
    "Chinese, 3 million characters": lambda: page_of(
        *["p " + "储能电池的毛利率在本季度上升。" * 20] * 10_000
    ),
}


async def timed(action):
    started = time.thread_time()
    action()
    await settle()
    return (time.thread_time() - started) * 1000


def report(name, times):
    print(f"{name:<58}median {statistics.median(times):6.1f} ms   worst {max(times):6.1f} ms")


async def reading(name, page):
    desk, chance = Desk(size=(420, 800)), random.Random(1)
    desk.show(conversation_of([text("A claim.", cite(REPORT)) for _ in range(RUNS)]))
    await asyncio.sleep(1)  # Nobody clicks sooner.
    clicks = []
    for citation in desk.citations:
        start = chance.randrange(len(page.text) - 100)
        finding = Finding(Verdict.FOUND, spans=((start, start + 5),))
        desk.turn.checks[citation.key] = Check(finding, desk.store.keep(page))
        clicks.append(await timed(lambda citation=citation: desk.panel.show_citation(desk.text, citation)))
        assert highlight_in_sight(desk.panel.source.reader.text)
    report(f"Click to highlight: {name}", clicks)

    bar = desk.panel.source.reader.text.verticalScrollBar()
    step = bar.SliderAction.SliderPageStepSub
    report("  a screen of scrolling", [await timed(lambda: bar.triggerAction(step)) for _ in range(RUNS)])
    desk.panel.hide()


async def pdf_pages():
    """Here the real worker process reads and renders, and the wait for it is given in wall time."""
    files = Files()
    desk = Desk(files, size=(420, 800))
    file = pdf_file(
        *(f"Sheet {n} opens here.\n" + "Deliveries rose for a third quarter.\n" * 40 for n in range(500))
    )
    async with aclosing(files.checker):
        reader = await desk.cite_file(file, "A claim.", "Sheet 400 opens here.")
        await until(lambda: not reader.pdf_pages.picture.pixmap().isNull())
        held, waited = [], []
        for _ in range(RUNS):
            shown, cpu, wall = (
                reader.pdf_pages.picture.pixmap().cacheKey(),
                time.thread_time(),
                time.perf_counter(),
            )
            desk.buttons()["Next page"].click()
            await until(lambda shown=shown: reader.pdf_pages.picture.pixmap().cacheKey() != shown)
            await settle()
            held.append((time.thread_time() - cpu) * 1000)
            waited.append((time.perf_counter() - wall) * 1000)
    report("Turning a page of a 500-page PDF", held)
    report("  until it is seen (wall time)", waited)
    desk.panel.hide()


async def streaming(turns):
    """A turn with 8 searches and 40 claims, which also cites the first turn's result."""
    blocks = []
    for search in range(8):
        found = (result(f"{REPORT}/{search}/{number}") for number in range(10))
        blocks += [use(f"query {search}", str(search)), results(*found, use_id=str(search))]
    claims = [text(f"Claim {n}.", cite(f"{REPORT}/{n % 8}/{n % 10}")) for n in range(40)]
    earlier = [[use("first"), results(result(REPORT))], *[blocks] * (turns - 2)]
    desk = Desk(size=(420, 800))
    desk.show(
        conversation_of(*earlier, [*blocks, *claims, text("So", cite(REPORT))], status=Status.ANSWERING)
    )

    def add_word():
        desk.turn.blocks[-1]["text"] += " on"
        desk.turn.revision += 1
        desk.panel.show_text(desk.text)

    for name, show in (("Searches", desk.panel.show_searches), ("Review", desk.panel.show_review)):
        await timed(show)
        report(f"{name} tab, one update at turn {turns}", [await timed(add_word) for _ in range(RUNS)])
    desk.panel.hide()


async def reviewing(count):
    desk = Desk()
    words = "Deliveries of storage cells to site {} rose for the third quarter in a row, led by utilities. "
    desk.show(conversation_of([text(words.format(n), cite(REPORT, words.format(n))) for n in range(count)]))
    assert len(desk.text.claims) == count
    await timed(desk.panel.review.ensurePolished)
    report(f"Review of {count} claims, opening", [await timed(desk.panel.show_review)])
    steps, decisions = [], []
    for _ in range(RUNS):
        decisions.append(await timed(lambda: press("a")))
        steps.append(await timed(lambda: press("j")))
    report(f"Review of {count} claims, a decision", decisions)
    report(f"Review of {count} claims, the next claim", steps)
    desk.panel.hide()


async def main():
    parse([Piece("The chat has loaded the parser by the time there is a marker to click.")])
    for name, make in PAGES.items():
        await reading(name, make())
    await pdf_pages()
    for turns in (2, 200):
        await streaming(turns)
    for count in (20, 500):
        await reviewing(count)


if __name__ == "__main__":
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    app = QApplication([])
    apply_theme(app, "light")
    with qasync.QEventLoop(app) as loop:
        loop.run_until_complete(main())
