import pytest

from desktop_app.evidence.reports.reading import read_report
from desktop_app.model.memos.audit import UnreadableReport
from desktop_app.model.memos.memo import marked_words
from desktop_app.text.markdown.runs import runs_of, words_of
from desktop_app.text.markdown.tree import Code, Heading, Listing, Paragraph, Quote, Table
from tests.support.office import word_file
from tests.support.pages import pdf_document
from tests.support.reports import FORMATS, STATEMENTS, STYLES, UNSOURCED, blocks_of

A, B = "https://a.example/one", "https://b.example/two"
LIST = f"\n\n## Sources\n\n1. First report, {A}\n2. Second report, {B}\n"
AUTHORS = (
    f"\n\n# References\n\nLind, A., & Okafor, B. (2020). Ports. {A}\n\n"
    "World Health Organization (2021). Air. "
    "doi:10.1234/ab.c\n\nBrandt, C. (2019). A Book. Halden Press.\n\n"
    f"Novak, D. (2018). One. {A}\n\nNovak, D. (2018). Two. {B}"
)


def cited(content, name="report.md"):
    report = read_report(name, content if isinstance(content, bytes) else content.encode())
    return [
        (words, *(each.source.url or each.source.title for each in report.references[claim]))
        for claim, words in marked_words(report.body).items()
    ]


def text_of(content, name="report.md"):
    body = read_report(name, content if isinstance(content, bytes) else content.encode()).body
    return "\n".join(map(words_of, runs_of(body)))


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("suffix", FORMATS)
def test_every_style_reads_the_same_in_every_format(suffix, style):
    urls = [f"https://notes.example/{'a-long-path/' * 9}{at}" for at in range(len(STATEMENTS))]
    content, name = FORMATS[suffix](blocks_of(style, urls)), f"report{suffix}"
    words = [each.words for each in STATEMENTS]
    assert [(claim.rstrip(".") + ".", url) for claim, url in cited(content, name)] == list(
        zip(words, urls, strict=True)
    )
    assert text_of(content, name).split("\n") == [
        "Ports briefing",
        f"{words[0]} {UNSOURCED} {words[1]}",
        "Operators",
        *words[2:4],
        " ".join(words[4:]),
    ]


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        (f"It rained. Sales rose ([Wire][1]).\n\n[1]: {A} 'Title'", [("Sales rose", A)]),
        (f"Sales rose.[1][2]\n\n[1]: {A}\n[2]: {B}", [("Sales rose.", A, B)]),
        (f"Sales rose [(36)]({A}), and costs fell [(37)]({B}).", [("Sales rose", A), ("and costs fell", B)]),
        (rf"Sales rose \[1\]\[2\].{LIST}", [("Sales rose", A, B)]),
        (f"Sales rose [1–2]. Costs fell [2, p. 4].{LIST}", [("Sales rose", A, B), ("Costs fell", B)]),
        (f"Sales rose.<sup>1</sup><sup>2</sup> It is 5 m<sup>2</sup>.{LIST}", [("Sales rose.", A, B)]),
        (f"Sales rose [9].{LIST}", [("Sales rose", "[9]")]),
        (f"By [the wire]({A}), sales rose. It rained.", [("By the wire, sales rose.", A)]),
        (f"Sales rose [12%]({A}) in all.", [("Sales rose 12% in all.", A)]),
        (f"Sales rose. [Wire]({A}) Costs fell.", [("Sales rose.", A)]),
        (f"Sales rose (source: {A}).", [("Sales rose", A)]),
        (f"Sales rose.\n\nSource: [Wire]({A})\n\nIt rained.", [("Sales rose.", A)]),
        (f"Sales rose.\nSource: {A}", [("Sales rose.", A)]),
        (f"1. Sales rose. {A}\n2. Costs fell. {B}", [("Sales rose.", A), ("Costs fell.", B)]),
        (
            f"Sales rose.[^a] Costs fell.[^b]\n\n[^a]: Wire,\n    {A}.\n[^b]: Ibid.",
            [("Sales rose.", A), ("Costs fell.", A)],
        ),
        ("Sales rose.[^a]\n\n[^a]: Lind, *Ports*, p. 4.", [("Sales rose.", "Lind, Ports, p. 4.")]),
        (f"Sales rose.^[See {A}] Costs fell.^2^{LIST}", [("Sales rose.", A), ("Costs fell.", B)]),
        (
            f'Sales rose.[^1]<span style="display:none">[^2]</span>\n\n[^1]: {A}\n[^2]: {B}',
            [("Sales rose.", A)],
        ),
        (f"Sales rose [2].\n\n# Sources\n\n1. {A}\n1. {B}", [("Sales rose", B)]),
        (
            f"# Sources\n\n- Solar made 40% of all power ([a]({A})).\n\n# Outlook",
            [("Solar made 40% of all power", A)],
        ),
        ("Sales rose【5†L678-L686】.", [("Sales rose", "【5†L678-L686】")]),
        (
            "Sales rose. \ue200cite\ue202turn2view0\ue202turn3news1\ue201",
            [("Sales rose.", "citeturn2view0", "citeturn3news1")],
        ),
        (f"Use `a[1]` or [0, 1] in [2024].\n\n```\n[1] {A}\n```{LIST}", []),
        (f"He said: “We won. We will win again.” [1]{LIST}", [("He said: “We won. We will win again.”", A)]),
        (
            f"Sales rose [1].\n\n[1] {A}\n\n# Next\n\nCosts fell [1].\n\n[1] {B}",
            [("Sales rose", A), ("Costs fell", B)],
        ),
        (
            f"Sales rose (Lind & Okafor, 2020; WHO 2021, p. 3).{AUTHORS}",
            [("Sales rose", A, "https://doi.org/10.1234/ab.c")],
        ),
        (
            f"Later Lind et al. (2020) saw sales rise.{AUTHORS}",
            [("Later Lind et al. (2020) saw sales rise.", A)],
        ),
        (f"Sales rose (Novak, 2018).{AUTHORS}", [("Sales rose", "(Novak, 2018)")]),
        (f"Sales rose (March, 2020) and fell (FY 2021).{AUTHORS}", []),
        (f"Sales rose [1].\n\n# Sources\n\n| No. | Page |\n|-|-|\n| 1 | {A} |", [("Sales rose", A)]),
        (f"Sales rose in 2024.1 Costs hit 5%.2{LIST}", [("Sales rose in 2024.", A), ("Costs hit 5%.", B)]),
    ],
)
def test_a_mark_cites_the_statement_that_it_follows(markdown, expected):
    assert cited(markdown) == expected


@pytest.mark.parametrize(
    "words",
    ["It is 3.1", "It was 10.2 Tuesday", "See GPT-4.1 Turbo", "See Fig.2 Next",
     "It is No.1", "So p < .1", "It is v2.0.1",
     "It cost $1,200.2", "The index hit 2024.1", "See Table A.1"],
)  # fmt: skip
def test_a_bare_number_is_never_taken_from_a_figure(words):
    assert cited(f"Sales rose.1\n\n{words}{LIST}") == [("Sales rose.", A)]


def test_one_page_is_one_source():
    spellings = (
        f"{A}?id=4&utm_source=x",
        "http://www.A.example/one/?id=4#part",
        f"{A}?fbclid=1&id=4#:~:text=up",
    )
    report = " ".join(f"Sales rose ([a]({each}))." for each in (*spellings, f"{A}?id=5"))
    assert [url for _, url in cited(report)] == [*[f"{A}?id=4"] * 3, f"{A}?id=5"]


def test_the_shape_is_kept():
    report = read_report(
        "r.md",
        f"# Title\n\n> Said\n\n- One\n  1. Inner\n\n```\ncode\n```\n\n| Firm | Sales | Source |\n|-|-|-|\n"
        f"| Norvane | $5m | [Wire]({A}) |\n\nA <T> tag and **bold** text.".encode(),
    )
    assert list(map(type, report.body)) == [Heading, Quote, Listing, Code, Table, Paragraph]
    assert report.body[2].items[0][1].start == 1
    assert list(marked_words(report.body).values()) == ["Norvane$5m"]
    assert [(part.text, part.bold) for part in report.body[5].inlines][:2] == [
        ("A <T> tag and ", False),
        ("bold", True),
    ]


def test_text_after_the_list_and_under_a_like_title_stays():
    report = f"# Sources of growth\n\n- Sales rose ([a]({A})).\n\nCosts fell [2].{LIST}\nThis is no advice."
    assert text_of(report) == "Sources of growth\nSales rose.\nCosts fell.\nThis is no advice."


def test_a_pdf_reads_on_across_its_pages():
    line = "The harbour authority said on Monday that container traffic at the port had"
    content = pdf_document(
        f"Ports briefing, draft\n\n\n{line}\n\n\n1",
        "Ports briefing, draft\n\n\nrisen by a tenth [1].\n\n"
        "[1] Notes for the traders at the harbour, by its authority, https://a.example/\none\n\n\n2",
    )
    assert cited(content, "r.pdf") == [(f"{line} risen by a tenth", A)]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("empty.md", b"", "no text"),
        ("scan.pdf", pdf_document(None), "scan"),
        ("cut.pdf", pdf_document("Words")[:60], "damaged"),
        ("fake.docx", b"Sign in to see this file", "damaged"),
        ("cut.docx", word_file(document="<body><p>"), "damaged"),
        ("old.doc", b"\xd0\xcf\x11\xe0" + bytes(600), ".docx"),
        ("picture.png", b"\x89PNG\r\n\x1a\n" + bytes(range(256)) + bytes(300), "damaged"),
        ("long.html", b"<p>" + b"Words " * 400_000, "characters"),
        (
            "long.docx",
            word_file(document=f"<body><p><r><t>{'Words ' * 800_000}</t></r></p></body>"),
            "characters",
        ),
        ("deep.html", b"<div>" * 3000 + b"Words", "nested"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_refused(name, content, cause):
    with pytest.raises(UnreadableReport, match=cause):
        read_report(name, content)


FLEETS = "| Firm | Ships | Note |\n|-|-|-|\n| Marrow | 12 | |\n| Halden | 30 | new |\n\n"


@pytest.mark.parametrize(
    ("line", "urls", "left"),
    [
        (f"Source: [Wire]({A})", (A,), []),
        ("*Sources: [1], [2]*", (A, B), []),
        ("Source: Port authority [2]", (B,), ["Source: Port authority"]),
    ],
)
def test_a_source_line_cites_each_row_of_the_table_above_it(line, urls, left):
    report = f"{FLEETS}{line}\n\nIt rained.{LIST}"
    assert cited(report) == [("Marrow12", *urls), ("Halden30new", *urls)]
    assert text_of(report).split("\n")[9:] == [*left, "It rained."]


def test_a_source_line_leaves_alone_what_has_a_source_of_its_own():
    table = "| Firm | Ships |\n|-|-|\n| Marrow | 12 [1] |\n"
    assert cited(f"{table}| Halden | 30 |\n\nSource: [2]{LIST}") == [("12", A), ("Halden30", B)]
    assert [url for _, url in cited(f"{table}\nSource: [2]{LIST}")] == [A, B]
    assert cited(f"{FLEETS}Sales rose [1].{LIST}") == [("Sales rose", A)]


@pytest.mark.parametrize(
    "title", ["[2402.1] Ports in winter", "Ports in winter (2nd edition)", "Ports [PDF] today"]
)
def test_a_title_keeps_both_of_its_brackets(title):
    report = read_report("report.md", f"Sales rose [1].\n\n## Sources\n\n1. {title}, ({A})".encode())
    assert [each.source.title for cited in report.references.values() for each in cited] == [title]
