import io
import posixpath
import subprocess

import docx
import pytest
from docx.enum.section import WD_SECTION
from docx.shared import Inches
from lxml import etree
from PySide6.QtGui import QImage

from desktop_app.formats.archives import zipped
from desktop_app.model.errors import QuotetrailError
from tests.formats.memos import TITLE, alone, harbour_memo
from tests.formats.readers import WORD, everything_in, members, needs_pandoc, word_part
from tests.formats.samples import exported, harbour, whole


@pytest.fixture
def firm(tmp_path):
    """Make a letterhead with a logo, whose first section is a cover."""
    logo = QImage(120, 40, QImage.Format.Format_RGB32)
    logo.fill(0x803020)
    logo.save(str(tmp_path / "logo.png"))
    document = docx.Document()
    document.styles["Normal"].font.name = "Georgia"
    document.core_properties.author = "Earlier author"
    document.add_paragraph("Last year's secret")
    document.sections[0].header.paragraphs[0].add_run().add_picture(str(tmp_path / "logo.png"))
    last = document.add_section(WD_SECTION.NEW_PAGE)
    last.left_margin = Inches(2)
    last.footer.is_linked_to_previous = False
    last.footer.paragraphs[0].text = "Marrow & Co · $1 confidential"
    document.save(tmp_path / "firm.docx")
    return tmp_path / "firm.docx"


def in_the_look_of(path):
    """Export with a template, and check what Word would call the file corrupt for."""
    body = exported(".docx", alone(harbour_memo(is_audited=True), template=str(path), with_evidence=True))
    parts = members(body)
    trees = {name: etree.fromstring(part) for name, part in parts.items() if name.endswith((".xml", ".rels"))}
    for name in filter(lambda name: name.startswith("word/_rels/"), parts):
        inside = trees[name].xpath("*[not(@TargetMode)]/@Target")
        assert {posixpath.join("word", target) for target in inside} <= parts.keys()
    styles = trees["word/styles.xml"].xpath("w:style/@w:styleId", namespaces=WORD)
    assert len(styles) == len(set(styles))
    for name in ("document", "footnotes", "comments"):
        used = word_part(body, name).xpath("(//w:pStyle | //w:rStyle | //w:tblStyle)/@w:val", namespaces=WORD)
        assert set(used) <= set(styles)
    numbering = trees["word/numbering.xml"]
    for path in ("w:num/@w:numId", "w:abstractNum/@w:abstractNumId"):
        ids = numbering.xpath(path, namespaces=WORD)
        assert len(ids) == len(set(ids)) > 0
    assert not numbering.xpath("w:num/following-sibling::w:abstractNum", namespaces=WORD)
    return body


def changed(path, change):
    path.write_bytes(zipped({name: change(name, part) for name, part in members(path.read_bytes()).items()}))
    return path


def test_styles_logo_footer_and_margins_come_from_the_template_and_its_text_does_not(firm):
    body = in_the_look_of(firm)
    document = docx.Document(io.BytesIO(body))
    (section,) = document.sections
    assert (document.styles["Normal"].font.name, section.left_margin) == ("Georgia", Inches(2))
    assert section.footer.paragraphs[0].text == "Marrow & Co · $1 confidential"
    (logo,) = section.header.part.related_parts.values()
    assert (logo.content_type, logo.blob) == ("image/png", (firm.parent / "logo.png").read_bytes())
    assert not [part for part in members(body).values() if b"secret" in part or b"Earlier author" in part]


def test_a_dotx_with_other_style_ids_gives_a_document_in_those_styles(firm):
    def in_german(name, part):
        for old, new in (
            (b'"Heading1"', b'"berschrift1"'),
            (b'"Normal"/', b'"Standard"/'),
            (b'"Normal">', b'"Standard">'),
        ):
            part = part.replace(old, new)
        return part.replace(b"document.main", b"template.main").replace(
            b'styleId="Caption"', b'styleId="Byline"'
        )

    document = docx.Document(io.BytesIO(in_the_look_of(changed(firm, in_german))))
    title, byline, heading = document.paragraphs[:3]
    assert (title.text, heading.style.style_id) == (TITLE, "berschrift1")
    assert (byline.style.name, byline.style.base_style.style_id) == ("Byline", "Standard")


def test_styles_that_the_template_lacks_are_added(firm):
    bare = f'<styles xmlns="{WORD["w"]}"/>'
    body = in_the_look_of(changed(firm, lambda name, part: bare if name == "word/styles.xml" else part))
    assert docx.Document(io.BytesIO(body)).paragraphs[2].style.name == "Heading 1"


@needs_pandoc
def test_a_file_of_pandocs_or_of_our_own_is_a_template(tmp_path):
    subprocess.run(["pandoc", "-o", tmp_path / "pandoc.docx"], input=b"# Old\n\n- words", check=True)
    (tmp_path / "ours.docx").write_bytes(exported(".docx", whole(harbour())))
    for path in tmp_path.glob("*.docx"):
        assert "We recommend renewal" in everything_in(in_the_look_of(path))


@pytest.mark.parametrize(
    "part", ["word/styles.xml", "word/header1.xml", "word/document.xml", "word/numbering.xml"]
)
def test_a_template_with_a_damaged_part_is_refused(firm, part):
    with pytest.raises(
        QuotetrailError, match=r"firm\.docx cannot be used as the Word template: it is damaged"
    ):
        in_the_look_of(changed(firm, lambda name, content: content[:-30] if name == part else content))


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (b"", "damaged"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"\xd0\xcf\x11\xe0", "old format"),
        (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "password"),
        (None, "Could not read the Word template"),
    ],
)
def test_a_file_that_is_no_template_is_refused(tmp_path, content, problem):
    if content is not None:
        (tmp_path / "firm.dotx").write_bytes(content)
    with pytest.raises(QuotetrailError, match=problem):
        in_the_look_of(tmp_path / "firm.dotx")


def test_a_workbook_is_no_template(tmp_path):
    (tmp_path / "book.docx").write_bytes(exported(".xlsx", whole(harbour())))
    with pytest.raises(QuotetrailError, match="not a Word file"):
        in_the_look_of(tmp_path / "book.docx")
