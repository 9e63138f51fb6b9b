"""From a doubted claim to a corrected and signed one, in the real window."""

import re

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from desktop_app.demo.opinions import claims_in
from desktop_app.model.checks import Decision, Support
from desktop_app.model.cited_text import CitedAnswer
from desktop_app.model.standing import citation_support, opinion_of
from desktop_app.system.settings import Capture
from desktop_app.ui.theme import colours
from desktop_app.ui.typesetting.claim_look import NoSource
from tests.support import chat
from tests.support.blocks import cite, result, results, text, use
from tests.support.pages import PageServer, html_page
from tests.support.research import change_settings, stored
from tests.support.service import Message, question_in, views
from tests.support.waiting import until
from tests.support.window import opened_window
from tests.ui.panel.desk import highlighted

FILLER = "The harbour at Velmouth froze for nine days. " * 12
PRICE = "Norvane's selling price fell 5% in the third quarter, to $87 per kWh."
ORDER = "Tessaly Grid has placed a conditional order for 600 MWh."
STAFF = "The Halden plant employs 410 people."
DELIVERIES = "Deliveries from the Halden plant reached a record 1.3 GWh."
UNSOURCED = "Kestrane opened 3 factories in 2025."


@pytest.fixture
def site(service, monkeypatch):
    """The check doubts the first claim, the opinion doubts the second, and the last has no source."""
    monkeypatch.setenv("QUOTETRAIL_TRUSTED_HOSTS", PageServer.host)
    with PageServer() as server:
        url, title = (
            server.add("/q3", html_page(PRICE, ORDER, DELIVERIES, FILLER, STAFF)),
            "Norvane trades price",
        )
        blocks = [
            use("Norvane prices"),
            results(result(url, title, "3 days ago")),
            text("Norvane's selling price rose 5% in the third quarter.", cite(url, PRICE, title)),
            text(" Tessaly Grid has placed a binding order for 600 MWh.", cite(url, ORDER, title)),
            text(
                " The Halden plant employs 410 people and delivered 1.3 GWh.",
                cite(url, f"{DELIVERIES[:38]}...", title),
            ),
            text(f"\n\n{UNSOURCED}"),
        ]
        service.responder = lambda _: Message(blocks)
        service.opine = lambda params: views(
            *(
                (number, *(("contradicts", ORDER) if "binding" in claim else ("supports", DELIVERIES)))
                for number, claim, _ in claims_in(question_in(params))
            )
        )
        yield server


async def answered(user, question="Can Norvane protect its margins?"):
    change_settings(user.research, capture=Capture.ALWAYS)
    turn = await user.ask(question)
    return CitedAnswer(user.conversation, turn)


def marked(findings):
    return re.findall(r'background-color: #\w+; font-weight: 600">([^<]*)<', findings.text())


async def test_the_pages_wording_is_used_checked_and_withdrawn(site, service):
    async with opened_window() as user:
        answer = await answered(user)
        citation, source = answer.citations[0], user.navigator.panel.source
        await user.click_marker(answer.turn)
        await user.sees("The page says fell 5%. The claim says rose 5%.")
        assert marked(source.details.findings) == ["fell", "rose"]

        await user.click("Use the page's wording")
        await until(lambda: citation_support(answer.turn, citation) is Support.QUOTED)
        await user.sees("Yours")
        assert answer.claims[citation.claim_id].statement.startswith("Norvane's selling price fell 5%")
        assert (opinion_of(answer.turn, citation.claim_id), len(service.opinion_requests)) == (None, 1)
        assert await stored(user.research, user.conversation) == user.conversation

        await user.click("Withdraw")
        await until(lambda: citation_support(answer.turn, citation) is Support.DIFFERS)


async def test_an_opinions_sentence_is_set_beside_the_claim_and_offered_as_its_wording(site):
    async with opened_window() as user:
        answer = await answered(user)
        source = user.navigator.panel.source
        await user.click_marker(answer.turn, 1)
        await user.sees("the passage contradicts the claim")
        assert marked(source.details.findings) == ["conditional", "binding"]
        await user.press("U")
        assert source.decision.correction.toPlainText() == ORDER
        await user.press("Esc")
        assert not answer.turn.reviews
        await user.press("U")
        await user.press("Return")
        await until(lambda: answer.claims[answer.citations[1].claim_id].statement == ORDER)


async def test_the_quote_is_completed_and_a_figure_leads_to_its_place(site):
    async with opened_window() as user:
        answer = await answered(user)
        source = user.navigator.panel.source
        await user.click_marker(answer.turn, 2)
        await user.sees(DELIVERIES)
        assert STAFF in await until(lambda: highlighted(source.reader.text, colours().accent_wash))
        await user.press("Ctrl+3")
        findings = user.navigator.panel.review.findings
        findings.setFocus()
        findings.focusNextPrevChild(True)
        await user.press("Return")
        (figure,) = await until(lambda: highlighted(source.reader.text, colours().accent))
        assert (figure.startswith("410"), source.isVisible()) == (True, True)


async def test_a_claim_with_no_source_is_corrected_and_accepted_like_any_other(site):
    async with opened_window() as user:
        answer = await answered(user)
        (claim,) = answer.unsourced
        shown = await until(lambda: chat.answer_text(user.window, answer.turn))
        ((_, centre),) = await until(lambda: chat.pills(shown, NoSource))
        QTest.mouseClick(shown, Qt.MouseButton.LeftButton, pos=centre)
        await user.sees("No source is cited")
        await user.press("C")
        field = user.navigator.panel.review.decision.correction
        field.selectAll()
        QTest.keyClicks(field, "I reckon Kestrane has a factory.")
        await user.press("Return")
        await user.sees("I reckon Kestrane has a factory.")
        await user.press("A")
        await user.sees("1 of 4 signed off")
        assert answer.turn.reviews[claim.id].decision is Decision.ACCEPTED
        await user.press("Return")
        await user.sees("No page to show")


async def test_a_review_can_cover_the_whole_conversation(site):
    async with opened_window() as user:
        answers = [await answered(user), await answered(user, "And next year?")]
        user.choose("Research", "Review the whole conversation")
        await user.sees("0 of 8 signed off")
        for decided in range(1, 5):
            await user.press("R")
            await user.sees(f"{decided} of 8 signed off")
            await user.press("J")
        for answer in answers:
            assert set(answer.turn.reviews) == {each.claim_id for each in answer.citations[:2]}
        rows = user.navigator.panel.review.claims.rows
        assert [row.heading for row in rows if row.heading] == ["To look at  4", "Signed off  4"]
