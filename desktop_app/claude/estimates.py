"""Works out what a request is likely to cost, and the most that it could, before it is sent.

The service answers in passes. Each search or fetch adds its results to the prompt, and every later pass reads
all of it again. The likely cost trusts the cache to make those readings cheap, and the most does not.
"""

from collections.abc import Iterable, Sequence

from msgspec import structs

from desktop_app.claude.catalog import Catalog
from desktop_app.claude.queue import QUEUED_FACTOR
from desktop_app.claude.request import MOST_PAGE_TOKENS
from desktop_app.claude.response import US_ONLY_FACTOR
from desktop_app.model.blocks import Block, is_tool_result, text_at
from desktop_app.model.budget import Estimate
from desktop_app.model.costs import Prices, Usage
from desktop_app.model.options import DEFAULT_MODEL, Options
from desktop_app.model.turn import Turn

_SEARCH_TOKENS, _USUAL_PAGE_TOKENS, _SETUP_TOKENS = 10_000, 20_000, 3_000
_USUAL_SEARCHES, _USUAL_OUTPUT_TOKENS = 2, 1_500
_LONG_OUTPUT_TOKENS = {"low": 4_000, "high": 16_000, "xhigh": 32_000, "max": 64_000}
_LONG_OUTPUT_OTHERWISE = 8_000
_BYTES_PER_TOKEN, _TOKENS_PER_BLOCK = 3, 8


def tokens_in(text: str | bytes) -> int:
    """Guess the tokens of a text, on the high side."""
    return len(text.encode(errors="replace") if isinstance(text, str) else text) // _BYTES_PER_TOKEN


def history_tokens(turns: Iterable[Turn]) -> int:
    """Guess what earlier turns add to a prompt, apart from their attachments."""
    return sum(
        tokens_in(turn.question)
        + sum(tokens_in(each.text) + _TOKENS_PER_BLOCK * len(each.sentences) for each in turn.passages)
        + sum(_results_in(turn.blocks))
        + sum(tokens_in(text_at(block, "text")) for block in turn.blocks)
        for turn in turns
    )


def estimate_call(catalog: Catalog, model: str, prompt_tokens: int, max_tokens: int) -> Estimate:
    """Estimate a request that has no tools, such as a second opinion or a plan."""
    prices = _prices(catalog, model, prompt_tokens)
    likely = Usage(prompt_tokens, min(max_tokens, _USUAL_OUTPUT_TOKENS))
    return Estimate(prices.of(likely), prices.of(Usage(0, max_tokens, cache_write_tokens=prompt_tokens)))


def estimate_answer(
    catalog: Catalog, options: Options, prompt_tokens: int, *, shared_tokens: int = 0, queued: bool = False
) -> Estimate:
    """Estimate one answer. `shared_tokens` of its prompt are likely to be in the cache already."""
    prompt = prompt_tokens + _SETUP_TOKENS + tokens_in(options.instructions)
    searches = options.max_searches if options.search else 0
    pages = searches if options.read_pages else 0
    context = catalog.info(options.model).context_tokens

    def usd(usage: Usage, largest_prompt: int) -> float:
        prices = _prices(catalog, options.model, largest_prompt)
        return prices.with_tokens_times(QUEUED_FACTOR if queued else 1).of(usage)

    usual = [_SEARCH_TOKENS] * min(searches, _USUAL_SEARCHES) + [_USUAL_PAGE_TOKENS] * min(pages, 1)
    likely = usd(_cached(prompt, usual, shared_tokens), prompt + sum(usual))
    every = [_SEARCH_TOKENS] * searches + [MOST_PAGE_TOKENS] * pages
    output = _LONG_OUTPUT_TOKENS.get(options.effort or "", _LONG_OUTPUT_OTHERWISE)
    dearest = _uncached(prompt, every, output, context)
    if queued:
        dearest = structs.replace(dearest, hour_write_tokens=shared_tokens)
    return Estimate(likely, max(usd(dearest, prompt + sum(every)) * US_ONLY_FACTOR, likely))


def likely_so_far(catalog: Catalog, turn: Turn) -> float:
    """Estimate an answer that has not had its last count, from the searches that it is seen to have made."""
    if not turn.charges:
        return 0.0
    first, results = turn.charges[0].usage, _results_in(turn.blocks)
    is_searching = bool(turn.blocks) and turn.blocks[-1].get("type") != "text"
    if is_searching and turn.options.search and results.count(_SEARCH_TOKENS) < turn.options.max_searches:
        results.append(_SEARCH_TOKENS)  # The service is ahead of what has reached us.
    prompt = first.prompt_tokens if not turn.charges[0].final else _SETUP_TOKENS
    if first.cache_write_tokens or first.cache_read_tokens:
        usage = _cached(prompt, results, min(prompt, first.cache_read_tokens))
    else:
        usage = _uncached(prompt, results, _USUAL_OUTPUT_TOKENS, catalog.info(turn.model).context_tokens)
    return _prices(catalog, turn.model, prompt + sum(results)).of(usage)


def _results_in(blocks: Sequence[Block]) -> list[int]:
    """List the tokens that each search or fetch added."""
    sizes = {"web_search_tool_result": _SEARCH_TOKENS, "web_fetch_tool_result": _USUAL_PAGE_TOKENS}
    return [sizes[each["type"]] for each in blocks if is_tool_result(each) and each["type"] in sizes]


def _passes(prompt: int, results: Sequence[int]) -> list[int]:
    """List the size of the prompt at each pass."""
    return [prompt + sum(results[:done]) for done in range(len(results) + 1)]


def _cached(prompt: int, results: Sequence[int], shared: int) -> Usage:
    *earlier, last = _passes(prompt, results)
    return Usage(0, _USUAL_OUTPUT_TOKENS, last - shared, sum(earlier) + shared, results.count(_SEARCH_TOKENS))


def _uncached(prompt: int, results: Sequence[int], output: int, context: int) -> Usage:
    *earlier, last = (min(each, context) for each in _passes(prompt, results))
    return Usage(sum(earlier), output, last, 0, results.count(_SEARCH_TOKENS))


def _prices(catalog: Catalog, model: str, prompt_tokens: int) -> Prices:
    """Return a model's prices.

    A model whose prices are unknown must still count against the limit, so it borrows the default's.
    """
    prices = catalog.prices(model, prompt_tokens) or catalog.prices(DEFAULT_MODEL, prompt_tokens)
    assert prices is not None
    return prices
