"""The other ways to a page, as the user meets them in the window."""

import json

import pytest
from PySide6.QtWidgets import QLineEdit

from desktop_app.model.checks import Origin, Reason, Verdict
from desktop_app.system.settings import Capture
from tests.support.archive import archived
from tests.support.blocks import cite, text
from tests.support.browser import browser_processes, is_alive, scripted, sign_in_wall
from tests.support.pages import html_page
from tests.support.research import change_settings
from tests.support.service import Message
from tests.support.streams import searched
from tests.support.waiting import until
from tests.support.window import opened_window

pytestmark = pytest.mark.anyio
QUOTE = "Revenue in the northern region rose by 8% over the year."


async def asked(user, service, url):
    change_settings(user.research, capture=Capture.ALWAYS, opinions=False)
    service.reply(Message([*searched(url), text("Revenue rose 8%.", cite(url, QUOTE))]))
    return await user.ask("How did revenue change?")


def check(turn):
    return next(iter(turn.checks.values()))


async def test_the_browser_is_offered_once_and_used_only_after_a_yes(service, site, chromium):
    async with opened_window() as user:
        turn = await asked(user, service, site.add("/", scripted(f"say({json.dumps(QUOTE)})")))
        await user.sees("runs the page's scripts and contacts its advertisers")
        assert (check(turn).finding.reason, browser_processes()) == (Reason.NEEDS_SCRIPTS, [])
        await user.click("Use the browser")
        await until(lambda: check(turn).picture, seconds=60)
        assert (check(turn).finding.verdict, check(turn).copy.origin) == (Verdict.FOUND, Origin.BROWSER)
        assert user.research.settings.current.browser is Capture.ALWAYS
        assert not user.can_see("runs the page's scripts")
        await user.click_marker(turn)
        await user.sees("copy from a browser")
    assert not list(filter(is_alive, browser_processes()))


async def test_open_and_capture_waits_for_the_user_and_its_sign_in_can_be_cleared(
    service, site, chromium, screen, home
):
    async with opened_window() as user:
        turn = await asked(user, service, sign_in_wall(site, "/report", QUOTE))
        await user.click_marker(turn)
        await user.click("Open and capture…")
        await user.click("Open", await user.dialog())
        await until(lambda: any(request.path == "/user-acts" for request in site.requests), seconds=60)
        await user.click("Capture")
        await user.sees("Nothing was captured: the site showed a paywall")
        site.add("/user-acts", b"yes")
        await until(lambda: any(request.path == "/shown" for request in site.requests))
        await user.click("Capture")
        await until(lambda: check(turn).picture, seconds=60)
        assert (check(turn).finding.verdict, check(turn).copy.is_private) == (Verdict.FOUND, True)
        await until(lambda: not any(map(is_alive, browser_processes())))

        user.session.tasks.start(user.session.controllers.settings.edit("Ways in"))
        dialog = await user.dialog()
        await user.sees("Kept for 1 site", dialog)
        await user.click("Clear sign-ins", dialog)
        await user.sees("None are kept", dialog)
        assert not (home / "browser").exists()


async def test_without_a_browser_the_window_says_how_to_get_one(service, site):
    async with opened_window() as user:
        await asked(user, service, site.add("/", scripted("")))
        await user.sees("Install Google Chrome, Microsoft Edge or Chromium")


async def test_a_refusal_offers_a_contact_address_and_is_tried_again_with_it(service, site):
    async with opened_window() as user:
        turn = await asked(user, service, site.add("/", status=403))
        await user.click("Give a contact address…")
        site.add("/", html_page(QUOTE))
        dialog = await user.dialog()
        dialog.findChild(QLineEdit).setText("desk@example.com")
        await user.click("Save", dialog)
        await until(lambda: check(turn).finding.verdict is Verdict.FOUND)
        assert ["desk@example.com" in each.headers["user-agent"] for each in site.requests] == [False, True]


async def test_the_archive_is_asked_only_at_a_click(service, site, archive):
    async with opened_window() as user:
        turn = await asked(user, service, url := f"{site.url}/gone")
        archived(archive, url, turn.asked_at, html_page(QUOTE))
        await user.click_marker(turn)
        await user.sees("The Internet Archive learns")
        assert archive.requests == []
        await user.click("Look in the Wayback Machine")
        await user.sees("The Wayback Machine's copy")
        await user.sees("5 Mar 2024")
        assert check(turn).finding.verdict is Verdict.FOUND


async def test_the_download_question_is_not_asked_over_pages_that_are_saved(service, site):
    async with opened_window() as user:
        await asked(user, service, url := site.add("/", html_page(QUOTE)))
        user.session.controllers.settings.change(capture=Capture.ASK)
        user.navigator.show(user.conversation)
        assert not user.can_see("Shall Quotetrail keep a copy")
        service.reply(Message([*searched(url), text("It did.", cite(url, QUOTE))]))
        await user.ask("Did it?")
        await user.sees("want a contact address")
