"""Settings, with a page for each subject."""

from msgspec import structs
from PySide6.QtWidgets import QTabWidget, QWidget

from desktop_app.evidence.browser.sign_ins import SignIns
from desktop_app.model.errors import InvalidInput
from desktop_app.research.connection import ServiceConnection
from desktop_app.system.settings import SettingsFile
from desktop_app.system.tasks import Tasks
from desktop_app.ui.settings.exports import ExportsPage
from desktop_app.ui.settings.key_form import KeyForm
from desktop_app.ui.settings.pages import Changes, CitedPagesPage, ConnectionPage, GeneralPage, QuestionsPage
from desktop_app.ui.settings.profiles import ProfilesPage
from desktop_app.ui.settings.ways_in import WaysInPage
from desktop_app.ui.widgets.forms import FormDialog
from desktop_app.ui.widgets.prompts import fit
from desktop_app.ui.widgets.scrolling import scrolling

_Page = (
    GeneralPage | QuestionsPage | ProfilesPage | CitedPagesPage | ExportsPage | WaysInPage | ConnectionPage
)


async def edit_settings(
    parent: QWidget,
    file: SettingsFile,
    connection: ServiceConnection,
    tasks: Tasks,
    first: str = "General",
    *,
    is_demo: bool,
) -> tuple[str, float] | None:
    """Save them, and return the theme and zoom to show. None if the user cancels."""
    settings = file.current
    general = GeneralPage(settings)
    pages: dict[str, _Page] = {
        "General": general,
        "New questions": QuestionsPage(connection.catalog, settings.profiles(), settings.defaults),
        "Profiles": ProfilesPage(settings, lambda message: dialog.complain(message)),
        "Cited pages": CitedPagesPage(settings),
        "Exports": ExportsPage(settings, tasks),
    }
    if not is_demo:
        pages["Ways in"] = WaysInPage(settings, SignIns(file.folder), tasks)
        pages["Connection"] = ConnectionPage(settings, KeyForm(connection, tasks))
    tabs = QTabWidget()
    tabs.tabBar().setAccessibleName("Settings pages")
    for title, page in pages.items():
        position = tabs.addTab(scrolling(page, margin=12), title)
        if title == first:
            tabs.setCurrentIndex(position)

    def save() -> tuple[str, float]:
        changes: Changes = {}
        for position, page in enumerate(pages.values()):
            try:
                changes |= page.changes()
            except InvalidInput:
                tabs.setCurrentIndex(position)
                raise
        file.save(structs.replace(settings, **changes))
        return general.appearance()

    dialog: FormDialog[tuple[str, float]] = FormDialog(parent, "Settings", tabs, "Save", save)
    fit(dialog, 660, 740)
    return await dialog.outcome()
