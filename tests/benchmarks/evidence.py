"""How well and how quickly quotes and figures are checked.

    QUOTETRAIL_CORPUS=... python -m tests.benchmarks.evidence [quotes] [claims] [speed] [--misses]

Rules are tuned on the first half of the pages and claims. `--misses` lists that half's errors only.
"""

import asyncio
import gzip
import random
import re
import statistics
import sys
import time
from collections import Counter, defaultdict
from itertools import chain

from rapidfuzz import fuzz

from desktop_app.evidence.checker import CitedQuote, PageChecker
from desktop_app.evidence.claims.report import conclude
from desktop_app.evidence.indexed_page import IndexedPage
from desktop_app.evidence.matching.folding import fold
from desktop_app.model.checks import Finding, Unreadable, Verdict
from desktop_app.model.pages.page import PDF_TYPE, PageFile
from tests.support.claim_sets import HALVES, rows
from tests.support.corpus import CORPUS
from tests.support.pages import html_file, pdf_file

DRAWS = 10  # One draw for each number leaves the share caught to luck, by several points.
NUMBER = re.compile(r"\d+(?:[.,]\d+)*")


class Scores:
    def __init__(self):
        self._counts = defaultdict(Counter)

    def add(self, measure, half, hit):
        self._counts[measure].update({(half, "hits"): bool(hit), (half, "all"): 1})

    def show(self):
        print(f"{'':52}" + "".join(f"{name:>20}" for name in (*HALVES, "both")))
        for measure, counts in sorted(self._counts.items()):
            cells = []
            for halves in (HALVES[:1], HALVES[1:], HALVES):
                hits, total = (sum(counts[half, part] for half in halves) for part in ("hits", "all"))
                cells.append(f"{hits}/{total} {hits / max(total, 1):7.2%}".rjust(20))
            print(f"{measure:52}{''.join(cells)}")


def quote_pages():
    """Each page with its half and its cases."""
    by_page = defaultdict(list)
    for case in rows("quotes/cases.jsonl"):
        by_page[case["page"]].append(case)
    for index, (path, cases) in enumerate(sorted(by_page.items())):
        body = gzip.decompress((CORPUS / "quotes" / path).read_bytes())
        yield HALVES[index % 2], PageFile.of(body, cases[0]["content_type"]), cases


def examine(indexed, quote="", claim="", question=""):
    try:
        return conclude(claim, [indexed.examine(quote, None, claim, question)])[0]
    except Unreadable as error:
        return Finding(Verdict.UNCHECKED, error.reason)


def lies_in(finding, passage):
    """Whether each highlighted stretch is, to nine parts in ten, text of the expected passage."""
    expected = fold(passage.replace("[...]", ""))
    return all(fuzz.partial_ratio(fold(part), expected) >= 90 for part in finding.passage.split(" … "))


def quotes(show_misses):
    scores, times = Scores(), []
    for half, file, cases in quote_pages():
        kind = "PDF" if file.content_type == PDF_TYPE else "HTML"
        indexed = IndexedPage(file)
        for case in cases:
            started = time.process_time()
            finding = examine(IndexedPage(file) if kind == "HTML" else indexed, case["quote"])
            if kind == "HTML":
                times.append((time.process_time() - started) * 1000)
            expected = case["expect"]
            right = finding.verdict == expected
            scores.add(
                f"{expected} quotes called {expected}" + f", {kind}" * (expected == "found"), half, right
            )
            if expected != "found":
                scores.add("changed or absent quotes called found", half, finding.verdict is Verdict.FOUND)
            if expected != "absent" and finding.passage:
                placed = lies_in(finding, case["passage"])
                scores.add("highlights in the right passage", half, placed)
                right = right and placed
            if show_misses and half == HALVES[0] and not right:
                print(case["id"], expected, finding.verdict, finding.reason, finding.differences)
                print(f"  quote {case['quote']!r}\n  wanted {case['passage']!r}\n  got {finding.passage!r}")
    scores.show()
    cuts = statistics.quantiles(times, n=100)
    print(f"Reading an HTML page and matching, CPU: median {cuts[49]:.0f} ms, p95 {cuts[94]:.0f} ms")


def with_one_digit_changed(claim, evidence, chance):
    """Change one digit of a number that the evidence spells the same way."""
    on_page = set(NUMBER.findall(evidence))
    for number in NUMBER.finditer(claim):
        if number[0] in on_page:
            at = chance.choice([at for at in range(*number.span()) if claim[at].isdigit()])
            digits = "123456789" if at == number.start() else "0123456789"
            yield claim[:at] + chance.choice(digits.replace(claim[at], "")) + claim[at + 1 :]


def claims(show_misses):
    scores = Scores()
    for index, row in enumerate(rows("claims/claims.jsonl")):
        half, source, claim, question = HALVES[index % 2], row["source"], row["claim"], row["question"] or ""
        indexed = IndexedPage(PageFile.of(row["evidence"].encode(), "text/plain; charset=utf-8"))
        missing = examine(indexed, claim=claim, question=question).missing_figures
        supported = row["label"] == "supported"
        show = show_misses and half == HALVES[0]
        if missing:
            scores.add(f"{source}: warnings on faulty claims (precision)", half, not supported)
        if supported:
            scores.add(f"{source}: supported claims flagged", half, missing)
            scores.add("Both: supported claims flagged", half, missing)
        elif NUMBER.search(claim):
            scores.add(f"{source}: faulty claims with a digit caught", half, missing)
        if show and supported and missing:
            print("FLAGGED", row["id"], missing, claim)
        if supported and not missing:
            chance = random.Random(row["id"])
            draws = (with_one_digit_changed(claim, row["evidence"], chance) for _ in range(DRAWS))
            for changed in chain(*draws):
                caught = examine(indexed, claim=changed, question=question).missing_figures
                scores.add(f"{source}: changed digits caught", half, caught)
                scores.add("Both: changed digits caught", half, caught)
                if show and not caught:
                    at = next(
                        at for at, pair in enumerate(zip(claim, changed, strict=True)) if len(set(pair)) > 1
                    )
                    print("PASSED", row["id"], repr(changed[max(at - 25, 0) : at + 20]), "was", claim[at])
    scores.show()


def filing():
    """10 MB of tables, marked up as filing software does it."""
    chance = random.Random(1)
    cell = '<td style="padding:2px 1pt;text-align:right"><span style="font-size:10pt">{}</span></td>'.format
    tables = [
        f"<p>Note {table}. Results of the segment (in millions).</p><table>"
        + "".join(
            f"<tr>{cell(f'Line {row} of note {table}')}"
            + "".join(cell("$") + cell(f"{chance.randrange(90_000):,}") for _ in range(4))
            + "</tr>"
            for row in range(40)
        )
        + "</table>"
        for table in range(315)
    ]
    return html_file(*tables, "The auditor was appointed in the spring of 2019.")


def long_pdf():
    line = "Line {0} of sheet {1} reports that the segment shipped {2:,} units in the period".format
    pdf_pages = [
        "\n".join(line(row, pdf_page, row * pdf_page) for row in range(45)) for pdf_page in range(499)
    ]
    return pdf_file(*pdf_pages, "The auditor was appointed in the spring of 2019.")


async def timed(label, work):
    """Also reports the longest time for which the event loop was held up."""
    task, stall, started = asyncio.ensure_future(work), 0, time.perf_counter()
    while not task.done():
        before = time.perf_counter()
        await asyncio.wait([task], timeout=0.002)
        stall = max(stall, time.perf_counter() - before - 0.002)
    print(f"{label:52}{(time.perf_counter() - started) * 1000:8.0f} ms, longest stall {stall * 1000:.0f} ms")
    return task.result()


async def speed():
    checker = PageChecker()
    await timed("Start the worker and read a small page", checker.read(html_file("A small page.")))
    for name, file in (("Filing", filing()), ("500-page PDF", long_pdf())):
        page = await timed(f"{name}, {len(file.body) / 1e6:.1f} MB: read", checker.read(file))
        for label, claim, quote in (
            ("first quote", "Since 2019.", "The auditor was appointed in the spring of 2019."),
            ("changed quote", "", "The auditor was appointed in the autumn of 2019."),
            ("first missing figure", "It rose 17.31%.", ""),
            ("next missing figure", "It cost €4.4417bn.", ""),
            ("round figures, a date and names", "About 40 ships, 9 km and an A320 by 3 May 1987, in Q3.", ""),
        ):
            await timed(f"{name}: {label}", checker.check_claim(claim, "", [CitedQuote(quote, file)]))
        if page.pdf_page_starts:
            spans = [(page.pdf_page_starts[250], page.pdf_page_starts[250] + 150)]
            await timed(
                f"{name}: draw a page 900 pixels wide", checker.render_pdf_page(file, 250, spans, 900)
            )
    await checker.aclose()


def main(arguments):
    parts = {"quotes", "claims", "speed"}.intersection(arguments) or {"quotes", "claims", "speed"}
    for part in (quotes, claims):
        if part.__name__ in parts:
            part("--misses" in arguments) if CORPUS else print(
                f"{part.__name__}: QUOTETRAIL_CORPUS is not set"
            )
    if "speed" in parts:
        asyncio.run(speed())


if __name__ == "__main__":
    main(sys.argv[1:])
