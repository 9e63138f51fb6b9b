"""Deleting a conversation while this process and another write, as streaming answers do.

The library is 1 GB of saved pages, or with `conversations` 10,000 of those and 100 fetched PDFs of 5 MB.
"""

import asyncio
import base64
import multiprocessing
import resource
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from desktop_app.library import conversations, listing, search
from desktop_app.library.database import FILE_NAME, connect, transaction
from desktop_app.library.library import Library
from desktop_app.library.pages import copies
from desktop_app.model.pages.page import Page, PageFile
from tests.benchmarks.library import Writer, add_conversations, report
from tests.benchmarks.library import build_library as build_conversations
from tests.support.blocks import conversation_of, fetched_pdf
from tests.support.research import opened

PAGES_EACH, PAGE_BYTES, PAGE_WORDS = 5, 400_000, 3000


def build_library(folder, megabytes):
    writer = Writer()
    count = megabytes * 10**6 // (PAGES_EACH * PAGE_BYTES)
    ids = add_conversations(folder, (writer.conversation(1) for _ in range(count)))
    with closing(connect(folder / FILE_NAME)) as db:
        for each in ids:
            with transaction(db):
                for _ in range(PAGES_EACH):
                    file = PageFile.of(writer.chance.randbytes(PAGE_BYTES), "text/html")
                    words = " ".join(writer.chance.choices(writer.english[:20_000], k=PAGE_WORDS))
                    copies.keep(db, conversations.load(db, each).tip_id, file)
                    copies.keep_page(db, file, Page("", words, "p"))


def add_fetched_pdfs(folder):
    """Add five conversations that each fetched twenty."""
    chance = Writer().chance

    def fetches():
        return [fetched_pdf(base64.b64encode(chance.randbytes(5 * 10**6)).decode()) for _ in range(20)]

    add_conversations(folder, (conversation_of(fetches()) for _ in range(5)))


def write_elsewhere(folder, ready, stop, longest):
    async def write():
        library = Library(folder)
        await library.read(listing.newest)
        ready.set()
        longest.value = await longest_wait(library, asyncio.ensure_future(asyncio.to_thread(stop.wait)))
        await library.close()

    asyncio.run(write())


async def longest_wait(library, during):
    """Save a draft again and again, as an answer would be, and return the longest that one took."""
    longest = 0.0
    while not during.done():
        began = time.perf_counter()
        await library.write(listing.save_draft, "", str(began))
        longest = max(longest, time.perf_counter() - began)
        await asyncio.wait([during], timeout=0.2)
    return longest


async def time_deleting(folder):
    async with opened(folder) as research:
        library = research.library
        await report("open the library", research.store.refresh, runs=1)
        for words in ("the", Writer().english[19_000], "nowhere"):
            await report(f"search {words}", lambda words=words: library.read(search.find, words))
        listed = await library.read(listing.newest)
        for is_busy in (False, True):
            context = multiprocessing.get_context("spawn")
            ready, stop, elsewhere = context.Event(), context.Event(), context.Value("d")
            other = context.Process(target=write_elsewhere, args=(folder, ready, stop, elsewhere))
            if is_busy:
                other.start()
                ready.wait()
            began, before = time.perf_counter(), resource.getrusage(resource.RUSAGE_SELF)
            erasing = asyncio.ensure_future(
                research.maintenance.erase([listed.pop(0 if is_busy else len(listed) // 2).id])
            )
            waited = await longest_wait(library, erasing) if is_busy else 0
            is_clean = await erasing
            after = resource.getrusage(resource.RUSAGE_SELF)
            if is_busy:
                stop.set()
                other.join()
            print(
                f"delete{' beside writers' if is_busy else ''}: {time.perf_counter() - began:.2f} s,"
                f" {after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime:.2f} s of CPU,"
                f" {(after.ru_oublock - before.ru_oublock) * 512 / 1e6:,.0f} MB written,"
                f" a write waited {waited:.2f} s here and {elsewhere.value:.2f} s in another process,"
                f" no trace left: {is_clean}"
            )


def main():
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        if sys.argv[1:] == ["conversations"]:
            build_conversations(folder)
            add_fetched_pdfs(folder)
        else:
            build_library(folder, int(sys.argv[1]) if sys.argv[1:] else 1000)
        print(f"{sum(path.stat().st_size for path in folder.rglob('*')) / 1e6:,.0f} MB")
        asyncio.run(time_deleting(folder))


if __name__ == "__main__":
    main()
