"""Tab goes through a window as it is laid out. Qt's own order is that in which the widgets were made."""

from collections.abc import Iterator

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QWidget


def step_focus(root: QWidget, forward: bool) -> bool:
    """False if the focus is not on show in `root`, so that there is nowhere to step from."""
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
    children = [each for each in parent.children() if isinstance(each, QWidget)]
    children.sort(key=lambda each: (each.y(), each.x()))
    layout = parent.layout()
    for child in dict.fromkeys([*(_laid_out(layout) if layout else ()), *children]):
        if child.isVisible() and not child.isWindow():
            yield child
            yield from _shown_in(child)


def _laid_out(layout: QLayout) -> Iterator[QWidget]:
    for item in filter(None, map(layout.itemAt, range(layout.count()))):
        if widget := item.widget():
            yield widget
        elif inner := item.layout():
            yield from _laid_out(inner)
