"""Streams of our own in every shape that the service sends, and a way to play any stream."""

from desktop_app.claude.catalog import Catalog
from desktop_app.claude.events import EventReader
from desktop_app.claude.response import Response
from desktop_app.demo.service.events import encode_event, events_of
from desktop_app.model.turn import Turn
from tests.support.blocks import cite, result, results, text, thinking, use

A, B, C = (f"https://{name}.example/report" for name in "abc")
PAGE = "Revenue rose 12% in 2026. Costs fell."
CATALOG = Catalog()

_NESTED = {"caller": {"type": "code_execution_20260120", "tool_id": "srvtoolu_code"}}
_OUTPUT = {"type": "code_execution_result", "stdout": "2 hits", "stderr": "", "return_code": 0, "content": []}


def document_cite(quote, title, index=0, pdf_page=None):
    shared = {"cited_text": quote, "document_index": index, "document_title": title, "file_id": None}
    if pdf_page:
        return {
            "type": "page_location",
            "start_page_number": pdf_page,
            "end_page_number": pdf_page + 1,
            **shared,
        }
    return {"type": "char_location", "start_char_index": 0, "end_char_index": len(quote), **shared}


def fetched(url, page, title="Annual report", use_id="srvtoolu_fetch"):
    source = {"type": "text", "media_type": "text/plain", "data": page}
    document = {"type": "document", "title": title, "source": source, "citations": {"enabled": True}}
    content = {"type": "web_fetch_result", "url": url, "retrieved_at": "2027-01-02", "content": document}
    return [
        {"type": "server_tool_use", "id": use_id, "name": "web_fetch", "input": {"url": url}},
        {"type": "web_fetch_tool_result", "tool_use_id": use_id, "content": content},
    ]


def searched(*urls, name="1"):
    use_id = f"srvtoolu_{name}"
    return [use(f"query {name}", use_id), results(*map(result, urls), use_id=use_id)]


ANSWERS = {
    "two searches": [
        thinking("First the filing.", "one"),
        text("I will look."),
        *searched(A, B),
        thinking("", "two"),
        {"type": "redacted_thinking", "data": "opaque"},
        *searched(C, name="2"),
        thinking("Enough.", "three"),
        text("\n\n"),
        text("收入 rose\u2028by 12% 📈", cite(A), cite(C, "Another &amp; more...")),
        text(""),
        text("."),
    ],
    "parallel, empty and failed": [
        text(" "),
        use('“a” "b" \\ 😀', "srvtoolu_1"),
        use("second", "srvtoolu_2"),
        use("third", "srvtoolu_3"),
        results(use_id="srvtoolu_1"),
        results(result(A), use_id="srvtoolu_2"),
        results(use_id="srvtoolu_3", error="unavailable"),
        text("Little was found.", cite(A, "")),
    ],
    "fetch": [
        thinking(),
        *fetched(A, PAGE),
        text("It rose.", document_cite("Revenue rose 12% in 2026.", "Annual report")),
    ],
    "filtered": [
        thinking(),
        {
            "type": "server_tool_use",
            "id": "srvtoolu_code",
            "name": "code_execution",
            "input": {"code": "go()"},
        },
        use("nested") | _NESTED,
        results(result(A)) | _NESTED,
        {"type": "code_execution_tool_result", "tool_use_id": "srvtoolu_code", "content": _OUTPUT},
        text("It rose."),
    ],
}


def stream_of(blocks, stop_reason="end_turn", delta_size=12):
    message = {
        "id": "msg_1",
        "type": "message",
        "role": "assistant",
        "model": "claude-sonnet-5-6",
        "content": blocks,
        "stop_reason": stop_reason,
        "stop_sequence": None,
        "stop_details": None,
        "usage": {"input_tokens": 9000, "output_tokens": 300},
    }
    return b"".join(map(encode_event, events_of(message, delta_size)))


def play(chunks, turn=None):
    turn = turn or Turn(question="How did revenue change?")
    response, reader = Response(turn, CATALOG.prices), EventReader()
    for chunk in chunks:
        for event in reader.feed(chunk):
            response.take_event(event)
    return turn, response


def in_pieces(stream, chance):
    position = 0
    while position < len(stream):
        size = chance.randint(1, chance.choice((3, 60, 2000)))
        yield stream[position : position + size]
        position += size
