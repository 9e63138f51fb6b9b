"""How many wrong claims the check doubts, how many right ones, and how quickly.

    QUOTETRAIL_CORPUS=... python -m tests.benchmarks.claims [support] [own] [wice] [recordings] [speed]
        [--misses]

`--misses` lists the errors of the tuning half only, and every recorded claim that differs from its quotes.
"""

import sys
import time
from collections import Counter
from functools import cache

from desktop_app.evidence.claims.report import conclude
from desktop_app.evidence.indexed_page import IndexedPage
from desktop_app.model.check_wording import finding_summary
from desktop_app.model.checks import Support
from desktop_app.model.pages.page import PageFile
from desktop_app.model.quotes import display_quote
from desktop_app.model.standing import support_of
from tests.benchmarks.evidence import Scores, examine
from tests.support.claim_sets import HALVES, rows, support_claims
from tests.support.corpus import CORPUS, recorded_conversation, recorded_messages
from tests.support.labelled_claims import invented_claims

indexed = cache(IndexedPage)


def plain_page(text):
    return IndexedPage(PageFile.of(text.encode(), "text/plain; charset=utf-8"))


def support(show_misses):
    scores = Scores()
    for row in support_claims():
        finding = examine(indexed(row.page), row.quote, row.claim)
        found = support_of(finding)
        label = "Right" if row.is_right else "Wrong"
        scores.add(f"{label} claims doubted", row.half, found.is_doubted)
        scores.add(f"{label} claims called differs", row.half, found is Support.DIFFERS)
        scores.add(f"{label} claims doubted: {row.kind}", row.half, found.is_doubted)
        if show_misses and row.half == HALVES[0] and found.is_doubted == row.is_right:
            print(f"{label} ({row.kind}): {row.claim}\n    {finding_summary(finding)}")
    scores.show()


def own(show_misses):
    """Our own claims, which need no corpus. The rules have since been tuned on them all."""
    doubted, seen = Counter(), Counter()
    for row in invented_claims():
        finding = examine(indexed(row.page), row.quote, row.claim)
        is_doubted, kind = support_of(finding).is_doubted, row.kind or "right"
        seen[kind] += 1
        doubted[kind] += is_doubted
        if show_misses and is_doubted == row.is_right:
            print(f"{kind}: {row.claim}\n    {finding_summary(finding)}")
    for kind in sorted(seen):
        print(f"Own claims doubted: {kind:12}{doubted[kind]}/{seen[kind]}")


def wice(show_misses):
    scores = Scores()
    for index, row in enumerate(rows("claims/claims.jsonl")):
        half, is_right = HALVES[index % 2], row["label"] == "supported"
        finding = examine(plain_page(row["evidence"]), "", row["claim"], row["question"] or "")
        is_doubted = support_of(finding).is_doubted
        scores.add(
            f"{row['source']}: {'supported' if is_right else 'faulty'} claims doubted", half, is_doubted
        )
        if show_misses and half == HALVES[0] and is_right and is_doubted:
            print(f"{row['id']}: {row['claim']}\n    {finding_summary(finding)}")
    scores.show()


def recordings(show_misses):
    """The pages were not recorded, so each quote stands in for its page."""
    claims = {}
    for path in recorded_messages():
        conversation = recorded_conversation(path)
        for claim in conversation.answer(conversation.branch()[0]).claims.values():
            quotes = tuple(each.quote for each in claim.citations if each.quote.strip())
            claims[claim.text, quotes] = None
    checked = [(claim, quotes) for claim, quotes in claims if quotes]
    differing = 0
    for claim, quotes in checked:
        results = [plain_page(display_quote(each)).examine(each, None, claim, "") for each in quotes]
        conflicts = [conflict for finding in conclude(claim, results) for conflict in finding.conflicts]
        differing += bool(conflicts)
        if show_misses and conflicts:
            print(
                claim,
                *map(display_quote, quotes),
                [(each.claim, each.page) for each in conflicts],
                sep="\n    ",
            )
    print(f"Recorded claims that differ from their quotes: {differing} of {len(checked)}")


def speed(show_misses):
    """Every run of 20 claims starts with pages that are read but not yet indexed."""
    claims, times = list(support_claims()), []
    for start in range(0, len(claims) - 19, 20):
        twenty = claims[start : start + 20]
        pages = {row.page: IndexedPage(row.page) for row in twenty}
        for page in pages.values():
            assert page.page.text
        started = time.process_time()
        for row in twenty:
            examine(pages[row.page], row.quote, row.claim)
        times.append((time.process_time() - started) * 1000)
    print(f"20 claims, CPU: median {sorted(times)[len(times) // 2]:.0f} ms, slowest {max(times):.0f} ms")


def main(arguments):
    parts = (support, own, wice, recordings, speed)
    for part in [each for each in parts if each.__name__ in arguments] or parts:
        if CORPUS or part is own:
            part("--misses" in arguments)
        else:
            print(f"{part.__name__}: QUOTETRAIL_CORPUS is not set")


if __name__ == "__main__":
    main(sys.argv[1:])
