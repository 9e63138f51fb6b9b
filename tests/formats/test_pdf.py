import ctypes
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pypdfium2
import pypdfium2.raw as pdfium
import pytest
from PySide6.QtGui import QImage

from desktop_app.formats.export import render
from desktop_app.formats.pdf import render_pdf
from desktop_app.ui.theme import apply_theme
from tests.formats.samples import REPORT, TRADE, conversation_from, harbour, harbour_turn, whole
from tests.support.corpus import needs_corpus, recorded_conversation, recorded_messages


def pdf_of(conversation):
    return render(".pdf", whole(conversation), load_file=lambda sha256: None)


def page_texts(body):
    with closing(pypdfium2.PdfDocument(body)) as pdf:
        return [" ".join(page.get_textpage().get_text_bounded().split()) for page in pdf]


def links(body):
    addresses = []
    with closing(pypdfium2.PdfDocument(body)) as pdf:
        for page in pdf:
            position, link = ctypes.c_int(0), pdfium.FPDF_LINK()
            while pdfium.FPDFLink_Enumerate(page, position, link):
                address = ctypes.create_string_buffer(2_000)
                pdfium.FPDFAction_GetURIPath(pdf, pdfium.FPDFLink_GetAction(link), address, len(address))
                addresses.append(address.value.decode())
    return addresses


def test_a_worker_thread_makes_a_pdf_with_text_and_working_links(capfd):
    with ThreadPoolExecutor() as pool:
        body = pool.submit(pdf_of, harbour()).result()
    page = " ".join(page_texts(body))
    assert "Container volume rose 8% to 4.1 million units." in page
    assert "18% is not on this page." in page
    assert REPORT in links(body)
    assert any(address.startswith(f"{TRADE}#:~:text=Rates") for address in links(body))
    assert capfd.readouterr().err == ""


def test_each_line_is_on_one_numbered_page():
    pages = page_texts(pdf_of(conversation_from(*[harbour_turn] * 9)))
    assert len(pages) > 3
    assert all(page.endswith(f" {number}") for number, page in enumerate(pages, 1))
    assert " ".join(pages).partition("Appendix")[0].count("is not yet funded") == 9
    assert " ".join(pages).count("Rejected by the analyst") == 9


@pytest.mark.parametrize("family", ["DejaVu Sans", "Noto Sans", "Noto Sans CJK JP"])
@pytest.mark.parametrize(
    "shape",
    [
        "<p>{}</p>",
        "<ol><li>{}</li></ol>",
        "<blockquote>{}</blockquote>",
        '<pre style="white-space:pre-wrap; background:#eee">{}</pre>',
        '<table border="1" cellpadding="4"><tr><td>Cell</td><td bgcolor="#eee">{}</td></tr></table>',
    ],
)
def test_every_word_is_in_the_text_once_wherever_the_pages_break(family, shape):
    lengths = [3, 40, 1, 150, 12, 75] * 8 + [2000]
    paragraphs = [[f"w{at}x{word}" for word in range(length)] for at, length in enumerate(lengths)]
    body = "".join(shape.format(" ".join(words)) for words in paragraphs)
    pdf_bytes = render_pdf(
        f"<style>p, li, td, pre, blockquote {{font-family:'{family}'}}</style><body>{body}"
    )
    with closing(pypdfium2.PdfDocument(pdf_bytes)) as pdf:  # With what lies outside the page.
        content = " ".join(page.get_textpage().get_text_range() for page in pdf)
    assert sorted(re.findall(r"w\d+x\d+", content)) == sorted(word for each in paragraphs for word in each)
    assert content.count("1.") == (len(paragraphs) if "<ol>" in shape else 0)
    assert content.count("Cell") == (len(paragraphs) if "Cell" in shape else 0)


def test_a_link_works_on_the_page_that_its_paragraph_runs_on_to():
    assert links(render_pdf(f'<p>{"word " * 1500}<a href="{REPORT}">end</a></p>')) == [REPORT]


@pytest.mark.parametrize("lines", range(30, 42))
def test_no_page_ends_with_a_heading(lines):
    pages = page_texts(
        render_pdf(
            "<p>One of many lines of ordinary text on this page.</p>" * lines + "<h2>Heading</h2><p>below</p>"
        )
    )
    assert any("Heading below" in page for page in pages)


def test_a_section_follows_on_wherever_the_one_before_ended():
    html = "".join(f"<section>{f'<p>part{length}</p>' * length}</section>" for length in range(1, 41))
    pages = page_texts(render_pdf(html))
    assert len(pages) == len(page_texts(render_pdf(html.replace("<section>", "")))) > 20
    assert all(f"part{length}" in " ".join(pages) for length in range(1, 41))


def test_text_is_dark_under_the_dark_theme(app):
    apply_theme(app, "dark")
    with closing(pypdfium2.PdfDocument(render_pdf("<h1>Heading</h1>"))) as pdf:
        assert min(pdf[0].render(grayscale=True).buffer) < 60


def test_no_resource_is_loaded(tmp_path):
    picture = QImage(123, 45, QImage.Format.Format_RGB32)
    picture.fill(0)
    path = tmp_path / "private.png"
    picture.save(str(path))
    assert b"/Width 123" not in render_pdf(f'<img src="{path}"><img src="{path.as_uri()}">')


def test_a_command_needs_no_display():
    script = (
        "from desktop_app.formats.pdf import *; import sys;"
        "prepare_headless(); sys.stdout.buffer.write(render_pdf('<p>Hello</p>'))"
    )
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    done = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, check=True)
    assert (page_texts(done.stdout), done.stderr) == (["Hello 1"], b"")


@needs_corpus
@pytest.mark.parametrize("path", recorded_messages(), ids=lambda path: path.name)
def test_every_recorded_answer_becomes_a_pdf(path):
    conversation = recorded_conversation(path)
    content = " ".join(page_texts(pdf_of(conversation)))
    assert all(f"[{number}]" in content for number in conversation.numbers.values())
    assert "Asked" in content
