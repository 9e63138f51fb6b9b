"""One source of a project: our copies of it, the claims that cite it and the analyst's highlights."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QListWidgetItem, QStackedWidget, QTabWidget, QWidget

from desktop_app.model.check_wording import copy_label
from desktop_app.model.checks import Copy
from desktop_app.model.project_sources import Highlight
from desktop_app.system.tasks import Tasks
from desktop_app.text.plain import capitalised, shorten, web_link
from desktop_app.ui.icons import icon_button
from desktop_app.ui.panel.bookmark import Bookmark
from desktop_app.ui.panel.copy_view import CopyView
from desktop_app.ui.panel.parts import Notice
from desktop_app.ui.panel.ports import CopyReader
from desktop_app.ui.project.rows import PassageRow, SourceRow
from desktop_app.ui.widgets.basic import button, column, frame, label, row
from desktop_app.ui.widgets.forms import Choice
from desktop_app.ui.widgets.links import open_link
from desktop_app.ui.widgets.rows import RowList
from desktop_app.ui.widgets.shortcuts import bind

_COPY, _CLAIMS, _HIGHLIGHTS = range(3)


class SourceView(QWidget):
    """Shows the source that it is given, and says what the user wants of it."""

    claim_opened = Signal(object)
    """Carries the `Mention`."""
    copy_wanted = Signal()
    removal_wanted = Signal()

    def __init__(self, pages: CopyReader, tasks: Tasks) -> None:
        super().__init__()
        self.shown: SourceRow | None = None
        self._title = label(role="heading", wrap=True, selectable=True)
        self._facts = label(role="muted", wrap=True, selectable=True)
        self._visit = icon_button("external-link", clicked=self._open_live_page, name="Open the live page")
        self._save = button("Save a copy now", self.copy_wanted.emit, "quiet")
        self._remove = button("Remove…", self.removal_wanted.emit, "quiet", name="Remove from the project")
        self.copies: Choice[Copy | None] = Choice((), None)
        self.copies.setAccessibleName("Copy")
        self.copies.activated.connect(lambda: self.show_words(self.copies.value))
        self.reader = CopyView(pages, tasks)
        self._no_copy = Notice()
        self._no_copy.say("There is no copy", "This page has not been downloaded, or its site refused us.")
        self._reading = QStackedWidget()
        self._reading.addWidget(self.reader)
        self._reading.addWidget(self._no_copy)
        self.claims = RowList[PassageRow]("Claims that cite it")
        self.highlights = RowList[PassageRow]("Your highlights")
        self._hint = label(
            "To highlight words, select them in the copy and choose Highlight.", "muted", wrap=True
        )
        self.tabs = QTabWidget()
        self.tabs.tabBar().setAccessibleName("About this source")
        self.tabs.addTab(frame("page", column(self.copies, self._reading, margin=10)), "Our copy")
        self.tabs.addTab(frame("page", column(self.claims, margin=4)), "")
        self.tabs.addTab(frame("page", column(self.highlights, self._hint, margin=8)), "")
        top = row(self._title, self._save, self._remove, self._visit, spacing=2)
        top.setStretch(0, 1)
        heading = column(top, self._facts, spacing=2)
        heading.setContentsMargins(16, 12, 10, 0)
        self.setLayout(column(heading, self.tabs, spacing=0))
        for passages in (self.claims, self.highlights):
            passages.entered_row.connect(self._open)
            passages.itemClicked.connect(self._on_clicked)
        bind(self, QKeySequence.StandardKey.Find, self.reader.begin_find)

    def show_source(self, shown: SourceRow) -> None:
        """Show a source. The reader keeps its place unless the copies have changed."""
        before, self.shown = self.shown, shown
        held, source = shown.held, shown.held.source
        self.reader.citer.source = source
        self._title.setText(shorten(source.title, 200))
        self._facts.setText("\n".join(filter(None, (held.credit, shorten(source.url or source.site, 120)))))
        self._visit.setVisible(bool(web_link(source.url)))
        self._save.setVisible(bool(web_link(source.url)))
        self._remove.setVisible(held.is_added)
        if before is None or before.key != shown.key:
            self.show_passages((), ())
        if before is None or (before.key, before.held.copies) != (shown.key, held.copies):
            labels = map(copy_label, held.copies)
            self.copies.offer(zip(map(capitalised, labels), held.copies, strict=True), None)
            self.copies.setVisible(bool(held.copies))
            self._show_copy(next(iter(held.copies), None))
        self.tabs.setTabText(_CLAIMS, f"Claims {held.claims:,}")
        self.tabs.setTabText(_HIGHLIGHTS, f"Highlights {shown.highlights:,}")

    def show_passages(self, claims: Sequence[PassageRow], highlights: Sequence[PassageRow]) -> None:
        self.claims.set_rows(claims)
        self.highlights.set_rows(highlights)

    def show_words(self, copy: Copy | None, words: str = "") -> None:
        """Turn to one of the copies, at `words`."""
        self.copies.choose(copy)
        self._show_copy(copy, words)
        self.tabs.setCurrentIndex(_COPY)

    def _show_copy(self, copy: Copy | None, words: str = "") -> None:
        self._reading.setCurrentWidget(self.reader if copy else self._no_copy)
        self.reader.show_bookmark(Bookmark(copy, words=words) if copy else None, again=bool(words))

    def _open_live_page(self) -> None:
        open_link(self.shown.held.source.url if self.shown else None)

    def _on_clicked(self, item: QListWidgetItem) -> None:
        passages = self.claims if item.listWidget() is self.claims else self.highlights
        self._open(passages.rows[passages.row(item)])

    def _open(self, passage: PassageRow) -> None:
        subject = passage.subject
        if not isinstance(subject, Highlight):
            self.claim_opened.emit(subject)
        elif self.shown:
            copy = next(each for each in self.shown.held.copies if each.sha256 == subject.sha256)
            self.copies.choose(copy)
            self.tabs.setCurrentIndex(_COPY)
            self.reader.show_highlight(copy, subject)
