"""Asks for the address that some sites want from the programs that read them."""

from PySide6.QtWidgets import QWidget

from desktop_app.model.sites import tidy_contact
from desktop_app.ui.widgets.basic import column, label
from desktop_app.ui.widgets.forms import FormDialog, line

_PURPOSE = (
    "Some sites, such as Wikipedia and sec.gov, refuse programs that give no way to reach their user. The "
    "address goes to every site that a page is downloaded from, so a team's mailbox may suit better than "
    "your own. You can remove it in Settings."
)


async def ask_for_contact(parent: QWidget, contact: str) -> str | None:
    field = line(contact, "you@example.com", name="Contact address")
    body = column(label(_PURPOSE, wrap=True), field)
    return await FormDialog(
        parent, "Contact address", body, "Save", lambda: tidy_contact(field.text())
    ).outcome()
