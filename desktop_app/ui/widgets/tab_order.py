"""Tab goes through a window as it is laid out. Qt's own order is that in which the widgets were made."""

import sys
from collections.abc import Iterator

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QWidget

_LAST = (sys.maxsize,)


def step_focus(root: QWidget, forward: bool) -> bool:
    """Move the focus one stop, or return False if it is not on show in `root`."""
    focused = root.focusWidget()
    stops = [each for each in _shown_in(root) if each is focused or _is_stop(each)]
    if focused is None or focused not in stops:
        return False
    step, reason = (1, Qt.FocusReason.TabFocusReason) if forward else (-1, Qt.FocusReason.BacktabFocusReason)
    stops[(stops.index(focused) + step) % len(stops)].setFocus(reason)
    return True


def _is_stop(widget: QWidget) -> bool:
    takes_tab = widget.focusPolicy() & Qt.FocusPolicy.TabFocus
    return bool(takes_tab) and widget.isEnabled() and widget.focusProxy() is None


def _shown_in(parent: QWidget) -> Iterator[QWidget]:
    layout = parent.layout()
    shown = (each for each in parent.children() if isinstance(each, QWidget) and each.isVisible())
    for child in sorted(shown, key=lambda each: (_place_in(layout, each) or _LAST, each.y(), each.x())):
        if not child.isWindow():
            yield child
            yield from _shown_in(child)


def _place_in(layout: QLayout | None, widget: QWidget) -> tuple[int, ...]:
    """Find a widget's place in a layout.

    `itemAt` is avoided: PySide keeps its wrapper of an item that Qt has deleted, and later crashes on it.
    """
    if layout is None:
        return ()
    if (position := layout.indexOf(widget)) >= 0:
        return (position,)
    for inner in layout.children():
        if isinstance(inner, QLayout) and (place := _place_in(inner, widget)):
            return layout.indexOf(inner), *place
    return ()
