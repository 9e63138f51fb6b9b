"""Word files and workbooks for tests."""

import io
import zipfile
from pathlib import Path

import openpyxl

from desktop_app.formats.archives import zipped

FILES = Path(__file__).parents[1] / "files"


def sample(name):
    return (FILES / name).read_bytes()


def workbook(*sheets, prepare=lambda book: None):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    prepare(book)
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


def merged(rows, *ranges):
    return workbook(rows, prepare=lambda book: [book.worksheets[0].merge_cells(each) for each in ranges])


def edited(body, part, old, new):
    """Return the file with some of one part's XML replaced."""
    with zipfile.ZipFile(io.BytesIO(body)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    assert old.encode() in parts[part]
    return zipped({**parts, part: parts[part].replace(old.encode(), new.encode())})


def word_file(**parts):
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    return zipped(
        {f"word/{name}.xml": f'<{name} xmlns="{namespace}">{xml}</{name}>' for name, xml in parts.items()}
    )
