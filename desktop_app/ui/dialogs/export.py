"""What to export as, and what private material goes with it."""

from pathlib import Path

from msgspec import structs
from PySide6.QtWidgets import QCheckBox, QWidget

from desktop_app.formats.export import FORMATS, Selection, file_name
from desktop_app.text.plain import counted
from desktop_app.ui.widgets.forms import Choice, Form, FormDialog
from desktop_app.ui.widgets.prompts import choose_destination


async def choose_export(
    parent: QWidget, selection: Selection, suffix: str | None
) -> tuple[Selection, Path] | None:
    """With a `suffix` and nothing private to decide on, only the file is asked for."""
    texts = [text for part in selection.parts for text in part.texts]
    has_notes = any(review.note for text in texts for review in text.holder.reviews.values())
    has_files = any(turn.attachments for part in selection.parts for turn in part.all_turns)
    has_branches = any(part.is_whole and len(part.all_turns) > len(part.turns) for part in selection.parts)
    if suffix is None or has_notes or has_files or has_branches:
        kind = Choice(((f"{name} ({each})", each) for each, name in FORMATS.items()), suffix or ".docx")
        notes, files = (
            QCheckBox("Include my private notes"),
            QCheckBox("Include my attached files and their quotes"),
        )
        branches = QCheckBox("Include edited questions and earlier answers in a bundle")
        branches.setEnabled(kind.value == ".zip")
        kind.currentIndexChanged.connect(lambda _: branches.setEnabled(kind.value == ".zip"))
        form = Form()
        form.add("Format", kind)
        for box, applies in ((notes, has_notes), (files, has_files), (branches, has_branches)):
            if applies:
                form.add("", box)

        def read() -> tuple[Selection, str]:
            return structs.replace(
                selection,
                with_notes=notes.isChecked(),
                with_attachments=files.isChecked(),
                with_branches=branches.isChecked(),
            ), kind.value

        chosen = await FormDialog(
            parent, f"Export {counted(len(texts), 'answer')}", form, "Export…", read
        ).outcome()
        if chosen is None:
            return None
        selection, suffix = chosen
    path = await choose_destination(
        parent, "Export", file_name(selection.title, suffix), f"{FORMATS[suffix]} (*{suffix})"
    )
    return (selection, path) if path else None
