"""Replacing the widgets of a layout."""

from PySide6.QtWidgets import QLayout, QWidget

from desktop_app.ui.widgets.basic import discard


def refill(layout: QLayout, *widgets: QWidget) -> None:
    while (item := layout.takeAt(0)) and (old := item.widget()):
        discard(old)
    for widget in widgets:
        layout.addWidget(widget)
