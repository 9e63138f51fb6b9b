import pytest

from desktop_app.claude.events import EventReader
from desktop_app.claude.response import Response
from desktop_app.model.answer import read_answer
from desktop_app.model.check_wording import tally
from desktop_app.model.cited_text import CitedAnswer
from desktop_app.model.costs import Cost, total_cost
from desktop_app.model.searches import SearchState
from desktop_app.model.turn import Status
from tests.support.blocks import conversation_of, results, text, use
from tests.support.streams import ANSWERS, CATALOG, PAGE, A, B, document_cite, fetched, stream_of


@pytest.mark.parametrize("name", ANSWERS)
def test_a_streaming_answer_is_always_what_reading_afresh_would_give(name):
    conversation = conversation_of([], status=Status.ANSWERING)
    turn = conversation.tip
    response = Response(turn, CATALOG.prices)
    for event in EventReader().feed(stream_of(ANSWERS[name], delta_size=3)):
        response.take_event(event)
        assert conversation.answer(turn) == read_answer(turn, conversation.lineage, {}, None)


def test_an_empty_search_is_told_from_a_failed_one_and_typed_numbers_are_no_citations():
    blocks = [use("a", "1"), results(use_id="1"), use("b", "2"), results(use_id="2", error="unavailable")]
    conversation = conversation_of([text("Looking."), *blocks, text(f"It rose [1], see {A}.")])
    answer = conversation.answer(conversation.tip)
    assert [(each.state, each.error) for each in answer.searches] == [
        (SearchState.EMPTY, None),
        (SearchState.FAILED, "unavailable"),
    ]
    assert (answer.markdown, answer.citations) == (f"Looking.\n\nIt rose [1], see {A}.", [])
    assert tally(CitedAnswer(conversation, conversation.tip))[0].text.startswith("No citations")


@pytest.mark.parametrize(
    ("so_far", "query"),
    [
        ('{"que', ""),
        ('{"query": "AT\\u0026T \\"Q', 'AT&T "Q'),
        ('{"query":"up \\ud83d', "up"),
        ('{"query":"a\\u00', "a"),
    ],
)
def test_a_query_shows_while_it_streams(so_far, query):
    conversation = conversation_of([use("") | {"input": {}}], status=Status.ANSWERING)
    conversation.tip.partial_inputs[0] = so_far
    conversation.tip.revision += 1
    (search,) = conversation.answer(conversation.tip).searches
    assert (search.query.strip(), search.state) == (query, SearchState.RUNNING)


def test_a_document_index_counts_only_if_that_document_holds_the_quote():
    cited = [document_cite("Costs fell.", None, index=0), document_cite("Nowhere.", None, index=7)]
    conversation = conversation_of(
        [*fetched(A, "Other.", use_id="1"), *fetched(B, PAGE), text("So.", *cited)]
    )
    sources = [each.source for each in conversation.answer(conversation.tip).citations]
    assert [(source.url, source.title) for source in sources] == [(B, "Annual report"), (None, "Document 8")]


def test_costs_say_what_is_unknown():
    unknown = Cost(exact=False)
    costs = [Cost(), Cost(0.0042), unknown, total_cost([Cost(1234.5), unknown])]
    assert list(map(str, costs)) == ["$0.00", "$0.0042", "unknown", "at least $1,234.50"]
