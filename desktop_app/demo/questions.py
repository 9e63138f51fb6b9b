"""Lists the questions that the demo offers."""

from desktop_app.demo.content import look_up, topics
from desktop_app.system.bundled import resource


def first_questions() -> list[str]:
    return [topic.exchanges[0].question for topic in topics() if topic.offered]


def follow_ups(question: str) -> list[str]:
    """Return the prepared questions that come after this one in its conversation."""
    match look_up(question):
        case (topic, exchange) if topic.offered:
            return [later.question for later in topic.exchanges[topic.exchanges.index(exchange) + 1 :]]
    return []


def sample_batch() -> tuple[str, bytes]:
    """Return a question template, and a CSV file with its rows."""
    return "Who audits {Company}, and since when?", resource("demo", "companies.csv").read_bytes()
