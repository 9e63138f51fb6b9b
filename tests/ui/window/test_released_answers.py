"""An answer that the first release saved gets today's check when it is opened in the window."""

from desktop_app.model.checks import CHECK_VERSION
from tests.cli.test_upgrade import BUNDLED, library, stored_turns  # noqa: F401
from tests.support.research import stored
from tests.support.waiting import until
from tests.support.window import opened_window


def findings(turns):
    return [check.finding for turn in turns for check in turn.checks.values() if check.copy]


async def test_it_is_checked_from_its_copies_and_keeps_its_reviews(library, service):  # noqa: F811
    async with opened_window() as user:
        await user.entry(BUNDLED["title"])
        before = stored_turns(library)
        assert {finding.version for finding in findings(before)} == {0}
        assert any(turn.reviews for turn in before)

        await user.open_saved(BUNDLED["title"])
        turns = user.conversation.branch()
        await until(lambda: {finding.version for finding in findings(turns)} == {CHECK_VERSION})
        assert all(finding.closest for finding in findings(turns) if finding.passage)
        assert [(turn.reviews, turn.copies()) for turn in turns] == [
            (turn.reviews, turn.copies()) for turn in before
        ]
        await user.click_marker(turns[0])
        await user.sees("The quote is on this page")
        assert await stored(user.research, user.conversation) == user.conversation
        assert not service.accepted
