"""Runs `quotetrail audit`, which reads someone's report into a memo and checks it."""

import asyncio
import sys
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from desktop_app.cli.as_json import memo_json
from desktop_app.cli.choices import chosen_project
from desktop_app.cli.share import document_options
from desktop_app.cli.terminal import note, put, put_json, read_input, show_progress
from desktop_app.formats.export import FORMATS, Part, Selection
from desktop_app.model.errors import InvalidInput
from desktop_app.model.memos.audit import MOST_CHARACTERS
from desktop_app.model.memos.audit_findings import (
    NO_CITATIONS,
    AuditFindings,
    Concern,
    audit_findings,
    reasons_for,
)
from desktop_app.model.memos.memo import CitedMemo, Memo
from desktop_app.model.standing import check_of
from desktop_app.research.memos.audit import HandedReport
from desktop_app.research.research import Research
from desktop_app.system.bundled import resource
from desktop_app.system.files import ensure_writable
from desktop_app.text.plain import counted, one_line, shorten

_MOST_SITES = 30
_PROGRESS_SECONDS = 0.25


async def audit(research: Research, arguments: Namespace) -> bool:
    options = document_options(arguments)
    if output := arguments.output:
        _check_output(output, arguments)
    handed = await _read(research, arguments)
    memo = await research.audits.keep(handed, await chosen_project(research, arguments))
    note(f"Saved “{one_line(memo.title)}” as the memo {memo.id}.")
    await _check(research, memo)
    findings = audit_findings(CitedMemo(memo))
    if arguments.json:
        put_json(memo_json(memo))
    else:
        put("\n".join([f"# {one_line(memo.title)}", "", *_summary(findings), *_details(memo, findings)]))
    if not findings.cited and handed.report.listed:
        note(f"It lists {counted(handed.report.listed, 'source')}, but does not say what each one backs.")
    if arguments.json:
        note(" · ".join(_summary(findings)))
    if output:
        selection = Selection(memo.title, (Part.of_memo(memo),), **options)
        await research.sharing.export(selection, output, overwrite=arguments.force)
        note(f"Wrote {output}.")
    return True


def _check_output(output: Path, arguments: Namespace) -> None:
    if output.suffix.lower() not in FORMATS:
        raise InvalidInput(f"The name of the output must end in one of {', '.join(FORMATS)}.")
    if arguments.file and output.resolve() == arguments.file.resolve():
        raise InvalidInput("The output would replace the report itself. Give it another name.")
    ensure_writable(output, overwrite=arguments.force)


async def _read(research: Research, arguments: Namespace) -> HandedReport:
    if arguments.file is None and not arguments.demo:
        raise InvalidInput("Give the report's file, or add --demo to try a flawed one.")
    if arguments.file is None:
        return await research.audits.read_file(resource("demo", "report.md"))
    if str(arguments.file) == "-":
        return await research.audits.read_text(read_input(MOST_CHARACTERS + 1))
    return await research.audits.read_file(arguments.file)


async def _check(research: Research, memo: Memo) -> None:
    sites, may_download = research.audits.sites_to_contact(memo), bool(research.audits.standing_choice(memo))
    pages = f"{counted(sites.total(), 'page')} on {counted(len(sites), 'site')}"
    names = [site for site, _ in sites.most_common(_MOST_SITES)] + (["…"] if len(sites) > _MOST_SITES else [])
    if sites and may_download:
        note(f"Downloading {pages}: {', '.join(names)}")
    elif sites:
        note(f"It cites {pages}: {', '.join(names)}\nNone was contacted. Add --capture to check the claims.")
    await research.audits.check(memo, may_download=may_download)
    total = len(CitedMemo(memo).citations)
    settling = asyncio.ensure_future(research.memos.settled(memo))
    try:
        while sys.stderr.isatty() and not (await asyncio.wait([settling], timeout=_PROGRESS_SECONDS))[0]:
            done = total - len(research.checks.busy_citations(memo))
            show_progress(f"Checked {done:,} of {counted(total, 'citation')}. Ctrl+C stops.")
        await settling
    except asyncio.CancelledError:
        await research.audits.stop(memo)
        raise
    finally:
        show_progress("")


def _summary(findings: AuditFindings) -> list[str]:
    return findings.counts() if findings.cited else [NO_CITATIONS, *findings.counts()]


def _details(memo: Memo, findings: AuditFindings) -> Iterator[str]:
    for concern, found in findings.concerns.items():
        if concern is Concern.NOT_DOWNLOADED:
            continue
        yield f"\n## {concern.counted(len(found))}\n"
        for each in found:
            yield f"- {one_line(each.claim.statement)}"
            for citation in each.citations:
                yield f"  [{citation.number}] {citation.source.url or one_line(citation.source.title)}"
                if concern is not Concern.UNRESOLVED:
                    yield from (f"  {one_line(reason)}" for reason in reasons_for(memo, citation))
                finding = check_of(memo, citation).finding
                if finding.closest and not finding.resembles_nothing:
                    yield f"  Closest on the page: “{shorten(finding.closest[0].text, 400)}”"
