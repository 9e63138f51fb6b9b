"""Adding, testing and removing the API key."""

from collections.abc import Awaitable, Callable
from contextlib import suppress

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QLineEdit, QWidget

from desktop_app.claude.errors import RequestFailed
from desktop_app.model.errors import QuotetrailError
from desktop_app.model.problems import Remedy
from desktop_app.research.connection import ServiceConnection
from desktop_app.system.keys import KeyringUnavailable, environment_key, tidy_key
from desktop_app.system.tasks import Tasks
from desktop_app.ui.theme import px
from desktop_app.ui.widgets.basic import STRETCH, button, column, label, restyle, row
from desktop_app.ui.widgets.flow import Flow
from desktop_app.ui.widgets.forms import line
from desktop_app.ui.widgets.links import open_link
from desktop_app.ui.widgets.prompts import accepted

CONSOLE = "https://platform.claude.com/"


class KeyForm(QWidget):
    """Takes an API key, tests it, and stores it."""

    key_ready = Signal()

    def __init__(self, connection: ServiceConnection, tasks: Tasks) -> None:
        super().__init__()
        self._connection, self._tasks = connection, tasks
        self._field = line("", "Paste your key: sk-ant-…", name="Anthropic API key")
        self._field.setEchoMode(QLineEdit.EchoMode.Password)
        self._status = label(role="muted", wrap=True, selectable=True)
        self._test = button("Test and save", lambda: self._run(self._test_and_save), "primary")
        self._untested = button("Save it untested", lambda: self._run(self._save))
        self._for_now = button("Use it until Quotetrail closes", lambda: self._run(self._use_for_now))
        self._remove = button("Remove the key", lambda: self._run(self._delete))
        heading = row(
            label("Anthropic API key", "strong"),
            STRETCH,
            button("Get a key ↗", lambda: open_link(CONSOLE), "quiet"),
        )
        extras = Flow(self._untested, self._for_now, self._remove)
        self.setLayout(column(heading, row(self._field, self._test), self._status, extras))
        self.setFocusProxy(self._field)
        self._run(self._describe)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._test.click()  # Rather than the default button of a dialog around it.
        else:
            super().keyPressEvent(event)

    def _run(self, step: Callable[[], Awaitable[str]]) -> None:
        async def run() -> None:
            try:
                self._say(await step())
            except QuotetrailError as error:
                self._say(str(error), "warning")

        for extra in (self._untested, self._for_now, self._remove):
            extra.hide()
        task = self._tasks.start(run())
        self.destroyed.connect(lambda: task.cancel())

    def _say(self, text: str, role: str = "muted") -> None:
        self._status.setText(text)
        restyle(self._status, role=role)

    async def _describe(self) -> str:
        try:
            key = await self._connection.key()
        except KeyringUnavailable as error:
            return f"{error} You can still use a key until Quotetrail closes."
        self._remove.setVisible(key is not None and environment_key() is None)
        return (
            f"The key is in {key.kept_in}." if key else "It is kept in the system keyring, never in a file."
        )

    async def _test_and_save(self) -> str:
        typed = self._field.text()
        self._say("Testing…")
        try:
            if not typed and await self._connection.key():
                await self._connection.refresh_models()
                return f"The key works. {await self._describe()}"
            await self._connection.refresh_models(tidy_key(typed))
        except RequestFailed as failure:
            # Being offline, or a gateway that lists no models, says nothing about the key.
            self._untested.setVisible(bool(typed) and failure.problem.remedy is not Remedy.KEY)
            raise
        return f"The key works. {await self._save()}"

    async def _save(self) -> str:
        try:
            await self._connection.store_key(tidy_key(self._field.text()))
        except KeyringUnavailable as error:
            self._for_now.show()
            raise QuotetrailError(f"{error} Quotetrail never writes a key to a file.") from error
        return await self._done()

    async def _use_for_now(self) -> str:
        self._connection.use_key_until_closing(tidy_key(self._field.text()))
        return await self._done()

    async def _done(self) -> str:
        self._field.clear()
        description = await self._describe()
        self.key_ready.emit()
        return description

    async def _delete(self) -> str:
        with suppress(KeyringUnavailable):  # Then it was only ever in memory.
            await self._connection.delete_key()
        return await self._describe()


async def ask_for_key(parent: QWidget, connection: ServiceConnection, tasks: Tasks) -> bool:
    dialog = QDialog(parent)
    dialog.setWindowTitle("API key")
    dialog.setMinimumSize(px(500), px(230))
    form = KeyForm(connection, tasks)
    form.key_ready.connect(dialog.accept)
    dialog.setLayout(column(form, STRETCH, row(STRETCH, button("Cancel", dialog.reject)), margin=20))
    form.setFocus()
    return await accepted(dialog)
