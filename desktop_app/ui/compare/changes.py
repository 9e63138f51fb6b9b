"""The list of what changed between two answers."""

from collections.abc import Sequence

from PySide6.QtWidgets import QFormLayout, QFrame

from desktop_app.model.check_wording import recheck_remark
from desktop_app.model.comparison import Comparison
from desktop_app.model.quotes import display_quote
from desktop_app.text.changes.redline import is_edited
from desktop_app.text.plain import shorten
from desktop_app.ui.compare.redline import redline_label
from desktop_app.ui.theme import px
from desktop_app.ui.widgets.basic import column, frame, label

_MOST_LINES = 40


def changes_card(comparison: Comparison) -> QFrame | None:
    """Make the card, or return None if there is nothing to list."""
    sources = (("New", comparison.new_sources), ("Gone", comparison.gone_sources))
    groups = {
        "Directions, names and statuses": [(str(each), each.context) for each in comparison.words],
        "Figures": [(str(each), each.context) for each in comparison.figures],
        "Sources": [(name, f"{each.title} · {each.site}") for name, listed in sources for each in listed],
        "Old quotes that have left their pages": [
            (
                each.citation.source.site,
                f"“{shorten(display_quote(each.citation.quote), 240)}”\n{recheck_remark(each.recheck).text}",
            )
            for each in comparison.lost_quotes
        ],
    }
    form = QFormLayout(horizontalSpacing=px(16), verticalSpacing=px(5))
    form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for title, entries in groups.items():
        if entries:
            _add_group(form, title, entries)
    edited = [row for row in comparison.redline if is_edited(row)]
    if edited:
        _add_group(form, "Redline", ())
        form.addRow(redline_label(edited))
    return frame("card", column(form, margin=px(14))) if form.rowCount() else None


def _add_group(form: QFormLayout, title: str, entries: Sequence[tuple[str, str]]) -> None:
    heading = label(title, "muted")
    heading.setContentsMargins(0, px(6) if form.rowCount() else 0, 0, 0)
    form.addRow(heading)
    for name, detail in entries[:_MOST_LINES]:
        form.addRow(
            label(shorten(name, 36), "strong", selectable=True), label(detail, wrap=True, selectable=True)
        )
    if more := entries[_MOST_LINES:]:
        form.addRow(label(shorten("Also: " + "; ".join(name for name, _ in more), 2000), wrap=True))
