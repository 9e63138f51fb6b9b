"""Compares two answers off the event loop, since long ones take a while."""

from desktop_app.model.comparison import Comparison, compare
from desktop_app.model.conversation import Conversation
from desktop_app.model.turn import Turn
from desktop_app.system.threads import in_thread


async def comparison_of(old: tuple[Conversation, Turn], new: tuple[Conversation, Turn]) -> Comparison:
    return await in_thread(compare, old[1], old[0].answer(old[1]), new[1], new[0].answer(new[1]))
