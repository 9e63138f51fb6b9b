"""Claude answers and drafts from our own copies, and a statement finds its source among them."""

import json

import pytest

from desktop_app.demo.from_passages import citation_of, passages_in
from desktop_app.library import memos
from desktop_app.model.checks import Decision, Review
from desktop_app.model.cited_text import CitedAnswer
from desktop_app.model.conversation import Conversation
from desktop_app.model.errors import InvalidInput, OverLimit, QuotetrailError
from desktop_app.model.memos.memo import CitedMemo
from desktop_app.model.standing import Standing, check_of, claim_standing, review_of
from desktop_app.text.markdown.outline import outline_text
from desktop_app.text.markdown.sections import section_at
from desktop_app.text.markdown.tree import Heading, Paragraph, Text
from tests.support.blocks import cite, text
from tests.support.memos import FILLER, REVENUE, STAFF, checked_answer, citing, memo_of
from tests.support.pages import html_page
from tests.support.research import ask, change_settings, stored
from tests.support.service import Message
from tests.support.streams import searched

pytestmark = pytest.mark.anyio
FROM_SOURCES = {"search": False, "from_sources": True}


@pytest.fixture
async def project_id(research):
    return (await research.projects.find_or_make("Ports")).id


@pytest.fixture
async def answer(research, service, site, project_id):
    return await checked_answer(research, service, site, project_id)


def paragraph(words):
    return Paragraph((Text(words),))


async def test_saved_sources_answer_with_no_search_and_no_download(
    research, service, site, project_id, answer
):
    service.responder, downloads = citing(STAFF, "It employs 340 people."), len(site.requests)
    conversation, turn = await ask(research, Conversation(project_id=project_id), "Staff?", **FROM_SOURCES)
    await research.maintenance.erase([answer.conversation.id])
    service.responder = citing(REVENUE, "Revenue rose by 18%.")
    await ask(research, conversation, "And revenue?")
    saved = await stored(research, conversation)
    texts = [CitedAnswer(saved, each) for each in saved.branch()]
    assert [claim_standing(each.turn, each.claims[0]) for each in texts] == [Standing.FOUND, Standing.DOUBTED]
    assert check_of(turn, texts[0].citations[0]).copy == check_of(answer.turn, answer.citations[1]).copy
    first, second = service.accepted[-2:]
    assert ("tools" in first, len(site.requests), len(passages_in(second))) == (False, downloads, 2)
    assert {"type": "text", "text": STAFF} in [each for it in passages_in(first) for each in it["content"]]
    assert second["messages"][1]["content"][0]["citations"][0]["type"] == "search_result_location"


async def test_the_index_chooses_when_not_all_fits(research, service, site, project_id):
    for number in range(6):
        lines = [f"Timetable {number}-{line} was printed in spring. {FILLER}" for line in range(80)]
        lines[60] += f" {STAFF}" * (number == 4)
        await research.projects.add_address(project_id, site.add(f"/{number}", html_page(*lines)))
    service.responder = citing(STAFF, STAFF)
    _, turn = await ask(research, Conversation(project_id=project_id), "Who is employed?", **FROM_SOURCES)
    assert 150_000 < sum(len(each.text) for each in turn.passages) <= 200_000
    assert len({each.source.key for each in turn.passages}) == 6
    assert turn.checks["0.0"].finding.passage == STAFF


async def test_a_project_with_nothing_saved_sends_nothing(research, service, project_id):
    with pytest.raises(InvalidInput, match="no saved pages"):
        await ask(research, Conversation(project_id=project_id), **FROM_SOURCES)
    with pytest.raises(InvalidInput, match="no evidence"):
        await research.drafting.draft(await research.memos.create("Empty", project_id))
    assert not service.accepted


async def test_a_draft_knows_the_reviews_sends_no_note_and_keeps_the_old_text(
    research, service, site, project_id, answer
):
    revenue, staff, berths = answer.claims
    await research.annotations.put(
        answer, {revenue: Review(Decision.REJECTED, "a private doubt"), staff: Review(Decision.ACCEPTED)}
    )
    await research.corrections.correct(answer, berths, "Oslo has 14 berths.")
    memo = await research.memos.create("Harbours", project_id, (paragraph("My own words."),))
    service.responder, downloads = citing(STAFF, "It employs 340 people."), len(site.requests)
    draft = await research.drafting.draft(memo, "Be brief")
    request = service.accepted[-1]["messages"][0]["content"][-1]["text"]
    for expected in (f'wording:\n- "{REVENUE}"', f'them:\n- "{STAFF}"', 'them:\n- "Oslo has 14', "Be brief"):
        assert expected in request
    assert "private doubt" not in json.dumps(service.accepted[-1])
    assert [claim_standing(memo, each) for each in CitedMemo(memo).claims.values()] == [Standing.FOUND]
    version, *_ = await research.memos.versions(memo)
    assert await research.memos.version_body(version) == (paragraph("My own words."),)
    assert len(site.requests) == downloads
    assert (await research.spending.this_month()).usd == pytest.approx(answer.turn.cost.usd + draft.cost.usd)


async def test_a_section_is_drafted_alone_and_typing_meanwhile_is_kept(research, service, project_id, answer):
    body = (Heading(2, (Text("Staff"),)), paragraph("Old"), Heading(2, (Text("Risks"),)), paragraph("Few"))
    memo = await research.memos.create("Harbours", project_id, body)
    service.responder = citing(STAFF, STAFF, lead="## People\n\n")
    await research.drafting.draft(
        memo,
        section=section_at(body, 1),
        on_progress=lambda _: research.memos.edit(memo, (*body[:3], paragraph("Many"))),
    )
    assert outline_text(memo.body) == f"## Staff\n\n{STAFF}\n\n## Risks\n\nMany"


async def test_an_unfinished_or_refused_draft_leaves_the_memo_alone(research, service, project_id, answer):
    memo = (await memo_of(research, answer, project_id)).memo
    before = memo.body
    service.reply(Message([text("It begins")], stop_reason="max_tokens"))
    with pytest.raises(QuotetrailError, match="length limit"):
        await research.drafting.draft(memo)
    assert (await research.memos.versions(memo))[0].reason == "Claude's unfinished draft"
    change_settings(research, monthly_limit=0.0001)
    with pytest.raises(OverLimit):
        await research.drafting.draft(memo)
    assert (memo.body, len(service.accepted)) == (before, 2)


async def test_a_quote_stands_in_for_a_page_that_was_not_downloaded(research, service, site, project_id):
    url = site.add("/a", html_page(FILLER, STAFF))
    service.reply(Message([*searched(url), text(STAFF, cite(url, STAFF))]))
    await ask(research, Conversation(project_id=project_id, capture=False))
    memo, service.responder = await research.memos.create("Harbours", project_id), citing(STAFF, STAFF)
    await research.drafting.draft(memo)
    (citation,) = CitedMemo(memo).citations
    assert (citation.source.url, citation.quote, site.requests) == (url, STAFF, [])


async def test_a_citation_of_several_sentences_reads_as_they_do(research, service, project_id, answer):
    def respond(params):
        index = next(at for at, each in enumerate(passages_in(params)) if STAFF in str(each))
        end = len(passages_in(params)[index]["content"])
        return Message([text(STAFF, citation_of(passages_in(params), index, end - 2, end))])

    service.responder = respond
    answered = CitedAnswer(*await ask(research, Conversation(project_id=project_id), **FROM_SOURCES))
    assert answered.citations[0].quote.endswith(f"autumn. {STAFF}")
    assert claim_standing(answered.turn, answered.claims[0]) is Standing.FOUND


async def test_a_statement_finds_its_source_offline_or_on_the_web(
    research, service, site, project_id, answer
):
    body = (paragraph("The company has 340 employees in Bergen."), paragraph("Oslo has 12 berths."))
    memo = await research.memos.create("Harbours", project_id, body)
    await research.memos.set_capture(memo, True)
    staff, berths = CitedMemo(memo).unsourced
    best, *_ = await research.source_finder.find_source(memo, staff.statement)
    assert (best.text, len(service.accepted)) == (STAFF, 1)
    await research.source_finder.use(memo, staff.id, best)
    url = site.add("/oslo", html_page(FILLER, "Oslo has 12 berths."))
    service.reply(Message([*searched(url), text("It has 12.", cite(url, "Oslo has 12 berths."))]))
    (found,) = await research.source_finder.find_on_web(memo, berths.statement)
    await research.source_finder.use(memo, berths.id, found)
    await research.memos.settled(memo)
    assert [claim_standing(memo, each) for each in CitedMemo(memo).claims.values()] == [Standing.FOUND] * 2
    assert outline_text(memo.body) == outline_text(body)


@pytest.mark.parametrize(
    ("cited", "words", "review"),
    [
        (STAFF, STAFF, Review(Decision.ACCEPTED, "Asked them")),
        (STAFF, STAFF.replace("340", "430"), Review()),
        (REVENUE, STAFF, Review()),
    ],
)
async def test_only_an_unchanged_claim_keeps_its_accept_through_a_redraft(
    research, service, project_id, answer, cited, words, review
):
    text = await memo_of(research, answer, project_id)
    staff = list(text.cited_claims)[1]
    await research.annotations.put(text, {staff: Review(Decision.ACCEPTED, "Asked them")})
    service.responder = citing(cited, words)
    await research.drafting.draft(text.memo)
    saved = await research.library.read(memos.load, text.id)
    assert [review_of(saved, each) for each in CitedMemo(saved).cited_claims] == [review]


async def test_a_draft_is_sent_no_other_memo_and_no_audited_report(research, service, project_id, answer):
    url = answer.citations[0].source.url
    handed = await research.audits.read_text(f"The jabberwock unit earns $9 million ([source]({url})).")
    await research.audits.keep(handed, project_id)
    await research.memos.create("Private", project_id, (paragraph("We will bid $77 million for it."),))
    memo = await research.memos.create("Harbours", project_id)
    service.responder = citing(STAFF, "It employs 340 people.")
    await research.drafting.draft(memo)
    sent = json.dumps(service.accepted[-1])
    assert [each in sent for each in (STAFF, "jabberwock", "$77")] == [True, False, False]
