"""Makes what was filled into a PDF form, or typed over it, part of the page, as it is when printed."""

import pypdfium2 as pdfium  # type: ignore[import-untyped]
import pypdfium2.raw as pdfium_c  # type: ignore[import-untyped]

from desktop_app.evidence.reading.pdf_characters import Box

_TYPED = (pdfium_c.FPDF_ANNOT_WIDGET, pdfium_c.FPDF_ANNOT_FREETEXT)
_MOST_FIELDS = 1000


def open_page(document: pdfium.PdfDocument, index: int) -> tuple[pdfium.PdfPage, list[Box]]:
    """Return the page with its form's values among its text, and the boxes that hold them."""
    if document.get_formtype() == pdfium_c.FORMTYPE_ACRO_FORM:
        document.init_forms()  # This draws the values that the file only names.
    pdf_page = document[index]
    fields = _fields(pdf_page)
    if (
        fields
        and pdfium_c.FPDFPage_Flatten(pdf_page, pdfium_c.FLAT_NORMALDISPLAY) == pdfium_c.FLATTEN_SUCCESS
    ):
        pdf_page.close()
        pdf_page = document[index]
    return pdf_page, fields[:_MOST_FIELDS]


def _fields(pdf_page: pdfium.PdfPage) -> list[Box]:
    fields = []
    box = pdfium_c.FS_RECTF()
    for number in range(pdfium_c.FPDFPage_GetAnnotCount(pdf_page)):
        annotation = pdfium_c.FPDFPage_GetAnnot(pdf_page, number)
        if pdfium_c.FPDFAnnot_GetSubtype(annotation) in _TYPED and pdfium_c.FPDFAnnot_GetRect(
            annotation, box
        ):
            left, right = sorted((box.left, box.right))
            bottom, top = sorted((box.bottom, box.top))
            fields.append((left, top, right, bottom))
        pdfium_c.FPDFPage_CloseAnnot(annotation)
    return fields
