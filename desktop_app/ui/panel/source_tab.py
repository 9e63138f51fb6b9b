"""One source: what was claimed, what we found, and our copy of the page at the passage."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, Qt, Signal, SignalInstance
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QBoxLayout, QStackedWidget

from desktop_app.model.checks import Reason, Verdict
from desktop_app.model.quotes import link_to_quote
from desktop_app.system.tasks import Tasks
from desktop_app.text.plain import web_link
from desktop_app.ui.icons import icon_button
from desktop_app.ui.panel.bookmark import Bookmark
from desktop_app.ui.panel.claim_order import ListedClaim
from desktop_app.ui.panel.copy_view import CopyView
from desktop_app.ui.panel.copy_window import CopyWindow
from desktop_app.ui.panel.decision_bar import DecisionBar
from desktop_app.ui.panel.parts import MARGIN, Notice, holds_focus
from desktop_app.ui.panel.ports import CopyReader, Requests
from desktop_app.ui.panel.source_details import SourceDetails
from desktop_app.ui.panel.subject import OpenSource
from desktop_app.ui.theme import px
from desktop_app.ui.widgets.basic import button, column, frame
from desktop_app.ui.widgets.links import open_link
from desktop_app.ui.widgets.menus import passing_menu
from desktop_app.ui.widgets.prompts import choose_files
from desktop_app.ui.widgets.scrolling import scrolling

_SAVED_PAGES = "Saved pages (*.html *.htm *.xhtml *.mhtml *.mht *.pdf *.docx *.xlsx *.txt);;All files (*)"
_SUPPLY_ADVICE = "Open and capture the page, or save it from your browser and drop the file here."
_OPEN, _ARCHIVE = "Open and capture…", "Look in the Wayback Machine"
_ARCHIVE_NOTE = "The Internet Archive learns which page you are reading."
_SIDE_BY_SIDE = 760
_LOW = 600
_FIXED_HEIGHT = 310
"""What the title, the buttons and a few lines of the page take."""


class SourceTab(QStackedWidget):
    """Shows our copy of the open source beside its details."""

    stepped = Signal(int)

    def __init__(self, requests: Requests, pages: CopyReader, tasks: Tasks, reader: CopyView) -> None:
        super().__init__()
        self._requests, self._pages, self._tasks = requests, pages, tasks
        self._subject: OpenSource | None = None
        self._listed: ListedClaim | None = None
        self._busy: set[str] = set()
        self._shows_recheck = False

        self._live = icon_button("external-link", "", self._open_live, name="Open the live page")
        self._get_in = button(_OPEN, partial(self._request, requests.open_requested), "quiet")
        self._more = icon_button("ellipsis", "", self._show_menu, name="More actions for this source")
        self.decision = DecisionBar()
        self.decision.take_keys(self, self.stepped.emit, self.take_focus)
        self.details = SourceDetails(self.decision, self._live, self._get_in, self._more)

        self._widen = icon_button("maximize-2", name="Widen the panel")
        self._widen.setCheckable(True)
        self._widen.toggled.connect(requests.widen_toggled)
        self.reader = reader
        reader.tools.addWidget(self._widen)
        self.reader.pdf_pages.room_wanted.connect(requests.room_wanted)
        self.reader.page_read.connect(self.details.show_stated)

        self._download = button("Download and check", self._on_download, "primary")
        self._supply = button("Choose a saved file…", self._choose_file)
        self._open = button(_OPEN, partial(self._request, requests.open_requested))
        self._archive = button(_ARCHIVE, partial(self._request, requests.archive_requested))
        self._archive.setToolTip(_ARCHIVE_NOTE)
        self._no_copy = Notice(self._download, self._open, self._archive, self._supply)
        self._no_copy_card = frame("card", column(self._no_copy))
        self._no_copy_card.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

        self._layout = column(self.details, margin=MARGIN)
        self._layout.addWidget(self.reader, 1)
        self._layout.addWidget(self._no_copy_card, 1)
        self._body = scrolling(self._layout, fills=True)
        self._nothing = Notice()
        self._nothing.say("No source chosen", "Choose a numbered marker to see its quote on the page.")
        self.addWidget(self._nothing)
        self.addWidget(self._body)
        self.setAcceptDrops(True)
        self.setMinimumWidth(240)  # Or the side-by-side layout would keep the panel from narrowing.

    def show_subject(self, subject: OpenSource | None, listed: ListedClaim | None, busy: set[str]) -> None:
        is_new = subject is not self._subject
        self._subject, self._listed, self._busy = subject, listed, busy
        self._shows_recheck = self._shows_recheck and not is_new
        had_focus = holds_focus(self._no_copy_card) or holds_focus(self.reader)
        bookmark = self._bookmark(subject) if subject else None
        swaps = (bookmark is None) != self.reader.isHidden()
        self.setCurrentWidget(self._body if subject else self._nothing)
        self.reader.setVisible(bookmark is not None)
        self._no_copy_card.setVisible(bookmark is None)
        self.reader.citer.source = subject.source if subject else None
        self.reader.show_bookmark(bookmark, again=is_new)
        self._share_room()
        if subject is None:
            self.decision.show_claim(None)
            return

        self.details.show_subject(
            subject, listed, bookmark.copy if bookmark else None, is_busy=self._is_busy()
        )
        self.decision.show_claim(listed)
        # Where our copy is only of a wall, the way past it takes the place of the link.
        is_walled = subject.check.finding.reason in (Reason.WALL, Reason.BLOCKED, Reason.NEEDS_SCRIPTS)
        offers_way_in = is_walled and bookmark is not None and self._has_other_ways(subject)
        self._get_in.setVisible(offers_way_in)
        self._live.setVisible(web_link(subject.url) is not None and not offers_way_in)
        self._more.setVisible(bool(self._menu_actions(subject)))
        if bookmark is None:
            self._explain_no_copy(subject)
        if had_focus and swaps:
            self.take_focus()

    def narrow(self) -> None:
        self._widen.setChecked(False)

    def take_focus(self) -> None:
        if self.reader.bookmark:
            self.reader.take_focus()
        elif self._subject:
            self._no_copy_card.setFocus()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_room()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if self._can_supply() and _dropped_file(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if (subject := self._subject) and self._can_supply() and (path := _dropped_file(event.mimeData())):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()
            self._requests.file_supplied.emit(subject.text, subject.citation, path)

    def _share_room(self) -> None:
        """Put the details above the page, or beside it in a wide panel."""
        wide, direction = self.width() >= px(_SIDE_BY_SIDE), QBoxLayout.Direction
        self._layout.setDirection(direction.LeftToRight if wide else direction.TopToBottom)
        self._layout.setStretchFactor(self.details, 1 if wide else 0)
        self.details.setMaximumWidth(px(340) if wide else self.maximumWidth())
        self.details.set_low(not wide and self.height() < px(_LOW))
        spare = self.height() - px(_FIXED_HEIGHT)
        share = spare * 3 // 5 if self.reader.bookmark else spare - px(110)
        self.details.limit_findings(self.height() if wide else max(share, px(76)))

    def _bookmark(self, subject: OpenSource) -> Bookmark | None:
        check = subject.check
        if self._shows_recheck and check.recheck and check.recheck.copy:
            later = check.recheck.finding
            return Bookmark(check.recheck.copy, later.spans, passage=later.passage)
        if subject.copy is None:
            return None
        pdf_page = subject.citation.pdf_page if subject.citation else None
        advice = _SUPPLY_ADVICE if self._can_supply() else ""
        finding = check.finding
        closest = tuple(sentence.span for sentence in finding.closest)
        differing = tuple(conflict.span for conflict in finding.conflicts)
        return Bookmark(
            subject.copy,
            finding.spans,
            pdf_page,
            subject.words,
            advice,
            closest,
            differing,
            subject.place,
            finding.passage,
            check.picture,
        )

    def _is_busy(self) -> bool:
        return bool(self._subject and self._subject.citation and self._subject.citation.key in self._busy)

    def _can_supply(self) -> bool:
        return bool(self._subject and self._subject.citation and not self._subject.citation.source.attachment)

    def _has_other_ways(self, subject: OpenSource) -> bool:
        """Say whether a browser or the archive may show a quote that has not been found."""
        is_open = subject.check.finding.verdict is not Verdict.FOUND and not self._is_busy()
        return bool(is_open and subject.citation and web_link(subject.url))

    def _request(self, way: SignalInstance) -> None:
        if self._subject and self._subject.citation:
            way.emit(self._subject.text, self._subject.citation.source)

    def _explain_no_copy(self, subject: OpenSource) -> None:
        self._download.setText("Download and check" if subject.citation else "Save a copy")
        self._download.setVisible(web_link(subject.url) is not None and not self._is_busy())
        self._supply.setVisible(self._can_supply() and not self._is_busy())
        has_failed = self._has_other_ways(subject) and subject.check.wants_better_copy
        is_gone = subject.check.finding.reason in (Reason.GONE, Reason.OFFLINE, Reason.SITE_ERROR)
        self._open.setVisible(has_failed and not is_gone)
        self._archive.setVisible(has_failed and is_gone)
        if self._is_busy():
            self._no_copy.say("Getting the page…", "It opens here at the quote.")
        elif subject.citation is None and subject.claim_id is not None:
            self._no_copy.say(
                "No page to show", "Accept the statement as your own view, correct it, or reject it."
            )
        elif subject.citation is None:
            self._no_copy.say(
                "Not cited in this answer", "Save a copy to read and keep. The site sees your address."
            )
        elif subject.citation.source.is_unresolved:
            self._no_copy.say("This mark names no address", "If you have the source, drop its file here.")
        elif subject.check.finding.reason is Reason.NOT_CAPTURED:
            self._no_copy.say(
                "No copy yet", "Download the page to find the quote. The site sees your address."
            )
        elif has_failed and is_gone:
            self._no_copy.say("We have no copy", f"The Wayback Machine may have one. {_ARCHIVE_NOTE}")
        else:
            self._no_copy.say("We have no copy", _SUPPLY_ADVICE)

    def _menu_actions(self, subject: OpenSource) -> dict[str, Callable[[], object]]:
        actions: dict[str, Callable[[], object]] = {}
        check, text, citation = subject.check, subject.text, subject.citation
        if citation:
            if subject.copy and not self._is_busy() and (web_link(subject.url) or check.copy is None):
                actions["Check again" if check.copy else "Check"] = self._on_download
            if check.recheck and check.recheck.copy:
                which = "first" if self._shows_recheck else "newer"
                actions[f"Read the {which} copy"] = self._toggle_recheck
            if self._has_other_ways(subject):
                actions[_OPEN] = partial(self._request, self._requests.open_requested)
                actions[_ARCHIVE] = partial(self._request, self._requests.archive_requested)
            if self._can_supply():
                actions["Supply a saved file…"] = self._choose_file
            if check.copy:
                ask = partial(self._requests.opinion_requested.emit, text, citation.claim_id)
                actions["Ask Claude for an opinion (paid)"] = ask
        if self.reader.bookmark:
            actions["Open this copy in a window of its own"] = self._pop_out
        if subject.url:
            actions["Copy address"] = partial(QApplication.clipboard().setText, subject.url)
        if self._widen.isChecked():  # Its own button is out of sight where there is no copy.
            actions["Narrow the panel"] = self.narrow
        return actions

    def _show_menu(self) -> None:
        if self._subject:
            menu = passing_menu(self, self._menu_actions(self._subject))
            menu.popup(self._more.mapToGlobal(self._more.rect().bottomLeft()))

    def _toggle_recheck(self) -> None:
        self._shows_recheck = not self._shows_recheck
        self.show_subject(self._subject, self._listed, self._busy)

    def _open_live(self) -> None:
        if (subject := self._subject) and (citation := subject.citation):
            found_on = subject.check.finding.pdf_page
            pdf_page = citation.pdf_page if found_on is None else found_on
            open_link(link_to_quote(subject.url, citation.quote, pdf_page))
        elif subject:
            open_link(subject.url)

    def _on_download(self) -> None:
        if (subject := self._subject) is None:
            return
        self.take_focus()  # The button is about to go.
        if subject.citation:
            self._requests.check_requested.emit(subject.text, subject.citation)
        else:
            self._requests.save_result_requested.emit(subject.text, subject.url)

    def _choose_file(self) -> None:
        async def choose(subject: OpenSource) -> None:
            for path in await choose_files(self, "Choose the page that you saved", _SAVED_PAGES):
                self._requests.file_supplied.emit(subject.text, subject.citation, path)

        if self._subject:
            self._tasks.start(choose(self._subject))

    def _pop_out(self) -> None:
        if self._subject and self.reader.bookmark:
            CopyWindow(
                self.window(), self._subject.title, self.reader.bookmark, self._pages, self._tasks
            ).show()


def _dropped_file(data: QMimeData) -> Path | None:
    urls = data.urls()
    return Path(urls[0].toLocalFile()) if len(urls) == 1 and urls[0].isLocalFile() else None
