"""Messages that stand in the window until they are dealt with, and never block it."""

from collections.abc import Callable, Mapping

from PySide6.QtWidgets import QWidget

from desktop_app.ui.widgets.basic import button, column, discard, frame, label, row

Choices = Mapping[str, Callable[[], object]]


class Banners(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._shown: dict[str, tuple[str, QWidget]] = {}
        self._stack = column(spacing=6)
        self.setLayout(self._stack)
        self.hide()

    def say(
        self,
        topic: str,
        text: str,
        choices: Choices | None = None,
        *,
        role: str = "notice",
        closable: bool = True,
    ) -> None:
        """Show a banner, in place of any other on the same `topic`."""
        from desktop_app.text.plain import printable  # The first paint has no banner, and waits for neither.
        from desktop_app.ui.widgets.flow import Flow

        if topic in self._shown and self._shown[topic][0] == text:
            return
        self.clear(topic)
        words = label(printable(text), wrap=True, selectable=True)
        buttons = [button(name, action, "small") for name, action in (choices or {}).items()]
        # The buttons stand beside the words where that leaves the words most of the line.
        room = (self.parentWidget() or self).width()
        are_beside = len(buttons) < 2 or sum(each.sizeHint().width() for each in buttons) < room // 3
        line = row(words, *(buttons if are_beside else ()), spacing=6)
        line.setStretch(0, 1)
        if closable:
            line.addWidget(button("✕", lambda: self.clear(topic), "quiet", name="Dismiss"))
        banner = frame(role, column(line, *(() if are_beside else [Flow(*buttons, spacing=6)]), margin=10))
        banner.setAccessibleName(words.text())
        self._shown[topic] = (text, banner)
        self._stack.addWidget(banner)
        self.show()

    def clear(self, topic: str) -> None:
        if shown := self._shown.pop(topic, None):
            discard(shown[1])
            self.setVisible(bool(self._shown))
