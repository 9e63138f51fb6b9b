"""Takes one turn from its question to its end: retries, repairs and continuations included.

Three loops stand one inside another:

1. `run` sends the turn again each time the service pauses it, up to `MOST_CONTINUATIONS` times.
2. `_respond` changes a request that was refused before any of the answer came. It replaces a retired
   model or repairs the history, and tells the user once the changed request has been accepted.
3. The client's `Backoff` repeats `_stream` after a passing failure, but never once content has
   arrived, since that would pay for the same searches twice.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from msgspec import Struct, structs

from desktop_app.claude.catalog import Catalog
from desktop_app.claude.endings import end_as_told, end_in_failure, end_turn
from desktop_app.claude.errors import RequestFailed, ServiceError
from desktop_app.claude.events import BadResponse, EventReader
from desktop_app.claude.history import Files, messages_for
from desktop_app.claude.repairs import repair
from desktop_app.claude.request import request_body, setup_for
from desktop_app.claude.response import Response, add_unknown_charge
from desktop_app.claude.retries import OnWait
from desktop_app.model.catalog import model_name
from desktop_app.model.conversation import Conversation
from desktop_app.model.options import SearchMode
from desktop_app.model.problems import Problem, Remedy
from desktop_app.model.turn import Status, Turn

if TYPE_CHECKING:
    from desktop_app.claude.client import Client

MOST_CONTINUATIONS = 6
_NOT_CONTINUED = Problem("The answer paused, and the service would not take it up again.", Remedy.CONTINUE)
_NOT_A_STREAM = Problem(
    "The endpoint sent no stream of events. Try again, or check its address in Settings.", Remedy.CONNECTION
)


class Exchange(Struct, kw_only=True):
    """Gets the answer to one turn from the service, and writes it into the turn as it arrives."""

    client: "Client"
    catalog: Catalog
    conversation: Conversation
    turn: Turn
    """A turn that has blocks already was paused, and is continued."""
    files: Files
    spare_model: str | None
    """This model takes over if the turn's model has been retired."""
    on_change: Callable[[], None]
    on_wait: OnWait

    _pending_notes: dict[str, str] = {}
    """These say what was changed to get the request accepted. The user is told once it has worked."""

    async def run(self) -> None:
        """Stream the answer and end the turn. If it is cancelled, the caller must end the turn."""
        turn = self.turn
        turn.setup = turn.setup or setup_for(turn, self.conversation.before(turn), self.client.endpoint)
        try:
            for _ in range(MOST_CONTINUATIONS + 1):
                response = await self._respond()
                if response.stop_reason != "pause_turn":
                    break
            end_as_told(turn, response)
        except RequestFailed as failure:
            if turn.blocks and isinstance(failure, ServiceError) and failure.is_about_history:
                end_turn(turn, Status.CUT_SHORT, _NOT_CONTINUED)  # Its container may have expired.
            else:
                end_in_failure(turn, failure.problem)
        except BadResponse as error:
            end_in_failure(turn, Problem(str(error)))

    async def _respond(self) -> Response:
        while True:
            try:
                return await self.client.backoff.run(self._stream, self.on_wait)
            except ServiceError as error:
                if self.turn.blocks or not (self._replace_model(error) or self._repair_history(error)):
                    raise

    async def _stream(self) -> Response:
        turn = self.turn
        response = None
        assert turn.setup is not None
        messages = messages_for(self.conversation, turn, turn.setup, self.files)
        body = request_body(turn, turn.setup, self.catalog.info(turn.options.model), messages)
        if turn.container_id and turn.setup.tools_for.search_mode is SearchMode.FILTERED:
            body["container"] = turn.container_id
        try:
            async with self.client.open("POST", "/v1/messages", body | {"stream": True}) as chunks:
                response = Response(turn, self.catalog.prices)
                reader = EventReader()
                turn.notes += self._pending_notes.values()
                self._pending_notes.clear()
                async for chunk in chunks:
                    for event in reader.feed(chunk):
                        response.take_event(event)
                    self.on_change()
                    if response.finished:
                        return response
                with suppress(BadResponse):  # A gateway may trim the blank line that ends the last event.
                    for event in reader.feed(b"\n\n"):
                        response.take_event(event)
                if response.finished:
                    return response
            if not reader.has_events:  # Perhaps a whole answer, which each retry would pay for again.
                raise RequestFailed(_NOT_A_STREAM)
            raise RequestFailed(Problem("The response ended before the answer did."), retryable=True)
        except RequestFailed as failure:
            if response and response.has_content:
                failure.retryable = False  # It would repeat paid searches, so that is the user's choice.
            raise
        except asyncio.CancelledError:
            if response is None:  # The service may have begun work, at a cost that we will never learn.
                add_unknown_charge(turn)
            raise

    def _replace_model(self, error: ServiceError) -> bool:
        retired, spare = self.turn.options.model, self.spare_model
        if not error.model_is_unknown or spare is None or spare == retired:
            return False
        self.turn.options = structs.replace(self.turn.options, model=spare)
        self._pending_notes["model"] = (
            f"{model_name(retired)} is no longer offered, so {model_name(spare)} answered."
        )
        return True

    def _repair_history(self, error: ServiceError) -> bool:
        assert self.turn.setup is not None
        repaired = repair(error, self.turn, self.turn.setup, self.conversation.before(self.turn))
        if repaired:
            self.turn.setup, self._pending_notes["history"] = repaired
        return repaired is not None
