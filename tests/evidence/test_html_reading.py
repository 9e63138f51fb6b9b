import quopri

import pytest

from desktop_app.evidence.content_types import local_file
from desktop_app.evidence.indexed_page import IndexedPage
from desktop_app.evidence.matching.finder import QuoteFinder
from desktop_app.evidence.matching.pieces import split_quote
from desktop_app.evidence.reading import read_page
from desktop_app.model.checks import Difference, Reason
from tests.support.pages import html_file

NOTE = '<span style="font-size:6.5pt;position:relative;top:-3.5pt;vertical-align:baseline">2</span>'
LIST = "<ol><li>Voltara sold the most</li><li>Kestrel came close</li></ol>"
PRICE = "The Pro plan costs <del>$99</del> <ins>$79</ins> a month."
MAKERS = "<p>Voltara lost money in 2025.<p>Weather was mild.<p>Kestrel reported a profit of $40 million."


def page_of(markup):
    return read_page(html_file(f"<div>{markup}</div>", title="")).page


def match(markup, quote):
    return QuoteFinder(page_of(markup)).find(split_quote(quote))


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        (f"It employed 640{NOTE} people", "It employed 640² people"),
        ("<style>.c4{vertical-align:super}</style>640<span class=c4>2</span>", "640²"),
        ("It costs $19<sup>99</sup>", "It costs $19.99"),
        ("It costs $450<sup><a href=#n>32</a></sup>", "It costs $450³²"),
        ("CO<sub>2</sub> on the 4<sup>th</sup>", "CO₂ on the 4th"),
        (PRICE, "The Pro plan costs ⟦struck out: $99⟧ $79 a month."),
        ("<div style='text-decoration:line-through'><p>A<p>B</div>C", "⟦struck out: A⟧\n⟦struck out: B⟧\nC"),
        ("<ol start=7><li>A<ol type=i start=4><li><p>B</ol><li value=9>C</ol>", "7. A\niv. B\n9. C"),
        ("<ol reversed><li>A<li>B</ol><ol style='list-style:none'><li>C</ol>", "2. A\n1. B\nC"),
        ("<math><semantics><mn>350</mn><annotation>350</annotation></semantics></math>", "350"),
        ("<math><mn>1</mn><mfrac><mn>3</mn><mn>8</mn></mfrac></math>", "1 3/8"),
        ("<math><msup><mn>10</mn><mn>6</mn></msup></math>", "10⁶"),
        ("<ruby>会社<rp>(</rp><rt>かいしゃ</rt><rp>)</rp></ruby>は", "会社は"),
        ("<x-a><template shadowrootmode=open>Up <slot></slot> now</template>14%</x-a>", "Up 14% now"),
        (
            "A<template>Not shown</template><iframe srcdoc='<p>Framed &amp;amp; read'></iframe>",
            "A\nFramed & read",
        ),
        ("<table><tr><td rowspan=2>A<td>1<tr><td>2</table>", "A\t1\n\t2"),
        ("<div role=table><div role=row><b role=cell>A</b><b role=cell>1</b></div></div>", "A\t1"),
    ],
)
def test_a_page_reads_as_it_looks(markup, text):
    assert page_of(markup).text == text


def test_a_cell_knows_its_headings_and_its_unit():
    page = page_of(
        "<table><caption>Sales, in $ millions</caption><tr><th rowspan=2>Region<th colspan=2>Revenue"
        "<tr><th>2023<th>2024<tr><th>North<td>31<td>38</table>"
    )
    start = page.text.index("38")
    [cell] = page.cells(start, start + 1)
    assert (cell.row_heading, cell.column_headings) == ("North", ("Revenue", "2024"))
    assert cell.caption == "Sales, in $ millions"


def test_xhtml_may_close_a_script_by_itself():
    file = local_file("a.xhtml", b'<?xml version="1.0"?><html><body><script src="v.js"/><p>Sales rose.</p>')
    assert read_page(file).page.text == "Sales rose."


def test_a_page_saved_as_one_file_is_decoded():
    text = "Traffic rose to 1,480,000 boxes – a record – in the port’s first half-year, it said."
    body = (
        b"From: <Saved by Blink>\r\nContent-Type: multipart/related;\r\n\tboundary=B\r\n\r\n--B\r\n"
        b"Content-Type: text/html\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\n"
        + quopri.encodestring(f'<meta charset="utf-8"><p>{text}'.encode())
        + b"\r\n--B--\r\n"
    )
    assert read_page(local_file("saved.mhtml", body)).page.text == text


def test_a_wordy_robot_test_is_a_wall():
    why = "The puzzle costs one visitor almost nothing, but it adds up for whoever reads millions of pages."
    assert (
        read_page(html_file("<h1>A test that you're not a bot</h1>", *[why] * 12)).obstacle is Reason.BLOCKED
    )


@pytest.mark.parametrize(
    ("markup", "quote"),
    [
        (LIST, "1. Voltara sold the most 2. Kestrel came close"),
        (LIST, "Voltara sold the most Kestrel came close"),
        (PRICE, "The Pro plan costs $79 a month."),
        (PRICE, "The Pro plan costs $99 $79 a month."),
        (PRICE, "The Pro plan costs ⟦struck out: $99⟧ $79"),
        ("<table><tr><td><b>Ada Marsh</b> <b>A. Marsh</b><td>12</table>", "| Ada Marsh | 12 |"),
        ("<table><tr><td>4<td><b>A. Marsh</b> <b>Ada Marsh</b><td>12</table>", "| 4 | Ada Marsh | 12 |"),
        ("It costs $19⁹⁹ a month.", "It costs $19.99 a month."),
        (f"It employed 640{NOTE} people.", "It employed 640 people."),
        (MAKERS, "Kestrel reported a profit\n\nVoltara lost money in 2025."),
        (MAKERS, "Voltara lost money in 2025.\n\nVoltara lost money in 2025. Weather was mild."),
        (MAKERS, "Voltara lost money ... Kestrel reported a profit"),
        ("Voltara, which is based in Leeds, reported a profit.", "Voltara ... reported a profit."),
        ("Voltara grew. It reported a profit.", "Voltara ... reported a profit."),
    ],
)
def test_a_fair_quote_is_found(markup, quote):
    assert match(markup, quote).is_exact


@pytest.mark.parametrize(
    ("markup", "quote", "quoted", "on_page"),
    [
        (PRICE, "The Pro plan costs $99", "$99", "⟦struck out: $99⟧"),
        ("We will <s>not</s> pay it.", "We will not pay it.", "not", "⟦struck out: not⟧"),
        (
            "The yearly fee is $1,275<sup>4</sup> each.",
            "The yearly fee is $1,2754 each.",
            "$1,2754",
            "$1,275⁴",
        ),
        ("The app has less than 5 million users.", "The app has ... 5 million users.", "…", "less than"),
        ("It will cost up to $9 a day.", "It will cost … $9 a day.", "…", "up to"),
        (MAKERS, "Voltara ... reported a profit of $40 million.", "…", "Kestrel"),
        ("Voltara lost money, while Kestrel made $4m.", "Voltara ... made $4m.", "…", "Kestrel"),
    ],
)
def test_an_unfair_quote_is_told_what_the_page_says(markup, quote, quoted, on_page):
    found = match(markup, quote)
    assert (found.is_exact, found.differences) == (False, (Difference(quoted, on_page),))


RUBY = "<ruby>会社<rp>(</rp><rt>かいしゃ</rt><rp>)</rp></ruby>は来年、"
RUBY += "<ruby>工場<rt>こうじょう</rt></ruby>を作ります。"
FRACTION = r"<math><semantics><mfrac><mn>3</mn><mn>8</mn></mfrac>"
FRACTION += r"<annotation>\frac{3}{8}</annotation></semantics></math>"
TWO = "<math><semantics><mn>2</mn><annotation>2</annotation></semantics></math>"
KATEX = f'<span><span class="katex-mathml">{TWO}</span><span class="katex-html">2</span></span>'


@pytest.mark.parametrize(
    ("markup", "quote", "passage"),
    [
        (RUBY, "会社(かいしゃ)は来年、工場こうじょうを作ります。", "会社は来年、工場を作ります。"),
        (RUBY, "会社かいしゃは来年、工場こうじょうを作ります。", "会社は来年、工場を作ります。"),
        (RUBY, "会社かいしゃは今年、工場こうじょうを作ります。", None),
        (
            f"The gap is {FRACTION} of an inch.",
            r"The gap is 38\frac{3}{8} of an inch.",
            "The gap is 3/8 of an inch.",
        ),
        (f"The gap is {FRACTION} of an inch.", "The gap is 38 of an inch.", None),
        (f"We trained {TWO} large models.", "We trained 22 large models.", "We trained 2 large models."),
        (f"We trained {TWO} large models.", "We trained 2 2 large models.", "We trained 2 large models."),
        (f"We trained {KATEX} large models.", "We trained 222 large models.", "We trained 2 large models."),
        (f"We trained {TWO} models. We hired 2 more people.", "We hired 22 more people.", None),
    ],
)
def test_a_quote_may_have_readings_and_formulas_as_an_extractor_gives_them(markup, quote, passage):
    finding = IndexedPage(html_file(f"<p>{markup}</p>", title="")).look_for(quote, None)
    found = finding.passage.rstrip(".。") if finding.verdict == "found" else None
    assert found == (passage and passage.rstrip(".。"))


def test_an_xhtml_file_needs_no_prolog():
    body = b'<html><head><script src="a.js"/></head><body><p>Sales rose.</p></body></html>'
    file = local_file("filing.xhtml", body)
    assert (file.content_type, read_page(file).page.text) == ("application/xhtml+xml", "Sales rose.")
