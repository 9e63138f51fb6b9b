"""Each feature through the whole window, at the usual size and at ten times that: `features [1] [10]`.

A time runs from the user's last act until the outcome has been painted. Beside it stand the CPU time of
the window's process, and the longest that the window was held up meanwhile.
"""

import asyncio
import sys
import time
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtWidgets import QFileDialog

from desktop_app.model.cited_text import CitedAnswer
from desktop_app.model.watch import Every
from desktop_app.system.folders import data_folder
from desktop_app.system.settings import Capture
from desktop_app.ui.widgets.find_bar import FindBar
from tests.benchmarks._timing import Heartbeat
from tests.benchmarks.commands import write_quotes
from tests.benchmarks.library import Writer, add_conversations, build_library
from tests.benchmarks.window import run_with_stand_in
from tests.support import chat
from tests.support.pages import pdf_document
from tests.support.research import change_settings, opened
from tests.support.waiting import until
from tests.support.window import named, opened_window

PATIENCE = 300


@asynccontextmanager
async def timed(user, name):
    await asyncio.sleep(0.3)
    beat, began, cpu = Heartbeat(user.window), time.perf_counter(), time.process_time()
    yield
    user.window.repaint()
    wall, cpu = (time.perf_counter() - began) * 1000, (time.process_time() - cpu) * 1000
    await asyncio.sleep(0.01)
    print(f"{name:<48}{wall:7,.0f} ms, {cpu:5,.0f} of CPU; held up at most {max(beat.gaps):.0f} ms")
    beat.deleteLater()


def start(user, command_id):
    user.session.controllers.commands[command_id].start(user.session.tasks)


async def pick_and_wait(user, name, path, is_done):
    await user.dialog(QFileDialog)
    async with timed(user, name):
        await user.pick_file(path)
        await until(is_done, PATIENCE)


async def attaching(user, folder, scale):
    user.navigator.begin_new()
    writer, pages = Writer(seed=4), 10 * scale

    def page():
        return "\n".join(" ".join(writer.chance.choices(writer.english[:1999], k=9)) for _ in range(40))

    (folder / "a.pdf").write_bytes(pdf_document(*(page() for _ in range(pages))))
    (folder / "a.csv").write_text("Plant,Output\n" + "".join(f"P{n},{n}\n" for n in range(1000 * scale)))
    for name, what in (("a.pdf", f"{pages} PDF pages"), ("a.csv", f"{1000 * scale:,} CSV rows")):
        async with timed(user, f"Attach {what}"):
            await user.session.controllers.composer.attach([folder / name])
    user.session.controllers.composer.draft.documents.clear()
    user.session.controllers.composer.draft.options = None


async def finding_and_exporting(user, folder, scale):
    turns = 20 * scale
    (conversation_id,) = add_conversations(data_folder(), [Writer(seed=scale).conversation(turns)])
    async with timed(user, f"Open {turns} turns, from the library"):
        await user.navigator.open(conversation_id)
    user.navigator.transcript.open_find()
    bar = user.navigator.transcript.findChild(FindBar)
    async with timed(user, f"Find in {turns} turns"):
        bar.field.setText("%")
        await until(lambda: any(" of " in each for each in chat.labels(bar)))
    for suffix in (".docx", ".pdf", ".zip"):
        start(user, "entry.export")
        dialog, path = await user.dialog(), folder / f"export{suffix}"
        named(dialog, "Format").choose(suffix)
        await user.click("Export…", dialog)
        await pick_and_wait(user, f"Export {turns} turns as {suffix}", path, path.exists)


async def checking_a_table(user, folder, scale):
    rows = 100 * scale
    write_quotes(folder, rows)
    start(user, "quotes.check")
    done = f"{rows:,} of {rows:,} rows"
    await pick_and_wait(user, f"Check {rows:,} quotes", folder / "quotes.csv", lambda: user.can_see(done))
    (await user.dialog()).reject()


async def reading_again(user, folder, scale):
    change_settings(user.research, capture=Capture.ALWAYS)
    user.navigator.begin_new()
    turn = await user.ask(f"prose {5 * scale} 0")
    change_settings(user.research, capture=Capture.NEVER)
    text = CitedAnswer(user.conversation, turn)
    claims = user.research.opinions.lacking(text)
    async with timed(user, f"Second opinions on {len(claims)} claims"):
        await user.research.opinions.ask(text, claims)
    async with timed(user, f"Open Review of {len(text.claims)} claims"):
        user.session.controllers.review.review(text)


async def watching(user, folder, scale):
    user.navigator.begin_new()
    turn = await user.ask(f"prose {5 * scale} 0")
    watch = await user.research.watches.add(CitedAnswer(user.conversation, turn), Every.WEEK, 50)
    async with timed(user, f"Run a watch on {20 * scale} claims"):
        await user.research.watches.run(watch, early=True)
    async with timed(user, "Open the watches"):
        start(user, "watch.list")


async def backing_up(user, folder, scale):
    size = 200 * scale
    build_library(folder / "other", size)
    async with opened(folder / "other") as other:
        await other.maintenance.back_up(folder / "other.db")
    user.window.banners.clear("restored")
    start(user, "library.restore")
    await pick_and_wait(
        user,
        f"Restore {size:,} conversations",
        folder / "other.db",
        lambda: user.can_see(f"{size:,} conversations"),
    )
    start(user, "library.back_up")
    await pick_and_wait(user, "Back up the library then", folder / "ours.db", (folder / "ours.db").exists)


async def run():
    async with opened_window() as user:
        user.window.resize(1440, 870)
        change_settings(user.research, capture=Capture.NEVER, browser=Capture.NEVER, opinions=False)
        for scale in map(int, sys.argv[1:] or (1, 10)):
            for measure in (
                finding_and_exporting,
                reading_again,
                watching,
                attaching,
                checking_a_table,
                backing_up,
            ):
                with TemporaryDirectory() as folder:
                    await measure(user, Path(folder), scale)


if __name__ == "__main__":
    run_with_stand_in(run)
