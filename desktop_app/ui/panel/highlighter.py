"""The analyst's own highlights in the copy that is being read."""

from PySide6.QtCore import QObject

from desktop_app.model.checks import Copy
from desktop_app.model.pages.page import Page
from desktop_app.model.project_sources import Highlight
from desktop_app.research.pages.highlights import Highlights
from desktop_app.system.tasks import Tasks
from desktop_app.text.spans import Span
from desktop_app.ui.panel.text_view import TextView
from desktop_app.ui.widgets.basic import button
from desktop_app.ui.widgets.listening import listen
from desktop_app.ui.widgets.shortcuts import bind

_MOST_CHARACTERS = 10_000


class Highlighter(QObject):
    """Marks the highlights of a copy. Its button highlights the selection, or removes what is under it."""

    def __init__(self, view: TextView, store: Highlights, tasks: Tasks) -> None:
        super().__init__(view)
        self._view, self._store, self._tasks = view, store, tasks
        self._shown: tuple[Copy, Page] | None = None
        self._spans: dict[Highlight, Span] = {}
        self.button = button("Highlight", tasks.later(self._toggle), "quiet")
        self.button.hide()
        view.selectionChanged.connect(self._show_button)
        view.cursorPositionChanged.connect(self._show_button)
        bind(view, "Ctrl+Shift+H", tasks.later(self._toggle), repeat=False)
        listen(self, store.changed, tasks.later(self._load))

    def follow(self, shown: tuple[Copy, Page] | None) -> None:
        self._shown = shown
        self._show({})
        self._tasks.start(self._load())

    async def _load(self) -> None:
        if shown := self._shown:
            found = await self._store.of([shown[0]])
            if shown is self._shown:
                self._show({each: span for each in found if (span := each.span_in(shown[1].text))})

    def _show(self, spans: dict[Highlight, Span]) -> None:
        if spans != self._spans:
            self._spans = spans
            self._view.show_own_highlights(tuple(spans.values()))
        self._show_button()

    def _under_selection(self) -> list[Highlight]:
        start, end = self._view.selected_span
        if start == end and not self._view.hasFocus():
            return []
        return [each for each, span in self._spans.items() if span[0] <= start and end <= span[1]]

    def _selected_text(self) -> str:
        start, end = self._view.selected_span
        return self._shown[1].text[start:end] if self._shown and end - start <= _MOST_CHARACTERS else ""

    def _show_button(self) -> None:
        is_highlighted = bool(self._under_selection())
        self.button.setText("Remove highlight" if is_highlighted else "Highlight")
        self.button.setVisible(is_highlighted or bool(self._selected_text().strip()))

    async def _toggle(self) -> None:
        if under := self._under_selection():
            await self._store.remove(under)
        elif self._shown and (text := self._selected_text()).strip():
            start = self._view.selected_span[0] + len(text) - len(text.lstrip())
            await self._store.add(self._shown[0], start, text.strip())
            self._view.clear_selection()
