import io

import docx
import pytest

from desktop_app.evidence.content_types import local_file
from desktop_app.evidence.jobs import examine, prepare
from desktop_app.evidence.reading import read_page
from desktop_app.evidence.reading.word.walk import read_word
from desktop_app.model.checks import Reason, Unreadable, Verdict
from desktop_app.model.pages.page import PageFile
from desktop_app.office.package import open_package
from tests.support.office import FILES, merged, sample, word_file


def sent(body):
    return prepare("file.docx", body)[0].body.decode()


def run(text, settings=""):
    return f"<r><rPr>{settings}</rPr><t>{text}</t></r>"


def item(level, text, list_id=1):
    return f'<p><pPr><numPr><ilvl val="{level}"/><numId val="{list_id}"/></numPr></pPr>{run(text)}</p>'


def field(instruction, result):
    begin, separate, end = (
        f'<r><fldChar fldCharType="{step}"/></r>' for step in ("begin", "separate", "end")
    )
    return f"{begin}<r><instrText>{instruction}</instrText></r>{separate}{result}{end}"


def cell(text, settings=""):
    return f"<tc><tcPr>{settings}</tcPr><p>{run(text)}</p></tc>"


def fraction(above, below):
    return f"<f><num>{run(above)}</num><den>{run(below)}</den></f>"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("superscript", "The licence fee is $450² per seat."),
        ("symbol", "Each tablet holds 25 µg of the drug."),
        ("equation", "The founder keeps 3/8 of the shares."),
        ("struck", "The price is ⟦struck out: $900⟧ $750 a month."),
        ("checkbox", "Litigation pending: ☐ Yes ☒ No"),
        (
            "numbering",
            "7. Payment\n\n7.1 Invoices fall due in 45 days.\n\n"
            "7.2 Late sums bear interest, except under clause 7.1.",
        ),
        ("hidden-and-ruby", "Draft: figures in thousands of euros\n\nFee is 12%.\n\nVisible.\n\n決算を発表"),
        ("online", "The board met on Tuesday."),
    ],
)
def test_a_file_is_sent_and_checked_as_it_looks(name, text):
    body = sample(f"word-{name}.docx")
    assert sent(body) == text
    assert read_page(local_file("file.docx", body)).page.text == text.replace("\n\n", "\n")


def test_cells_after_a_merged_one_stay_under_their_headings():
    body = sample("word-merged-cells.docx")
    assert "| Region | Unit | 2023 | 2024 |" in sent(body)
    assert "| Total |  | 30 | 38 |" in sent(body)
    headings = {
        cell.text: cell.column_headings for cell in read_page(local_file("t.docx", body)).page.cells()
    }
    assert (headings["30"], headings["38"]) == (("2023",), ("2024",))


def test_the_table_that_was_sent_keeps_its_shape_for_the_check():
    attached, _ = prepare("t.docx", sample("word-merged-cells.docx"))
    found = next(cell for cell in read_page(attached).page.cells() if cell.text == "38")
    assert (found.row_heading, found.column_headings) == ("Total", ("2024",))


def test_a_cell_merged_downwards_stands_in_each_row():
    rows = [
        cell("North", '<vMerge val="restart"/>') + cell("Pumps") + cell("11"),
        cell("", "<vMerge/>") + cell("Valves") + cell("19"),
        '<trPr><gridBefore val="2"/></trPr>' + cell("30"),
        "<trPr><del/></trPr>" + cell("Gone"),
    ]
    body = word_file(document=f"<tbl>{''.join(f'<tr>{row}</tr>' for row in rows)}</tbl>")
    assert sent(body) == "| North | Pumps | 11 |\n| North | Valves | 19 |\n|  |  | 30 |"


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (run("CO") + run("2", '<vertAlign val="subscript"/>'), "CO₂"),
        (run("$450") + run("2", '<position val="6"/>'), "$450²"),
        (run("$450") + run("2", '<rStyle val="Mark"/>'), "$450²"),
        (run("n", "<dstrike/>") + run("ot", "<strike/><b/>") + run(" due"), "⟦struck out: not⟧ due"),
        (run("due", '<strike val="0"/>'), "due"),
        (
            run("a")
            + run("b", '<rStyle val="Secret"/>')
            + run("c", '<rStyle val="Secret"/><vanish val="0"/>'),
            "ac",
        ),
        (run("25 ") + run("m", '<rFonts ascii="Symbol"/>') + run("g"), "25 µg"),
        ('<r><sym font="Symbol" char="F0A3"/><sym font="Symbol" char="F0B3"/></r>', "≤≥"),
        ('<r><sym font="Wingdings" char="F0FE"/><sym font="Wingdings" char="F0A8"/></r>', "☑☐"),
        ('<r><t>5</t><sym font="Odd" char="F041"/></r>', "5⟦a symbol could not be read⟧"),
        (f"{run('2')}<oMath>{fraction('3', '8')}</oMath>", "2 3/8"),
        (f"<oMath>{run('2')}{fraction('a+b', '8')}</oMath>", "2(a+b)/8"),
        (f"<oMath><sSup><e>{run('10')}</e><sup>{run('6')}</sup></sSup></oMath>", "10⁶"),
        (f"<oMath><rad><deg/><e>{run('x+1')}</e></rad></oMath>", "√(x+1)"),
        ('<r><object><OLEObject ProgID="Equation.3"/></object></r>', "⟦an equation could not be read⟧"),
        (field("REF fee", run("$5")), "$5"),
        (
            '<r><fldChar fldCharType="begin"><ffData><ddList><result val="1"/><listEntry val="Low"/>'
            '<listEntry val="High"/></ddList></ffData></fldChar></r><r><fldChar fldCharType="end"/></r>',
            "High",
        ),
        (
            run("Body")
            + "<r><AlternateContent>"
            + "".join(
                f"<{way}><drawing><txbxContent><p>{run('Box')}</p></txbxContent></drawing></{way}>"
                for way in ("Choice", "Fallback")
            )
            + "</AlternateContent></r>",
            "Body\n\nBox",
        ),
    ],
    ids=lambda value: value if len(value) < 40 else "",
)
def test_a_paragraph_reads_as_it_looks(content, text):
    styles = (
        '<style styleId="Base"><rPr><vertAlign val="superscript"/></rPr></style>'
        '<style styleId="Mark"><basedOn val="Base"/></style>'
        '<style styleId="Secret"><basedOn val="Secret"/><rPr><vanish/></rPr></style>'
    )
    assert sent(word_file(document=f"<p>{content}</p>", styles=styles)) == text


def test_lists_count_restart_and_follow_styles():
    forms = [("upperRoman", "Article %1"), ("lowerLetter", "(%2)"), ("bullet", "o")]
    levels = "".join(
        f'<lvl ilvl="{at}"><start val="1"/><numFmt val="{form}"/><lvlText val="{pattern}"/></lvl>'
        for at, (form, pattern) in enumerate(forms)
    )
    numbering = (
        f'<abstractNum abstractNumId="0">{levels}</abstractNum><num numId="1"><abstractNumId val="0"/></num>'
        '<num numId="2"><abstractNumId val="0"/>'
        '<lvlOverride ilvl="0"><startOverride val="9"/></lvlOverride></num>'
    )
    styles = '<style styleId="Clause"><pPr><numPr><numId val="1"/></numPr></pPr></style>'
    styled = f'<p><pPr><pStyle val="Clause"/></pPr>{run("x")}</p>'
    items = [
        item(0, "x"),
        item(1, "x"),
        item(1, "x"),
        item(2, "x"),
        styled,
        item(1, "x"),
        item(0, "x", 2),
        item(0, "x", 0),
    ]
    text = sent(word_file(document="".join(items), numbering=numbering, styles=styles))
    assert text.split("\n\n") == [
        "Article I x",
        "(a) x",
        "(b) x",
        "- x",
        "Article II x",
        "(a) x",
        "Article IX x",
        "x",
    ]


def test_the_walk_keeps_styles_links_and_notes():
    document = docx.Document()
    document.add_heading("Findings", 2)
    document.add_paragraph(style="List Bullet").add_run("Up").bold = True
    buffer = io.BytesIO()
    document.save(buffer)
    with open_package(buffer.getvalue()) as package:
        heading, bullet = read_word(package).blocks
    assert (heading.style, heading.heading_level) == ("heading 2", 2)
    assert (bullet.list_level, bullet.number, bullet.runs[0].look.bold) == (0, "", True)

    content = (
        field('HYPERLINK "https://a.example/x"', run("Fil") + run("ing"))
        + '<r><endnoteReference id="4"/></r>'
    )
    body = word_file(
        document=f"<p>{content}</p>", endnotes=f'<endnote id="4"><p>{run("Unaudited")}</p></endnote>'
    )
    with open_package(body) as package:
        read = read_word(package)
    link, mark = read.blocks[0].runs
    assert (link.text, link.link, read.notes[mark.note].mark) == ("Filing", "https://a.example/x", "i")


@pytest.mark.parametrize("content_type", ["application/octet-stream", "application/msword", "text/html", ""])
def test_a_downloaded_file_is_read_whatever_its_type(content_type):
    page = PageFile.of(sample("word-online.docx"), content_type)
    assert examine(page, "The board met on Tuesday.", None, "", "").finding.verdict is Verdict.FOUND


def test_a_workbook_is_a_source_whose_cells_know_their_headings():
    body = merged(
        [["Region", "Sales"], [None, 2023, 2024], ["North", 30, 38], ["South", 7, 9]], "A1:A2", "B1:C1"
    )
    file = local_file("sales.xlsx", body)
    found = next(cell for cell in read_page(file).page.cells() if cell.text == "38")
    assert (found.row_heading, found.column_headings) == ("North", ("Sales", "2024"))
    assert examine(file, "North 30 38", None, "", "").finding.verdict is Verdict.FOUND


def test_what_could_not_be_read_is_no_evidence():
    assert read_page(local_file("t.xlsx", sample("xlsx-formulas.xlsx"))).obstacle is Reason.UNREADABLE
    with pytest.raises(Unreadable) as failure:
        read_page(local_file("scan.docx", word_file(document="<p><r><drawing><pic/></drawing></r></p>")))
    assert failure.value.reason is Reason.SCANNED


@pytest.mark.parametrize(
    "path", sorted([*FILES.glob("*.docx"), *FILES.glob("*.xlsx")]), ids=lambda path: path.name
)
def test_a_file_that_is_cut_short_is_unreadable(path):
    with pytest.raises(Unreadable):
        read_page(local_file(path.name, path.read_bytes()[:-40]))
