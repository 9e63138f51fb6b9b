"""Shows a screen reader an answer's paragraphs and markers, which are otherwise only painted.

Each is a widget that paints nothing and lets the pointer through, and they exist only while a screen reader
runs. Subclasses of `QAccessibleInterface` would need no widgets, but Qt and PySide would both delete them.
"""

from collections.abc import Callable
from functools import partial
from math import inf

from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible, QPaintEvent
from PySide6.QtWidgets import QLabel, QPushButton, QWidget

from desktop_app.model.cited_text import CitedText
from desktop_app.model.claims import Citation
from desktop_app.model.standing import Standing
from desktop_app.text.markdown.tree import Inlines, Marker
from desktop_app.ui.chat.card import spoken
from desktop_app.ui.typesetting.claim_look import MarkerPill, NoSource
from desktop_app.ui.typesetting.prose import Prose
from desktop_app.ui.typesetting.typeset import Band, Typesetter
from desktop_app.ui.widgets.basic import discard

_SAID = (Standing.DOUBTED, Standing.UNCHECKED, Standing.ACCEPTED, Standing.REJECTED)


class SpokenParts:
    """Keeps a text for each paragraph, item and table row, and in it a button for each marker."""

    def __init__(self, prose: Prose, activate: Callable[[Citation | NoSource], None]) -> None:
        self._prose, self._activate = prose, activate
        self._parts: list[tuple[Band, QWidget]] = []

    def refresh(self, text: CitedText) -> None:
        """Catch up with the layout. The parts of bands that are unchanged stay, with the reader's place."""
        if not QAccessible.isActive() or text.is_arriving:
            return
        self._prose.lay_out_to(inf)
        page, old, self._parts = self._prose.page, dict(self._parts), []
        has_new = False
        for at, band in enumerate(page.bands):
            if band.runs:
                has_new = has_new or band not in old
                part = old.pop(band) if band in old else self._part(text, at)
                part.setGeometry(0, page.tops[at], self._prose.width(), band.height)
                self._parts.append((band, part))
                if has_new:
                    part.raise_()  # Children are read in their stacking order.
        for part in old.values():
            part.setParent(None)
            discard(part)

    def _part(self, text: CitedText, at: int) -> QWidget:
        page = self._prose.page
        part = _UnseenText(self._prose)
        part.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        part.setAccessibleName(spoken_band(page, at))
        for pill, box in (each for run in page.bands[at].runs for each in run.pills):
            marker = _UnseenButton(part)
            marker.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # The answer itself takes Tab from one to the next.
            marker.setGeometry(box.toRect())
            marker.setAccessibleName(_spoken_pill(pill).capitalize())
            marker.setAccessibleDescription(spoken(text, pill.citation))
            marker.pressed.connect(partial(self._activate, pill.citation))
        part.show()
        return part


class _UnseenText(QLabel):
    def paintEvent(self, event: QPaintEvent) -> None:
        """Paint nothing."""


class _UnseenButton(QPushButton):
    def paintEvent(self, event: QPaintEvent) -> None:
        """Paint nothing."""


def spoken_band(page: Typesetter, at: int) -> str:
    """Say a band's words with its markers in their places. Each cell comes after its column's heading."""
    plan = page.bands[at].plan
    cells = [_spoken_run(page, cell) for cell in plan.cells]
    if plan.kind == "row" and plan.table is not None:
        heads = (_spoken_run(page, head) for head in page.tables[plan.table].rows[0])
        return "; ".join(
            f"{head}: {cell}" if head else cell for head, cell in zip(heads, cells, strict=False)
        )
    if plan.kind == "header":
        return f"Table with the columns {', '.join(cells)}"
    if plan.face.bold:
        return f"Heading: {cells[0]}"
    return " ".join([*(bullet for _, bullet in plan.bullets), *cells])


def _spoken_run(page: Typesetter, run: Inlines) -> str:
    words = []
    for part in run:
        if not isinstance(part, Marker):
            words.append(part.text)
        elif look := page.looks.get(part.claim):
            words += [f" ({_spoken_pill(pill)})" for pill in look.pills]
    return "".join(words).strip()


def _spoken_pill(pill: MarkerPill) -> str:
    name = f"source {pill.citation.number}" if isinstance(pill.citation, Citation) else "no source"
    return f"{name}, {pill.standing}" if pill.standing in _SAID else name
