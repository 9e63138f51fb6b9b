"""Exports of text that is not short, Latin and left to right."""

import io
from contextlib import closing

import docx
import pypdfium2
import pytest
from selectolax.lexbor import LexborHTMLParser

from desktop_app.formats.export import prepare_to_render, render
from desktop_app.text.bidi import stretches
from desktop_app.text.plain import is_right_to_left
from tests.formats.readers import WORD, word_part
from tests.formats.samples import whole
from tests.support.blocks import cite, conversation_of, text

HEBREW = "החברה מסרה כי ההכנסות עלו ב-12% בשנת 2024 (לפי Havbris)."


def exported(suffix, *blocks):
    prepare_to_render(suffix)
    return render(suffix, whole(conversation_of(list(blocks))), load_file=lambda sha256: None)


def pdf_text(body):
    with closing(pypdfium2.PdfDocument(body)) as pdf:
        return "\n".join(page.get_textpage().get_text_range() for page in pdf)


def table_of(cells):
    rows = [["Company", *map(str, range(2000, 2000 + len(cells)))], ["---"] * (len(cells) + 1)]
    return "\n".join(f"| {' | '.join(row)} |" for row in [*rows, ["Fjellkraft og Vann", *cells]])


@pytest.mark.parametrize(
    "sentence",
    [
        "公司收入增长，民用车辆和风电业务见效。",
        "قال البنك المركزي إن معدل التضخم انخفض في الربع الأخير",
        "कंपनी की आय में वृद्धि हुई",
        "รายได้ของบริษัทเพิ่มขึ้น",
        "The office's profit was 25 µg, or 5 Ω.",
    ],
)
def test_a_pdf_holds_the_characters_that_were_written_once(sentence):
    assert pdf_text(exported(".pdf", text(sentence))).count(sentence) == 1


@pytest.mark.parametrize("form", ["1,234,5{:02}", "-$12,345,678.{:02}", "1 234 5{:02}", "€{}.25 million"])
@pytest.mark.parametrize("columns", [5, 7, 12, 30])
def test_a_wide_table_breaks_no_number(form, columns):
    cells = [form.format(at + 10) for at in range(columns)]
    printed = pdf_text(exported(".pdf", text(table_of(cells))))
    assert [cell for cell in cells if printed.count(cell) != 1] == []


def test_each_part_of_a_wide_table_names_its_rows_and_keeps_one_footnote():
    header, rule, row = table_of(["1,234,567"] * 12).split("\n")
    name, rest = row.split(" | ", 1)
    body = exported(
        ".docx", text(f"{header}\n{rule}\n"), text(name, cite("https://a.example")), text(f" | {rest}")
    )
    tables = docx.Document(io.BytesIO(body)).tables
    assert len(tables) > 1
    assert {each.cell(1, 0).text for each in tables} == {"Fjellkraft og Vann"}
    assert sum(len(each.columns) - 1 for each in tables) == 12
    assert len(word_part(body, "document").findall(".//w:footnoteReference", WORD)) == 1


def test_right_to_left_text_starts_at_the_right_of_a_pdf_page():
    with closing(pypdfium2.PdfDocument(exported(".pdf", text(HEBREW)))) as pdf:
        page = pdf[0].get_textpage()
        letters = page.get_text_range()
        first, last = (page.get_charbox(letters.index(word))[0] for word in ("החברה", "Havbris"))
        assert first > pdf[0].get_width() * 0.8
    assert last < first


def test_right_to_left_text_is_marked_in_word_and_the_dossier():
    blocks = (text(HEBREW, cite("https://a.example")), text("\n\nIn English."))
    paragraph, _in_the_appendix = word_part(exported(".docx", *blocks), "document").xpath(
        "//w:p[w:pPr/w:bidi]", namespaces=WORD
    )
    latin = paragraph.xpath("w:r[not(w:rPr/w:rtl)]/w:t/text()", namespaces=WORD)
    assert latin[0] == "Havbris"
    marked = LexborHTMLParser(exported(".html", *blocks)).css("article p[dir=rtl]")
    assert [each.text().startswith(HEBREW) for each in marked] == [True]


def test_direction_follows_most_of_the_words():
    assert is_right_to_left("Havbris מסרה כי ההכנסות עלו")
    assert not is_right_to_left("The firm is called אבג in Hebrew.")
    assert list(stretches("It is אב גד.", right_to_left=False)) == [
        ("It is ", False),
        ("אב גד", True),
        (".", False),
    ]
