"""A research run through the command and the window: `runs [1] [10]`.

The usual run has 4 sections of 20 claims. A plan can have 20 sections at most, so ten times that is 20 of 40.
The stand-in streams 1,000 deltas a second, and each section's pages are downloaded and checked. One site gets
five requests a second, which sets the wall time, so the figures that count are in CPU time.
"""

import asyncio
import json
import statistics
import subprocess
import sys
import time
from functools import partial
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from desktop_app.demo.from_passages import citation_of, passages_in
from desktop_app.demo.service.transcript import user_texts
from desktop_app.model.conversation import RUN
from desktop_app.model.runs.plan import RunTerms, Section
from desktop_app.system.settings import Capture
from tests.benchmarks._sitting import opening
from tests.benchmarks._timing import Heartbeat
from tests.benchmarks.audit import cpu_of_children, sentence
from tests.benchmarks.window import opine, run_with_stand_in
from tests.support.blocks import cite, result, results, text, use
from tests.support.commands import QUOTETRAIL
from tests.support.pages import PageServer, html_page
from tests.support.research import change_settings
from tests.support.service import Message, Service
from tests.support.window import opened_window

SIZES = {1: (4, 20), 10: (20, 40)}
"""The sections of a run, and the claims of each."""
BRIEF, CAP, PAGES_PER_SECTION = "Should we lend to Zephyrine Mills?", 500, 4


def serve(pipe):
    """A section's title, such as `Part 3 with 20 claims`, says how much it finds."""
    with Service() as service, PageServer() as site:
        numbers = count()

        def section(title):
            number, claims = next(numbers), int(title.split()[-2])
            pages = [[sentence() for _ in range(60)] for _ in range(PAGES_PER_SECTION)]
            urls = [site.add(f"/{number}/{at}", html_page(*page)) for at, page in enumerate(pages)]
            blocks = [
                use(title, f"srvtoolu_{number}"),
                results(*map(result, urls), use_id=f"srvtoolu_{number}"),
            ]
            for line, page in (divmod(at, PAGES_PER_SECTION) for at in range(claims)):
                blocks += [text("\n- "), text(pages[page][line], cite(urls[page], pages[page][line]))]
            return blocks

        def report(passages):
            blocks = [text("## Findings\n")]
            for index, passage in enumerate(passages):
                for at, sent in enumerate(passage["content"][:5]):
                    blocks += [text("\n- "), text(sent["text"], citation_of(passages, index, at, at + 1))]
            return blocks

        def respond(params):
            service.requests.clear()
            service.accepted.clear()
            passages, title = passages_in(params), user_texts(params)[0].partition("\n")[0]
            return Message(report(passages) if passages else section(title), pace=0.001)

        service.responder, service.opine = respond, opine
        pipe.send((service.url, service.key))
        pipe.recv()


def through_the_command(titles):
    with TemporaryDirectory() as folder:
        (plan := Path(folder, "plan.txt")).write_text("\n".join(titles), encoding="utf-8")
        options = ("--plan", plan, "--max-cost", str(CAP), "--capture", "--no-browser", "--json")
        began, cpu = time.perf_counter(), cpu_of_children()
        outcome = subprocess.run([*QUOTETRAIL, "research", BRIEF, *options], capture_output=True, check=True)
    wall, cpu, cited = (
        time.perf_counter() - began,
        cpu_of_children() - cpu,
        json.loads(outcome.stdout)["citations"],
    )
    print(f"  {'the command':<22}{wall:.1f} s, {cpu:.1f} of CPU with the worker's; {len(cited)} citations")


async def through_the_window(user, titles):
    research, controllers = user.research, user.session.controllers
    run = await research.runs.add(RunTerms(brief=BRIEF, sections=tuple(map(Section, titles))), CAP)
    open_run = partial(controllers.kinds[RUN].open, run.id)
    await opening(user, "open the plan", open_run)
    beat, began, cpu = Heartbeat(user.window), time.perf_counter(), time.process_time()
    await research.runs.go_on(run.id)
    await research.jobs.finished(run.id)
    wall, cpu = time.perf_counter() - began, time.process_time() - cpu
    p99 = statistics.quantiles(beat.work, n=100, method="inclusive")[98]
    print(
        f"  {'the window':<22}{wall:.1f} s, {cpu:.1f} of CPU; "
        f"update p99 {p99:.1f} ms; longest {max(beat.stalls):.0f} ms"
    )
    beat.deleteLater()
    report = await research.runs.report(await research.runs.load(run.id))
    await opening(user, "open the report", partial(controllers.memo.open, report.id))
    await opening(user, "open the finished run", open_run)


async def run():
    async with opened_window() as user:
        user.window.resize(1440, 870)
        change_settings(user.research, capture=Capture.ALWAYS, browser=Capture.NEVER)
        for sections, claims in (SIZES[int(scale)] for scale in sys.argv[1:] or SIZES):
            print(f"A run of {sections} sections with {claims} claims each")
            titles = [f"Part {at + 1} with {claims} claims" for at in range(sections)]
            await through_the_window(user, titles)
            user.navigator.begin_new()
            await asyncio.to_thread(through_the_command, titles)


if __name__ == "__main__":
    run_with_stand_in(run, serve)
