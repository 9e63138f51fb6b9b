"""Runs the demo's server, which gives the prepared answers and is the proxy for their sample pages."""

import secrets

from desktop_app.demo.answers import blocks_of
from desktop_app.demo.content import look_up, pages
from desktop_app.demo.from_passages import blocks_from_passages, passages_in
from desktop_app.demo.opinions import opinions_on
from desktop_app.demo.questions import first_questions
from desktop_app.demo.runs import blocks_for_run
from desktop_app.demo.service.api import LoopbackApi
from desktop_app.demo.service.replies import JsonObject, PreparedMessage
from desktop_app.demo.service.server import HttpRequest, HttpResponse
from desktop_app.demo.service.transcript import objects_in, prompt_tokens, search_tool, user_texts
from desktop_app.demo.table import look_up_row
from desktop_app.demo.web import page_at
from desktop_app.model.turn import FIX_HEADLINE

_SECONDS_PER_EVENT = 0.028
_SECONDS_PER_SEARCH = 0.8
_SECONDS_PER_BATCH = 8
_TOKENS_PER_RESULT = 1400


class Demo(LoopbackApi):
    """Stands in for the service and for the web while the demo runs.

    `pace` scales every wait: 1 is about as fast as the service, and 0 does not wait at all. Asking a
    first question again brings its second answer, and from then on the pages show their revisions.
    """

    def __init__(self, pace: float = 1.0) -> None:
        super().__init__(key=f"demo-{secrets.token_hex(12)}")
        self.hosts = tuple(sorted({page.host for page in pages().values()}))
        self.batches.seconds = _SECONDS_PER_BATCH * pace
        self._pace = pace
        self._asked: set[str] = set()
        self._revised = False

    def respond(self, request: HttpRequest) -> HttpResponse:
        if request.path.startswith("/"):
            return super().respond(request)
        return page_at(request.path, revised=self._revised)

    def answer(self, params: JsonObject) -> PreparedMessage:
        blocks = self._blocks(params)
        results = sum(part["type"] == "web_search_result" for part in objects_in(blocks))
        return PreparedMessage(
            blocks,
            usage={"input_tokens": prompt_tokens(params) + results * _TOKENS_PER_RESULT},
            pace=_SECONDS_PER_EVENT * self._pace,
            search_seconds=_SECONDS_PER_SEARCH * self._pace,
        )

    def _blocks(self, params: JsonObject) -> list[JsonObject]:
        *earlier, question = user_texts(params) or [""]
        opinions = None if params.get("tools") else opinions_on(question)
        if not opinions and (of_run := blocks_for_run([*earlier, question], params)):
            return of_run
        if question.startswith(FIX_HEADLINE):
            return _fix(earlier, params)
        if passages_in(params) and not search_tool(params):
            return blocks_from_passages(question, params)
        prepared = None if opinions else look_up_row(question) or look_up(question)
        if prepared is None:
            return [{"type": "text", "text": opinions or _apology()}]
        topic, exchange = prepared
        if exchange.again and exchange.question in self._asked and (self._revised or not earlier):
            exchange = exchange.again
            self._revised = True
        self._asked.add(exchange.question)
        return blocks_of(exchange, topic, params)


def _fix(earlier: list[str], params: JsonObject) -> list[JsonObject]:
    match look_up(earlier[-1]) if earlier else None:
        case (topic, exchange) if exchange.fix:
            return blocks_of(exchange.fix, topic, params)
    apology = f"Sorry, the demo has a prepared fix only for “{first_questions()[0]}”"
    return [{"type": "text", "text": apology}]


def _apology() -> str:
    offers = "".join(f"- {question}\n" for question in first_questions())
    return (
        "**This is the demo, so it cannot research that.** It reaches neither Claude nor the web, and knows "
        f"only a few prepared questions about invented companies:\n\n{offers}\n"
        "To ask your own, add an API key and start Quotetrail without the demo."
    )
