"""The user's own files, for a question or for a batch."""

from collections.abc import AsyncIterator, Sequence
from pathlib import Path

from PySide6.QtWidgets import QWidget

from desktop_app.model.errors import InvalidInput, QuotetrailError
from desktop_app.research.attachments import AttachedFile, Attachments
from desktop_app.ui.widgets.prompts import choose_files

SEARCH_IS_OFF = "Search is off, so that no words from your files end up in a search query."
_KINDS = "Documents (*.pdf *.docx *.xlsx *.xlsm *.csv *.tsv *.txt *.md *.markdown);;All files (*)"
_MOST_REFUSALS = 3


async def choose_documents(parent: QWidget) -> list[Path]:
    return await choose_files(parent, "Attach files", _KINDS, many=True)


async def new_documents(
    attachments: Attachments, paths: Sequence[Path], held: Sequence[AttachedFile]
) -> AsyncIterator[AttachedFile]:
    """Yield the documents that are not `held` yet. Refused files are named once the rest have been read."""
    refusals = []
    for path in paths:
        try:
            document = await attachments.read(path)
        except QuotetrailError as error:
            refusals.append(str(error))
        else:
            if all(each.file.sha256 != document.file.sha256 for each in held):
                yield document
    if len(refusals) > _MOST_REFUSALS:
        refusals[_MOST_REFUSALS:] = [f"{len(refusals) - _MOST_REFUSALS:,} more could not be attached."]
    if refusals:
        raise InvalidInput("\n".join(refusals))
