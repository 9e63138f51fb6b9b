"""Fields with their names, and dialogs that stay open until what is typed in them is right."""

from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QFormLayout,
    QLayout,
    QLineEdit,
    QPlainTextEdit,
    QWidget,
)

from desktop_app.model.errors import QuotetrailError
from desktop_app.ui.theme import px
from desktop_app.ui.widgets.basic import STRETCH, button, column, label, row
from desktop_app.ui.widgets.prompts import accepted, default_button, grow

T = TypeVar("T")


class Form(QFormLayout):
    def __init__(self) -> None:
        super().__init__()
        self.setContentsMargins(0, 0, 0, 0)
        self.setHorizontalSpacing(14)
        self.setVerticalSpacing(8)
        self.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)

    def add(self, name: str, field: QWidget | QLayout, hint: str = "") -> None:
        caption = label(name)
        caption.setMinimumWidth(px(104))
        padding = 2 if isinstance(field, QCheckBox) else 14
        caption.setFixedHeight(px(18) + padding if name else 1)  # Level with the first line of its field.
        if isinstance(field, QWidget) and name:
            field.setAccessibleName(name)
            field.setAccessibleDescription(hint)
        self.addRow(caption, column(field, label(hint, "muted", wrap=True), spacing=3) if hint else field)


class Choice(QComboBox, Generic[T]):
    def __init__(self, choices: Iterable[tuple[str, T]], chosen: T) -> None:
        super().__init__()
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.offer(choices, chosen)

    @property
    def value(self) -> T:
        return self._values[self.currentIndex()]

    def offer(self, choices: Iterable[tuple[str, T]], chosen: T) -> None:
        listed = list(choices)
        self._values = [value for _, value in listed]
        self.clear()
        self.addItems([name for name, _ in listed])
        self.choose(chosen)

    def choose(self, value: T) -> None:
        self.setCurrentIndex(self._values.index(value) if value in self._values else 0)


def line(text: str = "", example: str = "", *, name: str = "") -> QLineEdit:
    field = QLineEdit(text)
    field.setPlaceholderText(example)
    field.setAccessibleName(name)
    return field


def lines(text: str = "", example: str = "", *, height: int = 62) -> QPlainTextEdit:
    field = QPlainTextEdit(text)
    field.setPlaceholderText(example)
    field.setTabChangesFocus(True)
    field.setFixedHeight(px(height))
    return field


class FormDialog(QDialog, Generic[T]):
    """`read` gives the result, or raises an error that is shown under the fields."""

    def __init__(
        self, parent: QWidget, title: str, body: QWidget | QLayout, action: str, read: Callable[[], T]
    ) -> None:
        super().__init__(parent)
        self._read = read
        self._outcome: T | None = None
        self._error = label(role="warning", wrap=True, selectable=True)
        self._error.hide()
        self.setWindowTitle(title)
        self.setMinimumWidth(px(460))
        buttons = row(STRETCH, button("Cancel", self.reject), default_button(action, self))
        self.setLayout(column(label(title, "heading"), body, self._error, buttons, spacing=12, margin=20))

    async def outcome(self) -> T | None:
        return self._outcome if await accepted(self) else None

    def complain(self, message: str) -> None:
        self._error.setText(message)
        self._error.setVisible(bool(message))
        grow(self)

    def accept(self) -> None:
        try:
            self._outcome = self._read()
        except QuotetrailError as error:
            self.complain(str(error))
        else:
            super().accept()
