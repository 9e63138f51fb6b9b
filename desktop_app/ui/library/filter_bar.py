"""What narrows a search or the list of the whole library: a project, a kind and a date."""

from collections.abc import Callable, Mapping
from datetime import timedelta
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from desktop_app.model.conversation import Project
from desktop_app.model.ids import today
from desktop_app.model.search_filter import KINDS, SearchFilter
from desktop_app.ui.widgets.basic import button, column, literal
from desktop_app.ui.widgets.flow import Flow
from desktop_app.ui.widgets.menus import add_item, passing_menu

_DAYS = {"0": "Today", "7": "Last 7 days", "30": "Last 30 days", "365": "Last year"}


class FilterBar(QWidget):
    """Three quiet menus. Each shows its choice, and an empty value stands for any."""

    changed = Signal()

    def __init__(
        self, projects: Callable[[], Mapping[str, Project]], kinds: Mapping[str, str] = KINDS
    ) -> None:
        super().__init__()
        self._choices: dict[str, Callable[[], Mapping[str, str]]] = {
            "project": lambda: {each.id: each.name for each in projects().values()},
            "kind": lambda: {kind: f"{word.capitalize()}s" for word, kind in kinds.items()},
            "date": lambda: _DAYS,
        }
        self._chosen = dict.fromkeys(self._choices, "")
        self._buttons = {
            name: button("", partial(self._offer, name), "quiet", name=f"Filter by {name}")
            for name in self._choices
        }
        self.setLayout(column(Flow(*self._buttons.values(), spacing=0)))
        self._show()

    @property
    def value(self) -> SearchFilter:
        days = self._chosen["date"]
        since = today() - timedelta(days=int(days)) if days else None
        return SearchFilter(self._chosen["project"] or None, self._chosen["kind"] or None, since)

    def reset(self) -> None:
        self._chosen = dict.fromkeys(self._choices, "")
        self._show()

    def _offer(self, name: str) -> None:
        menu, under = passing_menu(self), self._buttons[name]
        for value, text in {"": f"Any {name}", **self._choices[name]()}.items():
            add_item(menu, text, partial(self._choose, name, value), checked=value == self._chosen[name])
        menu.popup(under.mapToGlobal(under.rect().bottomLeft()))

    def _choose(self, name: str, value: str) -> None:
        self._chosen[name] = value
        self._show()
        self.changed.emit()

    def _show(self) -> None:
        for name, shown in self._buttons.items():
            text = self._choices[name]().get(self._chosen[name], name.capitalize())
            shown.setText(f"{literal(text)} ▾")
