"""Short ways to write the service's blocks, and conversations made of them."""

from desktop_app.model.conversation import Conversation
from desktop_app.model.turn import Status, Turn


def text(words, *citations):
    return {"type": "text", "text": words, **({"citations": list(citations)} if citations else {})}


def cite(url, quote="A quote.", title="A page"):
    return {
        "type": "web_search_result_location",
        "url": url,
        "title": title,
        "cited_text": quote,
        "encrypted_index": f"index-of-{url}",
    }


def thinking(words="Let me look.", signature="signed"):
    return {"type": "thinking", "thinking": words, "signature": signature}


def use(query, use_id="srvtoolu_1"):
    return {"type": "server_tool_use", "id": use_id, "name": "web_search", "input": {"query": query}}


def result(url, title="A page", page_age=None):
    return {
        "type": "web_search_result",
        "url": url,
        "title": title,
        "page_age": page_age,
        "encrypted_content": f"content-of-{url}",
    }


def results(*found, use_id="srvtoolu_1", error=None):
    content = {"type": "web_search_tool_result_error", "error_code": error} if error else list(found)
    return {"type": "web_search_tool_result", "tool_use_id": use_id, "content": content}


def searched_times(count):
    """So many searches, one after another."""
    ids = [f"srvtoolu_nth{at}" for at in range(count)]
    return [block for each in ids for block in (use("auditor", each), results(use_id=each))]


def conversation_of(*answers, title="A conversation", status=Status.COMPLETE):
    """One turn for each list of blocks."""
    conversation = Conversation(title=title)
    for number, blocks in enumerate(answers, 1):
        turn = Turn(
            question=f"Question {number}?", parent_id=conversation.tip_id, blocks=blocks, status=status
        )
        conversation.add(turn)
        conversation.answer(turn)
    return conversation


def fetched_pdf(data, url="https://filings.example/report.pdf"):
    """The result of a fetch whose PDF is `data` in base64."""
    document = {
        "type": "document",
        "source": {"type": "base64", "media_type": "application/pdf", "data": data},
    }
    content = {"type": "web_fetch_result", "url": url, "content": document}
    return {"type": "web_fetch_tool_result", "tool_use_id": "srvtoolu_fetch", "content": content}
