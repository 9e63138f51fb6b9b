"""Where the rows of a new batch come from: pasted text, or a file."""

from msgspec import Struct
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QPlainTextEdit, QWidget

from desktop_app.formats.tables import MOST_BYTES
from desktop_app.formats.tables.reading import Sheet, read_table
from desktop_app.model.errors import InvalidInput, QuotetrailError
from desktop_app.research.batch.planning import read_list, read_rows, seems_to_have_header
from desktop_app.system.files import read_file
from desktop_app.system.tasks import Tasks
from desktop_app.system.threads import in_thread
from desktop_app.text.plain import shorten
from desktop_app.ui.theme import px
from desktop_app.ui.widgets.basic import STRETCH, button, column, frame, label, row
from desktop_app.ui.widgets.flow import Flow
from desktop_app.ui.widgets.prompts import choose_files

_KINDS = "Tables (*.csv *.tsv *.txt *.xlsx *.jsonl);;All files (*)"


class RawTable(Struct, frozen=True):
    name: str
    body: bytes
    has_header: bool = True

    def read(self, template: str) -> Sheet:
        if not self.body.strip():
            raise InvalidInput("Paste a list, or open a table.")
        if not self.has_header:
            return read_list(self.body.decode())
        return read_rows(self.name, self.body, template)

    def columns(self) -> tuple[str, ...]:
        """Return the columns to offer while the question does not fit the table yet."""
        try:
            return read_table(self.name, self.body).columns
        except QuotetrailError:
            return ()


class TableInput(QWidget):
    changed = Signal()

    def __init__(self, tasks: Tasks) -> None:
        super().__init__()
        self._file: RawTable | None = None
        self._header_was_chosen = False
        self.pasted = QPlainTextEdit(tabChangesFocus=True, lineWrapMode=QPlainTextEdit.LineWrapMode.NoWrap)
        self.pasted.setPlaceholderText("Paste a list with one item on each line, or cells from a spreadsheet")
        self.pasted.setAccessibleName("Rows")
        self.pasted.setFixedHeight(px(124))
        self.pasted.textChanged.connect(self.changed)
        self.has_header = QCheckBox("The first line names the columns")
        self.has_header.clicked.connect(self._on_header_chosen)
        self._name = label(role="strong", wrap=True)
        paste_instead = button("Paste instead", lambda: self.use_file(None))
        self._opened = frame("card", column(self._name, row(paste_instead, STRETCH), STRETCH, margin=12))
        opener = button("Open a table…", lambda: tasks.start(self._open()))
        self.setLayout(column(self.pasted, self._opened, Flow(opener, self.has_header), spacing=6))
        self._opened.hide()

    def table(self, template: str) -> RawTable:
        if self._file:
            return self._file
        text = self.pasted.toPlainText()
        if not self._header_was_chosen:
            self.has_header.setChecked(seems_to_have_header(text, template))
        return RawTable("The pasted text", text.encode(errors="replace"), self.has_header.isChecked())

    def use_file(self, file: RawTable | None) -> None:
        self._file = file
        self._name.setText(shorten(file.name, 100) if file else "")
        self._opened.setVisible(file is not None)
        self.pasted.setVisible(file is None)
        self.has_header.setVisible(file is None)
        self.changed.emit()

    async def _open(self) -> None:
        for path in await choose_files(self, "Open a table", _KINDS):
            self.use_file(RawTable(path.name, await in_thread(read_file, path, limit=MOST_BYTES)))

    def _on_header_chosen(self) -> None:
        self._header_was_chosen = True
        self.changed.emit()
