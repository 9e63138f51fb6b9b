"""Ways to read and work the chat pane as a user does."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QPushButton

from desktop_app.model.claims import Citation
from desktop_app.text.markdown.runs import runs_of, words_of
from desktop_app.ui.chat.answer_text import AnswerText


def answer_text(pane, turn):
    return next(
        (each for each in pane.findChildren(AnswerText) if each.cited.holder is turn and each.isVisible()),
        None,
    )


def words(document):
    return "\n".join(map(words_of, runs_of(document)))


def pills(text, kind=Citation):
    """Each marker of an `AnswerText` that stands for a `kind`, with its centre."""
    return [
        (pill, (box.center() + text.origin(index)).toPoint())
        for index, band in enumerate(text.page.bands)
        for run in band.runs
        for pill, box in run.pills
        if isinstance(pill.citation, kind)
    ]


def point_of(text, phrase, *, end=False):
    """Where `phrase` starts or ends."""
    for index, band in enumerate(text.page.bands):
        for run in band.runs:
            if (start := run.text.find(phrase)) >= 0:
                line = run.rects(start, start + len(phrase))[-1 if end else 0].translated(text.origin(index))
                point = line.center().toPoint()
                point.setX(round(line.right() if end else line.left()))
                return point
    raise LookupError(phrase)


def drag_over(text, first, last):
    QTest.mousePress(text, Qt.MouseButton.LeftButton, pos=point_of(text, first))
    QTest.mouseMove(text, point_of(text, last, end=True))
    QTest.mouseRelease(text, Qt.MouseButton.LeftButton, pos=point_of(text, last, end=True))


def is_in_sight(text, point):
    return text.visibleRegion().contains(point)


def labels(widget):
    return [each.text() for each in widget.findChildren(QLabel) if each.isVisible()]


def buttons(widget):
    return {
        each.text() or each.accessibleName(): each
        for each in widget.findChildren(QPushButton)
        if each.isVisible()
    }


def press(key, modifier=Qt.KeyboardModifier.NoModifier):
    QTest.keyClick(QApplication.focusWidget(), key, modifier)
