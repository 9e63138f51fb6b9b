"""Ends a turn, in each of the ways in which that can happen."""

from desktop_app.claude.history import tidy
from desktop_app.claude.response import Response
from desktop_app.model.blocks import text_at
from desktop_app.model.problems import Problem, Remedy
from desktop_app.model.turn import Status, Turn, is_in_history
from desktop_app.text.plain import shorten

_CUT_SHORT = {
    "max_tokens": Problem("The answer reached its length limit.", Remedy.CONTINUE),
    "pause_turn": Problem("Claude was still researching after many rounds.", Remedy.CONTINUE),
    "model_context_window_exceeded": Problem(
        "The model ran out of room. Start a new conversation, or go on with earlier answers sent as text.",
        Remedy.NEW_CONVERSATION,
    ),
}


def end_turn(turn: Turn, status: Status, problem: Problem | None = None) -> None:
    turn.end(status, problem)
    turn.replayed = tidy(turn.blocks) if is_in_history(turn) else []


def end_in_failure(turn: Turn, problem: Problem) -> None:
    end_turn(turn, Status.INTERRUPTED if turn.blocks else Status.FAILED, problem)


def end_abandoned(turn: Turn) -> None:
    end_turn(turn, Status.INTERRUPTED, Problem("Quotetrail closed before this answer was finished."))


def end_as_told(turn: Turn, response: Response) -> None:
    """End the turn according to the stop reason of a response that arrived whole."""
    if response.stop_reason == "refusal":
        explanation = shorten(text_at(response.stop_details, "explanation"), 1000) or "It gave no reason."
        advice = "Reword the question or try another model. Follow-ups leave this exchange out."
        end_turn(turn, Status.REFUSED, Problem(f"{explanation} {advice}", Remedy.OPTIONS))
    elif response.stop_reason in _CUT_SHORT:
        end_turn(turn, Status.CUT_SHORT, _CUT_SHORT[response.stop_reason])
    elif response.stop_reason == "end_turn":
        end_turn(turn, Status.COMPLETE)
    else:
        reason = (
            f"for the reason “{shorten(response.stop_reason, 60)}”"
            if response.stop_reason
            else "with no reason"
        )
        message = f"The service ended the answer {reason}, so it may be incomplete."
        end_turn(turn, Status.CUT_SHORT, Problem(message, Remedy.CONTINUE))
