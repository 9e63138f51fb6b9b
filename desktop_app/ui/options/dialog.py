"""All the options of one conversation."""

from PySide6.QtWidgets import QWidget

from desktop_app.claude.catalog import Catalog
from desktop_app.model.options import Options, Profile
from desktop_app.ui.options.form import OptionsForm
from desktop_app.ui.widgets.forms import FormDialog
from desktop_app.ui.widgets.prompts import fit
from desktop_app.ui.widgets.scrolling import scrolling


async def edit_options(
    parent: QWidget, catalog: Catalog, profiles: dict[str, Profile], options: Options
) -> Options | None:
    form = OptionsForm(catalog, profiles, options)
    dialog = FormDialog(parent, "Options", scrolling(form), "Use these options", form.read)
    fit(dialog, 600, 690)
    return await dialog.outcome()
