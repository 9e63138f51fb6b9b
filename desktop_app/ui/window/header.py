"""The line above the middle pane, which says where you are."""

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QFrame, QWidget
from shiboken6 import isValid

from desktop_app.text.plain import shorten
from desktop_app.ui.icons import icon_button
from desktop_app.ui.theme import px
from desktop_app.ui.widgets.basic import STRETCH, button, discard, label, literal, row, tooltip

_HEIGHT = 42
_ICON_ALONE, _LEAST_PROJECT, _LEAST_TITLE = 34, 110, 170


class Header(QFrame):
    """Shows project › title, Export and a menu, and what the page in sight has added to it."""

    def __init__(self) -> None:
        super().__init__()
        self.project = icon_button("folder", "Project", role="crumb", name="Open the project")
        self._chevron = label("›", "muted")
        self.title = button("", role="here")
        self.export = icon_button("upload", "Export", role="small", name="Export")
        self.more = icon_button("ellipsis", name="More actions")
        self._added: dict[QWidget, QWidget] = {}
        """The page that each added widget belongs to."""
        self._page: QWidget | None = None
        self._project_name = ""
        self._leading, self._trailing = row(spacing=4), row(spacing=4)
        place = row(self.project, self._chevron, self.title, spacing=2)
        layout = row(place, self._leading, STRETCH, self._trailing, self.export, self.more, spacing=6)
        layout.setContentsMargins(10, 0, 10, 0)
        self.setLayout(layout)
        self.setProperty("role", "header")
        self.setFixedHeight(px(_HEIGHT))
        self.project.setMinimumWidth(px(_ICON_ALONE))
        self.title.setMinimumWidth(px(44))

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
        self._project_name = shorten(project, 32)
        self.project.setToolTip(tooltip(f"Open the project “{project}”"))
        self.project.setVisible(bool(project))
        self._chevron.setVisible(bool(project))
        self.title.setText(literal(title))
        self.title.setToolTip(tooltip(title))
        self._share_width()

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            self._share_width()
        return super().event(event)

    def _share_width(self) -> None:
        """Keep room for the title. First the project gives up its words, and then Export does."""
        beside = (self.more, *(each for each, page in self._added.items() if page is self._page))
        taken = sum(max(each.sizeHint().width(), 0) + 6 for each in beside) + 20
        taken += (
            0 if self.export.isHidden() else self.export.fontMetrics().horizontalAdvance("Export") + px(50)
        )
        taken += px(12) if self._project_name else 0
        room, title = self.width() - taken, self.title.sizeHint().width()
        for_project = max(room - title, room // 3)
        is_named = for_project >= px(_LEAST_PROJECT) or room - title >= self._width_of_project()
        self.project.setText(literal(self._project_name) if is_named else "")
        self.project.setMaximumWidth(max(for_project, px(_ICON_ALONE)) if is_named else px(_ICON_ALONE))
        for_title = room - px(_ICON_ALONE) * bool(self._project_name)
        self.export.setText("Export" if for_title >= min(title, px(_LEAST_TITLE)) else "")

    def _width_of_project(self) -> int:
        return self.project.fontMetrics().horizontalAdvance(self._project_name) + px(_ICON_ALONE + 6)

    def _remove(self, widget: QWidget) -> None:
        del self._added[widget]
        if isValid(widget):  # It may have gone first, with the window.
            discard(widget)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() is QEvent.Type.StyleChange:
            self.setFixedHeight(px(_HEIGHT))
