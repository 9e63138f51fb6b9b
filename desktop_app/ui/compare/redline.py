"""Shows a redline: old words struck out, and new ones underlined."""

from collections.abc import Sequence
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from desktop_app.text.changes.redline import Edited, EditKind, RedlineRow, as_plain_text
from desktop_app.text.plain import counted
from desktop_app.ui.theme import colours
from desktop_app.ui.widgets.basic import label

_MOST_ROWS = 80


def redline_label(rows: Sequence[RedlineRow]) -> QLabel:
    shown = rows[:_MOST_ROWS]
    lines = ["".join(map(_marked, row)) for row in shown]
    if len(rows) > len(shown):
        lines.append(f"And {counted(len(rows) - len(shown), 'more statement')}.")
    made = label(wrap=True, selectable=True)
    made.setTextFormat(Qt.TextFormat.RichText)
    made.setText("".join(f'<p style="margin: 0 0 5px 0">{line}</p>' for line in lines))
    made.setAccessibleName("Redline")
    made.setAccessibleDescription("\n".join(map(as_plain_text, shown)))
    return made


def _marked(part: Edited) -> str:
    words = part.text.rstrip()
    text, space = escape(words), part.text[len(words) :]
    if part.edit is EditKind.REMOVED:
        return f'<s style="color: {colours().muted}">{text}</s> '
    if part.edit is EditKind.ADDED:
        return f'<u style="color: {colours().accent}">{text}</u>{space}'
    return text + space
