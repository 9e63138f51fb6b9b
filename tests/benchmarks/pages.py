"""The time from the end of an answer to its last verdict, and to its last picture.

    python -m tests.benchmarks.pages [PAGES...]

Every page is on a loopback host of its own, as an answer's pages are on many sites, and the whole answer
arrives at once, so that nothing is fetched before its end.
"""

import asyncio
import json
import os
import sys
import tempfile
import threading
import time
from contextlib import ExitStack
from pathlib import Path

from desktop_app.evidence.browser.installed import find_browser
from desktop_app.model.checks import Verdict
from desktop_app.model.conversation import Conversation
from tests.support.blocks import cite, text
from tests.support.browser import scripted
from tests.support.pages import PageServer, html_page
from tests.support.research import change_settings, opened, start
from tests.support.service import Message, Service
from tests.support.streams import searched

FILLER = ["The harbour office publishes its timetable of sailings every spring and autumn. " * 8] * 40


class Site(PageServer):
    poll_seconds = 2  # A hundred servers that polled often would use more time than the app.

    def __init__(self, host):
        self.host = host
        super().__init__()

    def __exit__(self, *_):
        threading.Thread(target=super().__exit__, daemon=True).start()


def serve(stack, number, needs_scripts):
    host = f"127.0.1.{number + 1}" if sys.platform == "linux" else PageServer.host
    site = stack.enter_context(Site(host))
    quote = f"Revenue in region {number} rose by 8% over the year."
    body = scripted(f"say({json.dumps(quote)})") if needs_scripts else html_page(*FILLER, quote)
    return host, site.add("/", body), quote


async def measure(label, count, *, browser, scripted_every=0):
    with ExitStack() as stack:
        service = stack.enter_context(Service())
        os.environ.update(ANTHROPIC_BASE_URL=service.url, ANTHROPIC_API_KEY=service.key)
        pages = [serve(stack, n, scripted_every and n % scripted_every == 0) for n in range(count)]
        claims = [text(f"{quote} ", cite(url, quote)) for _, url, quote in pages]
        service.reply(Message([*searched(*(url for _, url, _ in pages)), *claims]))
        home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        async with opened(home, browser=browser, opinions=False) as research:
            change_settings(research, trusted_hosts=tuple(host for host, _, _ in pages))
            _, turn = await start(research, Conversation(capture=True))
            await research.asking.finished(turn)
            ended = time.perf_counter()
            await research.checks.finished(turn)
            verdicts = time.perf_counter() - ended
            await research.pictures_taken()
            pictures = time.perf_counter() - ended
    found = sum(check.finding.verdict is Verdict.FOUND for check in turn.checks.values())
    taken = sum(check.picture is not None for check in turn.checks.values())
    print(f"{count:4} pages, {label:28}{found:4} found in {verdicts:5.1f} s", end=",")
    print(f"{taken:4} pictures in {pictures:5.1f} s")


async def main(counts):
    for count in counts:
        await measure("no browser", count, browser=False)
        if find_browser():
            await measure("browser allowed", count, browser=True)
            await measure("one in five needs scripts", count, browser=True, scripted_every=5)


if __name__ == "__main__":
    asyncio.run(main([int(each) for each in sys.argv[1:]] or [10, 100]))
