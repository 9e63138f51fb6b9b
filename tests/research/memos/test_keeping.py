"""A memo is backed up, bundled and resumed like everything else, and lets go of what is gone for good."""

import random
import zipfile

import pytest

from desktop_app.formats.export import Part, Selection
from desktop_app.library import conversations, memos
from desktop_app.model.checks import Decision, Review
from desktop_app.model.memos.memo import CitedMemo, Memo, Reference
from desktop_app.model.sources import Source
from desktop_app.model.standing import Standing, check_of, claim_standing, review_of
from desktop_app.text.markdown.outline import outline_text
from desktop_app.text.markdown.tree import Marker, Paragraph, Text
from tests.support.memos import REVENUE, STAFF, checked_answer, memo_of, retype, retyped
from tests.support.pages import html_page
from tests.support.research import files_holding, opened
from tests.support.waiting import until

pytestmark = pytest.mark.anyio


@pytest.fixture
async def text(research, service, site):
    return await memo_of(research, await checked_answer(research, service, site))


def standings(memo):
    return [claim_standing(memo, claim) for claim in CitedMemo(memo).cited_claims.values()]


async def version_texts(research, memo):
    return [
        outline_text(await research.memos.version_body(each)) for each in await research.memos.versions(memo)
    ]


async def bundled(research, text, path, **choices):
    selection = Selection(text.memo.title, (Part(text.memo.title, (text,)),), **choices)
    await research.sharing.export(selection, path, overwrite=True)
    with zipfile.ZipFile(path) as archive:
        return b"".join(map(archive.read, archive.namelist()))


async def test_an_edit_saves_itself(research, text):
    research.memos.edit(text.memo, retyped(text.written, "Oslo", "Bodø"))
    revision = text.memo.revision
    await until(lambda: text.memo.revision > revision)
    assert (await research.library.read(memos.load, text.id)).body == text.written


async def test_of_a_backups_text_and_ours_the_later_stands(research, text, tmp_path):
    await research.maintenance.back_up(tmp_path / "first.db")
    async with opened(tmp_path / "laptop") as laptop:
        assert (await laptop.maintenance.restore(tmp_path / "first.db")).memos == 1
        theirs = await laptop.memos.open(text.id)
        await retype(laptop, theirs, "8%", "9%")
        await research.annotations.put(text, {next(iter(text.claims)): Review(Decision.ACCEPTED)})
        await laptop.maintenance.back_up(tmp_path / "second.db")
    for backup in ("second.db", "first.db"):
        await research.maintenance.restore(tmp_path / backup)
        await research.memos.refresh()
        assert (text.written, standings(text.memo)) == (theirs.body, [Standing.DOUBTED, Standing.FOUND])
        assert [REVENUE in each for each in await version_texts(research, text.memo)] == [True]


async def test_a_bundle_brings_the_memo_checked_afresh_and_nothing_that_was_cut(
    research, site, text, tmp_path
):
    await research.annotations.put(
        text, {next(iter(text.claims)): Review(Decision.ACCEPTED, "a private doubt")}
    )
    research.memos.edit(text.memo, (text.written[0], text.written[2]))
    packed, downloads = await bundled(research, text, tmp_path / "memo.zip"), len(site.requests)
    assert b"private doubt" not in packed
    assert b"Bergen" not in packed
    async with opened(tmp_path / "colleague", capture=True) as colleague:
        (imported,) = await colleague.sharing.import_bundle(tmp_path / "memo.zip")
        memo = await colleague.memos.open(imported.id)
        assert (memo.body, standings(memo), memo.is_imported) == (text.written, [Standing.ACCEPTED], True)
        assert check_of(memo, CitedMemo(memo).citations[0]).finding.passage == REVENUE
        await retype(colleague, memo, "8%", "9%")
        await bundled(colleague, CitedMemo(memo), tmp_path / "back.zip")
    await research.memos.settled(text.memo)
    await research.sharing.import_bundle(tmp_path / "back.zip")
    await research.memos.refresh()
    assert REVENUE in outline_text(text.written)
    assert "9%" in (await version_texts(research, text.memo))[0]
    assert len(site.requests) == downloads


async def test_a_bundle_withholds_the_analysts_own_files(research, tmp_path):
    (tmp_path / "board.txt").write_text(f"{STAFF} The merger is secret.")
    project = await research.projects.find_or_make("Ports")
    source = await research.projects.add_file(project.id, tmp_path / "board.txt")
    memo = await research.memos.create("Harbours", project.id)
    claim_id = research.memos.cite(memo, source, source.attachment.copy, STAFF)
    research.memos.edit(memo, (Paragraph((Text("It has 340 staff.", claim=claim_id), Marker(claim_id))),))
    await research.memos.settled(memo)
    assert b"Bergen" not in await bundled(research, CitedMemo(memo), tmp_path / "memo.zip")
    async with opened(tmp_path / "colleague") as colleague:
        (imported,) = await colleague.sharing.import_bundle(tmp_path / "memo.zip")
        assert standings(imported) == [Standing.UNCHECKED]
    assert b"secret" in await bundled(research, CitedMemo(memo), tmp_path / "memo.zip", with_attachments=True)


async def test_checks_that_a_quit_left_unfinished_are_taken_up(research, site, tmp_path):
    url, memo = site.add("/a", html_page(STAFF, REVENUE * 20)), Memo(title="Outside report", capture=True)
    claim_id = memo.cite([Reference(Source(url, "A", url), STAFF)])
    memo.body = (Paragraph((Text(STAFF, claim=claim_id), Marker(claim_id))),)
    await research.memos.add(memo)
    await research.library.write(conversations.set_checker, memo.id, "gone")
    await research.maintenance.keep_running()
    await until(lambda: standings(memo) == [Standing.FOUND])


async def test_a_claim_that_is_in_no_version_is_let_go_at_the_quit(research, text):
    await research.maintenance.erase([each.id for each in await research.listing.newest()])
    research.memos.edit(text.memo, text.written[:1])
    await research.memos.close()
    assert files_holding(research.settings.folder, "Bergen")
    await research.memos.forget_versions(text.memo)
    await research.memos.close()
    await research.maintenance.scrub()
    assert not files_holding(research.settings.folder, "Bergen")
    assert standings(await research.library.read(memos.load, text.id)) == [Standing.FOUND]


@pytest.mark.parametrize("seed", range(3))
async def test_markers_and_accepts_stay_with_their_words_through_edits_in_two_windows(tmp_path, seed):
    chance, accepted = random.Random(seed), set()

    def claim(research, memo, number):
        url = f"https://example.com/{number}"
        claim_id = research.memos.cite(memo, Source(url, "A", url), None, f"<{number}>")
        return Paragraph((Text(f"Port <{number}> has 1 berth.", claim=claim_id), Marker(claim_id)))

    async def act(research, memo, undo):
        text, body = CitedMemo(memo), list(memo.body)
        at, step = (
            chance.randrange(len(body)),
            chance.choice(["add", "cut", "paste", "type", "undo", "accept", "save", "see"]),
        )
        undo.append(memo.body)
        if step == "add":
            body.insert(at, claim(research, memo, chance.randrange(1000)))
        elif step == "cut" and body[1:]:
            del body[at]
        elif step == "paste":
            body[at:at] = research.memos.take(memo, text, (chance.choice(body),))
        elif step == "type":
            (body[at],) = retyped((body[at],), " has ", f" has {chance.randrange(10)}")
        elif step == "undo":
            body = chance.choice(undo)
        research.memos.edit(memo, tuple(body))
        if step == "accept":
            chosen = chance.choice(list(text.claims.values()))
            accepted.add(chosen.statement)
            await research.annotations.put(text, {chosen.id: Review(Decision.ACCEPTED)})
        elif step == "save":
            await research.memos.settled(memo)
        elif step == "see":
            await research.memos.refresh()

    async with opened(tmp_path) as first:
        memo = await first.memos.create("Ports")
        first.memos.edit(memo, tuple(claim(first, memo, number) for number in range(12)))
    for _ in range(3):
        async with opened(tmp_path) as one, opened(tmp_path) as other:
            windows = [(each, await each.memos.open(memo.id), []) for each in (one, other)]
            for _ in range(40):
                await act(*chance.choice(windows))
        async with opened(tmp_path) as later:
            saved = CitedMemo(await later.memos.open(memo.id))
        assert len(saved.cited_claims) == len(saved.written)
        assert len(set(saved.memo.numbers.values())) == len(saved.memo.numbers)
        for each in saved.claims.values():
            assert each.citations[0].quote in each.statement
            assert not review_of(saved.memo, each.id).decision or each.statement in accepted
