import asyncio
import os
import subprocess
import sys
import time

import psutil
import pytest

from desktop_app.evidence.checker import CitedQuote, PageChecker
from desktop_app.evidence.worker import Worker
from desktop_app.model.checks import FigureCheck, Place, Reason, Unreadable, Verdict
from tests.support.pages import html_file, pdf_file
from tests.support.waiting import until

pytestmark = pytest.mark.anyio

QUOTE = "Revenue rose 8% in the year."
REPORT = html_file(QUOTE, "The yard was busy.", "The year before, it had grown by 11%.")


@pytest.fixture(scope="module")
def checker():
    shared = PageChecker()
    shared.warm_up()
    yield shared
    asyncio.run(shared.aclose())


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


async def test_a_wrong_figure_an_absent_quote_and_a_refusal_are_three_states(checker):
    [wrong] = await checker.check_claim("Revenue rose 18%.", "", [CitedQuote(QUOTE, REPORT)])
    [absent] = await checker.check_claim("", "", [CitedQuote("Orders doubled overnight.", REPORT)])
    [refused] = await checker.check_claim("Revenue rose 18%.", "", [CitedQuote(QUOTE, Reason.BLOCKED)])
    assert (wrong.verdict, wrong.figures) == (Verdict.FOUND, (FigureCheck("18%", Place.MISSING, "8%"),))
    assert absent.verdict is Verdict.ABSENT
    assert (refused.verdict, refused.reason, refused.figures) == (Verdict.UNCHECKED, Reason.BLOCKED, ())


async def test_pages_that_word_a_warning_differently_give_one_that_is_true_of_both(checker):
    texts = ("It has 95 stores and 1,249 employees.", "It sells the Model 4.")
    cited = [CitedQuote(text, html_file(text)) for text in texts]
    first, _ = await checker.check_claim("It has 95 employees and sells the Model 3.", "", cited)
    assert first.missing_figures == ["95 employees", "Model 3"]


async def test_a_figure_is_in_the_passage_elsewhere_or_missing(checker):
    claim = "In 2025 growth went from 11% to 8%, a fall of 3 points."
    [finding] = await checker.check_claim(
        claim, "What happened in 2025?", [CitedQuote("Revenue ro...", REPORT)]
    )
    places = {check.figure: check.place for check in finding.figures}
    assert places == {"11%": Place.ELSEWHERE, "8%": Place.PASSAGE, "3": Place.MISSING}


async def test_a_filings_way_of_writing_raises_no_warning(checker):
    table = "<table><tr><td>Net loss<td>(1,200)</table>"
    page = html_file("(in millions)", table, "The rate rose 25 basis points.")
    [finding] = await checker.check_claim(
        "It lost $1.2bn; rates rose 0.25 points.", "", [CitedQuote("", page)]
    )
    assert finding.reason is Reason.EMPTY_QUOTE
    assert [check.place for check in finding.figures] == [Place.ELSEWHERE] * 2


async def test_figures_are_compared_with_every_cited_page(checker):
    cited = [CitedQuote(QUOTE, REPORT), CitedQuote("Costs fell 3%.", html_file("Costs fell 3%."))]
    first, second = await checker.check_claim("Up 8%, down 3%, flat at 5%.", "", cited)
    assert [check.place for check in first.figures] == [check.place for check in second.figures]
    assert [check.span for check in first.figures] == [(20, 22), None, None]
    assert first.missing_figures == ["5%"]


@pytest.mark.parametrize("other", [Reason.BLOCKED, pdf_file(None), html_file(QUOTE, "Subscribe to continue")])
async def test_no_figure_is_missing_while_a_cited_page_is_unread(checker, other):
    first, _ = await checker.check_claim(
        "Up 8% or 5%.", "", [CitedQuote(QUOTE, REPORT), CitedQuote("", other)]
    )
    assert first.figures == (FigureCheck("8%", Place.PASSAGE, span=(20, 22)),)


async def test_reading_a_scan_says_so(checker):
    with pytest.raises(Unreadable) as caught:
        await checker.read(pdf_file(None))
    assert caught.value.reason is Reason.SCANNED


@pytest.mark.parametrize("rotate", [0, 90])
async def test_a_pdf_page_is_drawn_with_the_quote_highlighted(checker, rotate):
    file = pdf_file("Cover", f"A well-\nknown   yard.\n{QUOTE}\nThe end.", rotate=rotate)
    [finding] = await checker.check_claim("", "", [CitedQuote(QUOTE, file)])
    image = await checker.render_pdf_page(file, finding.pdf_page, finding.spans, 792 if rotate else 612)
    assert len(image.rgb) == image.width * image.height * 3
    [(left, top, width, height)] = image.highlights
    expected = (690, 72, 10, 147) if rotate else (72, 92, 147, 10)
    assert (left, top, width, height) == pytest.approx(expected, abs=4)
    stored = (await checker.read(file)).pdf_page_text(1)
    assert await checker.render_pdf_page(file, 1, finding.spans, image.width, stored) == image


async def test_a_page_that_was_dropped_from_the_cache_is_sent_again(checker):
    before = await checker.read(REPORT)
    for number in range(70):
        await checker.read(html_file(f"Page {number}."))
    assert await checker.read(REPORT) == before


@pytest.mark.parametrize(("job", "reason"), [(os._exit, Reason.UNREADABLE), (time.sleep, Reason.TIMED_OUT)])
async def test_a_crash_or_hang_costs_one_job_only(job, reason):
    worker = Worker(job_seconds=3, idle_seconds=60)
    lost, next_job = await asyncio.gather(worker.run(job, 60), worker.run(abs, -1), return_exceptions=True)
    await worker.aclose()
    assert (lost.reason, next_job) == (reason, 1)


async def test_an_idle_worker_exits_and_comes_back():
    worker = Worker(job_seconds=60, idle_seconds=0.05)
    pid = await worker.run(os.getpid)
    await until(lambda: has_ended(pid))
    assert await worker.run(os.getpid) != pid
    await worker.aclose()


async def test_closing_cancels_a_job_and_blames_no_page():
    worker = Worker(job_seconds=60, idle_seconds=60)
    await worker.run(os.getpid)
    job = asyncio.ensure_future(worker.run(time.sleep, 60))
    await asyncio.sleep(0)
    await worker.aclose()
    with pytest.raises(asyncio.CancelledError):
        await job


async def test_a_busy_worker_dies_with_its_parent():
    script = """
import asyncio, functools, os, time
from desktop_app.evidence.worker import Worker
worker = Worker(job_seconds=60, idle_seconds=60)
print(asyncio.run(worker.run(os.getpid)), flush=True)
worker.start(functools.partial(time.sleep, 60))
time.sleep(60)
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as parent:
        pid = int(parent.stdout.readline())
        parent.kill()
    await until(lambda: has_ended(pid))


def test_importing_loads_no_heavy_library():
    script = "import sys, desktop_app.evidence.download, desktop_app.evidence.checker; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"httpx", "httpcore", "selectolax", "pypdfium2", "w3lib"}.intersection(loaded)
