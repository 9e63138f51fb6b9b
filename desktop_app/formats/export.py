"""The one way out: a selection and a suffix give the bytes of a file."""

import re
from collections.abc import Callable

from desktop_app.formats.selection import Part, Selection
from desktop_app.model.errors import InvalidInput
from desktop_app.model.pages.page import PageFile
from desktop_app.text.plain import one_line

__all__ = ["DOCUMENTS", "FORMATS", "WITH_CLIPPINGS", "Part", "Selection", "file_name", "render"]

FORMATS = {
    ".docx": "Word document",
    ".pdf": "PDF",
    ".html": "Dossier (web page)",
    ".md": "Markdown",
    ".xlsx": "Evidence table (Excel)",
    ".csv": "Evidence table (CSV)",
    ".ris": "References (RIS)",
    ".json": "References (CSL JSON)",
    ".zip": "Bundle with page copies",
}

DOCUMENTS = (".docx", ".pdf", ".html", ".md")
"""The formats that hold the text itself, and may have an evidence appendix."""

WITH_CLIPPINGS = (".docx", ".html", ".zip")
"""The formats that can show clippings. A bundle has them in its dossier."""

_NOT_IN_NAMES = re.compile(r'[<>:"/\\|?*\u200e\u200f\u2066-\u2069]')
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)\s*(\.|$)", re.IGNORECASE)
_LONGEST_NAME_BYTES = 120


def prepare_to_render(suffix: str) -> None:
    """Do the part of an export that must be done on the main thread. `render` may then run on any."""
    if suffix.lower() == ".pdf":
        from desktop_app.formats.pdf import prepare_headless

        prepare_headless()


def render(suffix: str, selection: Selection, *, load_file: Callable[[str], PageFile | None]) -> bytes:
    """Write `selection` in the format that `suffix` names. `load_file` gives a stored file by its SHA-256."""
    # The window imports this module for its menus, long before it needs a writer.
    from desktop_app.formats import bundle, dossier, evidence_table, markdown, printed, references, word
    from desktop_app.formats.report import build_report

    suffix = suffix.lower()
    if suffix not in FORMATS:
        raise InvalidInput(f"The name of the file must end in one of {', '.join(FORMATS)}.")
    if not any(part.texts for part in selection.parts):
        raise InvalidInput("There is nothing to export.")
    report = build_report(selection, suffix)
    if suffix == ".zip":
        return bundle.write_bundle(selection, dossier.dossier(report), load_file)
    if suffix == ".pdf":
        from desktop_app.formats.pdf import render_pdf

        return render_pdf(printed.printed_page(report))
    writers = {
        ".docx": word.word_document,
        ".html": dossier.dossier,
        ".md": markdown.markdown,
        ".xlsx": evidence_table.evidence_workbook,
        ".csv": evidence_table.evidence_csv,
        ".ris": references.ris,
        ".json": references.csl_json,
    }
    return writers[suffix](report)


def file_name(title: str, suffix: str) -> str:
    """Return a name that every system takes, and that stays in its folder."""
    name = one_line(_NOT_IN_NAMES.sub(" ", title))
    name = name.encode()[:_LONGEST_NAME_BYTES].decode(errors="ignore").lstrip(" .-~").rstrip(" .")
    if _WINDOWS_DEVICE.match(name):
        name = f"_{name}"
    return (name or "Quotetrail export") + suffix
