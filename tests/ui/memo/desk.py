"""A memo's pane over real research, with no window around it."""

from contextlib import asynccontextmanager
from functools import partial

from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest

from desktop_app.model.memos.memo import CitedMemo, marked_words
from desktop_app.model.sources import Source
from desktop_app.system.folders import data_folder
from desktop_app.text.markdown.runs import MARKER
from desktop_app.text.markdown.tree import Marker, Text
from desktop_app.ui.memo.pane import MemoPane
from tests.support.research import opened


class Desk:
    def __init__(self, research, memo):
        self.research, self.memos, self.memo = research, research.memos, memo
        self.text = CitedMemo(memo)
        self.pane = MemoPane(self.text, partial(self.memos.take, memo, self.text))
        self.editor = self.pane.editor
        self.editor.edited.connect(partial(self.memos.edit, memo))
        research.events.memo_merged.subscribe(lambda _: self.editor.show_body(is_undoable=False))
        research.events.memo_changed.subscribe(lambda _: self.editor.show_body())
        self.pane.resize(760, 600)
        self.pane.show()

    def claim(self, words, site):
        """The parts of a claim that cites `site`.example."""
        source = Source(f"https://{site}.example/", site, f"https://{site}.example/")
        claim = self.memos.cite(self.memo, source, None, words)
        return Text(words, claim=claim), Marker(claim)

    def write(self, *nodes):
        self.memos.replace(self.memo, nodes)

    def press(self, *keys):
        for each in keys:
            QTest.keySequence(self.editor, QKeySequence(each))

    def type(self, letters):
        QTest.keyClicks(self.editor, letters)

    def place(self, words):
        return next(
            (at, line.text.index(words)) for at, line in enumerate(self.editor.lines) if words in line.text
        )

    def go_after(self, words):
        at, offset = self.place(words)
        self.editor.select((at, offset + len(words)))

    def select(self, words):
        at, offset = self.place(words)
        self.editor.select((at, offset), (at, offset + len(words)))

    def shown(self):
        """Each line, with `^` for a marker."""
        return [line.text.replace(MARKER, "^") for line in self.editor.lines]

    def cited(self):
        """The words of each claim, with the site that it cites."""
        words = marked_words(self.memo.body)
        return [(words[each.claim_id], each.source.title) for each in self.text.citations]


@asynccontextmanager
async def opened_desk(memo_id=None):
    async with opened(data_folder()) as research:
        desk = Desk(
            research, await (research.memos.open(memo_id) if memo_id else research.memos.create("Memo"))
        )
        yield desk
        desk.pane.hide()
        desk.pane.deleteLater()
