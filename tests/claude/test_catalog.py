import json

import pytest

from desktop_app.claude.errors import RequestFailed
from desktop_app.demo.service.models import Model
from desktop_app.demo.service.server import Whole
from desktop_app.model.options import EFFORTS
from desktop_app.model.turn import Status
from tests.support.corpus import CORPUS, needs_corpus
from tests.support.research import ask
from tests.support.streams import CATALOG

pytestmark = pytest.mark.anyio


async def test_every_bundled_model_is_asked_in_a_way_that_it_accepts(research, service):
    for model in CATALOG.offered:
        _, turn = await ask(research, model=model.id, effort="xhigh")
        assert (turn.status, service.rejections) == (Status.COMPLETE, [])
        assert turn.cost.known_usd > 0.01


async def test_the_list_is_read_page_by_page_and_a_new_model_has_an_unknown_cost(research, service):
    service.models_per_page = 4
    service.models["claude-sonnet-9"] = Model("claude-sonnet-9")
    del service.models["claude-opus-4-6"]
    await research.connection.refresh_models()
    offered = {model.id: model for model in research.connection.catalog.offered}
    assert list(offered) == list(service.models)
    assert (offered["claude-sonnet-9"].adaptive_thinking, offered["claude-sonnet-9"].efforts) == (
        True,
        EFFORTS,
    )
    assert offered["claude-haiku-4-5-20251001"].prices.input == 1
    assert str((await ask(research, model="claude-sonnet-9"))[1].cost) == "unknown"


async def test_a_key_is_tested_without_being_kept(research, service):
    with pytest.raises(RequestFailed, match="did not accept your key"):
        await research.connection.refresh_models("sk-ant-mistyped")
    assert (await research.connection.key()).secret == service.key


@needs_corpus
async def test_the_recorded_list_says_nothing_of_search_and_is_offered_whole(research, service):
    body = (CORPUS / "recordings" / "models_list.json").read_bytes()
    service.intercept("/models", Whole(200, "application/json", body))
    await research.connection.refresh_models()
    listed = [entry["id"] for entry in json.loads(body)["data"]]
    assert [model.id for model in research.connection.catalog.offered] == listed
