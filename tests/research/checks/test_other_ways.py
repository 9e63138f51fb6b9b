"""Pages that a plain download cannot show."""

import json

import pytest

from desktop_app.evidence.archive import WaybackMachine
from desktop_app.evidence.download import DownloadPolicy
from desktop_app.formats.export import Selection
from desktop_app.model.check_wording import copy_label
from desktop_app.model.checks import Origin, Reason, Unreadable, Verdict
from desktop_app.model.cited_text import CitedAnswer
from desktop_app.model.conversation import Conversation
from desktop_app.model.errors import QuotetrailError
from desktop_app.model.ids import now
from desktop_app.research.sharing import sharing
from desktop_app.system.settings import Capture
from tests.support.archive import archived, look_up_path
from tests.support.blocks import cite, text
from tests.support.browser import browser_processes, scripted, sign_in_wall
from tests.support.pages import html_page
from tests.support.research import ask, change_settings, files_holding, opened, stored
from tests.support.service import Message
from tests.support.streams import searched
from tests.support.waiting import until

pytestmark = pytest.mark.anyio
QUOTE = "Revenue in the northern region rose by 8% over the year."
FILLER = "The harbour office publishes its timetable of sailings every spring and autumn. " * 12
PAGE = html_page(FILLER, QUOTE)
SAY = f"say({json.dumps(QUOTE)})"


@pytest.fixture
def cited(research, service):
    """Ask a question whose answer cites each address, and return the answer."""
    change_settings(research, opinions=False)

    async def answer(*urls, capture=True):
        service.reply(Message([*searched(*urls), *(text("Revenue rose 8%. ", cite(u, QUOTE)) for u in urls)]))
        return CitedAnswer(*await ask(research, Conversation(capture=capture)))

    return answer


def checks(answer):
    return [answer.holder.checks[citation.key] for citation in answer.citations]


def outcomes(answer):
    return [(c.finding.reason or c.finding.verdict, c.copy and c.copy.origin) for c in checks(answer)]


async def test_an_earlier_copy_stands_in_with_its_date_if_it_has_the_quote(research, cited, site):
    urls = [site.add("/a", PAGE), site.add("/b", PAGE), site.add("/c", html_page(FILLER))]
    first = await cited(*urls)
    site.add("/a", status=404), site.add("/b", status=403), site.add("/c", status=403)
    second = await cited(f"{urls[0]}#results", *urls[1:])
    assert outcomes(second) == [*[(Verdict.FOUND, Origin.LIBRARY)] * 2, (Reason.BLOCKED, None)]
    assert checks(second)[0].copy.taken_at == checks(first)[0].copy.taken_at
    assert copy_label(checks(second)[0].copy).startswith("our earlier copy, ")
    assert await stored(research, second.conversation) == second.conversation


async def test_a_supplied_copy_stays_private_when_it_is_reused(research, cited, site, service, tmp_path):
    first = await cited(url := site.add("/a", status=403))
    (saved := tmp_path / "saved.html").write_bytes(PAGE)
    await research.rechecks.supply_file(first, first.citations[0], saved)
    change_settings(research, opinions=True)
    for _ in range(2):  # The second time, it is a copy of a reused copy.
        before = len(service.requests)
        (check,) = checks(await cited(url))
        assert copy_label(check.copy).startswith("copy supplied by you, kept from earlier")
        assert (check.copy.is_private, len(service.requests) - before) == (True, 1)


async def test_the_archive_needs_its_setting_and_what_the_page_says_now_is_noted(
    research, cited, site, archive
):
    urls = [f"{site.url}/gone", site.add("/revised", html_page(FILLER, QUOTE.replace("8%", "6%")))]
    for url in urls:
        archived(archive, url, now(), PAGE)
    assert outcomes(await cited(*urls)) == [(Reason.GONE, None), (Verdict.CHANGED, Origin.DOWNLOADED)]
    assert archive.requests == []
    change_settings(research, archive=True)
    answer = await cited(*urls, site.add("/fine", PAGE))
    assert outcomes(answer) == [*[(Verdict.FOUND, Origin.ARCHIVE)] * 2, (Verdict.FOUND, Origin.DOWNLOADED)]
    assert checks(answer)[0].copy.taken_at.isoformat() == "2024-03-05T12:00:00+00:00"
    assert checks(answer)[1].recheck.finding.verdict is Verdict.CHANGED
    assert not any("fine" in request.path for request in archive.requests)


async def test_the_archives_failures_are_named_and_it_is_left_alone_after_a_429(
    research, cited, site, archive
):
    answer = await cited(url := f"{site.url}/gone")
    for reply, status, words in (
        (b'{"archived_snapshots": {}}', 200, "has no copy"),
        (b"[]", 200, "answered with an error"),
        (b"", 429, "refused"),
        (b"", 200, "refused"),
    ):
        archive.add(look_up_path(url, now()), reply, status=status)
        with pytest.raises(QuotetrailError, match=words):
            await research.other_ways.from_archive(answer, answer.citations[0].source)
    assert len(archive.requests) == 3


async def test_an_outside_archive_is_not_told_of_an_internal_address(site):
    # The archive stands behind a proxy of ours, and may not be contacted in any case.
    policy = DownloadPolicy(proxy=site.url, never_contact=("archive.example",), trusted_hosts=("w.example",))
    for url in ("http://w.example/plans", "http://wiki/plans", site.url):
        with pytest.raises(Unreadable, match=Reason.PRIVATE_ADDRESS):
            await WaybackMachine("http://archive.example").nearest(url, now(), policy)


async def test_no_browser_starts_without_both_consents(research, cited, site, chromium):
    url = site.add("/", scripted(SAY))
    assert outcomes(await cited(url)) == [(Reason.NEEDS_SCRIPTS, Origin.DOWNLOADED)]
    change_settings(research, browser=Capture.ALWAYS)
    await cited(url, capture=False)
    await research.pictures_taken()
    assert (len(site.requests), browser_processes()) == (1, [])


async def test_without_a_browser_all_else_works(research, cited, site):
    change_settings(research, browser=Capture.ALWAYS)
    research.events.browser_unavailable.subscribe((told := []).append)
    answer = await cited(site.add("/a", PAGE), site.add("/b", scripted(SAY)))
    assert [outcome for outcome, _ in outcomes(answer)] == [Verdict.FOUND, Reason.NEEDS_SCRIPTS]
    assert "Install Google Chrome" in told[0]


async def test_pictures_follow_the_verdicts_and_are_kept_like_copies(research, cited, site, chromium, home):
    change_settings(research, browser=Capture.ALWAYS)
    urls = [site.add("/a", PAGE), site.add("/b", scripted(SAY)), site.add("/c", scripted(SAY, FILLER))]
    answer = await cited(*urls)
    assert outcomes(answer) == [(Verdict.FOUND, Origin.DOWNLOADED), *[(Verdict.FOUND, Origin.BROWSER)] * 2]
    assert [check.picture for check in checks(answer)] == [None] * 3
    await research.pictures_taken()
    pictures = [check.picture for check in checks(answer)]
    assert all([QUOTE in " ".join((await research.pages.page(each)).text.split()) for each in pictures])
    assert await stored(research, answer.conversation) == answer.conversation
    await research.claims.check(answer, answer.claims[answer.citations[0].claim_id], {})
    assert checks(answer)[0].picture == pictures[0]

    # Without room no picture is taken, and the others stay.
    change_settings(research, picture_megabytes=0)
    taken = await research.pictures.room_taken()
    later = await cited(urls[0])
    await research.pictures_taken()
    assert (checks(later)[0].picture, await research.pictures.room_taken()) == (None, taken)

    selection = Selection("Revenue", (sharing.whole(answer.conversation),))
    await research.sharing.export(selection, bundle := home.with_name("a.zip"), overwrite=True)
    async with opened(home.with_name("colleague")) as colleague:
        (received,) = await colleague.sharing.import_bundle(bundle)
        await colleague.checks.finished(received.tip)
        assert [check.picture for check in checks(CitedAnswer(received, received.tip))] == pictures
        assert await colleague.pages.file(pictures[0]) == await research.pages.file(pictures[0])
        assert await colleague.pages.earlier_copies(urls[0]) == []

    await research.maintenance.erase([answer.conversation.id, later.conversation.id])
    assert (await research.pictures.room_taken(), await research.pages.earlier_copies(urls[0])) == (0, [])
    assert files_holding(home, "%PDF", "northern") == []


async def test_a_sign_in_serves_its_site_later_and_never_leaves(
    research, cited, site, service, chromium, screen, home
):
    first = await cited(sign_in_wall(site, "/first", QUOTE))
    site.add("/user-acts", b"yes")
    async with research.other_ways.opened(first, source := first.citations[0].source) as window:
        await until(lambda: any(each.path == "/shown" for each in site.requests))
        await research.other_ways.capture(first, source, window)
    site.add("/user-acts", status=404)
    change_settings(research, browser=Capture.ALWAYS, opinions=True)
    before = len(service.requests)
    second = await cited(url := sign_in_wall(site, "/second", QUOTE))
    await research.pictures_taken()
    assert outcomes(first) == outcomes(second) == [(Verdict.FOUND, Origin.BROWSER)]
    assert checks(second)[0].picture.is_private

    research.browser.sign_ins.clear()
    third = await cited(url)
    assert outcomes(third) == [(Verdict.FOUND, Origin.LIBRARY)]
    assert checks(third)[0].copy.is_private
    assert len(service.requests) - before == 2  # The two questions, and no second opinion.
    assert files_holding(home, "hunter2") == []
