"""Each kind of entry as the first thing that is opened after a start, and then work in it.

`openings [1] [10] [WORD...]` gives the sizes, as multiples of the usual one, and words of the cases to run.
Each case has a new process with the whole window. An opening is timed until it has been painted. Updates
are in CPU time of the window's thread, and include all that follows from a key, such as saving and checking.
"""

import asyncio
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from desktop_app.model.checks import Check, Finding, Verdict
from desktop_app.model.cited_text import CitedAnswer
from desktop_app.model.conversation import BATCH, CONVERSATION, MEMO, PROJECT
from desktop_app.model.memos.memo import CitedMemo, Memo, Reference
from desktop_app.model.sources import Source
from desktop_app.system.settings import Capture
from desktop_app.text.markdown.tree import Heading, Marker, Paragraph, Table, Text
from tests.benchmarks.library import Writer, add_conversations
from tests.benchmarks.transcript import chance, prose, sentence, table
from tests.support.batches import begin
from tests.support.blocks import conversation_of
from tests.support.corpus import CORPUS, recorded_conversation, recorded_messages
from tests.support.research import change_settings, opened
from tests.support.service import Service


def checked(text):
    text.holder.checks.update(
        dict.fromkeys((each.key for each in text.citations), Check(Finding(Verdict.FOUND)))
    )


def saved(research, conversation):
    for turn in conversation.turns.values():
        checked(CitedAnswer(conversation, turn))
    return CONVERSATION, *add_conversations(research.settings.folder, [conversation])


async def saved_memo(research, shape, claims):
    memo = Memo(title="Plants")

    def cited(words):
        url = f"https://site{chance.randrange(40)}.example/"
        claim = memo.cite([Reference(Source(url, "A page", url), words)])
        return Text(words, claim=claim), Marker(claim)

    memo.body = tuple(shape(cited, claims))
    checked(CitedMemo(memo))
    return MEMO, (await research.memos.add(memo)).id


def sections(cited, claims):
    for _ in range(claims // 20):
        yield Heading(2, (Text(sentence(3)),))
        for _ in range(4):
            yield Paragraph(tuple(part for _ in range(4) for part in (*cited(sentence(14)), Text(" "))))
        header = ((Text("Plant"),), (Text("Revenue"),), (Text("Margin"),))
        rows = (((Text(f"Plant {row}"),), cited("€104m"), cited("8%")) for row in range(2))
        yield Table(("left",) * 3, (header, *rows))


def one_table(cited, claims):
    header = tuple((Text(name),) for name in ("Plant", "2022", "2023", "2024", "2025", "2026"))
    rows = (((Text(f"Plant {row}"),), *(cited(f"€{row}m") for _ in range(5))) for row in range(claims // 5))
    yield Table(("left",) * 6, (header, *rows))


async def turns(research, size):
    return saved(research, Writer(seed=2).conversation(size))


async def recorded_turns(research, size):
    answers = [recorded_conversation(path).tip.blocks for path in recorded_messages()]
    by_length = sorted(answers, key=lambda blocks: sum(len(each.get("text", "")) for each in blocks))
    return saved(research, conversation_of(*(by_length[-10:] * size)[-size:]))


async def table_answer(research, size):
    return saved(research, conversation_of(table(size)))


async def prose_answer(research, size):
    return saved(research, conversation_of(prose(size // 5)))


async def memo_of_sections(research, size):
    return await saved_memo(research, sections, size)


async def memo_of_one_table(research, size):
    return await saved_memo(research, one_table, size * 5 // 6)


async def audited_report(research, size):
    report = (CORPUS / "reports" / "chatgpt.md").read_text(encoding="utf-8")
    handed = await research.audits.read_text("\n\n".join([report] * size))
    return MEMO, (await research.audits.keep(handed)).id


async def project(research, size):
    made, writer = await research.projects.find_or_make("Deal"), Writer(seed=5)
    for each in add_conversations(
        research.settings.folder, [writer.conversation(3) for _ in range(size // 15)]
    ):
        await research.store.move(each, made.id)
    return PROJECT, made.id


async def project_listing(research, size):
    return "listing", (await project(research, size))[1]


async def batch(research, size):
    batch_id = await begin(research, size, cap_usd=0.001)
    await research.jobs.finished(batch_id)
    return BATCH, batch_id


CASES = [
    ("A conversation of {:,} turns", turns, 20, "scroll"),
    ("An answer that is a table of {:,} rows", table_answer, 300, "scroll"),
    ("An answer of {:,} claims", prose_answer, 50, "scroll review"),
    ("A memo of {:,} claims in paragraphs and small tables", memo_of_sections, 500, "scroll write review"),
    ("A memo that is one table of {:,} cells", memo_of_one_table, 600, "scroll write"),
    ("A project of {:,} sources, until its conversations are listed", project_listing, 300, ""),
    ("A project of {:,} sources, until they are all listed", project, 300, ""),
    ("A batch of {:,} waiting rows", batch, 1000, "scroll"),
]
if CORPUS:
    CASES += [
        ("A conversation of {:,} recorded answers", recorded_turns, 20, "scroll review"),
        ("An audit of {:,} times the longest real report", audited_report, 1, "scroll write review"),
    ]


async def prepared(folder, make, size):
    async with opened(folder) as research:
        change_settings(research, capture=Capture.NEVER, browser=Capture.NEVER, opinions=False)
        return await make(research, size)


def main():
    scales = [int(each) for each in sys.argv[1:] if each.isdigit()] or (1, 10)
    words = [each for each in sys.argv[1:] if not each.isdigit()]
    with Service() as service:
        os.environ.update(ANTHROPIC_BASE_URL=service.url, ANTHROPIC_API_KEY=service.key)
        for name, make, size, acts in (case for case in CASES if all(word in case[0] for word in words)):
            for scale in scales:
                print(name.format(size * scale), flush=True)
                with TemporaryDirectory() as folder:
                    os.environ["QUOTETRAIL_HOME"] = folder
                    entry = asyncio.run(prepared(Path(folder), make, size * scale))
                    command = [sys.executable, "-m", "tests.benchmarks._sitting", *entry, *acts.split()]
                    subprocess.run(command, check=True)


if __name__ == "__main__":
    main()
