import pytest

from desktop_app.library import listing
from desktop_app.model.checks import Decision, Review
from desktop_app.model.cited_text import CitedAnswer
from desktop_app.model.conversation import Conversation, Project
from desktop_app.model.errors import InvalidInput
from tests.support.research import ask, opened, stored

pytestmark = pytest.mark.anyio


async def listed(research, project_id=None):
    return [summary.title for summary in await research.library.read(listing.in_project, project_id)]


async def test_renaming_pinning_and_projects(research):
    first, second, _ = [(await ask(research, question=name))[0] for name in ("One", "Two", "Three")]
    await research.store.pin(first.id, True)
    await research.store.rename(first.id, " First\nof all ")
    with pytest.raises(InvalidInput):
        await research.store.rename(first.id, " ")
    await research.store.save_project(project := Project(name="Deal", capture=False))
    await research.store.move(second.id, project.id)
    assert (await listed(research), await listed(research, project.id)) == (
        ["First of all", "Three"],
        ["Two"],
    )
    await research.store.remove_project(project.id)
    assert await listed(research) == ["First of all", "Three", "Two"]
    assert (second.project_id, second.capture) == (None, False)


async def test_drafts_outlive_a_restart(home, connected):
    async with opened(home) as research:
        conversation, _ = await ask(research)
        await research.library.write(listing.save_draft, conversation.id, "And in 20")
        await research.library.write(listing.save_draft, "", "Who aud")
    async with opened(home) as research:
        drafts = [await research.library.read(listing.draft, each) for each in (conversation.id, "", "other")]
    assert drafts == ["And in 20", "Who aud", ""]


async def test_the_list_counts_sources_and_reviews(research):
    conversation, turn = await ask(research)
    await ask(research, conversation)
    await research.annotations.put(CitedAnswer(conversation, turn), {2: Review(Decision.ACCEPTED)})
    (summary,) = await research.library.read(listing.newest)
    assert (summary.sources, summary.claims, summary.reviewed, summary.answering) == (1, 2, 1, False)


async def test_what_another_window_does_is_caught_up_with(research, home):
    conversation, first = await ask(research, Conversation())
    reloaded = []
    research.events.reloaded.subscribe(reloaded.append)
    async with opened(home) as other:
        _, second = await ask(other, await other.store.open(conversation.id))
    _, third = await ask(research, conversation)
    assert (conversation.branch(), reloaded) == ([first, second, third], [conversation])
    assert conversation.branch()[0] is first
    assert await stored(research, conversation) == conversation
