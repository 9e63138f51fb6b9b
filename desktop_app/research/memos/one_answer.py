"""Gets one answer that belongs to no conversation, through the spending guard."""

from collections.abc import Callable

from desktop_app.claude.endings import end_turn
from desktop_app.claude.estimates import estimate_answer, history_tokens
from desktop_app.claude.exchange import Exchange
from desktop_app.model.cited_text import CitedAnswer
from desktop_app.model.conversation import Conversation
from desktop_app.model.turn import Status, Turn
from desktop_app.research.connection import ServiceConnection
from desktop_app.research.questions.estimating import Meter
from desktop_app.research.spending import Permit, Spending

OnProgress = Callable[[CitedAnswer], None]


class OneAnswer:
    """Sends a turn that is never saved. Only its cost is, in the ledger, under the memo that it is for."""

    def __init__(self, connection: ServiceConnection, spending: Spending) -> None:
        self._connection, self._spending = connection, spending

    async def get(
        self, memo_id: str, turn: Turn, permit: Permit | None, on_progress: OnProgress | None
    ) -> CitedAnswer:
        """Return the answer once it has ended, well or not. Cancel this to stop it. Raises `NoBudget`."""
        turn.options.check()
        client, catalog = await self._connection.client(), self._connection.catalog
        answer = CitedAnswer(Conversation(), turn)
        answer.conversation.add(turn)
        estimate = estimate_answer(catalog, turn.options, history_tokens([turn]))
        reservation = await self._spending.reserve(estimate, permit)
        reservation.entry_id = memo_id
        meter = Meter(self._spending, catalog, turn, reservation)
        try:
            await Exchange(
                client=client,
                catalog=catalog,
                conversation=answer.conversation,
                turn=turn,
                files={},
                spare_model=None,
                on_change=lambda: on_progress(answer) if on_progress else None,
                on_wait=lambda why, until: None,
            ).run()
        finally:
            if turn.status is Status.ANSWERING:
                end_turn(turn, Status.STOPPED)
            await meter.settle()
        return answer
