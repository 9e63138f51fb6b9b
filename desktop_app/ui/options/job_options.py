"""The options and attached files that every question of a batch or a research run goes with."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from desktop_app.model.catalog import model_name
from desktop_app.model.errors import InvalidInput, QuotetrailError
from desktop_app.model.options import Options
from desktop_app.research.attachments import AttachedFile, Attachments
from desktop_app.research.connection import ServiceConnection
from desktop_app.system.settings import SettingsFile
from desktop_app.system.tasks import Tasks
from desktop_app.text.plain import shorten
from desktop_app.ui.attaching import SEARCH_IS_OFF, choose_documents, new_documents
from desktop_app.ui.options.buttons import AttachedFiles
from desktop_app.ui.options.dialog import edit_options
from desktop_app.ui.widgets.basic import button, column, label, literal, row


class JobOptions(QWidget):
    """A field of a dialog. Attaching a file turns search off, as it does for a question."""

    changed = Signal()
    refused = Signal(str)
    """Says why files could not be attached. It is empty when another try begins."""

    def __init__(
        self,
        tasks: Tasks,
        settings: SettingsFile,
        connection: ServiceConnection,
        attachments: Attachments,
        options: Options,
    ) -> None:
        super().__init__()
        self._settings, self._connection, self._attachments = settings, connection, attachments
        self.options = options
        self.files: list[AttachedFile] = []
        self._reading = 0
        self._summary = button("", tasks.later(self._change_options))
        self._summary.setMinimumWidth(1)
        self.attach = button("Attach…", tasks.later(self._attach_files))
        self.attach.setToolTip("Files that go with every question")
        self._attached = AttachedFiles()
        self._attached.removed.connect(self._detach)
        self._privacy = label(SEARCH_IS_OFF, "muted", wrap=True)
        buttons = row(self._summary, self.attach)
        buttons.setStretch(0, 1)
        self.setLayout(column(buttons, self._attached, self._privacy, spacing=4))
        self._show()

    def check_ready(self) -> None:
        if self._reading:
            raise InvalidInput("A file is still being read. Start again in a moment.")

    async def _change_options(self) -> None:
        catalog, profiles = self._connection.catalog, self._settings.current.profiles()
        self.options = await edit_options(self.window(), catalog, profiles, self.options) or self.options
        self._show()

    async def _attach_files(self) -> None:
        paths = await choose_documents(self.window())
        self.refused.emit("")
        self._reading += 1
        try:
            async for document in new_documents(self._attachments, paths, self.files):
                self.files.append(document)
                self.options = self.options.with_files_attached()
                self._show()
        except QuotetrailError as error:
            self.refused.emit(str(error))
        finally:
            self._reading -= 1

    def _detach(self, position: int) -> None:
        del self.files[position]
        self.attach.setFocus()
        self._show()

    def _show(self) -> None:
        self._attached.show_names([each.attachment.name for each in self.files])
        self._privacy.setVisible(bool(self.files) and not self.options.search)
        summary = f"{model_name(self.options.model)} · {self.options.search_summary()}"
        self._summary.setText(literal(shorten(summary, 56)))
        self.changed.emit()
