"""Each command as a whole process, and `ask` side by side with a minimal script on the official SDK.

`--quick` leaves out ten times the usual size.
"""

import csv
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.benchmarks.library import Writer, add_conversations, build_library
from tests.support.commands import QUOTETRAIL
from tests.support.corpus import CORPUS
from tests.support.pages import html_page
from tests.support.service import Raw, Service
from tests.support.streams import stream_of

SDK_SCRIPT = """
import anthropic
with anthropic.Anthropic().messages.stream(
    model="claude-sonnet-5-6",
    max_tokens=32000,
    tools=[{"type": "web_search_20260318", "name": "web_search", "allowed_callers": ["direct"]}],
    messages=[{"role": "user", "content": "What did the Fed decide?"}],
) as stream:
    for words in stream.text_stream:
        print(words, end="", flush=True)
"""


def seconds(*command):
    began = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - began


def output_of(*arguments):
    return subprocess.run(
        [*QUOTETRAIL, *arguments], check=True, capture_output=True, text=True
    ).stdout.split()[0]


def time_ask(service):
    if CORPUS:
        name, stream = "a recorded stream", (CORPUS / "recordings" / "search_fed_opus48.sse").read_bytes()
    else:
        name, stream = "a generated stream", stream_of(Writer().conversation(1).tip.blocks)
    service.responder = lambda params: Raw(stream)
    ask = (*QUOTETRAIL, "ask", "What did the Fed decide?", "--no-capture")
    pairs = [(seconds(*ask), seconds(sys.executable, "-c", SDK_SCRIPT)) for _ in range(5)]
    ours, theirs = map(statistics.median, zip(*pairs, strict=True))
    print(f"ask on {name}: {ours:.3f} s. The SDK script: {theirs:.3f} s, {theirs / ours:.1f} times as long.")


def write_quotes(folder, rows):
    """Ten quotes to a page of about 50 kB."""
    writer, table = Writer(seed=3), [("source", "quote", "claim")]
    for number in range(rows // 10):
        answers = writer.conversation(25).branch()
        lines = [block["text"].strip() for turn in answers for block in turn.blocks[2:]]
        (folder / f"{number}.html").write_bytes(html_page(*lines))
        table += [(f"{number}.html", line, line) for line in writer.chance.sample(lines, 10)]
    with (folder / "quotes.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(table)


def time_commands(folder, scale):
    size, turns, rows = 1000 * scale, 20 * scale, 100 * scale
    build_library(folder, size)
    (long,) = add_conversations(folder, [Writer(seed=2).conversation(turns)])
    write_quotes(folder, rows)
    (folder / "plants.csv").write_text("Plant,Output\n" + "".join(f"P{n},{n}\n" for n in range(size)))
    memo = output_of("memo", "new", "Plants")
    watch = output_of("watch", "add", long, "--turn", "1", "--every", "week", "--max-cost", "50")
    commands = {
        f"ask, with {size:,} conversations": ["ask", "Well?", "--no-capture"],
        f"ask, with {size:,} rows attached": [
            "ask",
            "Well?",
            "--no-capture",
            "--attach",
            folder / "plants.csv",
        ],
        "again": ["again", long, "--turn", "1"],
        "watch run": ["watch", "run", watch],
        f"list {size:,} conversations": ["list"],
        "list those with a common word": ["list", "revenue"],
        "list those with a rare word": ["list", "AT&T"],
        f"show {turns} turns": ["show", long],
        f"show {turns} turns as JSON": ["show", long, "--json"],
        **{
            f"export {turns} turns as {kind}": ["export", long, "--force", "-o", folder / f"memo{kind}"]
            for kind in (".md", ".docx", ".zip")
        },
        f"import {turns} turns": ["import", folder / "memo.zip"],
        f"memo add, from {turns} turns": ["memo", "add", memo, long],
        "export that memo as .docx": ["export", memo, "--force", "-o", folder / "memo.docx"],
        f"check {rows:,} quotes": ["check", folder / "quotes.csv", "--no-capture"],
    }
    for name, arguments in commands.items():
        print(f"{name:<36}{statistics.median(seconds(*QUOTETRAIL, *arguments) for _ in range(3)):7.2f} s")


def main():
    with Service() as service, tempfile.TemporaryDirectory() as scratch:
        os.environ.update(ANTHROPIC_BASE_URL=service.url, ANTHROPIC_API_KEY=service.key, NO_PROXY="*")
        os.environ["QUOTETRAIL_HOME"] = scratch
        time_ask(service)
        for scale in (1,) if "--quick" in sys.argv else (1, 10):
            os.environ["QUOTETRAIL_HOME"] = folder = f"{scratch}/{scale}"
            time_commands(Path(folder), scale)


if __name__ == "__main__":
    main()
