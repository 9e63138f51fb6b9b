"""Memos made and edited as the editor does it."""

from msgspec import structs

from desktop_app.demo.from_passages import citation_of, passages_in
from desktop_app.model.cited_text import CitedAnswer
from desktop_app.model.conversation import Conversation
from desktop_app.model.memos.memo import CitedMemo
from desktop_app.text.markdown.statements import map_runs
from desktop_app.text.markdown.tree import Text
from tests.support.blocks import cite, text
from tests.support.pages import html_page
from tests.support.research import ask
from tests.support.service import Message
from tests.support.streams import searched

REVENUE = "Revenue in the northern region rose by 8% over the year."
STAFF = "The harbour company employs 340 people in Bergen."
FILLER = "The harbour office publishes its timetable of sailings every spring and autumn. " * 12


async def checked_answer(research, service, site, project_id=None):
    """Two cited paragraphs on two pages, and a statement with no source."""
    first, second = site.add("/a", html_page(FILLER, REVENUE)), site.add("/b", html_page(FILLER, STAFF))
    blocks = [text(REVENUE, cite(first, REVENUE)), text("\n\n"), text(STAFF, cite(second, STAFF))]
    service.reply(
        Message([text("Let me search."), *searched(first), *blocks, text("\n\nOslo has 12 berths.")])
    )
    return CitedAnswer(*await ask(research, Conversation(capture=True, project_id=project_id)))


async def memo_of(research, answer, project_id=None):
    memo = await research.memos.create("Harbour memo", project_id)
    research.memos.append(memo, research.memos.take(memo, answer))
    await research.memos.settled(memo)
    return CitedMemo(memo)


def citing(sentence, words, lead=""):
    """A responder that writes `words`, and cites the text block that is `sentence`."""

    def respond(params):
        passages = passages_in(params)
        index, at = next(
            (index, at)
            for index, passage in enumerate(passages)
            for at, block in enumerate(passage["content"])
            if block["text"] == sentence
        )
        return Message(
            [*([text(lead)] if lead else []), text(words, citation_of(passages, index, at, at + 1))]
        )

    return respond


def retyped(body, old, new):
    def change(run, _):
        return tuple(
            structs.replace(part, text=part.text.replace(old, new)) if isinstance(part, Text) else part
            for part in run
        )

    return map_runs(body, change)


async def retype(research, memo, old, new):
    research.memos.edit(memo, retyped(memo.body, old, new))
    await research.memos.settled(memo)
