"""Auditing someone else's report: reading it into a memo, and checking it once the user has agreed."""

from collections import Counter
from pathlib import Path

from msgspec import Struct

from desktop_app.evidence.content_types import local_file
from desktop_app.model.checks import Copy, Origin, Reason
from desktop_app.model.errors import QuotetrailError
from desktop_app.model.ids import now
from desktop_app.model.memos.audit import (
    MOST_BYTES,
    MOST_CHARACTERS,
    TOO_LONG,
    OutsideReport,
    UnreadableReport,
)
from desktop_app.model.memos.memo import CitedMemo, Memo
from desktop_app.model.pages.page import PageFile
from desktop_app.model.sources import Attachment
from desktop_app.model.standing import check_of
from desktop_app.research.checks.runner import CheckRunner
from desktop_app.research.memos.memos import Memos
from desktop_app.research.pages.consent import Consent, Why
from desktop_app.research.pages.store import PageStore
from desktop_app.system.files import read_file, write_atomically
from desktop_app.system.threads import in_thread
from desktop_app.text.plain import shorten

PASTED = "Pasted report"


class HandedReport(Struct, frozen=True):
    """A report that has been read, and is not yet in the library."""

    name: str
    file: PageFile
    report: OutsideReport


class Audits:
    """Makes memos of outside reports. Their addresses are a stranger's, so only `check` contacts them."""

    def __init__(self, memos: Memos, pages: PageStore, checks: CheckRunner, consent: Consent) -> None:
        self._memos, self._pages, self._checks, self._consent = memos, pages, checks, consent

    async def read_file(self, path: Path) -> HandedReport:
        """Read a report, or raise `QuotetrailError` with its name and the cause."""
        self._pages.checker.warm_up()
        return await self._read(path.name, await in_thread(read_file, path, limit=MOST_BYTES))

    async def read_text(self, text: str, *, is_html: bool = False) -> HandedReport:
        """Read a report that was pasted. It is kept as a file."""
        body = text.encode("utf-8-sig", "replace")
        if len(body) > MOST_BYTES or (not is_html and len(text) > MOST_CHARACTERS):
            raise UnreadableReport(PASTED, TOO_LONG)
        return await self._read(f"{PASTED}.html" if is_html else f"{PASTED}.md", body)

    async def keep(self, handed: HandedReport, project_id: str | None = None) -> Memo:
        """Save the report as a memo, with its file unchanged. Nothing is downloaded."""
        file, report = handed.file, handed.report
        copy = Copy(file.sha256, file.content_type, None, now(), Origin.ATTACHED)
        memo = Memo(
            title=report.title,
            project_id=project_id,
            body=report.body,
            is_imported=True,
            original=Attachment(shorten(handed.name, 200), copy),
        )
        for claim_id, references in report.references.items():
            memo.cite(references, claim_id)
        await in_thread(lambda: CitedMemo(memo).claims)  # A long report would hold up the window.
        return await self._memos.add(memo, [file])

    def sites_to_contact(self, memo: Memo) -> Counter[str]:
        """Count the pages that are still to be downloaded, by site."""
        waiting = {
            citation.source.key: citation.source.site
            for citation in CitedMemo(memo).citations
            if citation.source.url and check_of(memo, citation).finding.reason is Reason.NOT_CAPTURED
        }
        return Counter(waiting.values())

    def standing_choice(self, memo: Memo) -> bool | None:
        """Say what the command line, the project or Settings say about downloading, if they say anything."""
        return self._consent.choice_for(memo)

    async def check(self, memo: Memo, *, may_download: bool) -> None:
        """Begin the checks. The answer is saved, so that they go on after a quit."""
        await self._memos.set_capture(memo, may_download)
        self._checks.start(CitedMemo(memo), Why.JUST_AGREED)

    async def stop(self, memo: Memo) -> None:
        """Stop the checks, and take back the consent. What has been checked stays."""
        self._checks.cancel(memo.id)
        await self._memos.set_capture(memo, False)

    async def save_original(self, memo: Memo, path: Path) -> None:
        """Write the file that the memo was read from, byte for byte."""
        file = await self._pages.file(memo.original.copy) if memo.original else None
        if file is None:
            raise QuotetrailError("The library does not hold this memo's original file.")
        await in_thread(write_atomically, path, file.body, overwrite=True)

    async def _read(self, name: str, body: bytes) -> HandedReport:
        report = await self._pages.checker.read_report(name, body)
        return HandedReport(name, await in_thread(local_file, name, body), report)
