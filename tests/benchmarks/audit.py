"""CPU time to read and check a report of 200 and of 2,000 citations, as the `audit` command does it.

Each page is cited four times and has 60 sentences. The time is that of the command and its worker process,
with their start and their side of the downloads from loopback.
"""

import json
import os
import random
import resource
import subprocess
import tempfile
from pathlib import Path

from desktop_app.formats.pdf import prepare_headless
from tests.support.commands import QUOTETRAIL
from tests.support.pages import PageServer, html_page
from tests.support.reports import FORMATS, Statement, blocks_of

RUNS = {200: tuple(FORMATS), 2_000: (".md", ".pdf")}
"""One site gets five requests a second, so each large run takes 100 s."""
CLAIMS_PER_PAGE, SENTENCES_PER_PAGE = 4, 60

chance = random.Random(1)
WORDS = ["".join(chance.choices("etaoinshrdlucm", k=chance.randint(3, 9))) for _ in range(3_000)]


def sentence():
    subject, rest = chance.choice(WORDS).title(), " ".join(chance.choices(WORDS, k=12))
    return f"{subject} said that {rest} rose {chance.randint(2, 99)}% in {chance.randint(2015, 2025)}."


def report(site, citations):
    statements, urls = [], []
    for at in range(citations // CLAIMS_PER_PAGE):
        sentences = [sentence() for _ in range(SENTENCES_PER_PAGE)]
        url = site.add(f"/{citations}/{at}", html_page(*sentences))
        statements += [Statement(each, each, "quoted") for each in chance.sample(sentences, CLAIMS_PER_PAGE)]
        urls += [url] * CLAIMS_PER_PAGE
    return blocks_of("numbered link", urls, statements)


def cpu_of_children():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(path, citations):
    with tempfile.TemporaryDirectory() as home:
        environment = os.environ | {"QUOTETRAIL_HOME": home, "QUOTETRAIL_TRUSTED_HOSTS": PageServer.host}
        command = [*QUOTETRAIL, "audit", str(path), "--capture", "--no-browser", "--json"]
        before = cpu_of_children()
        outcome = subprocess.run(command, env=environment, capture_output=True, check=True)
        seconds = cpu_of_children() - before
    supports = [each["support"] for each in json.loads(outcome.stdout)["citations"]]
    assert supports == ["quoted"] * citations
    return seconds


def main():
    application = prepare_headless()
    with PageServer() as site, tempfile.TemporaryDirectory() as folder:
        for citations, suffixes in RUNS.items():
            blocks = report(site, citations)
            for suffix in suffixes:
                path = Path(folder, f"report{suffix}")
                path.write_bytes(FORMATS[suffix](blocks))
                print(f"{citations:,} citations, {suffix}: {measure(path, citations):.1f} s of CPU")
    return application


if __name__ == "__main__":
    main()
