"""The answer that the demo watches. It is a few days old, and asking again finds that it has changed."""

from datetime import timedelta

from desktop_app.demo.answers import blocks_of
from desktop_app.demo.content import topics
from desktop_app.model.cited_text import CitedAnswer
from desktop_app.model.conversation import Conversation
from desktop_app.model.ids import now
from desktop_app.model.turn import Status, Turn

_WITH_SEARCH = {"tools": [{"type": "web_search_20250305", "name": "web_search"}], "messages": []}


def watched_answer(project_id: str) -> CitedAnswer:
    topic, earlier = next(
        (topic, each.earlier) for topic in topics() for each in topic.exchanges if each.earlier
    )
    asked_at = now() - timedelta(days=3)
    conversation = Conversation(title="Tessaly Grid's order", project_id=project_id, created_at=asked_at)
    blocks = blocks_of(earlier, topic, _WITH_SEARCH)
    turn = Turn(question=earlier.question, asked_at=asked_at, blocks=blocks, status=Status.COMPLETE)
    conversation.add(turn)
    return CitedAnswer(conversation, turn)
