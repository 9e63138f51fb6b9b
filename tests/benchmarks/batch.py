"""A batch against a stand-in that answers at once, with its grid on screen. Run it under a display."""

import asyncio
import multiprocessing
import os
import random
import statistics
import tempfile
import time
from pathlib import Path

import qasync
from PySide6.QtWidgets import QApplication

from desktop_app.model.comparison import compare
from desktop_app.model.table.columns import read_column, read_request
from desktop_app.ui.theme import apply_theme
from tests.support.batches import begin, ended
from tests.support.blocks import cite, conversation_of, result, results, text, use
from tests.support.panes import batch_pane, pane_on
from tests.support.service import Message, Service, question_in
from tests.support.tables import filling

ROWS, LARGEST = 1_000, 10_000
COLUMNS = [read_column(f"Fact {at}:{kind}") for at, kind in enumerate(("text", "money") * 5)]
VALUES = {each.name: "€362m" if each.type == "money" else "Aldous Wren" for each in COLUMNS}
TICK = 0.005
chance = random.Random(3)
WORDS = ["".join(chance.choices("etaoinshrdlucm", k=chance.randint(2, 9))) for _ in range(3_000)]


def sentence(length=18):
    return " ".join(chance.choices(WORDS, k=length)).capitalize() + f" by {chance.randint(2, 99)}%. "


def answer(params):
    """Ten results and three cited sentences."""
    urls = [f"https://site{chance.randrange(10**6)}.example/" for _ in range(10)]
    found = results(*(result(url, sentence(6)) for url in urls))
    claims = [text(sentence(), cite(url, sentence())) for url in urls[:3]]
    return Message([use("auditor"), found, *claims], delta_size=40)


def answer_or_cells(params):
    return filling(VALUES)(params) if read_request(question_in(params)) else answer(params)


def serve(pipe):
    with Service() as service:
        service.responder = answer_or_cells
        pipe.send((service.url, service.key))
        pipe.recv()


async def timed(name, work):
    """Prints how long `work` took, and how long the window had to wait meanwhile."""
    delays, start, task = [], time.perf_counter(), asyncio.ensure_future(work)
    while not task.done():
        before = time.perf_counter()
        await asyncio.wait([task], timeout=TICK)
        delays.append(1000 * max(0, time.perf_counter() - before - TICK))
    waits = f"p99 {statistics.quantiles(delays, n=100)[98]:.0f} ms, " if len(delays) > 100 else ""
    print(f"{name}: {time.perf_counter() - start:.3f} s; window held up {waits}at most {max(delays):.0f} ms")
    return task.result()


async def shown(pane, batch_id):
    await pane.show_batch(batch_id)
    pane.repaint()


def scroll(grid):
    start, bar = time.process_time(), grid.verticalScrollBar()
    for page in range(100):
        bar.setValue(page * bar.pageStep() % bar.maximum())
        grid.viewport().repaint()
    print(f"Scroll a page: {10 * (time.process_time() - start):.1f} ms")


async def measure(folder):
    async with pane_on(batch_pane, folder) as (research, pane):
        for queued in (False, True):
            await pane.show_batch(batch_id := await begin(research, ROWS, queued=queued))
            batch = await timed(f"{ROWS:,} rows {'queued' if queued else 'now'}", ended(research, batch_id))
            assert batch.progress.answered == ROWS
        await timed(
            f"Export {ROWS:,} rows", research.batches.export(batch_id, folder / "a.xlsx", overwrite=True)
        )
        largest = await begin(research, LARGEST, cap_usd=0.001)
        await timed(f"Open {LARGEST:,} waiting rows", shown(pane, largest))
        await timed(f"Open {ROWS:,} answered rows", shown(pane, batch_id))
        scroll(pane.grid)
        table = await begin(research, ROWS, columns=COLUMNS)
        await timed(f"{ROWS:,} rows of {len(COLUMNS)} columns", ended(research, table))
        for opening in ("first", "again"):
            await shown(pane, batch_id)
            await timed(f"Open that table, {opening}", shown(pane, table))
        scroll(pane.table.grid)
        await timed(f"Delete {ROWS:,} rows", research.batches.delete(batch_id))


def compare_answers(figures):
    old, new = (conversation_of([text(sentence()) for _ in range(figures)]) for _ in range(2))
    start = time.perf_counter()
    compare(old.tip, old.answer(old.tip), new.tip, new.answer(new.tip))
    print(f"Compare answers of {figures:,} figures each: {time.perf_counter() - start:.3f} s")


def main():
    ours, theirs = multiprocessing.Pipe()
    multiprocessing.get_context("spawn").Process(target=serve, args=(theirs,), daemon=True).start()
    os.environ["ANTHROPIC_BASE_URL"], os.environ["ANTHROPIC_API_KEY"] = ours.recv()
    app = QApplication([])
    apply_theme(app, "light")
    with tempfile.TemporaryDirectory() as folder, qasync.QEventLoop(app) as loop:
        asyncio.set_event_loop(loop)
        loop.run_until_complete(measure(Path(folder)))
    for figures in (30, 1_000):
        compare_answers(figures)


if __name__ == "__main__":
    main()
