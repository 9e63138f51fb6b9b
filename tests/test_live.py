"""The one test of the live service, for someone with a key. It asks four questions and downloads pages.

QUOTETRAIL_LIVE_KEY=sk-ant-… python -m pytest -s tests/test_live.py
"""

import os
from collections import Counter

import pytest

from desktop_app.demo.questions import first_questions, follow_ups
from desktop_app.model.check_wording import check_of
from desktop_app.model.checks import Verdict
from desktop_app.model.conversation import Conversation
from desktop_app.model.turn import Status
from tests.stand_in.api import StrictDemo
from tests.support.research import ask, opened, start, stored
from tests.support.waiting import until

pytestmark = pytest.mark.anyio
LIVE_KEY = os.environ.get("QUOTETRAIL_LIVE_KEY")


async def try_everything(research, first, follow_up, long_question):
    """A search, a follow-up, Stop and a change of options. Returns how each quote's check came out."""
    conversation, searched = await ask(research, Conversation(capture=True), first, max_searches=3)
    assert searched.status is Status.COMPLETE, searched.problem
    assert conversation.answer(searched).searches
    assert conversation.answer(searched).citations

    await ask(research, conversation, follow_up)

    _, stopped = await start(research, conversation, long_question)
    await until(lambda: conversation.answer(stopped).searches or stopped.ended_at, seconds=180)
    research.asking.stop(stopped)
    await research.settled(stopped)

    await ask(research, conversation, follow_up, blocked_sites=("wikipedia.org",), model="claude-haiku-5-5")

    turns = conversation.branch()
    # A note would mean that the service refused the history as it was first sent.
    assert [(turn.status, turn.problem, turn.notes) for turn in turns] == [
        (status, None, []) for status in (Status.COMPLETE, Status.COMPLETE, Status.STOPPED, Status.COMPLETE)
    ]
    assert await stored(research, conversation) == conversation
    findings = [
        check_of(turn, each).finding for turn in turns for each in conversation.answer(turn).citations
    ]
    outcomes = Counter(finding.reason or finding.verdict for finding in findings)
    print(f"\n{outcomes[Verdict.FOUND]} of {len(findings)} quotes found. Cost: {conversation.cost}.")
    print(", ".join(f"{outcome}: {number}" for outcome, number in outcomes.most_common()))
    return outcomes


async def test_the_steps_against_the_demo(home):
    question = first_questions()[0]
    with StrictDemo(pace=0.05) as demo:
        async with opened(home, demo) as research:
            outcomes = await try_everything(research, question, follow_ups(question)[0], first_questions()[1])
    assert outcomes[Verdict.FOUND]


@pytest.mark.skipif(not LIVE_KEY, reason="QUOTETRAIL_LIVE_KEY is not set")
class TestLive:
    @pytest.fixture
    def only_loopback(self):
        """Replaces the guard that every other test has."""

    @pytest.mark.timeout(1200)
    async def test_the_live_service(self, home, monkeypatch):
        monkeypatch.setenv("ANTHROPIC_API_KEY", LIVE_KEY)
        async with opened(home) as research:
            outcomes = await try_everything(
                research,
                "What is the latest US unemployment rate, and when was it published?",
                "How does that compare with a year earlier?",
                "Search for the latest policy rates of five central banks, and compare them.",
            )
        assert outcomes.total()
