"""A stand-in's side of a research run: a plan, an answer for each section, fixes and the report."""

import json
from collections import Counter

from desktop_app.demo.from_passages import blocks_from_passages, passages_in
from desktop_app.demo.service.transcript import user_texts
from desktop_app.model.runs.plan import RunTerms, Section
from desktop_app.model.turn import FIX_HEADLINE
from tests.support.blocks import cite, result, results, text, use
from tests.support.service import Message

BRIEF = "Should we lend to Zephyrine Mills?"
FACTS = {
    "Revenue": "Revenue rose 12% in 2026.",
    "Debt": "Net debt fell to $40 million in 2026.",
    "Staff": "The firm employed 900 people in 2026.",
    "Plants": "The firm ran 14 plants in 2026.",
    "Orders": "Orders reached 600 units in 2026.",
}


def stage_of(params):
    asked = user_texts(params)
    if "format" in params.get("output_config", {}):
        return "plan"
    if passages_in(params):
        return "report"
    title = next(line for each in asked for line in each.splitlines() if line in FACTS)
    return f"fix {title}" if asked[-1].startswith(FIX_HEADLINE) else title


class Researcher:
    """Answers each stage well, unless `instead` has something for it. That is used once."""

    def __init__(self, service, url_of=lambda title: f"https://{title.lower()}.example/report"):
        self.service, self.url_of, self.instead = service, url_of, {}
        service.responder = self.reply

    @property
    def asked(self):
        return Counter(map(stage_of, self.service.accepted))

    def request(self, stage):
        return [params for params in self.service.accepted if stage_of(params) == stage][-1]

    def reply(self, params):
        stage = stage_of(params)
        instead = self.instead.pop(stage, {})
        return Message(self.blocks(stage, params), **instead) if isinstance(instead, dict) else instead

    def blocks(self, stage, params=None, says=None):
        if stage == "plan":
            sections = [{"title": title, "focus": "In 2026"} for title in FACTS]
            return [text(json.dumps({"title": "Zephyrine outlook", "sections": sections}))]
        if stage == "report":
            return blocks_from_passages(user_texts(params)[-1], params)
        title = stage.removeprefix("fix ")
        url, use_id = self.url_of(title), f"srvtoolu_{stage.replace(' ', '')}{len(self.service.accepted)}"
        return [
            use(f"zephyrine {title.lower()}", use_id),
            results(result(url, f"{title} report", "3 days ago"), use_id=use_id),
            text(says or FACTS[title], cite(url, FACTS[title], f"{title} report")),
        ]


async def begun(research, cap=10, titles=FACTS, **terms):
    run = await research.runs.add(RunTerms(brief=BRIEF, sections=tuple(map(Section, titles)), **terms), cap)
    await research.runs.go_on(run.id)
    return run.id


async def ended(research, run_id):
    await research.jobs.finished(run_id)
    run = await research.runs.load(run_id)
    return run, await research.runs.report(run)
