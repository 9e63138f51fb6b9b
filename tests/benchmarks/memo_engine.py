"""Times a memo of 500 claims without its editor: `python -m tests.benchmarks.memo_engine`. It is CPU time."""

import asyncio
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from desktop_app.model.checks import Check, Finding, Verdict
from desktop_app.model.memos.memo import Memo, Reference
from desktop_app.model.sources import Source
from desktop_app.text.markdown.tree import Marker, Paragraph, Text
from tests.support.memos import retyped
from tests.support.research import opened


def large_memo():
    memo, runs = Memo(title="Ports"), []
    for number in range(500):
        words = (
            f"Terminal {number} handled {number * 7 + 100} thousand boxes in 2026, up 4% on the year before."
        )
        url = f"https://example.com/{number % 80}"
        claim_id = memo.cite([Reference(Source(url, "A report", url), words)])
        memo.checks[f"{claim_id}.0"] = Check(Finding(Verdict.FOUND, passage=words, before=words * 3))
        runs += [Text(words, claim=claim_id), Marker(claim_id), Text(" ")]
    memo.body = tuple(Paragraph(tuple(runs[at : at + 12])) for at in range(0, len(runs), 12))
    return memo


async def main(folder):
    times = {"open": [], "edit": [], "following and saving it, on the loop": []}
    opening, editing, saving = times.values()
    async with opened(folder) as research:
        memo_id = (await research.memos.add(large_memo())).id
    for number in range(7):
        async with opened(folder) as research:
            await research.memos.listed(None)
            start = time.process_time()
            memo = await research.memos.open(memo_id)
            opening.append(time.process_time() - start)
            body = (
                *memo.body[:60],
                *retyped(memo.body[60:61], " boxes", f" {number} boxes"),
                *memo.body[61:],
            )
            start = time.thread_time()
            research.memos.edit(memo, body)
            editing.append(time.thread_time() - start)
            await research.memos.settled(memo)
            saving.append(time.thread_time() - start)
    for name, seconds in times.items():
        print(f"{name}: {median(seconds) * 1000:.2f} ms")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        asyncio.run(main(Path(scratch)))
