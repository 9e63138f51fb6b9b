"""Search, list, open and delete in a library of 10,000 conversations, and deriving a streaming answer."""

import asyncio
import random
import statistics
import sys
import tempfile
import time
from contextlib import closing
from itertools import accumulate
from pathlib import Path

from desktop_app.library import conversations, listing, search
from desktop_app.library.database import FILE_NAME, connect, migrate, transaction, use_write_ahead_log
from desktop_app.model.search_filter import SearchFilter
from desktop_app.model.turn import Status
from tests.support.blocks import cite, conversation_of, result, results, text, use
from tests.support.research import opened


class Writer:
    """Seeded prose whose words are as unevenly common as real ones. One conversation in ten is Chinese."""

    def __init__(self, seed=1):
        self.chance = chance = random.Random(seed)
        made = (
            "".join(chance.choices("etaoinshrdlucmfpgwb", k=chance.randint(3, 10))) for _ in range(40_000)
        )
        self.english = ["the", "of", "revenue", "growth", *made]
        self.english[2000:2000] = ["AT&T", "C++", "10-K", "Société", '"quoted"']
        self.chinese = [
            "的",
            "收入",
            "增长",
            *(self._han() + self._han() for _ in range(len(self.english) - 3)),
        ]
        self._weights = list(accumulate(1 / rank for rank in range(1, len(self.english) + 1)))

    def conversation(self, turns):
        in_chinese = self.chance.random() < 0.1

        def prose(length):
            words = self.chinese if in_chinese else self.english
            chosen = self.chance.choices(words, cum_weights=self._weights, k=length)
            return ("" if in_chinese else " ").join(chosen)

        conversation = conversation_of(*(self._answer(prose) for _ in range(turns)), title=prose(7))
        for turn in conversation.turns.values():
            turn.question, turn.replayed = prose(12) + "?", list(range(len(turn.blocks)))
        return conversation

    def _answer(self, prose):
        """About 400 words: ten results and five cited claims. The encrypted values are short."""
        urls = [f"https://site{self.chance.randrange(10**6)}.example/report" for _ in range(10)]
        blocks = [use(prose(5)), results(*(result(url, prose(7), "3 days ago") for url in urls))]
        for url in urls[:5]:
            claim = f"{prose(22)} {self.chance.randint(1, 99) / 10}%."
            blocks += [text(f"\n\n{prose(15)} "), text(claim, cite(url, prose(24), prose(7)))]
        return blocks

    def _han(self):
        return chr(0x4E00 + self.chance.randrange(3000))


def add_conversations(folder, made):
    """Put conversations in the library of `folder`, which need not exist. Returns their ids."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    ids = []
    with closing(connect(folder / FILE_NAME)) as db:
        migrate(db, folder / FILE_NAME, may_be_new=True)
        use_write_ahead_log(db)
        with transaction(db):
            for conversation in made:
                conversations.add_whole(db, conversation, {}, "benchmark")
                ids.append(conversation.id)
            db.execute("UPDATE turns SET checked_by = NULL WHERE checked_by IS NOT NULL")
    return ids


def build_library(folder, size=10_000):
    """Fill `folder` with `size` conversations of three turns on average. Returns their ids, oldest first."""
    writer = Writer()
    return add_conversations(folder, (writer.conversation(writer.chance.randint(1, 5)) for _ in range(size)))


async def report(name, job, runs=7):
    times = []
    for _ in range(runs):
        began = time.perf_counter()
        await job()
        times.append((time.perf_counter() - began) * 1000)
    print(f"{name:<44}{statistics.median(times):9.1f} ms  (slowest {max(times):.1f})")


async def time_library(folder, ids):
    writer = Writer(seed=2)
    long = dict(zip((20, 200), add_conversations(folder, map(writer.conversation, (20, 200))), strict=True))
    rare = Writer().english[30_000]
    queries = ["t", "th", "the", "reve", "revenue growth", '"growth of the"', rare, f"the revenue {rare}"]
    queries += [
        "AT&T",
        "C++",
        "10-K",
        "3.5%",
        "societe",
        '"',
        "§",
        "的",
        "收入",
        "收入增长",
        "收入的的增长的",
    ]
    async with opened(folder) as research:
        read = research.library.read

        async def open_whole(conversation_id):
            conversation = await read(conversations.load, conversation_id)
            return [conversation.answer(turn) for turn in conversation.branch()]

        await report("open the library", research.store.refresh, runs=1)
        for words in queries:
            await report(f"search {words}", lambda words=words: read(search.find, words))
        await report("list the newest 200", lambda: read(listing.entries, None, 200))
        project = await research.projects.find_or_make("Deal")
        for each in ids[:20]:
            await research.store.move(each, project.id)
        sources, in_project = research.projects.sources, SearchFilter(project.id)
        await report("sources of a project of 20, first", lambda: sources(project.id), runs=1)
        await report("sources of a project of 20, again", lambda: sources(project.id))
        await report("search the, in that project", lambda: read(search.find, "the", 60, in_project, True))
        await report("list all", lambda: read(listing.newest))
        for turns, each in long.items():
            await report(f"open {turns} turns", lambda each=each: read(conversations.load, each))
            await report(f"open {turns} turns and derive every answer", lambda each=each: open_whole(each))
        await report("delete: off the list", lambda: research.maintenance.hide(ids.pop()))
        await report("delete: last byte gone", lambda: research.maintenance.erase([ids.pop()]), runs=3)


async def time_streaming(claims):
    turns = Writer().conversation(claims // 5).branch()
    blocks = [*turns[0].blocks[:2], *(block for turn in turns for block in turn.blocks[2:])]
    conversation = conversation_of(blocks, status=Status.ANSWERING)

    async def next_delta():
        blocks[-1]["text"] += " more"
        conversation.tip.revision += 1
        conversation.answer(conversation.tip)

    await report(f"derive a streaming answer of {claims} claims", next_delta, runs=200)


def main():
    size = int(sys.argv[1]) if sys.argv[1:] else 10_000
    with tempfile.TemporaryDirectory() as scratch:
        ids = build_library(folder := Path(scratch), size)
        print(f"{size:,} conversations, {(folder / FILE_NAME).stat().st_size / 1e6:,.0f} MB. Medians:")
        asyncio.run(time_library(folder, ids))
    for claims in (30, 300):
        asyncio.run(time_streaming(claims))


if __name__ == "__main__":
    main()
