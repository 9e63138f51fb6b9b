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
from desktop_app.model.check_wording import copy_label, finding_summary
from desktop_app.model.checks import Check, Finding, Opinion, Origin, Reason, Unreadable
from desktop_app.model.errors import QuotetrailError
from desktop_app.model.ids import now
from desktop_app.model.pages.page import PageFile
from desktop_app.model.standing import support_of
from desktop_app.research.pages.consent import Occasion, Why
from desktop_app.research.pages.finder import PageFinder
from desktop_app.research.pages.sources import GotPage, Wanted
from desktop_app.research.pages.store import MOST_LOCAL_BYTES, PageStore
from desktop_app.system.files import read_file
from desktop_app.system.threads import in_thread

if TYPE_CHECKING:
    from desktop_app.research.checks.table_opinions import TableOpinions

_AT_ONCE = 6
_RESULT_COLUMNS = ("verdict", "reason", "passage", "missing_figures", "remarks", "support", "closest", "copy")
_SCHEME = re.compile(r"[a-z][a-z0-9+.-]+:", re.IGNORECASE)  # Of two letters or more, unlike a drive.
_BARE_SITE = re.compile(r"www\.\S+|([\w-]+\.)+[a-z]{2,}/\S*", re.IGNORECASE)


async def read_quotes(path: Path) -> QuoteTable:
    return await in_thread(lambda: read_quote_table(path.name, read_file(path, limit=MOST_BYTES)))


async def check_quotes(
    pages: PageStore,
    finder: PageFinder,
    rows: Sequence[QuoteRow],
    folder: Path,
    *,
    on_checked: Callable[[int, Finding], object] = lambda position, finding: None,
    opinions: "TableOpinions | None" = None,
) -> list[Check]:
    """Return a check for each row. Rows with the same claim are checked together, and go to `opinions`."""
    groups: defaultdict[object, list[int]] = defaultdict(list)
    for position, row in enumerate(rows):
        groups[(row.claim, row.question) if row.claim else position].append(position)
    # In order of source, so that each is loaded once and few are in memory at a time.
    waiting = iter(sorted(groups.values(), key=lambda group: rows[group[0]].source))
    uses = Counter(row.source for row in rows)
    quotes: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for row in rows:
        if row.quote.strip():
            quotes[row.source][row.quote] = None
    loads: dict[str, asyncio.Task[GotPage | Reason]] = {}
    checks: dict[int, Check] = {}

    async def page_of(source: str) -> GotPage | Reason:
        if source not in loads:
            loads[source] = asyncio.create_task(_load(finder, source, tuple(quotes[source]), folder))
        uses[source] -= 1
        return await (loads[source] if uses[source] else loads.pop(source))

    async def work() -> None:
        for group in waiting:
            got = [await page_of(rows[each].source) for each in group]
            cited = [
                CitedQuote(rows[each].quote, page if isinstance(page, Reason) else page.file)
                for each, page in zip(group, got, strict=True)
            ]
            found = await pages.checker.check_claim(rows[group[0]].claim, rows[group[0]].question, cited)
            for position, finding, page in zip(group, found, got, strict=True):
                checks[position] = Check(finding, None if isinstance(page, Reason) else page.as_copy())
                on_checked(position, finding)
            if opinions and not any(map(_is_unexpectedly_private, got)):
                files = [each.page for each in cited if isinstance(each.page, PageFile)]
                await opinions.add(group, rows[group[0]].claim, found, files)

    pages.checker.warm_up()
    await asyncio.gather(*(work() for _ in range(_AT_ONCE)))
    if opinions:
        await opinions.send()
    return [checks[position] for position in range(len(rows))]


def results_table(
    table: QuoteTable, checks: Sequence[Check], opinions: Mapping[int, Opinion] | None = None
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
                copy_label(copy) if (copy := checks[position].copy) and copy.final_url else "",
            )
            for position, finding in enumerate(check.finding for check in checks)
        ),
    )
    return table.beside(results)


def _is_unexpectedly_private(page: GotPage | Reason) -> bool:
    """Tell whether an address was read in a private copy. Only files that the table names were offered."""
    return isinstance(page, GotPage) and page.origin is not Origin.SUPPLIED and page.as_copy().is_private


async def _load(finder: PageFinder, source: str, quotes: tuple[str, ...], folder: Path) -> GotPage | Reason:
    source = source.strip('"<>')  # As Windows copies a path, and mail programs write an address.
    if not _SCHEME.match(source):
        file = await in_thread(_from_disk, source, folder)
        if isinstance(file, PageFile):
            return GotPage(file, "", Origin.SUPPLIED, now())
        if file is not Reason.GONE or not _BARE_SITE.fullmatch(source):
            return file
        source = f"https://{source}"
    return await finder.get(Wanted(source, quotes), Occasion(Why.LISTED))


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
