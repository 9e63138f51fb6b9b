"""The two questions of an audit: what a dropped file is for, and whether its sites may be contacted."""

from collections import Counter

from PySide6.QtWidgets import QDialog, QListWidget, QWidget

from desktop_app.text.plain import counted, shorten
from desktop_app.ui.theme import px
from desktop_app.ui.widgets.basic import STRETCH, button, column, label, row
from desktop_app.ui.widgets.prompts import accepted, default_button, fit

_WHAT_SITES_SEE = (
    "These addresses come from the report. Each site sees your network address, as when you visit it. "
    "The report's text stays on this computer."
)
_WHAT_FOR = (
    "An audit reads the report's citations and checks each claim against its page. It needs no key. "
    "An attachment goes to Claude with your next question."
)


async def agrees_to_download(parent: QWidget, sites: Counter[str]) -> bool:
    """Show every site with its number of pages, and ask."""
    dialog, listed = QDialog(parent), QListWidget()
    dialog.setWindowTitle("Download the cited pages?")
    listed.setAccessibleName("Sites")
    listed.setSelectionMode(QListWidget.SelectionMode.NoSelection)
    listed.addItems(
        [f"{_unmistakable(site)} · {counted(pages, 'page')}" for site, pages in sites.most_common()]
    )
    title = f"Download {counted(sites.total(), 'page')} from {counted(len(sites), 'site')}?"
    buttons = row(STRETCH, button("Not now", dialog.reject), default_button("Download and check", dialog))
    parts = label(title, "heading", wrap=True), label(_WHAT_SITES_SEE, wrap=True), listed, buttons
    dialog.setLayout(column(*parts, spacing=12, margin=20))
    fit(dialog, 480, 380)
    return await accepted(dialog)


async def wants_audit(parent: QWidget, name: str) -> bool | None:
    """Ask whether a dropped file is to be audited or attached. None means neither."""
    dialog, attach = QDialog(parent), button("Attach it")
    dialog.setWindowTitle("Audit or attach?")
    dialog.setMinimumWidth(px(440))
    choice: list[bool] = []
    attach.clicked.connect(lambda: choice.append(False))
    attach.clicked.connect(dialog.accept)
    title = label(f"Audit {shorten(name, 80)}, or attach it?", "heading", wrap=True)
    buttons = row(STRETCH, button("Cancel", dialog.reject), attach, default_button("Audit it", dialog))
    dialog.setLayout(column(title, label(_WHAT_FOR, wrap=True), buttons, spacing=12, margin=20))
    return not choice if await accepted(dialog) else None


def _unmistakable(site: str) -> str:
    """Say so if a name has letters that may only look like those of a known site."""
    return site if site.isascii() else f"{site} (has letters outside A to Z)"
