"""Replays earlier turns as the service wants them back. The record itself is never changed.

The service refuses a history with loose ends, and binds each thinking block to everything before it.
So a turn is tidied once, when it ends, and what was left out of one request stays out of the next.

The cache is read at most 20 blocks back from a mark, and citations cut an answer into more than that. So
besides the request's own mark at its end, there are three: on the last document, which other questions may
share, on the previous question, and on the last tool result of its answer, up to which the service cached it.
"""

import base64
from collections.abc import Callable, Mapping, Sequence

from desktop_app.model.blocks import (
    Block,
    count_at,
    is_thinking,
    is_tool_result,
    is_tool_use,
    object_at,
    objects_at,
    text_at,
)
from desktop_app.model.conversation import Conversation
from desktop_app.model.pages.page import PDF_TYPE, PageFile
from desktop_app.model.passages import Passage
from desktop_app.model.quotes import display_quote
from desktop_app.model.turn import Setup, Turn, is_in_history

Files = Mapping[str, PageFile]
"""Maps each hash to an attachment of the branch."""
_CACHED = {"type": "ephemeral"}


def tidy(blocks: Sequence[Block]) -> list[int]:
    """Return the positions of the blocks that can be sent back, wherever the response was cut."""
    uses = {text_at(block, "id"): block for block in blocks if is_tool_use(block)}
    paired = {text_at(block, "tool_use_id") for block in blocks if is_tool_result(block)} & uses.keys()

    def is_whole(block: Block) -> bool:
        if is_tool_use(block) or is_tool_result(block):
            use_id = text_at(block, "id" if is_tool_use(block) else "tool_use_id")
            caller = text_at(object_at(uses.get(use_id, {}), "caller"), "tool_id")
            return use_id in paired and (not caller or caller in paired)
        if block.get("type") == "thinking":
            return bool(text_at(block, "signature"))
        return bool(text_at(block, "type"))

    kept: list[int] = []
    has_gap = False  # Thinking that follows one is bound to what is left out.
    for position, block in enumerate(blocks):
        if not is_whole(block):
            has_gap = True
        elif not (is_empty_text(block) or (has_gap and is_thinking(block))):
            kept.append(position)
    while kept and is_thinking(blocks[kept[-1]]):
        kept.pop()
    has_substance = any(not is_thinking(blocks[each]) and not _is_blank(blocks[each]) for each in kept)
    return kept if has_substance else []


def is_empty_text(block: Block) -> bool:
    return block.get("type") == "text" and not text_at(block, "text")


def messages_for(
    conversation: Conversation, turn: Turn, setup: Setup, files: Files, *, queued: bool = False
) -> list[Block]:
    """Return the history, the question, and whatever `turn` holds already if it was paused.

    A `queued` request may wait long for its turn, so its documents are cached for an hour.
    """
    messages = _Messages(files)
    for position, earlier in enumerate(conversation.before(turn)):
        if not is_in_history(earlier):
            continue
        messages.add_question(earlier, earlier.setup.preamble if earlier.setup else "")
        if position < setup.flat_before:
            messages.add_answer([{"type": "text", "text": _flattened(conversation, earlier)}])
        else:
            blocks = [earlier.blocks[each] for each in earlier.replayed or ()]
            with_thinking = position >= setup.thinking_from
            messages.add_answer([block for block in blocks if with_thinking or not is_thinking(block)])
    messages.mark_last_turn()
    messages.add_question(turn, setup.preamble)
    messages.mark_last_document(_CACHED | {"ttl": "1h"} if queued else _CACHED)
    messages.add_answer([block for block in turn.blocks if not is_empty_text(block)])
    return messages.listed


class _Messages:
    """Builds the messages. It tracks the results and documents so far, as only those may be cited."""

    def __init__(self, files: Files) -> None:
        self.listed: list[Block] = []
        self._files = files
        self._addresses: set[str] = set()
        self._documents = 0
        self._passages: list[str] = []

    def add_question(self, turn: Turn, preamble: str) -> None:
        documents = []
        for attachment in turn.attachments:
            file = self._files.get(attachment.copy.sha256)
            if file:  # A bundle may have come without it.
                documents.append(document_block(attachment.name, file))
        self._documents += len(documents)
        passages = [passage for passage in turn.passages if passage.sentences]  # A bundle leaves them out.
        self._passages += [passage.source.key for passage in passages]
        documents += map(passage_block, passages)
        texts = [{"type": "text", "text": text} for text in (preamble, turn.question) if text.strip()]
        self.listed.append({"role": "user", "content": documents + texts})

    def add_answer(self, blocks: list[Block]) -> None:
        if not all(map(_is_blank, blocks)):
            self.listed.append({"role": "assistant", "content": [self._sendable(block) for block in blocks]})

    def mark_last_turn(self) -> None:
        questions = [at for at, message in enumerate(self.listed) if message["role"] == "user"]
        if questions:
            question, *answer = self.listed[questions[-1] :]
            _mark_last([question], lambda block: True, _CACHED)
            _mark_last(answer, is_tool_result, _CACHED)

    def mark_last_document(self, control: Block) -> None:
        _mark_last(self.listed, lambda block: block.get("type") in ("document", "search_result"), control)

    def _sendable(self, block: Block) -> Block:
        if is_tool_result(block):
            self._addresses.update(text_at(result, "url") for result in objects_at(block, "content"))
            if object_at(block, "content").get("type") == "web_fetch_result":
                self._documents += 1
        citations = objects_at(block, "citations")
        if not citations:
            return block
        # Responses give document citations a `file_id`, which requests do not know.
        kept = [
            {k: v for k, v in each.items() if k != "file_id"} for each in citations if self._resolves(each)
        ]
        return {**block, "citations": kept or None}

    def _resolves(self, citation: Block) -> bool:
        if citation.get("type") == "search_result_location":
            return self._passages[count_at(citation, "search_result_index") :][:1] == [citation.get("source")]
        index = citation.get("document_index")
        if isinstance(index, int):
            return index < self._documents
        return "url" not in citation or text_at(citation, "url") in self._addresses


def _mark_last(messages: Sequence[Block], is_wanted: Callable[[Block], bool], control: Block) -> None:
    """Put a cache mark on a copy of the last such block, since the block itself is the record."""
    for message in reversed(messages):
        blocks = message["content"]
        for at in reversed(range(len(blocks))):
            if is_wanted(blocks[at]):
                blocks[at] = {**blocks[at], "cache_control": control}
                return


def _is_blank(block: Block) -> bool:
    return block.get("type") == "text" and not text_at(block, "text").strip()


def document_block(name: str, file: PageFile) -> Block:
    if file.content_type == PDF_TYPE:
        source = {"type": "base64", "media_type": PDF_TYPE, "data": base64.b64encode(file.body).decode()}
    else:
        source = {"type": "text", "media_type": "text/plain", "data": file.body.decode(errors="replace")}
    return {"type": "document", "source": source, "title": name, "citations": {"enabled": True}}


def passage_block(passage: Passage) -> Block:
    """Make each sentence a text block, since a citation quotes whole blocks."""
    return {
        "type": "search_result",
        "source": passage.source.key,
        "title": passage.source.title or passage.source.site,
        "content": [{"type": "text", "text": sentence} for sentence in passage.sentences],
        "citations": {"enabled": True},
    }


def _flattened(conversation: Conversation, turn: Turn) -> str:
    answer = conversation.answer(turn)
    sources = dict.fromkeys(
        f"- {cited.source.title} ({cited.source.url or cited.source.site}): “{display_quote(cited.quote)}”"
        for cited in answer.citations
    )
    if not sources:
        return answer.markdown
    return "\n".join([answer.markdown, "\nSources:", *sources])
