"""What to export as, and what goes with it."""

from pathlib import Path

from msgspec import structs
from PySide6.QtWidgets import QCheckBox, QWidget

from desktop_app.formats.export import DOCUMENTS, FORMATS, WITH_CLIPPINGS, Selection, file_name
from desktop_app.model.memos.memo import CitedMemo
from desktop_app.text.plain import counted
from desktop_app.ui.widgets.forms import Choice, Form, FormDialog
from desktop_app.ui.widgets.prompts import choose_destination


async def choose_export(
    parent: QWidget, selection: Selection, suffix: str | None
) -> tuple[Selection, Path] | None:
    """Ask how and where to export. Answers with a `suffix` and nothing to decide need only the file."""
    form = ExportForm(selection, suffix or ".docx")
    has_choices = form.has_private_choices or (form.has_pictures and suffix in WITH_CLIPPINGS)
    if suffix is None or has_choices or (selection.memo and suffix in DOCUMENTS):
        title = f"Export {_contents(selection)}"
        chosen = await FormDialog(parent, title, form, "Export…", form.read).outcome()
        if chosen is None:
            return None
        selection, suffix = chosen
    path = await choose_destination(
        parent, "Export", file_name(selection.title, suffix), f"{FORMATS[suffix]} (*{suffix})"
    )
    return (selection, path) if path else None


def _contents(selection: Selection) -> str:
    if selection.memo:
        return "the memo"
    texts = [text for part in selection.parts for text in part.texts]
    memos = sum(isinstance(text, CitedMemo) for text in texts)
    counts = {"memo": memos, "answer": len(texts) - memos}
    return " and ".join(counted(count, kind) for kind, count in counts.items() if count)


class ExportForm(Form):
    """The format and its options. An option that the format has no use for is disabled."""

    def __init__(self, selection: Selection, suffix: str) -> None:
        super().__init__()
        self._selection, parts = selection, selection.parts
        self._kind = Choice(((f"{name} ({each})", each) for each, name in FORMATS.items()), suffix)
        self._evidence = QCheckBox("Add an appendix with quotes and checks")
        self._clippings = QCheckBox("Show each passage there as a clipping from its page")
        self._comments = QCheckBox("Add a comment on each claim that needs a look")
        self._notes = QCheckBox("Include my private notes")
        self._files = QCheckBox("Include my attached files and their quotes")
        self._branches = QCheckBox("Include edited questions and earlier answers in a bundle")
        texts = [text for part in parts for text in part.texts]
        has_own_pages = any(copy.signed_in for text in texts for copy in text.holder.copies())
        if has_own_pages:
            self._files.setText("Include my attached files, their quotes, and pages that I signed in for")
        private = {
            self._notes: any(review.note for text in texts for review in text.holder.reviews.values()),
            self._files: any(turn.has_files for part in parts for turn in part.all_turns)
            or any(citation.source.attachment for text in texts for citation in text.citations)
            or has_own_pages,
            self._branches: any(part.is_whole and len(part.all_turns) > len(part.turns) for part in parts),
        }
        self.has_private_choices = any(private.values())
        checks = [check for text in texts for check in text.holder.checks.values() if check.finding.passage]
        self.has_pictures = any(check.picture or check.finding.pdf_page is not None for check in checks)
        clippings = [self._clippings] if self.has_pictures else []
        self.add("Format", self._kind)
        for box in (self._evidence, *clippings, self._comments, *filter(private.get, private)):
            self.add("", box)
        self._kind.currentIndexChanged.connect(self._on_format_chosen)
        self._evidence.toggled.connect(self._on_appendix_or_comments_changed)
        self._comments.toggled.connect(self._on_appendix_or_comments_changed)
        self._on_format_chosen()

    def read(self) -> tuple[Selection, str]:
        chosen = structs.replace(
            self._selection,
            with_evidence=self._evidence.isChecked(),
            with_clippings=self._clippings.isChecked() and self._clippings.isEnabled(),
            with_comments=self._comments.isChecked(),
            with_notes=self._notes.isChecked() and self._notes.isEnabled(),
            with_attachments=self._files.isChecked(),
            with_branches=self._branches.isChecked(),
        )
        return chosen, self._kind.value

    def _on_format_chosen(self) -> None:
        suffix = self._kind.value
        self._evidence.setChecked(self._selection.has_appendix(suffix))
        self._comments.setChecked(self._selection.has_comments(suffix))
        self._evidence.setEnabled(suffix in DOCUMENTS)
        self._comments.setEnabled(suffix == ".docx")
        self._branches.setEnabled(suffix == ".zip")
        self._on_appendix_or_comments_changed()

    def _on_appendix_or_comments_changed(self) -> None:
        self._clippings.setEnabled(self._evidence.isChecked() and self._kind.value in WITH_CLIPPINGS)
        has_place = self._evidence.isChecked() or self._comments.isChecked()
        self._notes.setEnabled(has_place or self._kind.value not in DOCUMENTS)
