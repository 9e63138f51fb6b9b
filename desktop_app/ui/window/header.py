"""The line above the middle pane, which says where you are."""

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QFrame, QWidget
from shiboken6 import isValid

from desktop_app.text.plain import shorten
from desktop_app.ui.icons import icon_button
from desktop_app.ui.theme import px
from desktop_app.ui.widgets.basic import STRETCH, button, discard, label, literal, row, tooltip

_HEIGHT = 42


class Header(QFrame):
    """Shows project › title, Export and a menu, and what the page in sight has added to it."""

    def __init__(self) -> None:
        super().__init__()
        self.project = icon_button("folder", "Project", role="crumb", name="Open the project")
        self._chevron = label("›", "muted")
        self.title = button("", role="here")
        self.export = icon_button("upload", "Export", role="small")
        self.more = icon_button("ellipsis", name="More actions")
        self._added: dict[QWidget, QWidget] = {}
        """The page that each added widget belongs to."""
        self._page: QWidget | None = None
        self._leading, self._trailing = row(spacing=4), row(spacing=4)
        place = row(self.project, self._chevron, self.title, spacing=2)
        layout = row(place, self._leading, STRETCH, self._trailing, self.export, self.more, spacing=6)
        layout.setContentsMargins(10, 0, 10, 0)
        self.setLayout(layout)
        self.setProperty("role", "header")
        self.setFixedHeight(px(_HEIGHT))
        for each in (self.project, self.title):
            each.setMinimumWidth(px(44))

    def add(self, page: QWidget, widget: QWidget, *, leading: bool = False) -> None:
        """Show `widget` whenever `page` is in sight: before Export or, if `leading`, after the title."""
        self._added[widget] = page
        page.destroyed.connect(lambda: self._remove(widget))
        (self._leading if leading else self._trailing).addWidget(widget)
        widget.setVisible(page is self._page)

    def show_place(self, page: QWidget | None, project: str, title: str) -> None:
        self._page = page
        for widget, owner in self._added.items():
            widget.setVisible(owner is page)
        self.project.setText(literal(shorten(project, 32)))
        self.project.setVisible(bool(project))
        self._chevron.setVisible(bool(project))
        self.title.setText(literal(title))
        self.title.setToolTip(tooltip(title))

    def _remove(self, widget: QWidget) -> None:
        del self._added[widget]
        if isValid(widget):  # It may have gone first, with the window.
            discard(widget)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() is QEvent.Type.StyleChange:
            self.setFixedHeight(px(_HEIGHT))
