"""The whole window, asking a stand-in that runs in another process and whose pages are really checked.

`--quick` stops at 20 turns, and leaves out the sitting of 500 questions.
"""

import asyncio
import multiprocessing
import os
import statistics
import sys
import tempfile
import time
from contextlib import contextmanager
from functools import partial
from itertools import count

import psutil
from PySide6.QtWidgets import QTextEdit

from desktop_app.demo.opinions import claims_in
from desktop_app.system.settings import Capture
from desktop_app.ui.chat.marker_styles import claim_looks
from tests.benchmarks._timing import Heartbeat, run_as_the_app
from tests.benchmarks.transcript import prose, sentence, table
from tests.support import chat
from tests.support.blocks import cite, result, results, text, use
from tests.support.pages import PageServer, html_page
from tests.support.research import change_settings, stored
from tests.support.service import Message, Service, question_in, views
from tests.support.waiting import until
from tests.support.window import opened_window

PAGES = 10
IS_QUICK = "--quick" in sys.argv


def opine(params):
    claims = claims_in(question_in(params))
    return views(*((number, "supports", passages[0]) for number, _, passages in claims))


def serve(pipe):
    """A question such as `table 300 1000` names the answer's shape, its size and its deltas a second."""
    with Service() as service, PageServer() as site:
        quotes = {}
        for number in range(PAGES):
            paragraphs = [sentence(60) for _ in range(150)]
            quotes[site.add(f"/{number}", html_page(*paragraphs))] = paragraphs[75][:150] + "..."
        addresses, numbers = list(quotes), count()

        def respond(params):
            shape, size, rate = question_in(params).split()
            use_id = f"srvtoolu_{next(numbers)}"
            blocks = [use("a query", use_id), results(*map(result, addresses), use_id=use_id)]
            for block in {"prose": prose, "table": table}[shape](int(size)):
                if block["type"] == "text":
                    url = addresses[next(numbers) % PAGES]
                    blocks.append(text(block["text"], *[cite(url, quotes[url])] * ("citations" in block)))
            service.requests.clear()
            service.accepted.clear()
            return Message(blocks, pace=1 / int(rate) if int(rate) else 0)

        service.responder, service.opine = respond, opine
        pipe.send((service.url, service.key))
        pipe.recv()


async def stream(user, name, question):
    """From Enter until the last page is checked."""
    beat = Heartbeat(user.window)
    await user.research.settled(await user.send(question))
    await asyncio.sleep(0.2)
    p99, work = (
        statistics.quantiles(each, n=100, method="inclusive")[98] for each in (beat.updates, beat.work)
    )
    print(
        f"{name}: update p50 {statistics.median(beat.updates):.1f} ms, p99 {p99:.1f} ms ({work:.1f} of CPU); "
        f"longest stall {max(beat.gaps):.0f} ms"
    )
    beat.deleteLater()


async def share_of_a_core(user, name, question):
    turn = await user.send(question)
    cpu, wall = time.process_time(), time.perf_counter()
    await user.research.settled(turn)
    print(f"{name}: {(time.process_time() - cpu) / (time.perf_counter() - wall):.0%} of a core")


async def share_without_checks(user, name, question):
    change_settings(user.research, capture=Capture.NEVER)
    await share_of_a_core(user, name, question)
    change_settings(user.research, capture=Capture.ALWAYS)


@contextmanager
def timed(user, times):
    start, cpu = time.perf_counter(), time.process_time()
    yield
    user.window.repaint()
    times.append((time.perf_counter() - start, time.process_time() - cpu))


def report(name, times):
    wall, cpu = ([seconds * 1000 for seconds in each] for each in zip(*times, strict=True))
    median, work = statistics.median(wall), statistics.median(cpu)
    print(f"{name}: median {median:.0f} ms ({work:.0f} of CPU), worst {max(wall):.0f} ms")


async def opening(user, name):
    times, conversation_id = [], user.conversation.id
    for _ in range(5):
        user.navigator.begin_new()
        await asyncio.sleep(0.3)
        with timed(user, times):
            await user.navigator.open(conversation_id)
    report(name, times)


async def opening_afresh(user, name):
    """Nothing that was derived from the answer is kept from one opening to the next."""
    times, conversation = [], user.conversation
    for _ in range(5):
        user.navigator.begin_new()
        await asyncio.sleep(0.3)
        with timed(user, times):
            user.navigator.show(await stored(user.research, conversation))
    report(name, times)


async def last_checks(user):
    """Time how long after its last page has arrived an answer of 20 claims shows every check."""
    times, arrivals, get = [], [], user.research.pages.get

    async def get_and_note(*arguments):
        got = await get(*arguments)
        arrivals.append((time.perf_counter(), time.process_time()))
        return got

    def shows_every_check(turn):
        shown = chat.answer_text(user.window, turn)
        return len(turn.checks) == 20 and shown.page.looks == claim_looks(shown.cited)

    user.research.pages.get = get_and_note
    for _ in range(3):
        user.navigator.begin_new()
        turn = await user.send("prose 5 0")
        await until(partial(shows_every_check, turn))
        user.window.repaint()
        wall, cpu = arrivals[-1]
        times.append((time.perf_counter() - wall, time.process_time() - cpu))
        await user.settled(turn)
    del user.research.pages.get
    report("From the last page to every check of 20 claims", times)


async def clicking(user):
    times, turn = [], user.conversation.tip
    await asyncio.sleep(1)
    for citation in user.conversation.answer(turn).citations[:PAGES]:
        passage = turn.checks[citation.key].finding.passage
        with timed(user, times):
            user.navigator.transcript.citation_activated.emit(turn, citation)
            view = await until(lambda: user.navigator.panel.findChild(QTextEdit))
            await until(lambda: any(each.cursor.selectedText() == passage for each in view.extraSelections()))  # noqa: B023
    report("Click to highlight", times)


async def stop_once(user, times):
    turn = await user.send("prose 40 100")
    await until(lambda: len(turn.blocks) > 12)
    view = (await until(lambda: chat.answer_text(user.window, turn))).parent()
    with timed(user, times):
        user.window.composer.send.click()
        await until(lambda: any("was stopped" in each for each in chat.labels(view)))


async def stopping(user):
    times = []
    for _ in range(5):
        await stop_once(user, times)
    report("Stop", times)


async def streams(user, place):
    for measure, name, question in (
        (share_without_checks, "100 deltas/s of prose, pages not downloaded", "prose 10 100"),
        (share_of_a_core, "100 deltas/s of prose", "prose 10 100"),
        (stream, "100 deltas/s of prose", "prose 10 100"),
        (stream, "1,000 deltas/s of prose", "prose 40 1000"),
        (stream, "1,000 deltas/s of a 300-row table", "table 300 1000"),
    ):
        if place == 1:
            user.navigator.begin_new()
        await measure(user, f"{name}, turn {place}", question)


async def fill_to(user, turns):
    change_settings(user.research, capture=Capture.NEVER)  # Or the five requests a second would set the pace.
    while len(user.conversation.turns) < turns - 1:
        await user.ask("prose 4 0")
    change_settings(user.research, capture=Capture.ALWAYS)
    await user.ask("prose 4 0")


async def sitting(user):
    sizes = []
    for number in range(1, 501):
        change_settings(user.research, capture=Capture.NEVER if number % 25 else Capture.ALWAYS)
        user.navigator.begin_new()
        await user.click_marker(await user.ask("prose 4 0"))
        if number % 100 == 0:
            sizes.append(f"{psutil.Process().memory_full_info().pss / 1e6:.0f}")
    print(f"Memory after each 100 of 500 questions: {', '.join(sizes)} MB")


async def run():
    async with opened_window() as user:
        user.window.resize(1440, 870)
        change_settings(user.research, capture=Capture.ALWAYS, browser=Capture.NEVER)
        await stream(user, "The first question after a start", "prose 4 100")
        await streams(user, 1)
        await opening_afresh(user, "Open a 300-row table")
        await last_checks(user)
        user.navigator.begin_new()
        for turns in (20,) if IS_QUICK else (20, 200):
            await fill_to(user, turns)
            await opening(user, f"Open {turns} turns")
        await clicking(user)
        await stopping(user)
        if not IS_QUICK:
            await streams(user, 200)
            await sitting(user)


def run_with_stand_in(measure, serve=serve):
    """Run a coroutine function as the app would, with a library and a stand-in of its own."""
    ours, theirs = multiprocessing.Pipe()
    server = multiprocessing.get_context("spawn").Process(target=serve, args=(theirs,), daemon=True)
    server.start()
    os.environ["ANTHROPIC_BASE_URL"], os.environ["ANTHROPIC_API_KEY"] = ours.recv()
    os.environ["QUOTETRAIL_TRUSTED_HOSTS"] = PageServer.host
    with tempfile.TemporaryDirectory() as home:
        os.environ["QUOTETRAIL_HOME"] = home
        run_as_the_app(measure)


if __name__ == "__main__":
    run_with_stand_in(run)
