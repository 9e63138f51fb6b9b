import pytest

from desktop_app.demo.questions import first_questions
from desktop_app.model.turn import FIX_HEADLINE
from tests.support import chat
from tests.support.waiting import until
from tests.support.window import opened_window

pytestmark = pytest.mark.anyio


async def test_fix_these_asks_once_under_a_short_headline_and_then_is_gone(home):
    async with opened_window(demo=True, demo_pace=0) as user:
        first = await user.ask(first_questions()[0])
        await user.sees("1 has no source")
        assert "Let me look" not in chat.words(chat.answer_text(user.window, first).document)
        await user.click("Fix these")
        await until(lambda: user.conversation.tip is not first)
        fixed = user.conversation.tip
        await user.settled(fixed)
        await until(lambda: "Fix these" not in chat.buttons(user.window))
        assert (fixed.headline, "18%" in fixed.question) == (FIX_HEADLINE, True)
