import zipfile

import pytest
from msgspec import structs

from desktop_app.formats.export import Selection
from desktop_app.library import ledger, listing
from desktop_app.model.checks import Decision, Finding, Review, Verdict
from desktop_app.model.conversation import Conversation
from desktop_app.model.errors import QuotetrailError
from desktop_app.model.turn import Status
from desktop_app.research import second_look, sharing
from desktop_app.settings import Capture
from tests.support.blocks import cite, text, thinking
from tests.support.pages import html_page
from tests.support.research import ask, change_settings, kinds_in, opened, stored
from tests.support.service import Message
from tests.support.streams import PAGE, A, B, C, searched

pytestmark = pytest.mark.anyio


@pytest.fixture
async def colleague(tmp_path, connected):
    async with opened(tmp_path / "colleague") as research:
        yield research


@pytest.fixture
def hand_over(tmp_path):
    async def move(sender, conversation, receiver):
        selection, path = Selection(conversation.title, (sharing.whole(conversation),)), tmp_path / "a.zip"
        await sharing.export(sender, selection, path, overwrite=True, render_pdf=None)
        (received,) = await sharing.import_bundle(receiver, path)
        return received

    return move


def citing(url):
    return Message([thinking(), *searched(url), text("It rose 12%.", cite(url, "Revenue rose 12% in 2026."))])


async def test_a_bundle_arrives_whole_once_and_can_be_continued(
    research, colleague, service, site, hand_over
):
    service.reply(citing(site.add("/a", html_page(PAGE))))
    conversation, turn = await ask(research, Conversation(capture=True))
    await second_look.check_again(research, conversation, turn, conversation.answer(turn).citations[0])
    await research.shelf.review(conversation, turn, 3, Review(Decision.ACCEPTED, "Private"))
    for _ in range(2):
        received = await stored(colleague, await hand_over(research, conversation, colleague))
        assert received.answer(received.tip).claims == conversation.answer(turn).claims
        assert (received.tip.checks, received.tip.reviews) == (turn.checks, {3: Review(Decision.ACCEPTED)})
    assert len(await colleague.library.read(listing.newest)) == 1
    assert (await colleague.library.read(ledger.by_month), len(site.requests)) == ([], 2)

    service.forget()
    received, following = await ask(colleague, await colleague.shelf.open(conversation.id))
    await ask(colleague, received)
    assert (following.status, service.rejections) == (Status.COMPLETE, [])
    assert [len(kinds) for kinds in kinds_in(service.accepted[-1])] == [1, 3]


async def test_verdicts_are_worked_out_afresh_and_no_address_is_contacted(
    research, colleague, service, site, hand_over
):
    service.reply(citing(site.add("/a", html_page("The timetable of sailings is new. " * 40))))
    conversation, turn = await ask(research, Conversation(capture=True))
    turn.checks["3.0"] = structs.replace(turn.checks["3.0"], finding=Finding(Verdict.FOUND))
    await research.shelf.set_capture(conversation, False)
    service.reply(Message([text("Up.", cite(site.add("/b", html_page(PAGE))))]))
    await ask(research, conversation)
    change_settings(colleague, capture=Capture.ALWAYS)
    received = await hand_over(research, conversation, colleague)
    await colleague.checking.resume()
    assert received.branch()[0].checks["3.0"].finding.verdict is Verdict.ABSENT
    assert [request.path for request in site.requests] == ["/a"]


async def test_research_on_both_machines_keeps_one_number_to_a_source(
    research, colleague, service, hand_over
):
    service.reply(*(Message([*searched(url), text("Up.", cite(url))]) for url in (A, B, C)))
    ours, _ = await ask(research)
    theirs = await hand_over(research, ours, colleague)
    await ask(research, ours)
    await ask(colleague, theirs)
    assert await hand_over(colleague, theirs, research) is ours
    assert (len(ours.turns), (await stored(research, ours)).numbers) == (3, {A: 1, B: 2, C: 3})


async def test_a_damaged_bundle_is_refused_whole(research, colleague, hand_over, tmp_path):
    conversation, _ = await ask(research)
    await hand_over(research, conversation, research)
    with zipfile.ZipFile(tmp_path / "a.zip") as whole, zipfile.ZipFile(tmp_path / "b.zip", "w") as altered:
        for name in whole.namelist():
            altered.writestr(name, whole.read(name).replace(b"12%", b"21%"))
    with pytest.raises(QuotetrailError, match="hash"):
        await sharing.import_bundle(colleague, tmp_path / "b.zip")
    assert await colleague.library.read(listing.newest) == []
