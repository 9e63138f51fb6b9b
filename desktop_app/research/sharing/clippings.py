"""Has the worker cut the passages of an export out of their PDFs and pictures. Nothing is downloaded."""

from collections import defaultdict
from contextlib import suppress

from msgspec.structs import replace

from desktop_app.formats.report import build_report
from desktop_app.formats.selection import Selection
from desktop_app.model.checks import Copy, Finding, Unreadable
from desktop_app.model.pages.page import Clipping
from desktop_app.research.pages.store import PageStore
from desktop_app.system.threads import in_thread
from desktop_app.text.plain import day_label, shorten

_Passages = dict[Finding, list[str]]
"""The ids of the evidence that shows each passage."""


async def clippings_for(selection: Selection, pages: PageStore) -> dict[str, Clipping]:
    """Return the clippings by `Evidence.id`. A passage that cannot be drawn has none."""
    clippings: dict[str, Clipping] = {}
    for copy, passages in (await in_thread(_wanted, selection)).items():
        file = await pages.file(copy)
        for place, ids in passages.items():
            with suppress(Unreadable):
                if file and (clipping := await pages.checker.clip(file, place)):
                    clippings |= dict.fromkeys(ids, _described(clipping, copy, place))
    return clippings


def _wanted(selection: Selection) -> dict[Copy, _Passages]:
    """List the passages by PDF or picture. A private copy gives none unless the user asks."""
    wanted: dict[Copy, _Passages] = defaultdict(lambda: defaultdict(list))
    for _, section in build_report(selection).sections():
        pictures = {
            check.copy: check.picture for check in section.text.holder.checks.values() if check.picture
        }
        for evidence in section.evidence:
            copy, found = evidence.copy, evidence.finding
            if copy is None or not found.passage or (copy.is_private and not selection.with_attachments):
                continue
            if drawn := pictures.get(copy) if found.pdf_page is None else copy:
                place = Finding(found.verdict, None, found.spans, found.passage, pdf_page=found.pdf_page)
                wanted[drawn][place].append(evidence.id)
    return wanted


def _described(clipping: Clipping, copy: Copy, place: Finding) -> Clipping:
    what = "The page as it looked" if place.pdf_page is None else f"Page {place.pdf_page + 1} of the PDF"
    return replace(
        clipping,
        caption=f"{what}, {day_label(copy.taken_at)}. Highlight added.",
        words=f"Highlighted: {shorten(place.passage or '', 500)}",
    )
