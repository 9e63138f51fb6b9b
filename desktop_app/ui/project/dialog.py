"""A project's name, and what its questions start with."""

from collections.abc import Sequence

from msgspec import structs
from PySide6.QtWidgets import QWidget

from desktop_app.model.conversation import Project
from desktop_app.model.errors import InvalidInput
from desktop_app.text.plain import one_line
from desktop_app.ui.widgets.forms import Choice, Form, FormDialog, line


async def edit_project(
    parent: QWidget, project: Project | None, profiles: Sequence[str], taken: Sequence[str]
) -> Project | None:
    """Edit a project, or a new one if there is none. `taken` are the names of the others."""
    shown = project or Project(name="")
    name = line(shown.name)
    profile = Choice([("As in Settings", ""), *((each, each) for each in profiles)], shown.profile)
    capture = Choice[bool | None](
        (("As in Settings", None), ("Always", True), ("Never", False)), shown.capture
    )
    form = Form()
    form.add("Name", name)
    form.add("Source profile", profile, "New questions in this project start with it.")
    form.add("Download pages", capture, "A site sees your network address when a cited page is downloaded.")

    def read() -> Project:
        if not name.text().strip():
            raise InvalidInput("Give the project a name.")
        typed = one_line(name.text())
        if typed != shown.name and typed.casefold() in map(str.casefold, taken):
            raise InvalidInput("There is a project of that name already.")
        return structs.replace(shown, name=name.text(), profile=profile.value, capture=capture.value)

    dialog = FormDialog(parent, "Project settings" if project else "New project", form, "Save", read)
    name.setFocus()
    return await dialog.outcome()
