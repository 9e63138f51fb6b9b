import json
from contextlib import nullcontext

import pytest

from desktop_app.library import search
from desktop_app.library.pages import copy_folder
from desktop_app.model.checks import Origin, Reason, Stance, Verdict
from desktop_app.model.cited_text import CitedAnswer
from desktop_app.model.conversation import Conversation, Project
from desktop_app.model.errors import QuotetrailError
from desktop_app.model.standing import check_of
from desktop_app.system.settings import Capture
from tests.support.blocks import cite, text
from tests.support.pages import html_page
from tests.support.research import ask, change_settings, opened, start, stored
from tests.support.service import Message
from tests.support.streams import searched
from tests.support.waiting import until

pytestmark = pytest.mark.anyio
QUOTE = "Revenue in the northern region rose by 8% over the year."
FILLER = "The harbour office publishes its timetable of sailings every spring and autumn. " * 12
PAGE = html_page(FILLER, QUOTE)


def citing(*urls, **delivery):
    claims = [text("Revenue rose 8%. ", cite(url, QUOTE)) for url in urls]
    return Message([*searched(*urls), *claims, text("That is all.")], **delivery)


def checks(conversation, turn):
    return [check_of(turn, citation) for citation in conversation.answer(turn).citations]


def outcomes(conversation, turn):
    return [check.finding.reason or check.finding.verdict for check in checks(conversation, turn)]


def count_files(research):
    return research.library.read(lambda db: db.execute("SELECT count(*) FROM files").fetchone()[0])


async def test_a_wrong_figure_a_missing_quote_and_a_refusal_are_three_states(research, service, site):
    urls = [site.add("/a", PAGE), site.add("/b", html_page(FILLER)), site.add("/c", status=403)]
    claims = [text(f"Revenue rose 18%, see {site.url}/written. ", cite(url, QUOTE)) for url in urls]
    service.reply(Message([*searched(*urls, site.add("/uncited", PAGE)), *claims]))
    conversation, turn = await ask(research, Conversation(capture=True))
    assert outcomes(conversation, turn) == [Verdict.FOUND, Verdict.ABSENT, Reason.BLOCKED]
    found, _, blocked = (check.finding for check in checks(conversation, turn))
    assert ("18%" in found.missing_figures, blocked.missing_figures) == (True, [])
    assert sorted(request.path for request in site.requests) == ["/a", "/b", "/c"]
    assert service.key not in repr(site.requests)
    assert await stored(research, conversation) == conversation


async def test_nothing_is_downloaded_until_the_user_agrees(research, service, site):
    service.reply(citing(site.add("/a", PAGE)))
    conversation, turn = await ask(research)
    assert (research.consent.choice_for(conversation), site.requests) == (None, [])
    assert outcomes(conversation, turn) == [Reason.NOT_CAPTURED]
    await research.store.set_capture(conversation, True)
    research.checks.start_branch(conversation)
    await research.settled(turn)
    assert outcomes(conversation, turn) == [Verdict.FOUND]


async def test_the_nearest_choice_decides_and_some_sites_are_never_contacted(research, service, site):
    change_settings(research, capture=Capture.ALWAYS)
    await research.store.save_project(project := Project(name="Due diligence", capture=False))
    service.responder = lambda params: citing(site.add("/a", PAGE))
    await ask(research, Conversation(project_id=project.id))
    await ask(research, Conversation(capture=False))
    change_settings(research, never_contact=(site.host,))
    asked = await ask(research, Conversation(project_id=project.id, capture=True))
    assert (outcomes(*asked), site.requests) == ([Reason.NEVER_CONTACT], [])


async def test_a_private_address_needs_trust(research, service, site, monkeypatch):
    monkeypatch.delenv("QUOTETRAIL_TRUSTED_HOSTS")
    service.reply(citing(site.add("/a", PAGE)))
    asked = await ask(research, Conversation(capture=True))
    assert (outcomes(*asked), site.requests) == ([Reason.PRIVATE_ADDRESS], [])


async def test_a_page_is_checked_as_the_answer_streams_and_stored_once(research, service, site):
    change_settings(research, capture=Capture.ALWAYS)
    url = site.add("/a", PAGE)
    service.reply(citing(url, url, delta_size=100, hang_after=17), citing(site.add("/mirror", PAGE)))
    conversation, turn = await start(research)
    await until(lambda: outcomes(conversation, turn) == [Verdict.FOUND] * 2 and service.hanging)
    service.release()
    await research.settled(turn)
    await ask(research)
    assert ([request.path for request in site.requests], await count_files(research)) == (
        ["/a", "/mirror"],
        1,
    )
    assert len(await research.library.read(search.find, "timetable")) == 2
    copy = checks(conversation, turn)[0].copy
    assert ((await research.pages.file(copy)).body, copy.final_url) == (PAGE, url)
    (stored_text,) = (await research.library.read(copy_folder.of)).rglob(f"{copy.sha256}.*")
    stored_text.write_bytes(b"\xc1")
    assert QUOTE in (await research.pages.page(copy)).text


async def test_unfinished_captures_resume_at_the_next_start(home, connected, service, site):
    service.reply(citing(site.add("/a", PAGE, delay=30)))
    async with opened(home) as research:
        conversation, turn = await start(research, Conversation(capture=True))
        await research.asking.finished(turn)
        await until(lambda: site.requests)
    site.add("/a", PAGE)
    for _ in range(2):
        async with opened(home) as research:
            await research.checks.resume()
            await research.settled(turn)
            saved = await stored(research, conversation)
        assert (outcomes(saved, saved.tip), len(site.requests)) == ([Verdict.FOUND], 2)


async def test_no_capture_resumes_in_a_project_that_forbids_it(home, connected, service, site):
    service.reply(citing(site.add("/a", PAGE, delay=30)))
    async with opened(home) as research:
        change_settings(research, capture=Capture.ALWAYS)
        conversation, turn = await start(research)
        await until(lambda: site.requests)
        await research.store.save_project(project := Project(name="Due diligence", capture=False))
        await research.store.move(conversation.id, project.id)
    async with opened(home) as research:
        await research.checks.resume()
        assert not research.checks.is_running(turn)


async def test_a_later_look_never_replaces_the_copy(research, service, site):
    url = site.add("/a", PAGE)
    service.reply(citing(url), Message([text("Still 8%.", cite(url, QUOTE))]))
    conversation, turn = await ask(research, Conversation(capture=True))
    (before,) = checks(conversation, turn)
    site.add("/a", html_page(FILLER, QUOTE.replace("8%", "7%")))
    assert outcomes(*await ask(research, conversation)) == [Verdict.CHANGED]
    await research.rechecks.check_again(
        CitedAnswer(conversation, turn), conversation.answer(turn).citations[0]
    )
    (after,) = checks(conversation, turn)
    assert (after.finding, after.copy) == (before.finding, before.copy)
    assert after.recheck.finding.verdict is Verdict.CHANGED
    assert (await stored(research, conversation), await count_files(research)) == (conversation, 2)


async def test_a_refused_page_can_be_tried_again_or_supplied(research, service, site, tmp_path):
    service.reply(citing(site.add("/a", status=503), site.add("/b", status=403)))
    conversation, turn = await ask(research, Conversation(capture=True))
    first, second = conversation.answer(turn).citations
    site.add("/a", PAGE)
    await research.rechecks.check_again(CitedAnswer(conversation, turn), first)
    (tmp_path / "broken.pdf").write_bytes(b"%PDF-1.4 and no more")
    with pytest.raises(QuotetrailError, match=r"broken\.pdf was not used"):
        await research.rechecks.supply_file(CitedAnswer(conversation, turn), second, tmp_path / "broken.pdf")
    (tmp_path / "saved.htm").write_bytes(PAGE)
    await research.rechecks.supply_file(CitedAnswer(conversation, turn), second, tmp_path / "saved.htm")
    assert outcomes(conversation, turn) == [Verdict.FOUND] * 2
    assert [check.copy.origin for check in checks(conversation, turn)] == [Origin.DOWNLOADED, Origin.SUPPLIED]
    with pytest.raises(QuotetrailError, match="that copy stays"):
        await research.rechecks.supply_file(CitedAnswer(conversation, turn), first, tmp_path / "saved.htm")


async def test_an_uncited_result_can_be_saved(research, service, site):
    url = site.add("/a", PAGE)
    service.reply(Message([*searched(url), text("Nothing useful.")]))
    conversation, turn = await ask(research)
    await research.rechecks.save_result(CitedAnswer(conversation, turn), url)
    assert (
        QUOTE in (await research.pages.page((await stored(research, conversation)).tip.saved_pages[url])).text
    )
    with pytest.raises(QuotetrailError, match="not found"):
        await research.rechecks.save_result(CitedAnswer(conversation, turn), site.url + "/gone")


async def test_an_opinion_counts_only_if_its_sentence_is_on_the_page(research, service, site):
    service.reply(citing(site.add("/a", PAGE)))
    conversation, turn = await ask(research, Conversation(capture=True))
    (claim,) = (each for each in CitedAnswer(conversation, turn).claims.values() if each.citations)

    def view(sentence):
        entry = {"id": 1, "stance": "supports", "sentence": sentence}
        return "```json\n" + json.dumps({"claims": [entry]}) + "\n```"

    for reply, stance, counts in (
        ("I cannot say.", Stance.UNCLEAR, False),
        (view("Revenue soared everywhere, by all accounts."), Stance.SUPPORTS, False),
        (view(QUOTE), Stance.SUPPORTS, True),
    ):
        service.opine = lambda params, reply=reply: Message([text(reply)])
        with pytest.raises(QuotetrailError, match="no opinion") if "{" not in reply else nullcontext():
            await research.opinions.ask(CitedAnswer(conversation, turn), [claim])
        opinion = (await stored(research, conversation)).tip.opinions[claim.id]
        assert (opinion.stance, opinion.counts, opinion.model) == (stance, counts, "Haiku 5.5")
    assert QUOTE in service.opinion_requests[-1]["messages"][0]["content"]
    assert conversation.cost.usd == turn.cost.usd + opinion.cost.usd > turn.cost.usd
