import pytest

from desktop_app.model.checks import Origin
from desktop_app.model.cited_text import CitedAnswer
from desktop_app.model.conversation import Conversation
from desktop_app.model.errors import InvalidInput, QuotetrailError
from desktop_app.model.runs.plan import RunTerms
from desktop_app.research.sharing.sharing import whole
from tests.support.blocks import cite, text
from tests.support.pages import html_page
from tests.support.research import ask, files_holding
from tests.support.runs import BRIEF, Researcher
from tests.support.service import Message, views
from tests.support.streams import searched

pytestmark = pytest.mark.anyio
PAGE = html_page(
    "The harbour office publishes its timetable every spring. " * 15,
    "Revenue rose 12% in 2026.",
    head='<meta property="og:site_name" content="Gridwire">'
    '<meta property="article:published_time" content="2026-11-17">',
)


def citing(*urls):
    return Message([*searched(*urls), *(text("Revenue rose 12% in 2026. ", cite(url)) for url in urls)])


async def test_a_name_finds_its_project_whatever_its_capitals(research):
    made = await research.projects.find_or_make(" Ærø  Ferries ")
    assert (made.name, await research.projects.find_or_make("ærø ferries")) == ("Ærø Ferries", made)
    assert await research.projects.find("Other") is None
    with pytest.raises(InvalidInput):
        await research.projects.find_or_make(" ")


async def test_each_source_is_listed_once_with_its_copies_and_claims(research, service, site):
    project = await research.projects.find_or_make("Deal")
    first, second = site.add("/a", PAGE), site.add("/b", PAGE + b" ")
    service.reply(citing(first, second), citing(first + "#results"), citing(site.add("/c", PAGE)))
    one, _ = await ask(research, Conversation(project_id=project.id, capture=True))
    assert [each.credit for each in await research.projects.sources(project.id)] == [
        "Gridwire · 17 Nov 2026"
    ] * 2
    site.add("/a", PAGE + b"<p>Updated.</p>")
    await ask(research, Conversation(project_id=project.id, capture=True))
    await ask(research, Conversation(capture=True))

    async def listed():
        return [
            (each.source.url, len(each.copies), each.claims)
            for each in await research.projects.sources(project.id)
        ]

    assert await listed() == [(first, 2, 2), (second, 1, 1)]
    await research.store.move(one.id, None)
    assert await listed() == [(first + "#results", 1, 1)]


async def test_a_source_is_added_by_address_or_file_and_removed_without_trace(research, site, tmp_path, home):
    projects = research.projects
    project = await projects.find_or_make("Deal")
    (path := tmp_path / "minutes.txt").write_text("The board met the aardvark on Tuesday.")
    await projects.add_address(project.id, f" {site.add('/a', PAGE)} ")
    await projects.add_file(project.id, path)
    for typed in ("", "ftp://files.example/a", site.add("/gone", html_page("Gone"), status=404)):
        with pytest.raises(QuotetrailError):
            await projects.add_address(project.id, typed)
    page, file = await projects.sources(project.id)
    assert (page.is_added, file.source.title, file.copies[0].is_private) == (True, "minutes.txt", True)
    assert (page.credit, file.credit) == ("Gridwire · 17 Nov 2026", "your document")
    await research.pages.own_highlights.add(file.copies[0], 0, "the aardvark")
    (highlight,) = await projects.highlights(file.copies)
    assert highlight.span_in((await research.pages.page(file.copies[0])).text) == (14, 26)
    await projects.remove_source(project.id, file)
    await research.maintenance.scrub()
    assert (await projects.sources(project.id), files_holding(home, "aardvark")) == ([page], [])


async def test_a_memo_keeps_a_source_in_the_project(research, service, site):
    project = await research.projects.find_or_make("Deal")
    service.reply(citing(url := site.add("/a", PAGE)))
    conversation, turn = await ask(research, Conversation(capture=True))
    memo = await research.memos.create("Notes", project.id)
    assert await research.projects.sources(project.id) == []
    research.memos.append(memo, research.memos.take(memo, CitedAnswer(conversation, turn)))
    await research.memos.settled(memo)
    await research.maintenance.erase([conversation.id])
    (held,) = await research.projects.sources(project.id)
    title, cited = await research.projects.citing(held.mentions[0])
    assert (held.source.url, len(held.copies), title, cited.holder) == (url, 1, "Notes", memo)


async def test_a_short_title_never_gives_away_a_question_that_was_edited(research):
    conversation, turn = await ask(research, None, "What are the risks of buying Zanzibarite Mining?")
    assert conversation.title == "Risks of buying Zanzibarite Mining"
    await research.settled(
        await research.asking.ask(conversation, "Mining risks?", turn.options, instead_of=turn)
    )
    assert whole(conversation).title == "Mining risks?"


async def test_an_address_that_is_gone_is_added_from_our_earlier_copy(research, service, site):
    service.reply(citing(url := site.add("/a", PAGE)))
    await ask(research, Conversation(capture=True))
    site.add("/a", status=404)
    project = await research.projects.find_or_make("Deal")
    await research.projects.add_address(project.id, url)
    (added,) = await research.projects.sources(project.id)
    assert [copy.origin for copy in added.copies] == [Origin.LIBRARY]


async def test_a_project_has_cost_all_that_was_paid_for_what_it_holds(research, service, site):
    project, other = [await research.projects.find_or_make(name) for name in ("Deal", "Other")]
    service.opine = lambda _: views((1, "supports", "Revenue rose 12% in 2026."))
    service.reply(citing(site.add("/a", PAGE)))
    conversation, turn = await ask(research, Conversation(project_id=project.id, capture=True))
    assert turn.opinions_cost.usd > 0
    Researcher(service)
    await research.drafting.draft(await research.memos.create("Notes", project.id))
    run = await research.runs.add(RunTerms(brief=BRIEF, capture=False), 10, project.id)
    for step in (research.runs.propose, research.runs.go_on):
        await step(run.id)
        await research.jobs.finished(run.id)
    spent = (await research.spending.this_month()).usd
    assert (await research.spending.of_project(project.id)).usd == pytest.approx(spent)

    await research.store.move(conversation.id, other.id)
    assert (await research.spending.of_project(other.id)).usd == pytest.approx(conversation.cost.usd)
    assert (await research.spending.of_project(project.id)).usd == pytest.approx(
        spent - conversation.cost.usd
    )


async def test_a_mark_that_names_no_address_is_no_source(research):
    project = await research.projects.find_or_make("Deal")
    report = "Sales rose 4%.【5†L1-L2】 Costs fell 2% ([Wire](https://wire.example/costs))."
    memo = await research.audits.keep(await research.audits.read_text(report), project.id)
    assert [each.source.url for each in await research.projects.sources(project.id)] == [
        "https://wire.example/costs"
    ]
    assert (await research.listing.summary_of(memo.id)).sources == 1
