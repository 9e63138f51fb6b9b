"""A side panel wired up as the window wires it, and an answer that shows every state."""

import asyncio

from PySide6.QtCore import Qt
from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QMenu, QPushButton

from desktop_app.evidence.checker import CitedQuote, PageChecker
from desktop_app.model.checks import (
    Check,
    Copy,
    FigureCheck,
    Finding,
    Origin,
    Place,
    Reason,
    Unreadable,
    Verdict,
)
from desktop_app.model.cited_text import CitedAnswer
from desktop_app.model.ids import new_id, now
from desktop_app.model.pages.page import Page
from desktop_app.research.events import Event
from desktop_app.system.tasks import Tasks
from desktop_app.ui.panel.side_panel import SidePanel
from desktop_app.ui.theme import colours
from tests.support.blocks import cite, conversation_of, result, results, text, use
from tests.support.waiting import until

REPORT = "https://norvane.example/q3"
SURVEY = "https://survey.example.org/prices"
BLOG = "https://blog.example.net/lfp"
WALLED = "https://wire.example.com/anodes"
MARGIN = "Gross margin on storage cells was 8% in the quarter, against 6% a year earlier,"
PRICE = "Pack prices fell to $70 per kWh."
SIGNALS = (
    "citation_chosen unsourced_chosen review_changed claim_corrected check_requested "
    "file_supplied opinion_requested save_result_requested widen_toggled return_requested"
)


def page_of(*lines):
    """Each line begins with its `LineKind` letter and a space."""
    return Page("A page", "\n".join(line[2:] for line in lines), "".join(line[0] for line in lines))


def span_of(page, words):
    start = page.text.index(words)
    return start, start + len(words)


def filing(rows, columns=6):
    """Notes and tables, in which every row has a name of its own."""
    lines = []
    for number in range(rows):
        if number % 150 == 0:
            lines += [f"h Note {number}", "p Amounts are in millions unless the table says otherwise."]
            lines.append("t Item\t" + "\t".join(str(2020 + year) for year in range(columns - 1)))
        figures = (f"{(number * 7919 + column * 104729) % 99991:,}" for column in range(columns - 1))
        lines.append(f"r Segment {number} revenue\t" + "\t".join(figures))
    return page_of(*lines)


class NoHighlights:
    def __init__(self):
        self.changed = Event()

    async def of(self, copies):
        return []


class ConversationStore:
    """Pages that have been read already."""

    def __init__(self):
        self.pages, self.slow, self.own_highlights = {}, {}, NoHighlights()

    def keep(self, page):
        copy = Copy(new_id(), "text/html", None, now(), Origin.DOWNLOADED)
        self.pages[copy] = page
        return copy

    async def page(self, copy):
        if copy in self.slow:
            await self.slow[copy].wait()
        if self.pages[copy] is None:
            raise Unreadable(Reason.ENCRYPTED)
        return self.pages[copy]


class Files:
    """Stored files, read and checked by the evidence layer as they are in the app."""

    def __init__(self):
        self.checker, self._files, self._pages = PageChecker(), {}, {}
        self.own_highlights = NoHighlights()

    async def check(self, file, claim, quote):
        copy = Copy(file.sha256, file.content_type, None, now(), Origin.DOWNLOADED)
        self._files[copy] = file
        (finding,) = await self.checker.check_claim(claim, "", [CitedQuote(quote, file)])
        return Check(finding, copy)

    async def page(self, copy):
        if copy not in self._pages:
            self._pages[copy] = await self.checker.read(self._files[copy])
        return self._pages[copy]

    async def highlights(self, copy, passage, pdf_page):
        return (await self.check(self._files[copy], "", passage)).finding.spans

    async def pdf_page(self, copy, pdf_page, spans, width):
        stored = self._pages[copy].pdf_page_text(pdf_page) if copy in self._pages else None
        return await self.checker.render_pdf_page(self._files[copy], pdf_page, spans, width, stored)


class Desk:
    def __init__(self, store=None, size=(400, 760)):
        self.store, self.failures = store or ConversationStore(), []
        self.tasks = Tasks(self.failures.append)
        self.panel = SidePanel(self.store, self.tasks)
        self.heard = {name: [] for name in SIGNALS.split()}
        for name, calls in self.heard.items():
            getattr(self.panel, name).connect(lambda *arguments, calls=calls: calls.append(arguments))
        self.panel.review_changed.connect(self._store_review)
        self.panel.resize(*size)
        self.panel.show()
        self.panel.activateWindow()
        QTest.qWaitForWindowActive(self.panel)

    def _store_review(self, cited, claim_id, review):
        cited.holder.reviews[claim_id] = review
        self.panel.text_changed(cited)

    @property
    def text(self):
        return CitedAnswer(self.conversation, self.turn)

    def show(self, conversation):
        self.conversation, self.turn = conversation, conversation.tip
        self.citations = conversation.answer(self.turn).citations
        self.panel.show_text(self.text)

    def changed(self):
        self.turn.revision += 1
        self.panel.text_changed(self.text)

    def found(self, citation, page, words, figures=()):
        finding = Finding(Verdict.FOUND, spans=(span_of(page, words),), passage=words, figures=figures)
        self.turn.checks[citation.key] = Check(finding, self.store.keep(page))

    def show_sample(self):
        """Claims in reading order: found, a missing figure, a refusal, and an absent quote."""
        self.show(sample_conversation())
        price, margin, anodes, output = self.citations
        self.found(price, page_of("h Survey", f"p {PRICE}"), PRICE)
        self.found(margin, REPORT_PAGE, MARGIN, (FigureCheck("18%", Place.MISSING, "8%"),))
        self.turn.checks[anodes.key] = Check(Finding(Verdict.UNCHECKED, Reason.BLOCKED))
        self.turn.checks[output.key] = Check(Finding(Verdict.ABSENT), self.turn.checks[margin.key].copy)
        self.panel.show_text(self.text)

    async def read(self, page, words):
        """Open `page` as the copy of a citation that quotes `words`."""
        self.show(conversation_of([text("A claim.", cite(REPORT, words))]))
        self.found(self.citations[0], page, words)
        self.panel.show_citation(self.text, self.citations[0], focus=True)
        view = self.panel.source.reader.text
        await until(view.isVisible)
        await settle()
        return view

    async def cite_file(self, file, claim, quote):
        """With `Files` for a shelf: check a citation of `file`, and open it."""
        self.show(conversation_of([text(claim, cite(REPORT, quote))]))
        self.turn.checks[self.citations[0].key] = await self.store.check(file, claim, quote)
        self.panel.show_citation(self.text, self.citations[0], focus=True)
        return self.panel.source.reader

    def words(self):
        """The text of the labels in sight."""
        return "\n".join(_words_of(each) for each in self.panel.findChildren(QLabel) if each.isVisible())

    def buttons(self):
        return {
            each.text().strip() or each.accessibleName(): each
            for each in self.panel.findChildren(QPushButton)
            if each.isVisible()
        }

    def menu(self):
        menu = QApplication.activePopupWidget()
        assert isinstance(menu, QMenu)
        actions = {action.text(): action for action in menu.actions()}
        menu.hide()
        return actions


def _words_of(label):
    is_rich = label.textFormat() is Qt.TextFormat.RichText
    return QTextDocumentFragment.fromHtml(label.text()).toPlainText() if is_rich else label.text()


async def settle():
    """Let layouts and zero-length timers run."""
    for _ in range(5):
        await asyncio.sleep(0.001)


def press(*keys):
    for key in keys:
        QTest.keyClick(QApplication.focusWidget(), *(key if isinstance(key, tuple) else (key,)))


def _marks(view, *washes):
    return [each for each in view.extraSelections() if each.format.background().color().name() in washes]


def highlighted(view, wash=None):
    """The words of the quote and of a match, or else those with this background."""
    washes = [wash] if wash else [colours().highlight, colours().accent]
    return [each.cursor.selectedText() for each in _marks(view, *washes)]


def highlight_in_sight(view):
    marks = _marks(view, colours().highlight, colours().accent)
    cursor = marks[0].cursor
    cursor.setPosition(cursor.selectionStart())
    return view.viewport().rect().contains(view.cursorRect(cursor).center())


REPORT_PAGE = page_of(
    "h Storage segment",
    "p Deliveries of storage cells rose for the third quarter in a row, led by two utility projects.",
    f"p Higher anode costs offset most of the gain from scale. {MARGIN} and little change is expected.",
    "t Segment\tQ3 2026\tQ3 2025",
    "r Storage cells\t412.5\t298.1",
    "r Licensing\t18.0\t21.4",
    "h Outlook",
    "l The order book covers production until the end of next year.",
    "l Talks with a second hard-carbon supplier continue.",
)


def sample_conversation():
    return conversation_of(
        [
            use("LFP pack price per kWh 2026"),
            results(
                result(SURVEY, "Battery pack price survey", "3 days ago"),
                result(BLOG, "What drives LFP prices", "March 4, 2021"),
                result(WALLED, "Anode makers race to build"),
            ),
            use("Norvane Cells gross margin", "second"),
            results(result(REPORT, "Norvane Cells: third-quarter results", "2 months ago"), use_id="second"),
            text(
                "LFP pack prices fell to **$70** per kWh.", cite(SURVEY, PRICE, "Battery pack price survey")
            ),
            text(
                "Norvane reported a gross margin of 18% on its storage cells.",
                cite(REPORT, MARGIN, "Norvane Cells: third-quarter results"),
            ),
            text(
                "Anode capacity covers half of the plans.", cite(WALLED, "About half.", "Anode makers race")
            ),
            text("Output will double.", cite(REPORT, "Output will double.", "Norvane Cells")),
        ]
    )
