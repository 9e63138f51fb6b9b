"""How long the side panel holds up the window: `python -m tests.benchmarks.reader`.

Pages are already read, as they are once a quote has been checked, so this times the panel alone: from
the call that a click makes until the panel has been laid out and painted. Times are the CPU time of
the window's thread.
"""

import asyncio
import random
import re
import statistics
import time
from contextlib import aclosing, suppress
from functools import partial

from desktop_app.evidence.reading import read_page
from desktop_app.model.checks import Check, Finding, Unreadable, Verdict
from desktop_app.model.turn import Status
from desktop_app.text.markdown.parse import parse
from desktop_app.text.markdown.piece import Piece
from tests.benchmarks._timing import run_as_the_app
from tests.benchmarks.evidence import quote_pages
from tests.support.blocks import cite, conversation_of, result, results, text, use
from tests.support.corpus import CORPUS
from tests.support.pages import pdf_file
from tests.support.waiting import until
from tests.ui.panel.desk import REPORT, Desk, Files, filing, highlight_in_sight, page_of, settle

RUNS = 15
WORD = re.compile(r"\w")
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
    median, p99 = statistics.median(times), sorted(times)[round(0.99 * (len(times) - 1))]
    print(f"{name:<52}median {median:5.1f} ms   p99 {p99:5.1f} ms   worst {max(times):5.1f} ms")


async def reading(name, *pages):
    """Click on a passage of each page in turn, and then scroll from it."""
    desk, chance = Desk(size=(420, 800)), random.Random(1)
    pages = pages * max(1, RUNS // len(pages))
    desk.show(conversation_of([text("A claim.", cite(REPORT)) for _ in pages]))
    await asyncio.sleep(1)  # Nobody clicks sooner.
    clicks, screens, sideways = [], [], []
    for citation, page in zip(desk.citations, pages, strict=True):
        start = WORD.search(page.text, chance.randrange(len(page.text) // 2)).start()
        finding = Finding(Verdict.FOUND, spans=((start, start + 1),))
        desk.turn.checks[citation.key] = Check(finding, desk.store.keep(page))
        clicks.append(await timed(partial(desk.panel.show_citation, desk.text, citation)))
        view = desk.panel.source.reader.text
        assert highlight_in_sight(view)
        screens += [await timed(partial(turn_screen, view.verticalScrollBar())) for _ in range(6)]
        if bar := view.table_bars.bar_at(view.height() // 2):
            sideways.append(await timed(partial(turn_screen, bar)))
    report(f"Click to highlight: {name}", clicks)
    report("  a screen of scrolling", screens)
    if sideways:
        report("  a screen sideways", sideways)
    desk.panel.hide()


def turn_screen(bar):
    bar.triggerAction(bar.SliderAction.SliderPageStepAdd)


def real_pages():
    """The web pages of the corpus that have text."""
    for _, file, _ in quote_pages():
        with suppress(Unreadable):
            if len((page := read_page(file).page).text) > 200 and not page.pdf_page_starts:
                yield page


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


async def main():
    parse([Piece("The chat has loaded the parser by the time there is a marker to click.")])
    for name, make in PAGES.items():
        await reading(name, make())
    if CORPUS:
        await reading("real pages", *real_pages())
    await pdf_pages()
    for turns in (2, 200):
        await streaming(turns)


if __name__ == "__main__":
    run_as_the_app(main)
