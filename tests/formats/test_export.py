"""What holds for every format."""

import subprocess
import sys

import pytest
from lxml import etree
from msgspec import structs
from selectolax.lexbor import LexborHTMLParser

from desktop_app.formats.bundle import read_bundle
from desktop_app.formats.clipboard import copy_answer
from desktop_app.formats.export import FORMATS, Selection, file_name
from desktop_app.model.checks import Origin
from desktop_app.model.cited_text import CitedAnswer
from desktop_app.model.errors import InvalidInput
from desktop_app.model.turn import Status
from tests.formats.readers import everything_in, members, needs_pandoc, pandoc_html
from tests.formats.samples import NOTE, conversation_from, exported, harbour, memo_turn, whole
from tests.support.blocks import cite, conversation_of, result, results, text, use
from tests.support.corpus import needs_corpus, recorded_conversation, recorded_messages

every_format = pytest.mark.parametrize("suffix", FORMATS)

MARKUP = '=1+1 <script>x()</script><img src="http://127.0.0.1:9/a"> ![a](http://127.0.0.1:9/b) ]]> $body'
HOSTILE = f"{MARKUP}\x00\x1b\uffff\r\nER  - \n# Heading"


def hostile():
    url = "javascript:alert(1)"
    blocks = [
        use(HOSTILE),
        results(result(url, HOSTILE, HOSTILE), result('https://a.example/"><img src=x>\uffff#a#b', HOSTILE)),
        text(f"{HOSTILE}\n\n[link]({url}) ", cite(url, HOSTILE, HOSTILE)),
        text("More.", cite('https://a.example/"><img src=x>\uffff#a#b', HOSTILE, HOSTILE)),
    ]
    conversation = conversation_of(blocks, title=HOSTILE)
    conversation.tip.question = f"Why {HOSTILE}"
    return conversation


def assert_inert(html):
    page = LexborHTMLParser(html)
    assert not page.css("script, img, iframe, object, link, [src]")
    assert all(link.attributes["href"].startswith(("#", "http")) for link in page.css("a"))
    assert "<script>x()</script>" in page.text()


@every_format
def test_no_opaque_value_or_endpoint_leaves(suffix):
    content = everything_in(exported(suffix, whole(harbour(), with_notes=True, with_attachments=True)))
    for secret in ("encrypted_", "index-of-", "content-of-", "signature", '"signed"', "gateway.example"):
        assert secret not in content


@every_format
def test_notes_leave_only_when_chosen(suffix):
    assert NOTE not in everything_in(exported(suffix, whole(harbour())))
    assert NOTE in everything_in(exported(suffix, whole(harbour(), with_notes=True)))


@every_format
def test_the_words_of_an_attached_file_leave_only_when_chosen(suffix):
    conversation = conversation_from(memo_turn)
    content = everything_in(exported(suffix, whole(conversation)))
    assert "memo.txt" in content
    assert not [words for words in ("Kestrel", "412 million", "quiet") if words in content]
    assert "Kestrel" in everything_in(exported(suffix, whole(conversation, with_attachments=True)))


@every_format
def test_doubts_rejections_and_unfinished_answers_are_marked(suffix):
    conversation = harbour()
    conversation.tip.end(Status.STOPPED)
    content = everything_in(exported(suffix, whole(conversation)))
    assert "18% is not on this page." in content
    assert "rejected" in content
    assert "Unfinished: this answer was stopped" in content


@every_format
@pytest.mark.parametrize("status", Status)
def test_a_turn_without_an_answer_exports(suffix, status):
    assert exported(suffix, whole(conversation_of([], status=status), harbour(), title="Project"))


@pytest.mark.parametrize("suffix", [".html", ".pdf"])
def test_outside_text_stays_text_in_html(suffix):
    assert_inert(exported(suffix, whole(hostile())).decode())


def test_outside_text_stays_text_on_the_clipboard():
    conversation = hostile()
    clip = copy_answer(CitedAnswer(conversation, conversation.tip))
    assert_inert(clip.html)
    assert "\x1b" not in clip.text


@needs_pandoc
@pytest.mark.parametrize(("suffix", "reader"), [(".md", "gfm"), (".md", "markdown"), (".docx", "docx")])
def test_outside_text_stays_text_in_documents(suffix, reader):
    assert_inert(pandoc_html(exported(suffix, whole(hostile())), reader))


@pytest.mark.parametrize("suffix", [".docx", ".xlsx"])
def test_outside_text_leaves_office_files_well_formed(suffix):
    for part in members(exported(suffix, whole(hostile()))).values():
        root = etree.fromstring(part)
        assert not root.findall(".//{*}f")
        assert all(url.startswith("http") for url in root.xpath("//*[@TargetMode='External']/@Target"))


def test_outside_text_cannot_end_a_reference():
    lines = exported(".ris", whole(hostile())).decode().splitlines()
    assert sum(line.startswith("ER") for line in lines) == 2


@needs_corpus
@pytest.mark.parametrize("path", recorded_messages(), ids=lambda path: path.name)
def test_every_recorded_answer_exports_to_every_format(path):
    conversation = recorded_conversation(path)
    answer = conversation.answer(conversation.tip)
    files = {suffix: exported(suffix, whole(conversation)) for suffix in FORMATS}
    assert not [suffix for suffix, body in files.items() if '"encrypted_content' in everything_in(body)]
    footnoted = {(each.claim_id, each.source.key, each.pdf_page) for each in answer.citations}
    assert everything_in(files[".docx"]).count("<w:footnoteReference ") == len(footnoted)
    assert len(LexborHTMLParser(files[".html"]).css("a.marker")) == len(answer.citations)
    (imported,) = read_bundle(files[".zip"]).conversations
    again = imported.answer(imported.tip)
    assert (again.pieces, again.claims, again.searches) == (answer.pieces, answer.claims, answer.searches)


def test_an_unknown_suffix_or_an_empty_selection_is_refused():
    with pytest.raises(InvalidInput, match=r"\.docx"):
        exported(".odt", whole(harbour()))
    with pytest.raises(InvalidInput, match="nothing to export"):
        exported(".md", Selection("Empty project", ()))


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("Who audits Acme?", "Who audits Acme.md"),
        ("../../etc/passwd", "etc passwd.md"),
        ('a:b\\c\n"d"\u202e', "a b c d.md"),
        ("CON", "_CON.md"),
        (" ... ", "Quotetrail export.md"),
        ("港" * 200, "港" * 40 + ".md"),
    ],
)
def test_file_names_are_safe(title, name):
    assert file_name(title, ".md") == name


def test_heavy_libraries_wait_for_first_use():
    modules = "desktop_app.formats.export, desktop_app.formats.tables.quotes, desktop_app.formats.bundle"
    script = f"import sys, {modules}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert not {"openpyxl", "xlsxwriter", "markdown_it", "charset_normalizer"} & set(loaded.split())


@every_format
def test_every_format_says_how_a_copy_was_got(suffix):
    conversation = harbour()
    checks = conversation.tip.checks
    for key, check in checks.items():
        if check.copy and check.copy.origin is Origin.DOWNLOADED:
            checks[key] = structs.replace(check, copy=structs.replace(check.copy, origin=Origin.SUPPLIED))
    assert "Copy supplied by the analyst" in everything_in(exported(suffix, whole(conversation)))
