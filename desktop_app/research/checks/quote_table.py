"""Checks anyone's table of quotes, through the same code as an answer's citations."""

import asyncio
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from desktop_app.evidence.checker import CitedQuote
from desktop_app.evidence.content_types import local_file
from desktop_app.formats.tables import MOST_BYTES
from desktop_app.formats.tables.quotes import QuoteRow, QuoteTable, read_quote_table
from desktop_app.formats.tables.sheet import Sheet
from desktop_app.model.check_wording import finding_summary, support_of
from desktop_app.model.checks import Finding, Opinion, Reason, Unreadable
from desktop_app.model.errors import QuotetrailError
from desktop_app.model.page import PageFile
from desktop_app.research.pages.consent import Occasion, Why
from desktop_app.research.pages.store import MOST_LOCAL_BYTES, PageStore
from desktop_app.system.files import read_file
from desktop_app.system.threads import in_thread

if TYPE_CHECKING:
    from desktop_app.research.checks.table_opinions import TableOpinions

_AT_ONCE = 6
_RESULT_COLUMNS = ("verdict", "reason", "passage", "missing_figures", "remarks", "support", "closest")
_SCHEME = re.compile(r"[a-z][a-z0-9+.-]+:", re.IGNORECASE)  # Of two letters or more, unlike a drive.
_BARE_SITE = re.compile(r"www\.\S+|([\w-]+\.)+[a-z]{2,}/\S*", re.IGNORECASE)


async def read_quotes(path: Path) -> QuoteTable:
    return await in_thread(lambda: read_quote_table(path.name, read_file(path, limit=MOST_BYTES)))


async def check_quotes(
    pages: PageStore,
    rows: Sequence[QuoteRow],
    folder: Path,
    *,
    on_checked: Callable[[int, Finding], object] = lambda position, finding: None,
    opinions: "TableOpinions | None" = None,
) -> list[Finding]:
    """Return a finding for each row. Rows with the same claim are checked together, and go to `opinions`."""
    groups: defaultdict[object, list[int]] = defaultdict(list)
    for position, row in enumerate(rows):
        groups[(row.claim, row.question) if row.claim else position].append(position)
    # In order of source, so that each is loaded once and few are in memory at a time.
    waiting = iter(sorted(groups.values(), key=lambda group: rows[group[0]].source))
    uses = Counter(row.source for row in rows)
    loads: dict[str, asyncio.Task[PageFile | Reason]] = {}
    findings: dict[int, Finding] = {}

    async def page_of(source: str) -> PageFile | Reason:
        if source not in loads:
            loads[source] = asyncio.create_task(_load(pages, source, folder))
        uses[source] -= 1
        return await (loads[source] if uses[source] else loads.pop(source))

    async def work() -> None:
        for group in waiting:
            cited = [CitedQuote(rows[each].quote, await page_of(rows[each].source)) for each in group]
            found = await pages.checker.check_claim(rows[group[0]].claim, rows[group[0]].question, cited)
            for position, finding in zip(group, found, strict=True):
                findings[position] = finding
                on_checked(position, finding)
            if opinions:
                files = [each.page for each in cited if isinstance(each.page, PageFile)]
                await opinions.add(group, rows[group[0]].claim, found, files)

    pages.checker.warm_up()
    await asyncio.gather(*(work() for _ in range(_AT_ONCE)))
    if opinions:
        await opinions.send()
    return [findings[position] for position in range(len(rows))]


def results_table(
    table: QuoteTable, findings: Sequence[Finding], opinions: Mapping[int, Opinion] | None = None
) -> Sheet:
    """Return the table that was checked, with the findings in further columns. `opinions` are by row."""
    opinions = opinions or {}
    results = Sheet(
        _RESULT_COLUMNS,
        tuple(
            (
                *(finding.verdict.value, finding.reason or "", finding.passage or ""),
                "; ".join(finding.missing_figures),
                finding_summary(finding, opinions.get(position)),
                support_of(finding, opinions.get(position)).value,
                "\n".join(sentence.text for sentence in finding.closest),
            )
            for position, finding in enumerate(findings)
        ),
    )
    return table.beside(results)


async def _load(pages: PageStore, source: str, folder: Path) -> PageFile | Reason:
    source = source.strip('"<>')  # As Windows copies a path, and mail programs write an address.
    if not _SCHEME.match(source):
        file = await in_thread(_from_disk, source, folder)
        if file is not Reason.GONE or not _BARE_SITE.fullmatch(source):
            return file
        source = f"https://{source}"
    got = await pages.get(source, Occasion(Why.LISTED))
    return got if isinstance(got, Reason) else got.file


def _from_disk(source: str, folder: Path) -> PageFile | Reason:
    written = source.replace("\\", "/")
    if written.startswith("//"):  # On Windows, merely looking at such a path contacts that computer.
        return Reason.NOT_WEB
    path = folder / written
    try:
        if not path.is_file():
            return Reason.GONE
        if path.stat().st_size > MOST_LOCAL_BYTES:
            return Reason.TOO_LARGE
        return local_file(path.name, read_file(path, limit=MOST_LOCAL_BYTES))
    except Unreadable as failure:
        return failure.reason
    except (OSError, QuotetrailError):
        return Reason.UNREADABLE
