"""Replacing the widgets of a layout."""

from PySide6.QtWidgets import QLayout, QWidget


def refill(layout: QLayout, *widgets: QWidget) -> None:
    while (item := layout.takeAt(0)) and (old := item.widget()):
        old.hide()
        old.deleteLater()
    for widget in widgets:
        layout.addWidget(widget)
