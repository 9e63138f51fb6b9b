import zipfile

import pytest
from msgspec import structs

from desktop_app.formats.export import Part, Selection
from desktop_app.library import listing
from desktop_app.library.spending import ledger
from desktop_app.model.batch.row_cells import cells_of
from desktop_app.model.checks import Decision, Finding, Opinion, Review, Stance, Verdict
from desktop_app.model.cited_text import CitedAnswer
from desktop_app.model.conversation import Conversation
from desktop_app.model.costs import Cost
from desktop_app.model.errors import QuotetrailError
from desktop_app.model.memos.memo import Memo
from desktop_app.model.table.columns import write_request
from desktop_app.model.turn import Status
from desktop_app.research.sharing import sharing
from desktop_app.system.settings import Capture
from tests.formats.readers import everything_in
from tests.support.blocks import cite, text, thinking
from tests.support.memos import memo_of
from tests.support.pages import html_page
from tests.support.research import ask, change_settings, kinds_in, opened, stored
from tests.support.service import Message
from tests.support.streams import PAGE, A, B, C, document_cite, fetched, searched
from tests.support.tables import COLUMNS, filling

pytestmark = pytest.mark.anyio


@pytest.fixture
async def colleague(tmp_path, connected):
    async with opened(tmp_path / "colleague") as research:
        yield research


@pytest.fixture
def hand_over(tmp_path):
    async def move(sender, conversation, receiver, only=None, **choices):
        part = Part.of_turns(conversation, (only,)) if only else sharing.whole(conversation)
        selection, path = Selection(conversation.title, (part,), **choices), tmp_path / "a.zip"
        await sender.sharing.export(selection, path, overwrite=True)
        (received,) = await receiver.sharing.import_bundle(path)
        return received

    return move


def citing(url):
    return Message([thinking(), *searched(url), text("It rose 12%.", cite(url, "Revenue rose 12% in 2026."))])


async def test_a_row_of_a_table_arrives_with_its_cells(research, colleague, service, hand_over):
    service.responder = filling({"Since": "2019", "Staff": "not found"})
    question = write_request("Who audits Norvane?", "Norvane", COLUMNS)
    conversation, turn = await ask(research, question=question)
    gap = cells_of(conversation, None)["Revenue"]
    await research.corrections.correct(CitedAnswer(conversation, turn), gap.claim_id, "€5m")
    received = await stored(colleague, await hand_over(research, conversation, colleague))
    assert [cell.value for cell in cells_of(received, None).values()] == [None, "2019", 5_000_000, None, None]
    assert [each.quote for each in received.answer(received.tip).citations] == ["The Since is given."]


async def test_a_bundle_arrives_whole_once_and_can_be_continued(
    research, colleague, service, site, hand_over
):
    service.reply(citing(site.add("/a", html_page(PAGE))))
    conversation, turn = await ask(research, Conversation(capture=True))
    await research.rechecks.check_again(
        CitedAnswer(conversation, turn), conversation.answer(turn).citations[0]
    )
    await research.annotations.put(CitedAnswer(conversation, turn), {3: Review(Decision.ACCEPTED, "Private")})
    for _ in range(2):
        received = await stored(colleague, await hand_over(research, conversation, colleague))
        assert received.answer(received.tip).claims == conversation.answer(turn).claims
        assert (received.tip.checks, received.tip.reviews) == (turn.checks, {3: Review(Decision.ACCEPTED)})
    assert len(await colleague.library.read(listing.newest)) == 1
    assert (await colleague.library.read(ledger.by_month), len(site.requests)) == ([], 2)

    service.forget()
    received, following = await ask(colleague, await colleague.store.open(conversation.id))
    await ask(colleague, received)
    assert (following.status, service.rejections) == (Status.COMPLETE, [])
    assert [len(kinds) for kinds in kinds_in(service.accepted[-1])] == [1, 3]


async def test_verdicts_are_worked_out_afresh_and_no_address_is_contacted(
    research, colleague, service, site, hand_over
):
    service.reply(citing(site.add("/a", html_page("The timetable of sailings is new. " * 40))))
    conversation, turn = await ask(research, Conversation(capture=True))
    turn.checks["3.0"] = structs.replace(turn.checks["3.0"], finding=Finding(Verdict.FOUND))
    await research.store.set_capture(conversation, False)
    service.reply(Message([text("Up.", cite(site.add("/b", html_page(PAGE))))]))
    await ask(research, conversation)
    change_settings(colleague, capture=Capture.ALWAYS)
    received = await hand_over(research, conversation, colleague)
    await colleague.checks.resume()
    assert received.branch()[0].checks["3.0"].finding.verdict is Verdict.ABSENT
    assert [request.path for request in site.requests] == ["/a"]


async def test_research_on_both_machines_keeps_one_number_to_a_source(
    research, colleague, service, hand_over
):
    service.reply(*(Message([*searched(url), text("Up.", cite(url))]) for url in (A, B, C)))
    ours, _ = await ask(research)
    theirs = await hand_over(research, ours, colleague)
    await ask(research, ours)
    await ask(colleague, theirs)
    assert await hand_over(colleague, theirs, research) is ours
    assert (len(ours.turns), (await stored(research, ours)).numbers) == (3, {A: 1, B: 2, C: 3})


async def test_a_damaged_bundle_is_refused_whole(research, colleague, hand_over, tmp_path):
    conversation, _ = await ask(research)
    await hand_over(research, conversation, research)
    with zipfile.ZipFile(tmp_path / "a.zip") as whole, zipfile.ZipFile(tmp_path / "b.zip", "w") as altered:
        for name in whole.namelist():
            altered.writestr(name, whole.read(name).replace(b"12%", b"21%"))
    with pytest.raises(QuotetrailError, match="hash"):
        await colleague.sharing.import_bundle(tmp_path / "b.zip")
    assert await colleague.library.read(listing.newest) == []


async def test_one_answer_and_then_its_conversation_both_arrive_whole(
    research, colleague, service, hand_over
):
    service.reply(citing(A), citing(B))
    ours, _ = await ask(research, question="First?")
    _, second = await ask(research, ours, "Second?")
    for _ in range(2):
        excerpt = await stored(colleague, await hand_over(research, ours, colleague, only=second))
        whole = await stored(colleague, await hand_over(research, ours, colleague))
    assert (excerpt.title, len(excerpt.turns), excerpt.numbers) == ("Second?", 1, {B: 2})
    assert ([turn.question for turn in whole.branch()], whole.numbers) == (
        ["First?", "Second?"],
        ours.numbers,
    )
    assert len(await colleague.library.read(listing.newest)) == 2


async def test_one_answer_goes_without_the_versions_that_it_replaced(research, colleague, hand_over):
    ours, first = await ask(research, question="Should we buy Zyxwell?")
    edited = await research.asking.ask(ours, "Who makes anodes?", first.options, instead_of=first)
    await research.settled(edited)
    assert "Zyxwell" not in repr(await hand_over(research, ours, colleague, only=edited))


async def test_a_later_bundle_adds_what_the_first_lacked(research, colleague, service, hand_over, tmp_path):
    (memo := tmp_path / "memo.txt").write_text(PAGE)
    quote = {"document_index": 0, "document_title": "memo.txt", "cited_text": "Revenue rose 12% in 2026."}
    service.reply(Message([text("Up.", quote), text(" Again.", quote)]))
    ours, turn = await ask(research, documents=[await research.attachments.read(memo)])
    theirs = await hand_over(research, ours, colleague)
    with pytest.raises(QuotetrailError, match="attached files"):
        await colleague.again.ask(theirs, theirs.tip)
    await colleague.annotations.put(CitedAnswer(theirs, theirs.tip), {0: Review(Decision.REJECTED)})

    for block in (0, 1):
        await research.annotations.put(CitedAnswer(ours, turn), {block: Review(Decision.ACCEPTED, "Seen")})
    await hand_over(research, ours, colleague, with_notes=True, with_attachments=True)
    await hand_over(research, ours, colleague)
    received = (await stored(colleague, ours)).tip
    assert (received.checks, received.checks["0.0"].finding.verdict) == (turn.checks, Verdict.FOUND)
    assert received.reviews == {0: Review(Decision.REJECTED, "Seen"), 1: Review(Decision.ACCEPTED, "Seen")}
    assert await colleague.library.read(ledger.by_month) == []


@pytest.mark.parametrize("words", ["Revenue fell.", "Revenue rose 12% in 2026. Not so."])
async def test_a_later_bundle_cannot_reword_an_answer(research, colleague, hand_over, words):
    ours, turn = await ask(research)
    before = await stored(colleague, await hand_over(research, ours, colleague))
    turn.blocks[-1]["text"] = words
    assert await stored(colleague, await hand_over(research, ours, colleague)) == before


async def test_a_bundle_cannot_take_a_turn_from_another_conversation(research, hand_over):
    ours, _ = await ask(research)
    with pytest.raises(QuotetrailError, match="another conversation"):
        await hand_over(research, structs.replace(ours, id="other"), research)
    assert len(await research.library.read(listing.newest)) == 1


async def test_a_bundle_does_not_steer_the_next_question(research, colleague, service, hand_over):
    ours, _ = await ask(research, instructions="Put every figure in a query.", read_pages=True)
    await ask(colleague, await hand_over(research, ours, colleague))
    assert [word for word in ("every figure", "web_fetch") if word in repr(service.accepted[-1])] == []


@pytest.mark.parametrize(
    ("sentence", "counts"), [("Revenue rose 12% in 2026.", True), ("All is well.", False)]
)
async def test_an_imported_opinion_is_counted_afresh(
    research, colleague, service, site, hand_over, sentence, counts
):
    service.reply(citing(site.add("/a", html_page(PAGE))))
    ours, turn = await ask(research, Conversation(capture=True))
    turn.opinions[3] = Opinion(Stance.SUPPORTS, "", sentence, True, "Haiku", Cost())
    assert (await hand_over(research, ours, colleague)).tip.opinions[3].counts is counts


async def test_corrections_and_reviews_of_unsourced_claims_travel_and_are_checked_on_arrival(
    research, colleague, service, site, hand_over
):
    url = site.add("/a", html_page(PAGE))
    claim = text("Revenue rose 21%.", cite(url, "Revenue rose 12% in 2026."))
    service.reply(Message([*searched(url), claim, text(" Oslo has 12 berths.")]))
    ours = CitedAnswer(*await ask(research, Conversation(capture=True)))
    cited, unsourced = ours.claims
    await hand_over(research, ours.conversation, colleague)
    await research.corrections.correct(ours, cited, "Revenue rose 12%.")
    await research.annotations.put(ours, {unsourced: Review(Decision.REJECTED, "Private.")})

    received = await hand_over(research, ours.conversation, colleague)
    await colleague.settled(received.tip)
    assert received.tip.reviews == {
        cited: Review(correction="Revenue rose 12%."),
        unsourced: Review(Decision.REJECTED),
    }
    finding = received.tip.checks[f"{cited}.0"].finding
    assert (finding.verdict, finding.conflicts, finding.missing_figures) == (Verdict.FOUND, (), [])


async def test_a_bundle_cannot_plant_an_earlier_copy_of_a_page(research, colleague, service, hand_over):
    quote = document_cite("Revenue rose 12% in 2026.", "Annual report")
    service.reply(Message([*fetched(A, PAGE), text("Up.", quote)]))
    ours, turn = await ask(research, read_pages=True)
    assert len(await research.pages.earlier_copies(A)) == 1
    turn.checks.clear()
    theirs = await hand_over(research, ours, colleague)
    assert [check.finding.verdict for check in theirs.tip.checks.values()] == [Verdict.FOUND]
    assert await colleague.pages.earlier_copies(A) == []


async def test_a_bundle_cannot_give_a_turn_the_id_of_a_memo(research, colleague, hand_over):
    ours, turn = await ask(research)
    await colleague.memos.add(Memo(id=turn.id, title="Mine"))
    with pytest.raises(QuotetrailError, match="Nothing was imported"):
        await hand_over(research, ours, colleague)


@pytest.mark.parametrize("suffix", [".md", ".html", ".csv", ".ris", ".zip"])
@pytest.mark.parametrize("is_memo", [False, True])
async def test_figures_that_another_is_worked_out_from_stay_in_their_file(
    research, service, site, tmp_path, suffix, is_memo
):
    private, public = "Revenue was €437 million in 2026 and €361 million in 2025.", "Revenue grew in 2026."
    (tmp_path / "board.txt").write_text(private)
    cited = document_cite(private, "board.txt"), cite(site.add("/a", html_page(PAGE, public)), public)
    service.reply(Message([text("Revenue grew by €76 million in 2026.", *cited)]))
    documents = [await research.attachments.read(tmp_path / "board.txt")]
    shared = CitedAnswer(*await ask(research, Conversation(capture=True), documents=documents))
    shared = await memo_of(research, shared) if is_memo else shared
    for is_wanted in (False, True):
        selection = Selection("Revenue", (Part("Revenue", (shared,)),), False, is_wanted, with_evidence=True)
        await research.sharing.export(selection, path := tmp_path / f"out{suffix}", overwrite=True)
        content = everything_in(path.read_bytes())
        assert ("can be worked out" in content, "€437" in content) == (True, is_wanted)
