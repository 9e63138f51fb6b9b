"""Asking a saved question afresh, in a conversation of its own, and saying what changed."""

from collections.abc import Sequence

from msgspec import structs

from desktop_app.library import conversations, copies
from desktop_app.library.database import Database
from desktop_app.model.comparison import Comparison, compare
from desktop_app.model.conversation import Conversation
from desktop_app.model.errors import InvalidInput
from desktop_app.model.ids import new_id
from desktop_app.model.options import Options
from desktop_app.model.turn import Turn, is_in_history, title_from
from desktop_app.research.attachments import AttachedFile, attached_files_of
from desktop_app.research.research import Research
from desktop_app.system.threads import in_thread

_CONTEXT_NOTE = "Copied from the original conversation, as context. It is deleted with the original."


async def ask_again(
    research: Research,
    conversation: Conversation,
    turn: Turn,
    options: Options | None = None,
    documents: Sequence[AttachedFile] | None = None,
) -> tuple[Conversation, Turn]:
    """Returns once the question is saved. Options and documents are the turn's own by default."""
    options = options or turn.options
    options.check()
    await research.connection.client()
    if documents is None:
        documents = await attached_files_of(research.library, [turn])
        if len(documents) < len(turn.attachments):
            raise InvalidInput("This question had attached files, and its bundle came without them.")
    again = Conversation(
        title=title_from(f"Again: {turn.question}"),
        folder_id=conversation.folder_id,
        capture=conversation.capture,
        again_of=(conversation.id, turn.id),
    )
    for earlier in filter(is_in_history, conversation.before(turn)):
        again.add(_as_context(earlier, conversation.id, again.tip_id))
    if again.turns:
        await research.library.write(_save_context, again, research.library.owner.id)
    asked = await research.asking.ask(again, turn.question, options, documents)
    research.rechecking.start(again, asked)
    return again, asked


async def comparison_of(old: tuple[Conversation, Turn], new: tuple[Conversation, Turn]) -> Comparison:
    return await in_thread(compare, old[1], old[0].answer(old[1]), new[1], new[0].answer(new[1]))


def _as_context(turn: Turn, original_id: str, parent_id: str | None) -> Turn:
    """With no setup it is sent as plain text, so Claude has no old search results to cite, and looks anew."""
    return structs.replace(
        turn,
        id=new_id(),
        parent_id=parent_id,
        copied_from=(*turn.copied_from, original_id),
        setup=None,
        charges=[],
        notes=[_CONTEXT_NOTE],
        checks=dict(turn.checks),
        reviews={},
        opinions={},
        saved_pages={},
    )


def _save_context(db: Database, conversation: Conversation, owner: str) -> None:
    files = copies.load_files(db, (copy for turn in conversation.turns.values() for copy in turn.copies()))
    for turn_id in conversations.add_whole(db, conversation, files, owner):
        conversations.set_checker(db, turn_id, None)
