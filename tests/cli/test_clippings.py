import zipfile
from pathlib import Path

import docx
from selectolax.lexbor import LexborHTMLParser

from tests.support.blocks import cite, text
from tests.support.commands import json_of
from tests.support.pages import PageServer, pdf_document
from tests.support.service import Message
from tests.support.streams import document_cite

PASSAGE = "Output doubled at the second plant."
SECRET = "Our own bid is 40 million."


def test_clippings_are_made_on_request_and_attached_files_stay_private(quotetrail, service, monkeypatch):
    monkeypatch.setenv("QUOTETRAIL_TRUSTED_HOSTS", PageServer.host)
    Path("bid.pdf").write_bytes(pdf_document(f"The board met in May and agreed on this.\n{SECRET}"))
    with PageServer() as site:
        url = site.add(
            "/a.pdf",
            pdf_document("A cover page of the annual report.", f"Deliveries rose again.\n{PASSAGE}"),
            "application/pdf",
        )
        service.reply(
            Message([text(PASSAGE, cite(url, PASSAGE)), text(SECRET, document_cite(SECRET, "bid.pdf"))])
        )
        asked = json_of(quotetrail("ask", "Well?", "--attach", "bid.pdf", "--capture", "--json"))["id"]

    def clippings(*options):
        for name in ("out.html", "out.docx"):
            assert quotetrail("export", asked, "-o", name, "--force", *options).returncode == 0
        figures = LexborHTMLParser(Path("out.html").read_bytes()).css("figure.clipping")
        with zipfile.ZipFile("out.docx") as word:
            pictures = [name for name in word.namelist() if name.endswith(".png")]
        assert len(docx.Document("out.docx").inline_shapes) == len(pictures) == len(figures)
        return [(each.css_first("img").attrs["alt"], each.text().partition(",")[0]) for each in figures]

    assert clippings() == []
    assert clippings("--with-clippings") == [(f"Highlighted: {PASSAGE}", "Page 2 of the PDF")]
    assert f"{url}#page=2" in Path("out.html").read_text(encoding="utf-8")
    assert len(clippings("--with-clippings", "--with-attachments")) == 2
    assert quotetrail("export", asked, "-o", "out.md", "--with-clippings").returncode == 2
