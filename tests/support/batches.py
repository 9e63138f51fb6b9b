"""Short ways to make a batch, run it, and see what it asked."""

from collections import Counter

from desktop_app.formats.tables.sheet import Sheet
from desktop_app.model.options import Options
from desktop_app.research.batch.planning import plan_batch
from tests.support.blocks import text
from tests.support.service import Message, question_in

TEMPLATE = "Who audits {Company}?"


def companies(count):
    return Sheet(("Company", "Code"), tuple((f"Firm {at}", f"{at:05}") for at in range(count)))


def plan(research, sheet, *, options=None, documents=(), **terms):
    sheet = companies(sheet) if isinstance(sheet, int) else sheet
    return plan_batch(research.connection.catalog, sheet, TEMPLATE, options or Options(), documents, **terms)


async def begin(research, sheet, **terms):
    return await research.batches.begin(plan(research, sheet, **terms))


async def ended(research, batch_id):
    await research.jobs.finished(batch_id)
    return await research.batches.load(batch_id)


async def run(research, sheet, **terms):
    return await ended(research, await begin(research, sheet, **terms))


async def go_on(research, batch, **how):
    await research.batches.go_on(batch.id, **how)
    return await ended(research, batch.id)


async def states(research, batch):
    return [row.state for row in await research.batches.rows(batch.id)]


def asked(service):
    return Counter(map(question_in, service.accepted))


def echo(params, **how):
    """An answer that names its question, so that a mix-up of rows shows."""
    return Message([text(f"About {question_in(params)}")], **how)


def costing(usd):
    """At the default model's full price."""
    return lambda params: echo(params, usage={"input_tokens": int(usd * 500_000), "output_tokens": 0})
