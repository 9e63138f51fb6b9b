"""Whatever is done to a memo, no marker ends up on another claim's words.

Each source has a letter, and its claims are written in that letter alone. The user types only `x`.
"""

import random
import re
from itertools import pairwise

import pytest
from PySide6.QtWidgets import QApplication

from desktop_app.text.markdown.runs import runs_of
from desktop_app.text.markdown.tree import Heading, Listing, Marker, Paragraph, Table, Text
from desktop_app.ui.memo import edits
from desktop_app.ui.memo.lines import body_of
from tests.ui.memo.desk import opened_desk

KEYS = [
    "Backspace",
    "Delete",
    "Return",
    "Shift+Return",
    "Ctrl+Backspace",
    "Ctrl+Delete",
    "Ctrl+X",
    "Ctrl+C",
    "Ctrl+V",
    "Ctrl+V",
    "Ctrl+B",
    "Down",
    "Shift+Up",
]


def fill(desk):
    def claim(letter):
        return desk.claim(f"{letter * 4} {letter * 3} {letter * 5}.", letter)

    space = Text(" ")
    desk.write(
        Heading(2, (Text("xx x"),)),
        Paragraph((*claim("a"), space, *claim("b"), Text(" xxx 😀 x. "), *claim("c"))),
        Listing(((Paragraph(claim("d")),), (Paragraph(claim("e")), Listing(((Paragraph(claim("f")),),), 1)))),
        Table(("left", "right"), (((Text("x"),), (Text("xx"),)), (claim("g"), claim("h")), (claim("i"), ()))),
        Paragraph((*claim("j"), space, *claim("k"))),
    )


def do_something(desk, dice):
    editor = desk.editor

    def somewhere(near=None):
        at = (
            dice.randrange(len(editor.lines))
            if near is None
            else min(near + dice.choice((0, 0, 1, 3)), len(editor.lines) - 1)
        )
        length = len(editor.lines[at].text)
        return at, dice.choice(
            (0, length, max(0, length - 1), dice.randint(0, length), dice.randint(0, length))
        )

    start = somewhere()
    editor.select(start, somewhere(start[0]) if dice.random() < 0.4 else None)
    roll = dice.random()
    if roll < 0.15:
        desk.type(dice.choice(("x", "x x", " ", "[1]")))
    elif roll < 0.65:
        desk.press(*[dice.choice(KEYS)] * dice.randint(1, 2))
    elif roll < 0.85:
        desk.press(*[dice.choice(("Ctrl+Z", "Ctrl+Z", "Ctrl+Shift+Z"))] * dice.randint(1, 4))
    elif roll < 0.92 and editor.textCursor().hasSelection():
        editor.move_selection(somewhere())
    elif editor.lines[editor.caret[0]].is_cell:
        editor.change_table(dice.choice(list(edits.TABLE_CHANGES)))
    else:
        editor.restyle(
            dice.choice((edits.outdented, edits.indented, lambda style: edits.listed(style, "number")))
        )


def assert_sound(desk):
    editor, body = desk.editor, desk.memo.body
    assert editor.document().blockCount() == len(editor.lines)
    for at, line in enumerate(editor.lines):
        assert editor.renderer.read(editor.document().findBlockByNumber(at)) == line.holding(line.parts).parts
    assert body == body_of(editor.lines)
    for before, line in pairwise(editor.lines):
        assert before.is_cell or line.style.row == line.style.column == 0
    letter_of = {claim: cited[0].source.title for claim, cited in desk.memo.references.items()}
    markers, worded = [], set()
    for run in runs_of(body):
        for index, part in enumerate(run):
            if isinstance(part, Marker):
                markers.append(part.claim)
                assert [(type(each), each.claim) for each in run[index - 1 : index]] == [(Text, part.claim)]
            elif part.claim is not None:
                assert part.claim not in markers
                assert set(re.findall("[a-k]", part.text)) <= {letter_of[part.claim]}
                worded.add(part.claim)
    assert sorted(markers) == sorted(worded)


def assert_laid_out_as_if_afresh(editor):
    def boxes():
        editor.grab()
        blocks = map(editor.document().findBlockByNumber, range(len(editor.lines)))
        return list(map(editor.rows.blockBoundingRect, blocks))

    editor.show_claims()
    after_edits = boxes()
    editor.redraw()
    assert after_edits == boxes()


@pytest.mark.parametrize("seed", range(4))
async def test_no_marker_ends_up_on_other_words(seed):
    dice, memo_id, saved = random.Random(seed), None, ()
    QApplication.clipboard().clear()
    for _restart in range(3):
        async with opened_desk(memo_id) as desk:
            assert desk.memo.body == saved
            if len(desk.cited()) < 5:
                fill(desk)
            before = desk.editor.lines
            desk.editor.history = type(desk.editor.history)()
            for step in range(120):
                do_something(desk, dice)
                assert_sound(desk)
                if step % 10 == 0:
                    assert_laid_out_as_if_afresh(desk.editor)
            memo_id, saved, last = desk.memo.id, desk.memo.body, desk.editor.lines
            steps = 0
            while desk.editor.history.can_undo:
                desk.editor.undo()
                steps += 1
            assert desk.editor.lines == before
            for _ in range(steps):
                desk.editor.redo()
            assert desk.editor.lines == last
        QApplication.clipboard().clear()
