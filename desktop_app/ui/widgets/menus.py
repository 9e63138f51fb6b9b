"""Menu items, whose text may come from outside."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from desktop_app.text.plain import shorten
from desktop_app.ui.widgets.basic import literal


def passing_menu(parent: QWidget, items: Mapping[str, Callable[[], object]] | None = None) -> QMenu:
    """Make a menu that is deleted once it has closed."""
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    for text, chosen in (items or {}).items():
        add_item(menu, text, chosen)
    return menu


def add_item(menu: QMenu, text: str, chosen: Callable[[], object], *, checked: bool | None = None) -> QAction:
    item = menu.addAction(literal(shorten(text, 70)))
    item.setCheckable(checked is not None)
    item.setChecked(bool(checked))
    item.triggered.connect(lambda: chosen())
    return item
