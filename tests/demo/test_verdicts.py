"""The demo through the real client and checks: the faults that it shows are the ones that were planted."""

import pytest

from desktop_app.demo.content import topics
from desktop_app.demo.questions import first_questions, follow_ups
from desktop_app.model.check_wording import finding_remarks
from desktop_app.model.cited_text import CitedAnswer
from desktop_app.model.claim_summary import summarise
from desktop_app.model.conversation import Conversation
from desktop_app.model.fix_request import fix_request
from desktop_app.model.options import Options
from desktop_app.model.standing import Standing, check_of
from desktop_app.model.turn import Status
from desktop_app.research.research import Research
from desktop_app.system.settings import SettingsFile
from tests.stand_in.api import StrictDemo
from tests.support.research import ask, opened

pytestmark = pytest.mark.anyio

SODIUM, BID, PORT = first_questions()
WALL = "Not checked: the site showed a paywall or consent wall."
REFUSED = "Not checked: the site refused our download."


@pytest.fixture
async def doubts(home):
    """Asks each question in one conversation, and returns every remark other than that a quote was found."""

    async def converse(*questions):
        conversation, said = Conversation(), []
        for question in questions:
            turn = await research.asking.ask(conversation, question, Options(), ())
            await research.settled(turn)
            assert turn.status is Status.COMPLETE
            for citation in conversation.answer(turn).citations:
                remarks = finding_remarks(check_of(turn, citation).finding)
                said += [remark.text for remark in remarks if remark.standing is not Standing.FOUND]
        assert not demo.rejections
        return said

    with StrictDemo(pace=0) as demo:
        research = Research(SettingsFile(home), demo)
        yield converse
        await research.close()


async def test_the_first_conversation_shows_every_verdict(doubts):
    assert await doubts(SODIUM, *follow_ups(SODIUM)) == [
        "The page says 8%. The claim says 18%.",
        "410 MWh is elsewhere on the page.",
        "The page differs from the quote: it says “provisional”, not “firm”.",
        "The quote is not on this page.",
        REFUSED,
        WALL,
    ]
    assert await doubts(SODIUM) == ["410 MWh is elsewhere on the page.", REFUSED]


async def test_the_first_answer_has_narration_and_a_claim_with_no_source_and_can_be_fixed(home):
    with StrictDemo(pace=0) as demo:
        async with opened(home, demo) as research:
            first = CitedAnswer(*await ask(research, None, SODIUM))
            assert first.answer.narration
            assert "Sodium-ion, Cycle life: 4,500" in [claim.statement for claim in first.unsourced]
            assert summarise(first).details.split()[1].startswith("differ")
            fixed = CitedAnswer(*await ask(research, first.conversation, fix_request(first)))
            assert fixed.citations
            assert fix_request(fixed) is None


async def test_the_others_have_no_accidental_faults(doubts):
    assert await doubts(BID, *follow_ups(BID)) == [WALL]
    assert await doubts(PORT, *follow_ups(PORT)) == []
    rows = [exchange.question for topic in topics() if not topic.offered for exchange in topic.exchanges]
    assert await doubts(*rows) == ["2021 is not on this page. The passage says 2022."]
