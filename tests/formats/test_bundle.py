import contextlib
import hashlib
import json
import random

import pytest
from msgspec import structs

from desktop_app.formats.archives import zipped
from desktop_app.formats.bundle import layout, read_bundle
from desktop_app.formats.export import Part, Selection, render
from desktop_app.model.checks import NOT_CHECKED, Origin, Reason
from desktop_app.model.errors import QuotetrailError
from desktop_app.model.problems import Problem
from desktop_app.model.turn import Status, Turn
from tests.formats.readers import everything_in, members
from tests.formats.samples import (
    FILES,
    MEMO,
    PAGE,
    REPORT,
    conversation_from,
    exported,
    harbour,
    harbour_turn,
    memo_turn,
    whole,
)
from tests.support.blocks import cite, conversation_of, text


def bundle_of(conversation, **choices):
    return exported(".zip", whole(conversation, **choices))


def last_answer_of(conversation, **choices):
    return exported(
        ".zip", Selection("One answer", (Part.of_turns(conversation, (conversation.tip,)),), **choices)
    )


def edited(change):
    """A bundle whose conversation was changed, with a manifest made to match."""
    parts = members(bundle_of(harbour()))
    (conversation,) = json.loads(parts[layout.CONVERSATIONS])
    change(conversation, next(iter(conversation["turns"].values())))
    body = parts[layout.CONVERSATIONS] = json.dumps([conversation]).encode()
    manifest = json.loads(parts[layout.MANIFEST])
    manifest["members"][layout.CONVERSATIONS] = {
        "sha256": hashlib.sha256(body).hexdigest(),
        "size": len(body),
    }
    return zipped(parts | {layout.MANIFEST: json.dumps(manifest)})


def test_a_conversation_comes_back_with_its_branches_numbers_reviews_and_copies():
    original = conversation_from(harbour_turn, memo_turn)
    first, second = original.branch()
    retry = Turn(parent_id=first.id, question="Again?", blocks=[text("Yes.", cite("https://new.example"))])
    original.add(retry)
    original.answer(retry)
    original.tip_id = second.id

    bundle = read_bundle(bundle_of(original, with_notes=True, with_attachments=True, with_branches=True))

    (imported,) = bundle.conversations
    assert (imported.id, imported.tip_id, imported.numbers) == (original.id, second.id, original.numbers)
    assert bundle.files == FILES
    for turn, again in zip(original.turns.values(), imported.turns.values(), strict=True):
        assert (again.id, again.parent_id, again.reviews) == (turn.id, turn.parent_id, turn.reviews)
        assert again.copies() == turn.copies()
        assert imported.answer(again) == original.answer(turn)
        assert (again.setup, again.replayed) == (None, None)
    assert imported.turns[retry.id].status is Status.INTERRUPTED


def test_a_question_that_was_edited_away_stays_behind_with_its_title_and_sources():
    conversation = conversation_of([text("Yes.", cite("https://takeover.example"))], title="Takeover?")
    conversation.tip.question = "Takeover?"
    conversation.answer(conversation.tip)
    conversation.add(Turn(question="Outlook?", blocks=[text("Fair.", cite("https://new.example"))]))
    part = Part.of_turns(conversation, conversation.branch(), is_whole=True)

    bundle = exported(".zip", Selection(part.title, (part,)))

    assert b"takeover" not in b"".join(members(bundle).values()).lower()
    (imported,) = read_bundle(bundle).conversations
    assert (imported.id, imported.title, len(imported.turns)) == (conversation.id, "Outlook?", 1)


def test_exporting_changes_nothing_in_the_conversation():
    conversation = conversation_from(harbour_turn, memo_turn)
    before = repr(conversation)
    bundle_of(conversation)
    last_answer_of(conversation)
    assert repr(conversation) == before


def test_redacted_thinking_and_errors_stay_behind():
    conversation = conversation_of(
        [{"type": "redacted_thinking", "data": "opaque"}, text("A.", cite(REPORT))]
    )
    conversation.tip.end(Status.INTERRUPTED, Problem("Lost gateway.example.", request_id="req_1"))
    body = bundle_of(conversation)
    assert not [word for word in ("opaque", "gateway", "req_1") if word in everything_in(body)]
    (imported,) = read_bundle(body).conversations
    assert list(imported.answer(imported.tip).claims) == [1]


def test_an_attachment_that_is_left_out_keeps_its_marker():
    bundle = read_bundle(bundle_of(conversation_from(harbour_turn, memo_turn)))
    (imported,) = bundle.conversations
    (citation,) = imported.answer(imported.tip).citations
    assert (citation.number, citation.source.title, citation.quote) == (4, "memo.txt", "")
    assert list(bundle.files) == [PAGE.sha256]


def test_one_answer_keeps_its_numbers_and_documents_and_nothing_of_the_others():
    fetch = {"type": "web_fetch_result", "url": "https://read.example", "content": {"title": "Read whole"}}
    conversation = conversation_from(harbour_turn, memo_turn)
    conversation.tip.blocks.append({"type": "web_fetch_tool_result", "tool_use_id": "f", "content": fetch})
    blocks = [
        text("Fetched.", {"document_index": 1, "document_title": "Read whole", "cited_text": "Words."}),
        text(" Attached.", {"document_index": 0, "document_title": "memo.txt", "cited_text": "Board memo."}),
    ]
    conversation.add(Turn(parent_id=conversation.tip_id, question="And?", blocks=blocks))

    body = last_answer_of(conversation, with_attachments=True)

    assert "harbour" not in everything_in(body)
    bundle = read_bundle(body)
    (imported,) = bundle.conversations
    cited = [(each.number, each.source.key) for each in imported.answer(imported.tip).citations]
    assert cited == [(5, "https://read.example"), (4, f"file:{MEMO.sha256}")]
    assert list(bundle.files) == [MEMO.sha256]


def test_a_copy_that_the_library_lost_is_not_named():
    bundle = read_bundle(render(".zip", whole(harbour()), load_file=lambda sha256: None))
    assert (bundle.files, bundle.conversations[0].tip.copies()) == ({}, [])


def test_findings_and_settings_in_a_bundle_are_not_believed():
    def forge(conversation, turn):
        conversation |= {"capture": True, "folder_id": "theirs"}
        turn["checks"]["10.0"] = {"finding": {"verdict": "found", "passage": "Made up."}}
        turn["blocks"][0]["signature"] = "forged"

    (imported,) = read_bundle(edited(forge)).conversations
    checks = imported.tip.checks
    assert (imported.capture, imported.project_id) == (None, None)
    assert checks["10.0"] == NOT_CHECKED
    assert (checks["6.0"].finding, checks["6.0"].copy.sha256) == (NOT_CHECKED.finding, PAGE.sha256)
    assert checks["12.0"].finding.reason is Reason.BLOCKED
    assert "signature" not in imported.tip.blocks[0]


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda conversation, turn: conversation.update(id="../up"), "an id is not valid"),
        (lambda conversation, turn: turn.update(id="other"), "filed under another id"),
        (lambda conversation, turn: turn.update(parent_id=turn["id"]), "not before it"),
        (lambda conversation, turn: conversation.update(tip_id="gone"), "no current turn"),
        (lambda conversation, turn: conversation["numbers"].update({REPORT: 2}), "used twice"),
        (lambda conversation, turn: conversation.update(numbers={}), "has no number"),
        (lambda conversation, turn: turn.update(asked_at="0001-01-01T00:00:00Z"), "a time is not valid"),
        (lambda conversation, turn: turn.update(asked_at="2027-01-01T00:00:00"), "a time is not valid"),
        (lambda conversation, turn: turn["options"].update(max_searches=2**63), "count or cost"),
        (lambda conversation, turn: turn["checks"]["6.0"]["copy"].update(sha256="0" * 64), "copy is missing"),
        (lambda conversation, turn: turn["checks"]["6.0"]["copy"].update(sha256="../x"), "hash is not valid"),
        (lambda conversation, turn: turn.update(blocks="none"), "cannot be read"),
    ],
)
def test_a_conversation_that_breaks_a_rule_is_refused(change, reason):
    with pytest.raises(QuotetrailError, match=reason):
        read_bundle(edited(change))


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        (layout.FILES + PAGE.sha256, b"Another page", "does not match its hash"),
        (layout.FILES + PAGE.sha256, None, "is missing"),
        (layout.DOSSIER, b"Another dossier", "does not match its hash"),
        (layout.MANIFEST, None, "not a Quotetrail bundle"),
        (layout.MANIFEST, b"{", "cannot be read"),
        (layout.MANIFEST, b'{"format": "\xff"}', "cannot be read"),
        (layout.MANIFEST, b'{"format": "quotetrail-bundle", "version": 3}', "Update Quotetrail"),
    ],
)
def test_a_bundle_with_a_bad_member_is_refused(name, content, reason):
    parts = members(bundle_of(harbour())) | {name: content}
    with pytest.raises(QuotetrailError, match=reason):
        read_bundle(zipped({name: body for name, body in parts.items() if body is not None}))


def test_damage_anywhere_is_refused_or_harmless():
    body = bundle_of(harbour())
    intact, chance = read_bundle(body), random.Random(1)
    # The zip file's own directory is at the end.
    for at in [*chance.sample(range(len(body)), 200), *range(len(body) - 330, len(body))]:
        for damaged in (body[:at], body[:at] + bytes([body[at] ^ 0xFF]) + body[at + 1 :]):
            with contextlib.suppress(QuotetrailError):
                assert read_bundle(damaged) == intact


def test_a_bundle_that_was_unpacked_and_zipped_again_is_read():
    body = bundle_of(harbour())
    again = {f"Harbour/{name}": content for name, content in members(body).items()}
    assert read_bundle(zipped(again | {"__MACOSX/._Harbour": b""})) == read_bundle(body)


@pytest.mark.parametrize("limit", ["MOST_BYTES", "MOST_INFLATED_BYTES", "MOST_JSON_BYTES", "MOST_MEMBERS"])
def test_a_bundle_past_a_limit_is_neither_read_nor_written(limit, monkeypatch):
    body = bundle_of(harbour())
    monkeypatch.setattr(layout, limit, 3)
    with pytest.raises(QuotetrailError, match="too large"):
        read_bundle(body)
    with pytest.raises(QuotetrailError, match="would pass the limit"):
        bundle_of(harbour())


@pytest.mark.parametrize("is_wanted", [False, True])
@pytest.mark.parametrize(
    "how", [{"signed_in": True}, {"origin": Origin.LIBRARY, "first_origin": Origin.SUPPLIED}]
)
def test_a_page_that_was_signed_in_for_or_supplied_elsewhere_goes_only_on_request(how, is_wanted):
    conversation = harbour()
    turn = conversation.tip
    for key, check in turn.checks.items():
        if check.copy and check.copy.sha256 == PAGE.sha256:
            turn.checks[key] = structs.replace(check, copy=structs.replace(check.copy, **how))
    bundle = read_bundle(bundle_of(conversation, with_attachments=is_wanted))
    assert (PAGE.sha256 in bundle.files) == is_wanted
