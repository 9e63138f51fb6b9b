"""Time to export 20 and 200 turns in each format, and to read bundles and tables back."""

import os
import random
import time
from functools import partial

from desktop_app.formats.bundle import read_bundle
from desktop_app.formats.export import FORMATS, render
from desktop_app.formats.pdf import prepare_headless
from desktop_app.formats.tables.reading import Sheet, read_table
from desktop_app.formats.tables.writing import TABLE_SUFFIXES, write_table
from desktop_app.model.checks import Check, Finding, Verdict
from desktop_app.model.pages.page import PageFile
from tests.formats.samples import copy_of, whole
from tests.support.blocks import cite, conversation_of, result, results, text, use

SIZES = (20, 200)
CLAIMS, SOURCES, RESULTS = 10, 5, 20
TABLE_ROWS = (1_000, 10_000)

chance = random.Random(1)
WORDS = ["".join(chance.choices("etaoinshrdlucm", k=chance.randint(2, 9))) for _ in range(3_000)]


def sentence(length):
    return " ".join(chance.choices(WORDS, k=length)).capitalize() + f" by {chance.randint(2, 99)}%."


def answer_blocks(number):
    urls = [f"https://site{at}.example/{number}/report" for at in range(RESULTS)]
    claims = [text(sentence(22), cite(urls[at % SOURCES], sentence(24), sentence(7))) for at in range(CLAIMS)]
    leads = [f"## {sentence(3)}\n\n", " ", " ", f"\n\n{sentence(40)}\n\n- ", "\n- ", "\n- "]
    leads += ["\n\n| Name | Result |\n|---|---|\n| A | ", " |\n| B | ", " |\n| C | ", " |\n\n"]
    blocks = [use(sentence(5)), results(*(result(url, sentence(7), "3 days ago") for url in urls))]
    return blocks + [
        block for lead, claim in zip(leads, claims, strict=True) for block in (text(lead), claim)
    ]


def research(turns):
    """A conversation in which every quote was found, and its pages of about 50 kB each."""
    conversation = conversation_of(*map(answer_blocks, range(turns)))
    pages = {key: PageFile.of(sentence(8_000).encode(), "text/html") for key in conversation.numbers}
    for turn in conversation.branch():
        for citation in conversation.answer(turn).citations:
            finding = Finding(Verdict.FOUND, passage=citation.quote, before=sentence(40), after=sentence(40))
            turn.checks[citation.key] = Check(finding, copy_of(pages[citation.source.key]))
    return conversation, {page.sha256: page for page in pages.values()}


def timed(job):
    """The least CPU time of three runs."""
    times = []
    for _ in range(3):
        start = time.process_time()
        job()
        times.append(time.process_time() - start)
    return f"{min(times):>9.2f} s"


def main():
    prepare_headless()
    exports = [
        partial(render, selection=whole(conversation), load_file=files.get)
        for conversation, files in map(research, SIZES)
    ]
    print(f"CPU time on {os.cpu_count()} cores\n{'turns':<12}", *(f"{size:>11}" for size in SIZES))
    for suffix in FORMATS:
        print(f"{suffix:<12}", *(timed(partial(export, suffix)) for export in exports))
    print(f"{'read .zip':<12}", *(timed(partial(read_bundle, export(".zip"))) for export in exports))

    print(f"{'rows':<12}", *(f"{rows:>11}" for rows in TABLE_ROWS))
    columns = ("source", "quote", "claim")
    sheets = [Sheet(columns, tuple(tuple(map(sentence, (3, 24, 22))) for _ in range(n))) for n in TABLE_ROWS]
    for suffix in TABLE_SUFFIXES:
        jobs = (partial(read_table, f"table{suffix}", write_table(suffix, sheet)) for sheet in sheets)
        print(f"{'read ' + suffix:<12}", *map(timed, jobs))


if __name__ == "__main__":
    main()
