"""The words for what Claude did on the way to an answer."""

from desktop_app.model.answer import Answer
from desktop_app.model.blocks import is_thinking
from desktop_app.model.searches import SearchState
from desktop_app.model.turn import Status, Turn
from desktop_app.text.markdown.tree import Document, Listing, Paragraph, Text
from desktop_app.text.plain import counted, printable


def activity_line(turn: Turn, answer: Answer) -> str:
    """Say `Searching: sodium-ion field data` while it lasts, then `3 searches · 24 results · 14 s`."""
    searches = [search for search in answer.searches if not search.is_fetch]
    parts = []
    if searches:
        results = sum(len(search.results) for search in searches)
        parts += [counted(len(searches), "search", "searches"), counted(results, "result")]
    if fetched := sum(each.is_fetch and each.state is SearchState.DONE for each in answer.searches):
        parts.append(f"{counted(fetched, 'page')} read")
    if failed := sum(each.state is SearchState.FAILED for each in answer.searches):
        parts.append(f"{failed} failed")
    if answer.narration:
        parts.append(f"{counted(len(answer.narration), 'working note')} from Claude")
    if turn.status is not Status.ANSWERING:
        parts = parts or ["Thinking, no search" if answer.thinking else "No search"]
        return " · ".join([*parts, *_duration(turn)])
    if running := [each for each in answer.searches if each.state is SearchState.RUNNING]:
        verb = "Reading" if running[-1].is_fetch else "Searching"
        return f"{verb}: {running[-1].query}" if running[-1].query else f"{verb}…"
    if not turn.blocks:
        return "Asking Claude…"
    writing = turn.blocks[-1].get("type") == "text"
    return " · ".join(
        [*parts, "Writing…" if writing else "Thinking…" if is_thinking(turn.blocks[-1]) else "Working…"]
    )


def sent_list(turn: Turn) -> Document:
    """Show the part of the question that its headline leaves out, just as it was sent."""
    rest = printable(turn.question.removeprefix(turn.headline)).strip()
    return (Paragraph((Text("Sent to Claude: ", bold=True), Text(rest))),) if rest else ()


def search_list(answer: Answer) -> Document:
    items = tuple(
        (Paragraph((Text(search.query or "…", bold=True), Text(f" · {search.outcome()}"))),)
        for search in answer.searches
    )
    return (Listing(items),) if items else ()


def _duration(turn: Turn) -> list[str]:
    # An interrupted turn may have been marked as such days later.
    if turn.ended_at is None or turn.status is Status.INTERRUPTED:
        return []
    minutes, seconds = divmod(max(1, round((turn.ended_at - turn.asked_at).total_seconds())), 60)
    return [f"{minutes} min {seconds} s" if minutes else f"{seconds} s"]
