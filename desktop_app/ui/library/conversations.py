"""Conversations as entries of the library."""

from collections.abc import Callable, Collection
from typing import TYPE_CHECKING

from desktop_app.model.conversation import CONVERSATION, Hit
from desktop_app.research.conversation_store import ConversationStore
from desktop_app.research.maintenance import Maintenance
from desktop_app.ui.controllers.export import ExportController
from desktop_app.ui.library.kinds import Deletion, EntryKind
from desktop_app.ui.window.main_window import MainWindow
from desktop_app.ui.window.navigation import Navigator

if TYPE_CHECKING:
    from desktop_app.formats.export import Part
    from desktop_app.research.memos.memos import Memos


def conversation_kind(
    window: MainWindow,
    navigator: Navigator,
    store: ConversationStore,
    maintenance: Maintenance,
    export_controller: ExportController,
    memos: "Callable[[], Memos]",
) -> EntryKind:
    async def part(conversation_id: str) -> "Part":
        from desktop_app.research.sharing.sharing import whole

        return whole(await store.open(conversation_id))

    async def what_stays(conversation_ids: Collection[str]) -> str:
        from desktop_app.model.memos.memo import still_held

        holding = await memos().drawing_on(conversation_ids)
        return still_held(holding) if holding else ""

    async def open_hit(hit: Hit) -> None:
        if not await navigator.open(hit.summary.id):
            return
        conversation = navigator.conversation
        if (turn := conversation.turns.get(hit.turn_id or "")) is None:
            return
        if all(each is not turn for each in conversation.branch()):
            await store.switch_to(conversation, turn)
        navigator.transcript.reveal(turn, words="" if hit.source else hit.match)
        if hit.source and hit.copy:
            window.set_panel_wanted(True)
            navigator.panel.show_copy(hit.source.title, hit.copy.final_url, hit.copy, hit.match)

    return EntryKind(
        CONVERSATION,
        "message-square",
        navigator.open,
        rename=store.rename,
        move=store.move,
        pin=store.pin,
        export=export_controller.export_conversation,
        part=part,
        delete=Deletion(maintenance.hide, maintenance.unhide, maintenance.erase, what_stays),
        open_hit=open_hit,
    )
