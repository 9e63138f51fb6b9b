"""A Word file with real headings, lists, tables, footnotes and comments.

The XML is written directly: python-docx has no footnotes, and its cost per paragraph grows with the document.
The parts that never change, such as the styles, are in `resources/export/word`.
"""

from desktop_app.formats.word.package import word_document

__all__ = ["word_document"]
