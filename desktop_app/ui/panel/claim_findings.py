"""The card that Source and Review share: what was found, the page's wording and the claim's."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise

from PySide6.QtCore import Qt, Signal

from desktop_app.model.check_wording import Remark
from desktop_app.model.cited_text import CitedText
from desktop_app.model.claims import Citation
from desktop_app.model.standing import Standing
from desktop_app.text.plain import shorten
from desktop_app.ui.panel.claim_order import ListedClaim
from desktop_app.ui.panel.remarks import ink_of, remarks_on, signed
from desktop_app.ui.panel.rich_label import RichLabel, block, styled
from desktop_app.ui.panel.wordings import FigurePlace, Wording, figure_places, wordings_of
from desktop_app.ui.theme import SMALL, colours, px


class ClaimFindings(RichLabel):
    """Shows the weightiest remark, both wordings, and then the other remarks. Figures are links."""

    figure_chosen = Signal(object, object)
    """Carries the `CitedText` and a `FigurePlace`."""

    def __init__(self) -> None:
        super().__init__()
        self._text: CitedText | None = None
        self._places: list[FigurePlace] = []
        self.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.linkActivated.connect(lambda link: self.figure_chosen.emit(self._text, self._places[int(link)]))

    def show_claim(self, listed: ListedClaim, citation: Citation | None, *, is_busy: bool) -> None:
        holder, claim = listed.text.holder, listed.claim
        self._text, self._places = listed.text, figure_places(holder, claim, citation)
        remarks = remarks_on(holder, citation, is_busy=is_busy)
        self.show_html(partial(_findings, remarks, wordings_of(holder, claim, citation)))
        flag = Qt.TextInteractionFlag
        flags = flag.TextSelectableByMouse | flag.LinksAccessibleByMouse
        self.setTextInteractionFlags(flags | flag.LinksAccessibleByKeyboard if self._places else flags)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus if self._places else Qt.FocusPolicy.NoFocus)


def _findings(remarks: Sequence[Remark], wordings: Sequence[Wording]) -> str:
    first, *others = remarks
    ink = colours().warning if first.standing is Standing.DOUBTED else colours().text
    lines = [block(styled(shorten(signed(first), 800), f"color: {ink}; font-weight: 600"))]
    lines.append(f'<table cellspacing="0" style="margin-top: 2px">{"".join(map(_row, wordings))}</table>')
    for remark in others:
        style = f"color: {ink_of(remark)}; font-size: {px(SMALL)}px"
        lines.append(block(styled(shorten(signed(remark), 800), style), 4))
    return "".join(lines)


def _row(wording: Wording) -> str:
    name = styled(wording.label, f"color: {colours().muted}; font-size: {px(SMALL)}px")
    return (
        f'<tr><td style="padding: 6px {px(10)}px 0 0; white-space: nowrap">{name}</td>'
        f'<td style="padding-top: 5px">{_marked(wording)}</td></tr>'
    )


def _marked(wording: Wording) -> str:
    """Write the words as HTML. A mark is bold as well as coloured, so that colour alone tells nothing."""
    named = colours()
    ink, wash = (named.text, named.highlight) if wording.is_source else (named.warning, named.warning_wash)
    edges = {0, len(wording.words), *(edge for span in (*wording.marks, *wording.links) for edge in span)}
    parts = []
    for start, end in pairwise(sorted(edges)):
        is_marked = any(first <= start < last for first, last in wording.marks)
        style = f"color: {ink}; background-color: {wash}; font-weight: 600" if is_marked else ""
        part = styled(wording.words[start:end], style)
        link = next((at for at, (first, last) in enumerate(wording.links) if first <= start < last), None)
        parts.append(part if link is None else f'<a href="{link}" style="color: {named.accent}">{part}</a>')
    return "".join(parts)
