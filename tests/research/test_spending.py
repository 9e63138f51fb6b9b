import asyncio
import random

import pytest

from desktop_app.library.spending import reservations
from desktop_app.model.budget import Budget, Estimate
from desktop_app.model.errors import OverCap, OverLimit
from desktop_app.research.spending import Permit
from tests.stand_in.billing import Billing
from tests.support.batches import costing, run
from tests.support.blocks import searched_times, text
from tests.support.research import ask, change_settings, opened, start
from tests.support.service import Message
from tests.support.waiting import until

pytestmark = pytest.mark.anyio

DEAR = Estimate(likely_usd=0.2, most_usd=0.9)


@pytest.mark.parametrize("seed", range(40))
def test_whatever_requests_cost_and_whenever_they_end_only_the_last_passes_the_cap(seed):
    chance = random.Random(seed)
    cap, paid, in_flight = chance.uniform(0.3, 20), 0.0, 0
    while True:
        budget = Budget(limit_usd=cap, paid_usd=paid, running_usd=in_flight * 0.9, is_meant_to_be_used=True)
        in_flight += budget.room_for(DEAR, chance.randint(1, 50))
        if not in_flight:
            break
        ending = chance.randint(1, in_flight)
        paid += sum(chance.choice((0.01, 0.9, 0.9)) for _ in range(ending))
        in_flight -= ending
    assert 0.8 * cap <= paid <= cap + 0.9


async def test_what_a_dead_process_had_reserved_counts_at_its_likely_cost(home, research):
    change_settings(research, monthly_limit=1)
    async with opened(home) as other:
        await other.spending.reserve(DEAR)
        with pytest.raises(OverLimit, match=r"could cost \$0\.90"):
            await research.spending.reserve(DEAR)
    await research.spending.settle(await research.spending.reserve(DEAR))
    month = await research.library.read(reservations.of_month, 1)
    assert (month.guessed_usd, month.reserved_usd) == (0.2, 0)


async def test_a_stopped_answer_counts_for_the_searches_that_it_made(research, service):
    service.billing = Billing()
    service.reply(Message([*searched_times(8), text("It rose.")], hang_after=50, delta_size=999))
    _, turn = await start(research)
    await until(lambda: len(turn.blocks) >= 16)
    research.asking.stop(turn)
    await research.settled(turn)
    month = await research.library.read(reservations.of_month, 1)
    assert month.spent_usd == pytest.approx(service.billing.usd, rel=0.1)


async def test_a_quiet_permit_is_refused_without_a_question(home, connected):
    async def never(warning):
        raise AssertionError(warning)

    async with opened(home, go_over_limit=never) as research:
        change_settings(research, monthly_limit=0.1)
        with pytest.raises(OverLimit):
            await research.spending.reserve(DEAR, Permit(quiet=True))


async def test_a_job_waits_for_room_and_leaves_what_it_keeps_back(research, service):
    service.responder = costing(0.5)
    job_id, spending = (await run(research, 1, cap_usd=1.5)).id, research.spending
    with pytest.raises(OverCap):
        await spending.reserve(DEAR, Permit(job_id=job_id, kept_back_usd=0.9))
    first = await spending.reserve(DEAR, Permit(job_id=job_id))
    second = asyncio.create_task(spending.reserve(DEAR, Permit(job_id=job_id)))
    await research.library.write(lambda db: None)
    await research.library.write(lambda db: None)
    assert not second.done()
    await spending.settle(first)
    await spending.settle(await second)


async def test_a_question_that_cannot_be_saved_gives_its_reservation_back(research, service):
    service.reply(Message([text("It rose.")], hang_after=2))
    conversation, turn = await start(research)
    await until(lambda: service.hanging)
    with pytest.raises(Exception, match="still being answered"):
        await start(research, conversation)
    service.release()
    await research.settled(turn)
    month = await research.library.read(reservations.of_month, 1)
    assert (month.guessed_usd, month.reserved_usd) == (0, 0)


async def test_a_follow_up_reads_a_long_cited_answer_from_the_cache(research, service):
    service.billing = Billing()
    service.reply(Message([*searched_times(3), *(text(f"Claim {at}. ") for at in range(35))]))
    conversation, _ = await ask(research)
    await ask(research, conversation)
    assert service.billing.usages[1]["cache_creation_input_tokens"] < 11_000  # Its own search.


@pytest.mark.parametrize(
    ("reply", "usd"),
    [
        ({"blocks": [text("A.")], "geo": "us"}, 0.22),
        ({"blocks": [text("A.")], "geo": "global"}, 0.2),
        ({"blocks": [], "refusal": "cyber"}, 0),
        ({"blocks": [], "refusal": "bio"}, 0.2),
        ({"blocks": [text("A.")], "refusal": "cyber"}, 0.2),
    ],
)
async def test_us_only_inference_costs_more_and_most_early_refusals_nothing(research, service, reply, usd):
    usage = {"input_tokens": 100_000, "output_tokens": 0, "inference_geo": reply.get("geo")}
    reason = "refusal" if "refusal" in reply else "end_turn"
    service.reply(Message(reply["blocks"], reason, usage, {"category": reply.get("refusal")}))
    assert (await ask(research))[1].cost.known_usd == pytest.approx(usd)
