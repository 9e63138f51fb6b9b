"""The page of Settings that names the firm's Word template."""

from pathlib import Path

from desktop_app.system.settings import Settings
from desktop_app.system.tasks import Tasks
from desktop_app.ui.settings.pages import Changes
from desktop_app.ui.widgets.basic import button, row
from desktop_app.ui.widgets.forms import Form, line
from desktop_app.ui.widgets.prompts import choose_files


class ExportsPage(Form):
    def __init__(self, settings: Settings, tasks: Tasks) -> None:
        super().__init__()
        self._saved = settings.word_template
        self._template = line(self._saved, "Quotetrail's own look", name="Word template")
        self.add(
            "Word template",
            row(self._template, button("Choose…", tasks.later(self._choose), name="Choose a Word template")),
            "Word exports take their styles, page size, header and footer from this .docx or .dotx. "
            "Its text is not used.",
        )

    def changes(self) -> Changes:
        typed = self._template.text().strip().strip('"')  # Windows copies a path in quotation marks.
        if typed and typed != self._saved:
            from desktop_app.formats.word.template import read_template  # The writers are slow to import.

            typed = str(Path(typed).expanduser().absolute())
            read_template(Path(typed))
        return {"word_template": typed}

    async def _choose(self) -> None:
        for path in await choose_files(self._template.window(), "Word template", "Word (*.docx *.dotx)"):
            self._template.setText(str(path))
