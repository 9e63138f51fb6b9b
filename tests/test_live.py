"""The tests of the live service, for someone with a key.

One asks four questions and downloads pages. The other scores second opinions on the corpus's claims.

QUOTETRAIL_LIVE_KEY=sk-ant-… python -m pytest -s tests/test_live.py
"""

import os
from collections import Counter

import pytest

from desktop_app.demo.questions import first_questions, follow_ups
from desktop_app.evidence.checker import CitedQuote
from desktop_app.model.checks import Finding, Verdict
from desktop_app.model.conversation import Conversation
from desktop_app.model.pages.page import PageFile
from desktop_app.model.standing import check_of, support_of
from desktop_app.model.turn import Status
from desktop_app.research.checks.table_opinions import TableOpinions
from tests.stand_in.api import StrictDemo
from tests.support.claim_sets import LabelledClaim, support_claims
from tests.support.corpus import needs_corpus
from tests.support.pages import html_page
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


async def score_opinions(research, claims):
    """Prints how many claims of each kind are doubted, and by what. Returns those counts."""
    opinions, findings = TableOpinions(research.opinions.reader), []
    for position, each in enumerate(claims):
        findings += await research.pages.checker.check_claim(
            each.claim, "", [CitedQuote(each.quote, each.page)]
        )
        await opinions.add([position], each.claim, findings[-1:], [each.page])
    await opinions.send()
    assert opinions.failure is None
    counts = Counter()
    for position, (each, finding) in enumerate(zip(claims, findings, strict=True)):
        opinion, label = opinions.by_row.get(position), "right" if each.is_right else "wrong"
        outcomes = {
            "claims": True,
            "doubted by the check": support_of(finding).is_doubted,
            "by the opinion": support_of(Finding(Verdict.FOUND), opinion).is_doubted,
            "by either": support_of(finding, opinion).is_doubted,
            "with no opinion that counts": not (opinion and opinion.counts),
        }
        for group in (label, f"{label}: {each.kind}"):
            counts.update({(group, outcome): int(holds) for outcome, holds in outcomes.items()})
    print(f"\nSecond opinions cost {opinions.cost}.")
    for group in sorted({group for group, _ in counts}):
        print(f"{group:<24}", ", ".join(f"{counts[group, outcome]} {outcome}" for outcome in outcomes))
    return counts


async def test_the_scoring_against_the_demo(home):
    quote = "Gross margin was 8% in the third quarter."
    page = PageFile.of(html_page("Deliveries of storage cells rose again. " * 20, quote), "text/html")
    claims = [
        LabelledClaim("", page, quote, "The gross margin was 8%.", True, "paraphrase"),
        LabelledClaim("", page, quote, "The gross margin was 18%.", False, "figure"),
    ]
    with StrictDemo(pace=0) as demo:
        async with opened(home, demo) as research:
            counts = await score_opinions(research, claims)
    assert (counts["wrong: figure", "by the opinion"], counts["right", "by either"]) == (1, 0)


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

    @needs_corpus
    @pytest.mark.timeout(1800)
    async def test_the_opinions_on_labelled_claims(self, home, monkeypatch):
        monkeypatch.setenv("ANTHROPIC_API_KEY", LIVE_KEY)
        async with opened(home) as research:
            counts = await score_opinions(research, list(support_claims()))
        assert counts["wrong", "by either"] > counts["wrong", "doubted by the check"]
