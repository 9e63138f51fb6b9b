"""The user's own files, and pages that Claude reads whole."""

import base64
import json

import pytest

from desktop_app.model.checks import Origin, Verdict
from desktop_app.model.errors import QuotetrailError
from desktop_app.model.standing import check_of
from desktop_app.model.turn import Status
from desktop_app.research.attachments import MOST_FILE_BYTES
from tests.support.blocks import text
from tests.support.corpus import CORPUS, needs_corpus
from tests.support.pages import pdf_document
from tests.support.research import answers_in, ask, retry, unmarked
from tests.support.service import Failure, Message
from tests.support.streams import ANSWERS, PAGE, A, document_cite

pytestmark = pytest.mark.anyio
QUOTE = "Revenue rose 12% in 2026."


@pytest.fixture
def attach(research, tmp_path):
    def read(name, body):
        (tmp_path / name).write_bytes(body)
        return research.attachments.read(tmp_path / name)

    return read


async def test_citations_open_the_stored_file_at_the_passage(research, service, attach):
    documents = [
        await attach("memo.md", PAGE.encode()),
        await attach("deck.pdf", pdf_document("Cover", PAGE)),
    ]
    cited = [document_cite(QUOTE, "memo.md"), document_cite(QUOTE, "deck.pdf", 1, pdf_page=2)]
    service.reply(Message([text("It rose 12%.", *cited)]))
    conversation, turn = await ask(research, documents=documents, search=False)
    memo, deck = (check_of(turn, each) for each in conversation.answer(turn).citations)
    assert (memo.finding.verdict, memo.copy.origin, deck.finding.pdf_page) == (
        Verdict.FOUND,
        Origin.ATTACHED,
        1,
    )
    assert (await research.pages.pdf_page(deck.copy, 1, deck.finding.spans, 300)).highlights
    await ask(research, conversation)
    first, again = (unmarked(params["messages"][0]["content"]) for params in service.accepted)
    assert again == first
    assert (len(answers_in(service.accepted[1])[0][0]["citations"]), service.rejections) == (2, [])


async def test_a_file_of_a_failed_turn_is_not_taken_for_its_successor(research, service, attach):
    service.reply(Failure(402), Message([text("It rose.", document_cite(QUOTE, "memo.txt"))]))
    conversation, _ = await ask(research, documents=[await attach("memo.txt", b"An early draft.")])
    final = await attach("memo.txt", PAGE.encode())
    _, turn = await ask(research, conversation, documents=[final])
    assert conversation.answer(turn).citations[0].source.attachment == final.attachment
    retried = await retry(research, conversation, turn, turn.options)
    assert retried.attachments == turn.attachments


async def test_unusable_files_are_named_before_anything_is_paid_for(research, service, attach):
    for name, body, cause in (
        ("locked.pdf", pdf_document(PAGE, locked=True), "encrypted|password"),
        ("scan.pdf", pdf_document(None), "scan"),
        ("huge.txt", b"x" * (MOST_FILE_BYTES + 1), "too large"),
        ("long.pdf", pdf_document(*[PAGE] * 101), "101 PDF pages"),
        ("long.txt", b"word " * 300_000, "more text than"),
    ):
        with pytest.raises(QuotetrailError, match=f"{name}.*({cause})"):
            await ask(research, documents=[await attach(name, body)], model="claude-haiku-4-5")
    assert service.requests == []


async def test_a_fetched_page_is_checked_without_a_download_also_from_a_later_turn(research, service):
    service.reply(Message(ANSWERS["fetch"]), Message(ANSWERS["fetch"][-1:]))
    conversation, first = await ask(research, read_pages=True)
    _, second = await ask(research, conversation)
    fetch = service.accepted[0]["tools"][1]
    assert (fetch["allowed_callers"], fetch["citations"]) == (["direct"], {"enabled": True})
    assert [(each.query, each.is_fetch) for each in conversation.answer(first).searches] == [(A, True)]
    for turn in (first, second):
        (citation,) = conversation.answer(turn).citations
        check = check_of(turn, citation)
        assert (citation.number, citation.source.url) == (1, A)
        assert (check.finding.verdict, check.copy.origin) == (Verdict.FOUND, Origin.FETCHED)


@needs_corpus
@pytest.mark.parametrize("name", ["document_pdf.json", "document_text_stream.expected.json"])
async def test_recorded_document_answers_are_checked_and_replayed(research, service, attach, name):
    folder = CORPUS / "recordings"
    request = json.loads((folder / f"{name.split('.')[0]}.request.json").read_bytes())
    blocks = json.loads((folder / name).read_bytes())["content"]
    sources = [each["source"] for each in request["messages"][0]["content"] if each["type"] == "document"]
    documents = [
        await attach("paper.pdf", base64.b64decode(source["data"]))
        if source["type"] == "base64"
        else await attach("notes.txt", source["data"].encode())
        for source in sources
    ]
    service.reply(Message(blocks))
    conversation, turn = await ask(research, documents=documents, search=False)
    citations = conversation.answer(turn).citations
    assert {check_of(turn, citation).finding.verdict for citation in citations} == {Verdict.FOUND}
    assert ((await ask(research, conversation))[1].status, service.rejections) == (Status.COMPLETE, [])
    assert sum(len(block.get("citations") or ()) for block in answers_in(service.accepted[1])[0]) == len(
        citations
    )
