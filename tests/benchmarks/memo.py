"""The memo's editor with 500 claims: opening it, and a keystroke. The figures are CPU time."""

import asyncio
import gc
import random
import statistics
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import qasync
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from desktop_app.model.memos.memo import CitedMemo
from desktop_app.model.sources import Source
from desktop_app.text.markdown.tree import Heading, Marker, Paragraph, Table, Text
from desktop_app.ui.memo.pane import MemoPane
from desktop_app.ui.theme import apply_theme
from tests.support.research import opened

WORDS = ["margin", "revenue", "rose", "fell", "quarter", "guidance", "supply", "the", "of", "in", "against"]
CLAIMS, KEYSTROKES, KEYS_A_SECOND = 500, 300, 30
chance = random.Random(7)


def sentence(length=14):
    return f"{' '.join(chance.choices(WORDS, k=length)).capitalize()} {chance.uniform(1, 99):.1f}%."


def prose(cited):
    for _ in range(CLAIMS // 20):
        yield Heading(2, (Text(sentence(3)),))
        for _ in range(4):
            yield Paragraph((*(part for _ in range(4) for part in (*cited(sentence()), Text(" "))),))
        rows = ((Text(f"Plant {row}"),) for row in range(2))
        header = ((Text("Plant"),), (Text("Revenue"),), (Text("Margin"),))
        yield Table(("left",) * 3, (header, *((name, cited("€104m"), cited("8%")) for name in rows)))


def one_table(cited):
    header = tuple((Text(name),) for name in ("Plant", "2022", "2023", "2024", "2025", "2026"))
    rows = (((Text(f"Plant {row}"),), *(cited(f"€{row}m") for _ in range(5))) for row in range(CLAIMS // 5))
    yield Table(("left",) * 6, (header, *rows))


async def written(folder, shape):
    async with opened(folder) as research:
        memo = await research.memos.create("Memo")

        def cited(words):
            url = f"https://site{chance.randrange(40)}.example/"
            claim = research.memos.cite(memo, Source(url, "A page", url), None, words)
            return Text(words, claim=claim), Marker(claim)

        research.memos.replace(memo, tuple(shape(cited)))
        return memo.id


async def shown(research, memo_id):
    memo = await research.memos.open(memo_id)
    text = CitedMemo(memo)
    pane = MemoPane(text, partial(research.memos.take, memo, text))
    pane.editor.edited.connect(partial(research.memos.edit, memo))
    research.events.annotated.subscribe(lambda _: pane.show_claims_soon())
    pane.resize(800, 800)
    pane.show()
    pane.repaint()
    return pane


async def measure(folder, shape):
    memo_id, small_id = await written(folder, shape), await written(folder, lambda _: ())
    async with opened(folder) as research:
        (await shown(research, small_id)).close()  # Fonts and icons are loaded once.
        began = time.process_time()
        pane = await shown(research, memo_id)
        opening, editor = time.process_time() - began, pane.editor
        await asyncio.sleep(0.5)
        at = next(
            at for at in range(len(editor.lines) // 2, len(editor.lines)) if len(editor.lines[at].parts) > 1
        )
        editor.select((at, 2))
        times, pauses = [], []
        for count in range(KEYSTROKES):
            began = time.thread_time()
            QTest.keyClick(editor, Qt.Key.Key_A if count % 20 < 10 else Qt.Key.Key_Backspace)
            editor.viewport().repaint()
            times.append(time.thread_time() - began)
            await asyncio.sleep(1 / KEYS_A_SECOND)
            pauses.append(time.thread_time() - began - times[-1])
        pane.close()
    median, p99 = (statistics.quantiles(times, n=100)[each] * 1000 for each in (49, 98))
    print(
        f"{shape.__name__}, {len(pane.text.cited_claims)} claims: opens in {opening * 1000:.0f} ms;"
        f" keystroke median {median:.1f} ms, p99 {p99:.1f} ms;"
        f" most work between two keys {max(pauses) * 1000:.0f} ms"
    )


def main():
    app = QApplication([])
    app.setQuitOnLastWindowClosed(False)
    apply_theme(app, "light")
    gc.disable()  # As in the app, which collects while it is idle.
    with qasync.QEventLoop(app) as loop, TemporaryDirectory() as folder:
        for shape in (prose, one_table):
            loop.run_until_complete(measure(Path(folder), shape))


if __name__ == "__main__":
    main()
