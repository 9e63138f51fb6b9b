"""Writes one response of the service into its turn as it arrives, without any I/O.

Each response adds a charge to the turn. The charge starts as unknown, follows the usage that the events
report, and becomes final only when the message ends. So a response that is cut off still has a cost.
"""

from collections.abc import Callable
from contextlib import suppress

from msgspec import structs

from desktop_app.claude.errors import ServiceError
from desktop_app.claude.events import BadResponse, read_object
from desktop_app.model.blocks import Block, count_at, object_at, objects_at, text_at
from desktop_app.model.costs import Charge, Prices, Usage
from desktop_app.model.ids import new_id, now
from desktop_app.model.turn import Turn

MOST_BLOCKS = 5_000
MOST_CITATIONS = 5_000
MOST_CHARACTERS = 2_000_000
"""This limits text and thinking together. The longest output of any model is about a quarter of it."""

PriceList = Callable[[str, int], Prices | None]
"""Returns the prices for a model and a prompt of so many tokens."""

US_ONLY_FACTOR = 1.1
FREE = Prices(0, 0, 0, 0, 0)
_BILLED_REFUSALS = ("bio", "frontier_llm", "reasoning_extraction")
_GROWING = {"text_delta": "text", "thinking_delta": "thinking"}
_USAGE_FIELDS = {
    "input_tokens": "input_tokens",
    "output_tokens": "output_tokens",
    "cache_creation_input_tokens": "cache_write_tokens",
    "cache_read_input_tokens": "cache_read_tokens",
}


class Response:
    """Applies the events of one response to a turn.

    Its blocks follow any that the turn already has, which joins the parts of a paused answer.
    """

    def __init__(self, turn: Turn, price_list: PriceList) -> None:
        self.stop_reason = ""
        self.stop_details: Block = {}
        self.finished = False
        self._turn, self._price_list = turn, price_list
        self._positions: dict[int, int] = {}
        self._characters = self._citations = self._first_prompt = 0
        self._is_us_only = False
        self._charge = len(turn.charges)
        add_unknown_charge(turn)

    @property
    def has_content(self) -> bool:
        return bool(self._positions)

    def take_event(self, event: Block) -> None:
        index = count_at(event, "index")
        match event.get("type"):
            case "content_block_delta" if index in self._positions:
                self._grow(self._positions[index], object_at(event, "delta"))
            case "content_block_start":
                self._open(index, object_at(event, "content_block"))
            case "content_block_stop" if index in self._positions:
                self._close(self._positions[index])
            case "message_start":
                self._start(object_at(event, "message"))
            case "message_delta":
                self._note_stop(object_at(event, "delta"))
                self._count(object_at(event, "usage"))
            case "message_stop":
                self._finish()
            case "error":
                raise ServiceError.in_stream(event)
            case _:
                return
        self._turn.revision += 1

    def take_message(self, message: Block) -> None:
        """Take a response that came whole, as a batch result does."""
        self._start(message)
        self._finish()
        self._turn.revision += 1

    def _start(self, message: Block) -> None:
        model = text_at(message, "model")
        if model:
            self._revise_charge(model=model)
        for index, block in enumerate(objects_at(message, "content")):
            self._open(index, block)
        self._note_stop(message)
        self._count(object_at(message, "usage"))

    def _open(self, index: int, block: Block) -> None:
        if len(self._turn.blocks) >= MOST_BLOCKS:
            raise BadResponse(f"The answer passed the limit of {MOST_BLOCKS:,} blocks.")
        self._admit(len(text_at(block, "text")), len(objects_at(block, "citations")))
        self._positions[index] = len(self._turn.blocks)
        self._turn.blocks.append(block)

    def _grow(self, position: int, delta: Block) -> None:
        block, kind = self._turn.blocks[position], text_at(delta, "type")
        if kind in _GROWING:
            field = _GROWING[kind]
            addition = text_at(delta, field)
            self._admit(len(addition))
            # With no other reference to it, Python extends a string in place instead of copying it.
            text, block[field] = text_at(block, field), ""
            text += addition
            block[field] = text
        elif kind == "citations_delta":
            citation = object_at(delta, "citation")
            if citation:
                self._admit(citations=1)
                block["citations"] = [*objects_at(block, "citations"), citation]
        elif kind == "signature_delta":
            block["signature"] = text_at(delta, "signature")
        elif kind == "input_json_delta":
            addition = text_at(delta, "partial_json")
            self._admit(len(addition))
            so_far = self._turn.partial_inputs.pop(position, "")
            so_far += addition
            self._turn.partial_inputs[position] = so_far

    def _close(self, position: int) -> None:
        inputs = self._turn.partial_inputs
        with suppress(BadResponse):  # An input that `max_tokens` cut off stays partial.
            if inputs.get(position):
                self._turn.blocks[position]["input"] = read_object(inputs[position].encode())
            inputs.pop(position, None)

    def _admit(self, characters: int = 0, citations: int = 0) -> None:
        self._characters += characters
        self._citations += citations
        if self._characters > MOST_CHARACTERS:
            raise BadResponse(f"The answer passed the limit of {MOST_CHARACTERS:,} characters.")
        if self._citations > MOST_CITATIONS:
            raise BadResponse(f"The answer passed the limit of {MOST_CITATIONS:,} citations.")

    def _note_stop(self, stop: Block) -> None:
        self.stop_reason = text_at(stop, "stop_reason") or self.stop_reason
        self.stop_details = object_at(stop, "stop_details") or self.stop_details
        self._turn.container_id = text_at(object_at(stop, "container"), "id") or self._turn.container_id

    def _count(self, reported: Block) -> None:
        charge = self._turn.charges[self._charge]
        usage = read_usage(reported, charge.usage)
        # The bill sums every pass of the search loop. Only the first count is the size of one prompt.
        self._first_prompt = self._first_prompt or usage.prompt_tokens
        self._is_us_only = self._is_us_only or is_us_only(reported)
        self._revise_charge(usage=usage, prices=self._prices(charge.model, self._first_prompt))

    def _prices(self, model: str, prompt_tokens: int) -> Prices | None:
        prices = self._price_list(model, prompt_tokens)
        return us_only_prices(prices) if self._is_us_only else prices

    def _finish(self) -> None:
        self.finished = True
        charge = self._turn.charges[self._charge]
        if self.stop_reason == "refusal" and is_free_refusal(self.stop_details, has_output=self.has_content):
            self._revise_charge(prices=FREE, final=True)
            return
        # If a later pass may have crossed into a dearer tier, the cost is only a lower bound.
        same_tier = self._prices(charge.model, charge.usage.prompt_tokens) == charge.prices
        self._revise_charge(final=same_tier and charge.usage != Usage())

    def _revise_charge(self, **changes: object) -> None:
        self._turn.charges[self._charge] = structs.replace(self._turn.charges[self._charge], **changes)


def add_unknown_charge(turn: Turn) -> None:
    """Record that a request was sent whose cost is not known yet."""
    turn.charges.append(
        Charge(id=new_id(), at=now(), model=turn.options.model, usage=Usage(), prices=None, final=False)
    )


def is_us_only(reported: Block) -> bool:
    """Say whether the usage is of US-only inference, which a workspace can make its default."""
    return text_at(reported, "inference_geo") == "us"


def us_only_prices(prices: Prices | None) -> Prices | None:
    return prices.with_tokens_times(US_ONLY_FACTOR) if prices else None


def is_free_refusal(stop_details: Block, *, has_output: bool) -> bool:
    return not has_output and text_at(stop_details, "category") not in _BILLED_REFUSALS


def read_usage(reported: Block, earlier: Usage) -> Usage:
    """Update the usage. Counts are cumulative, so each replaces the earlier one, unless it is missing."""
    counts = {
        ours: count_at(reported, key) for key, ours in _USAGE_FIELDS.items() if reported.get(key) is not None
    }
    tools = object_at(reported, "server_tool_use")
    if tools:
        counts["searches"] = count_at(tools, "web_search_requests")
    writes = object_at(reported, "cache_creation")
    if writes:
        counts["hour_write_tokens"] = count_at(writes, "ephemeral_1h_input_tokens")
    return structs.replace(earlier, **counts)
