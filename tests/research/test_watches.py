"""A watch runs by itself, so it must keep to all that the user has chosen for what it watches."""

import pytest
from msgspec import structs

from desktop_app.formats.tables.sheet import Sheet
from desktop_app.library import listing
from desktop_app.library.spending import reservations
from desktop_app.model.cited_text import CitedAnswer
from desktop_app.model.conversation import Conversation, Project
from desktop_app.model.watch import Every
from desktop_app.system.settings import Capture
from tests.support import batches, tables
from tests.support.blocks import cite, text
from tests.support.pages import html_page
from tests.support.research import ask, change_settings
from tests.support.service import Message, views

pytestmark = pytest.mark.anyio
RATE = "The rate is 2%."


@pytest.fixture
def citing_a_page(research, service, site):
    url = site.add("/rate", html_page("The bank publishes its rate each month. " * 20, RATE))
    service.responder = lambda params: Message([text(RATE, cite(url, RATE))])
    change_settings(research, capture=Capture.ALWAYS)


@pytest.fixture
async def sealed(research):
    """A project that forbids downloads."""
    await research.store.save_project(project := Project(name="Sealed", capture=False))
    return project


async def watched_follow_up(research):
    conversation, _ = await ask(research, question="What is Norvane's rate?")
    follow_up = CitedAnswer(*await ask(research, conversation, "And in Sweden?"))
    return await research.watches.add(follow_up, Every.DAY, 5)


async def run(research, watch):
    result = await research.watches.run(await research.watches.load(watch.id), early=True)
    return result.outcome.run_id


async def test_second_opinions_count_against_the_cap(research, service, citing_a_page):
    service.opine = lambda params: views((1, "supports", RATE))
    watch = await research.watches.add(CitedAnswer(*await ask(research)), Every.DAY, 5)
    asked = await research.store.open(await run(research, watch))
    budget = await research.library.read(reservations.of_job, watch.id)
    assert asked.tip.opinions_cost.usd > 0
    assert budget.paid_usd == pytest.approx(asked.cost.usd)


@pytest.mark.parametrize("way", ["project", "own choice"])
async def test_a_question_that_may_no_longer_download_does_not(research, site, citing_a_page, sealed, way):
    conversation, turn = await ask(research, Conversation())
    watch = await research.watches.add(CitedAnswer(conversation, turn), Every.DAY, 5)
    await run(research, watch)
    if way == "project":
        await research.store.move(conversation.id, sealed.id)
    else:
        await research.store.set_capture(conversation, False)
    site.requests.clear()
    asked = await research.store.open(await run(research, watch))
    assert (site.requests, asked.project_id) == ([], conversation.project_id)


async def test_a_table_that_may_no_longer_download_does_not(research, site, citing_a_page, sealed):
    table = await batches.run(research, 1)
    watch = await research.watches.add(table, Every.DAY, 5)
    await run(research, watch)
    await research.projects.move_job(table.id, sealed.id)
    site.requests.clear()
    asked = await research.batches.load(await run(research, watch))
    assert (site.requests, asked.project_id) == ([], sealed.id)


async def test_a_table_that_declined_opinions_gets_none(research, service, citing_a_page):
    plan = batches.plan(research, 1)
    terms = structs.replace(plan.batch.terms, declines_opinions=True)
    plan = structs.replace(plan, batch=structs.replace(plan.batch, terms=terms))
    table = await batches.ended(research, await research.batches.begin(plan))
    assert await run(research, await research.watches.add(table, Every.DAY, 5))
    assert service.opinion_requests == []


async def test_later_runs_follow_the_rows_and_columns_of_the_watched_table(research, service):
    first, second = tables.COLUMNS[:2]
    service.responder = tables.filling()
    table = await batches.run(research, 2, columns=[first])
    watch = await research.watches.add(table, Every.DAY, 5)
    earlier = await research.batches.rows(await run(research, watch))
    await research.maintenance.erase([(await research.batches.rows(table.id))[0].conversation_id])
    await research.batches.add_columns(table.id, [second])
    await batches.ended(research, table.id)
    await research.batches.remove_column(table.id, first.name)
    await research.batches.add_rows(table.id, Sheet(("Company",), (("Havbris",),)))
    added = (await research.batches.rows((await batches.ended(research, table.id)).id))[-1]
    asked_before = len(service.accepted)
    rows = await research.batches.rows(await run(research, watch))
    assert sorted(tables.requests(service)[asked_before:]) == [
        ("Firm 1", second.name),
        ("Havbris", second.name),
    ]
    assert [row.earlier_id for row in rows] == [earlier[1].conversation_id, added.conversation_id]


async def test_deleting_an_old_run_does_not_take_the_context_from_later_ones(research, service):
    watch = await watched_follow_up(research)
    first = await run(research, watch)
    await run(research, watch)
    await research.maintenance.erase([first])
    await run(research, watch)
    assert "Norvane's rate" in repr(service.accepted[-1])


async def test_a_run_that_is_refused_leaves_no_conversation(research):
    watch = await watched_follow_up(research)
    change_settings(research, monthly_limit=0.001)
    assert [await run(research, watch) for _ in range(2)] == [None, None]
    assert len(await research.library.read(listing.newest)) == 1
