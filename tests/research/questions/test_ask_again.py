import json
import subprocess
import sys

import pytest

from desktop_app.demo.questions import first_questions
from desktop_app.model.checks import Decision, Review
from desktop_app.model.cited_text import CitedAnswer
from desktop_app.model.comparison import turn_asked_again
from desktop_app.model.options import DEFAULT_MODEL, Options
from desktop_app.model.turn import Status
from desktop_app.research.questions.comparing import comparison_of
from tests.stand_in.api import StrictDemo
from tests.support.blocks import cite, text
from tests.support.research import ask, files_holding, kinds_in, opened, stored
from tests.support.service import Message, question_in
from tests.support.streams import searched
from tests.support.waiting import until

pytestmark = [pytest.mark.anyio, pytest.mark.usefixtures("connected")]


async def asked_again(research, conversation, turn):
    again, new = await research.again.ask(conversation, turn)
    await research.again.finished(new)
    return again, new


async def test_it_is_sent_as_the_first_time_and_both_are_kept(home, service, tmp_path):
    (memo := tmp_path / "memo.txt").write_text("Revenue is confidential.")
    async with opened(home) as research:
        documents = [await research.attachments.read(memo)]
        original, turn = await ask(research, documents=documents, max_searches=3, allowed_sites=("sec.gov",))
        again, _ = await asked_again(research, original, turn)
        assert (await stored(research, again)).again_of == (original.id, turn.id)
        assert list((await stored(research, original)).turns) == [turn.id]
        await research.maintenance.erase([original.id])
        assert await research.again.original_of(again) is None
    assert service.accepted[0] == service.accepted[1]


async def test_a_follow_up_gets_its_context_as_text_and_nothing_is_counted_twice(home, service):
    async with opened(home) as research:
        original, _ = await ask(research, None, "Who is Acme?")
        _, turn = await ask(research, original, "And its revenue?")
        await ask(research, original, "A later question?")
        again, new = await asked_again(research, original, turn)
        saved = await stored(research, again)
    assert [each.question for each in saved.branch()] == ["Who is Acme?", "And its revenue?"]
    assert (turn_asked_again(saved).id, saved.cost) == (new.id, new.cost)
    assert (question_in(service.accepted[-1]), kinds_in(service.accepted[-1])) == (turn.question, [["text"]])


@pytest.mark.parametrize("agreed", [True, False])
async def test_old_quotes_are_looked_for_only_where_the_user_has_agreed(home, agreed):
    with StrictDemo(pace=0) as demo:
        async with opened(home, demo) as research:
            old = await ask(research, None, first_questions()[0])
            await research.store.set_capture(old[0], agreed)
            first_findings = {key: check.finding for key, check in old[1].checks.items()}
            new = await asked_again(research, *old)
            if not agreed:
                assert not any(check.recheck for check in old[1].checks.values())
                research.again.look_for_old_quotes(*new, requested=True)
                await research.again.finished(new[1])
            saved = await stored(research, old[0])
            (lost,) = (await comparison_of((saved, saved.tip), new)).lost_quotes
    assert "$87" in lost.citation.quote
    assert {key: check.finding for key, check in saved.tip.checks.items()} == first_findings


def test_the_command_reports_what_changed():
    command = [sys.executable, "-m", "desktop_app", "again", "--demo", "--json"]
    changes = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["changes"]
    assert [(each["before"], each["after"]) for each in changes["figures"]] == [("$87", "$82"), ("18%", "8%")]
    assert [len(changes[name]) for name in ("new_sources", "gone_sources", "lost_quotes")] == [1, 2, 1]


async def test_copied_context_is_erased_with_its_original(research, service, home, tmp_path):
    (memo := tmp_path / "memo.txt").write_text("Mqzxm is confidential.")
    url = "https://sqzxs.example/"
    service.reply(Message([*searched(url), text("Aqzxa.", cite(url, "Cqzxc."))]))
    original, _ = await ask(research, None, "Who is Qqzxq?", [await research.attachments.read(memo)])
    _, turn = await ask(research, original, "And its revenue?")
    again, new = await asked_again(research, original, turn)
    twice, _ = await asked_again(research, again, new)
    await research.maintenance.hide(twice.id)

    assert await research.maintenance.erase([original.id])
    assert files_holding(home, "qzx") == []
    assert (list(again.turns), again.answer(again.tip).citations[0].number) == ([new.id], 2)
    await research.maintenance.unhide(twice.id)
    assert [each.question for each in twice.branch()] == ["And its revenue?"]
    assert ((await ask(research, again))[1].status, service.rejections) == (Status.COMPLETE, [])
    assert "qzx" not in repr(service.accepted[-1])


async def test_a_file_that_the_new_answer_cites_outlives_the_original(research, service, tmp_path):
    (memo := tmp_path / "memo.txt").write_text("Revenue rose 12% in 2026.")
    original, _ = await ask(research, documents=[await research.attachments.read(memo)])
    _, turn = await ask(research, original, "And its revenue?")
    service.reply(Message([text("Up.", {"document_index": 0, "cited_text": "Revenue rose 12% in 2026."})]))
    again, new = await asked_again(research, original, turn)
    before = again.answer(new).citations
    await research.maintenance.erase([original.id])
    saved = await stored(research, again)
    assert saved.answer(saved.tip).citations == before
    assert await research.pages.file(before[0].source.attachment.copy)


async def test_a_retired_model_is_replaced_but_a_mistyped_one_is_not(research, service):
    original, turn = await ask(research, model="claude-opus-5")
    del service.models["claude-opus-5"]
    _, retired = await asked_again(research, original, turn)
    _, mistyped = await research.again.ask(original, turn, Options(model="claude-hiku-5-5"))
    await research.again.finished(mistyped)
    assert (retired.model, mistyped.status, len(service.accepted)) == (DEFAULT_MODEL, Status.FAILED, 2)


async def test_an_answer_goes_on_while_its_context_is_erased(research, service):
    original, _ = await ask(research)
    _, turn = await ask(research, original, "And its revenue?")
    service.reply(Message([text("Slowly.")], hang_after=2))
    again, new = await research.again.ask(original, turn)
    await until(lambda: service.hanging)
    await research.maintenance.erase([original.id])
    service.release()
    await research.again.finished(new)
    assert (list(again.turns), new.parent_id, new.status) == ([new.id], None, Status.COMPLETE)
    assert await stored(research, again) == again


async def test_an_unchanged_claim_keeps_its_review(research, service):
    for sales in ("rose", "fell"):
        claims = ("It has 40 staff. ", f"Sales {sales} 5%.")
        service.reply(Message([text(each, cite("https://firm.example/a")) for each in claims]))
    conversation, turn = await ask(research)
    old, accepted = CitedAnswer(conversation, turn), Review(Decision.ACCEPTED, "Seen")
    await research.annotations.put(old, dict.fromkeys(old.claims, accepted))
    again, asked = await research.again.ask(conversation, turn)
    await research.again.finished(asked)
    saved = await stored(research, again)
    new = CitedAnswer(saved, saved.tip)
    assert {new.claims[each].statement: review for each, review in saved.tip.reviews.items()} == {
        "It has 40 staff.": accepted
    }
