"""Reports as other tools wrote them. The expected citations are counted from the files' own markup."""

import re

import pytest

from desktop_app.evidence.reports.reading import read_report
from desktop_app.model.memos.memo import marked_words
from tests.support.corpus import CORPUS, needs_corpus

pytestmark = needs_corpus


def citations(name):
    report = read_report(name, (CORPUS / "reports" / name).read_bytes())
    return [
        (words, each)
        for claim, words in marked_words(report.body).items()
        for each in report.references[claim]
    ]


def letters(text):
    return re.sub(r"[\W_]", "", text)


@pytest.mark.parametrize(
    ("name", "mark", "entry"),
    [
        ("gemini.md", r"(?<=[^\d\s\]]\.)(\d{1,2})(?=\s|$)", r"(?m)^(\d+)\. .*\]\((http\S+)\)"),
        ("numbered-list.md", r"\[(\d+)\]", r"(?m)^\[(\d+)\] (http\S+)"),
    ],
)
def test_numbers_land_on_the_statement_before_them(name, mark, entry):
    text = (CORPUS / "reports" / name).read_text(encoding="utf-8")
    listed, body = dict(re.findall(entry, text)), text[: re.search(entry, text).start()]
    expected = [
        (letters(re.sub(mark, "", body[: found.start()]))[-15:], listed[found[1]].partition("?")[0])
        for found in re.finditer(mark, body)
        if found[1] in listed
    ]
    read = {
        (letters(words)[-15:], (each.source.url or "").partition("?")[0]) for words, each in citations(name)
    }
    assert sum(each in read for each in expected) >= 0.95 * len(expected) > 20


@pytest.mark.parametrize(
    ("name", "count"), [("chatgpt.md", 29), ("chatgpt.docx", 65), ("chatgpt.pdf", 196), ("gemini.pdf", 58)]
)
def test_links_in_the_text_are_citations_and_those_in_the_list_are_not(name, count):
    with_address = [(words, each) for words, each in citations(name) if each.source.url]
    assert len(with_address) == count
    assert not any("http" in words or ":~:" in each.source.url for words, each in with_address)


@pytest.mark.parametrize(
    ("name", "mark"), [("chatgpt-line-marks.md", "【.*?】"), ("chatgpt-tokens.md", r"turn\d+[a-z]+\d+")]
)
def test_marks_without_an_address_are_all_unresolved(name, mark):
    text = (CORPUS / "reports" / name).read_text(encoding="utf-8")
    listed = {each.source.title for _, each in citations(name) if each.source.is_unresolved}
    assert {title.removeprefix("cite") for title in listed} == set(re.findall(mark, text))
