"""Making a bundle, with nothing in it that the user did not choose."""

import hashlib
from collections.abc import Callable

import msgspec
from msgspec import structs

from desktop_app.formats import privacy
from desktop_app.formats.archives import zipped
from desktop_app.formats.bundle import layout
from desktop_app.formats.bundle.portable import portable_turn
from desktop_app.formats.bundle.shared_memo import shared_memo
from desktop_app.formats.selection import Part, Selection
from desktop_app.model.answer import Answer
from desktop_app.model.blocks import objects_at
from desktop_app.model.checks import Copy, Origin, Review
from desktop_app.model.claims import ClaimHolder
from desktop_app.model.conversation import Conversation
from desktop_app.model.errors import InvalidInput, QuotetrailError
from desktop_app.model.memos.memo import CitedMemo
from desktop_app.model.pages.page import PageFile
from desktop_app.model.passages import Passage
from desktop_app.model.turn import Turn, title_from


def write_bundle(selection: Selection, dossier: bytes, load_file: Callable[[str], PageFile | None]) -> bytes:
    """Pack the selected conversations and memos with their dossier and their copies of pages."""
    texts = [text for part in selection.parts for text in part.texts]
    memos = [shared_memo(text, selection) for text in texts if isinstance(text, CitedMemo)]
    if len(memos) + sum(len(part.turns) for part in selection.parts) < len(texts):
        raise InvalidInput("A bundle holds only conversations and memos. Choose another format.")
    conversations = [
        _shared(part.conversation, part, selection) for part in selection.parts if part.conversation
    ]

    def goes_along(copy: Copy) -> bool:
        # Such a page can hold the user's account, and all that they paid to read. One that they supplied
        # for this very text goes, but they may not know that we reused one from elsewhere.
        is_withheld = copy.signed_in or (copy.is_private and copy.origin is Origin.LIBRARY)
        return (selection.with_attachments or not is_withheld) and load_file(copy.sha256) is not None

    files: dict[str, PageFile] = {}
    for turn in (turn for conversation in conversations for turn in conversation.turns.values()):
        _forget_lost_copies(turn, goes_along)
        copies = (turn if selection.with_attachments else structs.replace(turn, attachments=())).copies()
        files |= {layout.FILES + copy.sha256: file for copy in copies if (file := load_file(copy.sha256))}
    for memo in memos:
        _forget_lost_copies(memo, goes_along)
        copies = (memo if selection.with_attachments else structs.replace(memo, references={})).copies()
        files |= {layout.FILES + copy.sha256: file for copy in copies if (file := load_file(copy.sha256))}
    if memos:
        files[layout.MEMOS] = PageFile.of(msgspec.json.encode(memos), "application/json")
    version = layout.VERSION_WITH_MEMOS if memos else layout.VERSION
    members = {
        layout.CONVERSATIONS: PageFile.of(msgspec.json.encode(conversations), "application/json"),
        layout.DOSSIER: PageFile.of(dossier, "text/html; charset=utf-8"),
        **files,
    }
    entries = {
        name: layout.MemberRecord(file.sha256, len(file.body), file.content_type)
        for name, file in members.items()
    }
    manifest = msgspec.json.format(msgspec.json.encode(layout.Manifest(layout.FORMAT, version, entries)))
    return _pack({layout.MANIFEST: manifest} | {name: file.body for name, file in members.items()})


def _pack(members: dict[str, bytes]) -> bytes:
    limit = layout.exceeded_limit({name: len(body) for name, body in members.items()})
    if limit is None:
        body = zipped(members)
        if len(body) <= layout.MOST_BYTES:
            return body
        limit = f"{layout.MOST_BYTES // 1_000_000} MB"
    raise QuotetrailError(
        f"This bundle would pass the limit of {limit}. Export fewer conversations at a time."
    )


def _shared(original: Conversation, part: Part, selection: Selection) -> Conversation:
    is_whole = part.is_whole or len(part.turns) == len(original.turns)
    shared = Conversation(id=original.id, title=part.title, created_at=original.created_at)
    if not is_whole:
        shared.id, shared.title = (
            _excerpt_id(*part.turns, of="conversation"),
            title_from(part.turns[0].headline),
        )
    has_attachments = any(turn.has_files for turn in original.turns.values())
    has_passages = any(turn.passages for turn in original.turns.values())
    cited: set[str] = set()
    for turn in list(original.turns.values()) if is_whole and selection.with_branches else part.turns:
        answer, copy = original.answer(turn), portable_turn(turn)
        cited.update(citation.source.key for citation in answer.block_citations)
        if has_passages:  # Only the sources that it cites are named, and none of their text goes.
            sources = dict.fromkeys(each.source for each in answer.citations if not each.source.fetched)
            copy.passages = tuple(Passage(source, ()) for source in sources)
        keys = {citation.key for citation in answer.citations}
        copy.checks = {key: check for key, check in turn.checks.items() if key in keys}
        copy.opinions = {at: opinion for at, opinion in turn.opinions.items() if at in answer.claims}
        if not is_whole:
            copy.id, copy.parent_id = _excerpt_id(turn, of="turn"), shared.tip_id
            _stand_alone(copy, answer)
        if not selection.with_notes:
            copy.reviews = {
                at: Review(each.decision, correction=each.correction)
                for at, each in turn.reviews.items()
                if each.decision or each.correction
            }
        if has_attachments and not selection.with_attachments:
            _withhold_attachments(copy, answer)
        shared.add(copy)
    shared.tip_id = part.turns[-1].id if is_whole else shared.tip_id
    shared.numbers = {key: number for key, number in original.numbers.items() if key in cited}
    return shared


def _excerpt_id(*turns: Turn, of: str) -> str:
    """Return an id for an excerpt.

    An excerpt is never merged with its conversation, and is the same one each time it is exported.
    """
    return hashlib.sha256(" ".join([of, *(turn.id for turn in turns)]).encode()).hexdigest()[:12]


def _stand_alone(turn: Turn, answer: Answer) -> None:
    """Make a turn readable without the earlier ones.

    A document is cited by its position, which means nothing without the earlier turns.
    """
    for citation in answer.block_citations:
        source, cited = (
            citation.source,
            objects_at(turn.blocks[citation.claim_id], "citations")[citation.position],
        )
        if source.fetched is not None:
            cited |= {"url": source.url, "title": source.title}
        elif source.attachment and "document_index" in cited:
            if source.attachment not in turn.attachments:
                turn.attachments += (source.attachment,)
            cited["document_index"] = turn.attachments.index(source.attachment)


def _withhold_attachments(turn: Turn, answer: Answer) -> None:
    """Leave out the attached files. They are still named, so that markers keep their numbers."""
    for claim in answer.claims.values():
        privacy.withhold_findings(turn, claim)
    # What is kept is listed, because a refused turn has citations that its answer does not show.
    public = {
        (each.claim_id, each.position)
        for each in answer.block_citations
        if not privacy.cites_attachment(each)
    }
    for index, block in enumerate(turn.blocks):
        if block.get("type") == "thinking":  # Claude quotes the files to itself.
            block["thinking"] = ""
        for position, cited in enumerate(objects_at(block, "citations")):
            if (index, position) not in public:
                cited["cited_text"] = ""


def _forget_lost_copies(holder: ClaimHolder, is_held: Callable[[Copy], bool]) -> None:
    """Remove each mention of a page copy that the bundle lacks."""
    holder.saved_pages = {url: copy for url, copy in holder.saved_pages.items() if is_held(copy)}
    checks = {key: check for key, check in holder.checks.items() if not check.copy or is_held(check.copy)}
    for key, check in checks.items():
        if check.recheck and check.recheck.copy and not is_held(check.recheck.copy):
            checks[key] = structs.replace(check, recheck=None)
        if check.picture and not is_held(check.picture):
            checks[key] = structs.replace(checks[key], picture=None)
    holder.checks = checks
