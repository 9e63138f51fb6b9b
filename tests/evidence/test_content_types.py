import io

import docx
import openpyxl
import pytest

from desktop_app.evidence.content_types import EXCEL_TYPE, WORD_TYPE, local_file


@pytest.mark.parametrize(
    ("make", "content_type"), [(docx.Document, WORD_TYPE), (openpyxl.Workbook, EXCEL_TYPE)]
)
@pytest.mark.parametrize("name", ["figures.docx", "figures.xlsx", "download"])
def test_a_supplied_office_file_has_the_type_of_what_it_holds(make, content_type, name):
    make().save(saved := io.BytesIO())
    assert local_file(name, saved.getvalue()).content_type == content_type
