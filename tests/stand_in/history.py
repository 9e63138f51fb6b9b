"""The service's rules for the messages of a request."""

from itertools import groupby

from desktop_app.demo.service.models import Model
from desktop_app.demo.service.replies import JsonObject
from desktop_app.demo.service.transcript import as_blocks, objects_in, prompt_tokens
from tests.stand_in.ledger import Ledger
from tests.stand_in.placed import Placed, placed_blocks
from tests.stand_in.replies import Rejected

_DOCUMENT_CITATION = "cited_text document_index document_title"
_FIELDS = {
    "text": "text citations",
    "thinking": "thinking signature",
    "redacted_thinking": "data",
    "document": "source title context citations",
    "search_result": "source title content citations",
    "search_result_location": (
        "source title cited_text search_result_index start_block_index end_block_index"
    ),
    "server_tool_use": "id name input caller",
    "web_search_tool_result": "tool_use_id content caller",
    "web_search_tool_result_error": "error_code",
    "web_search_result": "url title page_age encrypted_content",
    "web_search_result_location": "url title cited_text encrypted_index",
    "web_fetch_tool_result": "tool_use_id content caller",
    "web_fetch_tool_result_error": "error_code",
    "web_fetch_result": "url retrieved_at content",
    "char_location": f"{_DOCUMENT_CITATION} start_char_index end_char_index",
    "page_location": f"{_DOCUMENT_CITATION} start_page_number end_page_number",
}
_REQUIRED = {
    "text": "text",
    "document": "source",
    "server_tool_use": "input",
    "web_search_result": "encrypted_content",
    "web_search_result_location": "encrypted_index",
}
_BLANK = "text content blocks must contain non-whitespace text"


def check_history(params: JsonObject, model: Model, ledger: Ledger) -> None:
    for block in as_blocks(params.get("system")):
        if not str(block.get("text", "")).strip():
            raise Rejected(f"system: {_BLANK}")
    for number, message in enumerate(params["messages"]):
        if not message["content"]:
            raise Rejected(f"messages.{number}: all messages must have non-empty content")
    history = placed_blocks(params)
    for each in history:
        _check_fields(each, ledger)
        _check_block(each)
    resumes = history[-1].role == "assistant" and ledger.is_pause(params, history)
    for role, group in groupby(history, lambda each: each.role):
        if role == "assistant":
            answer = list(group)
            is_last = answer[-1] is history[-1]
            _check_pairs(answer, params, is_last=is_last)
            if not (is_last and resumes):
                _check_ending(answer)
    if history[-1].role == "assistant" and history[-1].kind == "text" and not (resumes or model.before_4_6):
        raise Rejected("This model does not support assistant message prefill.")
    _check_documents(history, params)
    _check_search_results(history, params)
    ledger.check_encrypted(history)
    ledger.check_thinking(params, history)
    if (tokens := prompt_tokens(params)) > model.context_tokens:
        raise Rejected(f"prompt is too long: {tokens} tokens > {model.context_tokens} maximum")


def _check_fields(each: Placed, ledger: Ledger) -> None:
    if "type" not in each.block:
        raise Rejected(f"{each.path}.type: Field required")
    for part in objects_in(each.block):
        kind = str(part["type"])
        known = {*_FIELDS.get(kind, "").split(), *ledger.fields.get(kind, ())}
        if not known:
            raise Rejected(f"{each.path}: Input tag '{kind}' does not match any of the expected tags")
        known.discard("file_id")  # Sent on document citations, but not accepted back.
        if extra := sorted(part.keys() - known - {"type", "cache_control"}):
            raise Rejected(f"{each.path}.{kind}.{extra[0]}: Extra inputs are not permitted")
        if kind in _REQUIRED and part.get(_REQUIRED[kind]) is None:
            raise Rejected(f"{each.path}.{kind}.{_REQUIRED[kind]}: Field required")


def _check_block(each: Placed) -> None:
    if each.kind == "text" and not each.block["text"]:
        raise Rejected(f"{each.path}: text content blocks must be non-empty")
    if each.role == "assistant":
        if each.kind in ("document", "search_result"):
            raise Rejected(f"{each.path}: `{each.kind}` blocks are not permitted in assistant messages")
    elif each.kind not in ("text", "document", "search_result"):
        raise Rejected(f"{each.path}: `{each.kind}` blocks are only permitted in assistant messages")
    elif _is_blank(each):
        raise Rejected(f"{each.path}: {_BLANK}")
    elif each.kind == "text" and each.block.get("citations"):
        raise Rejected(f"{each.path}: `citations` are not permitted on a user's text block")


def _is_blank(each: Placed) -> bool:
    return each.kind == "text" and not str(each.block["text"]).strip()


def _check_pairs(answer: list[Placed], params: JsonObject, *, is_last: bool) -> None:
    pending: dict[object, Placed] = {}
    for each in answer:
        if each.kind.endswith("tool_use"):
            pending[each.block.get("id")] = each
        elif each.kind.endswith("_tool_result") and not pending.pop(each.block.get("tool_use_id"), None):
            raise Rejected(
                f"{each.path}: unexpected `tool_use_id` found in `{each.kind}` blocks: "
                f"{each.block.get('tool_use_id')}."
            )
    provided = {tool["name"] for tool in params.get("tools", ())}
    for use_id, use in pending.items():
        name = use.block.get("name")
        found = f"{use.path}: `{name}` tool use with id `{use_id}` was found"
        if not is_last:
            raise Rejected(f"{found} without a corresponding `{name}_tool_result` block")
        if name == "code_execution":
            if not params.get("container"):
                raise Rejected("container_id is required when there are pending tool uses")
        elif name not in provided:
            raise Rejected(f"{found}, but no `{name}` tool was provided")


def _check_ending(answer: list[Placed]) -> None:
    if all(_is_blank(each) for each in answer):
        raise Rejected(f"{answer[0].path}: {_BLANK}")
    if answer[-1].is_thinking:
        raise Rejected(f"{answer[-1].path}: The final block in an assistant message cannot be `thinking`.")


def _check_search_results(history: list[Placed], params: JsonObject) -> None:
    results: list[JsonObject] = []
    for each in history:
        if each.kind == "search_result":
            results.append(each.block)
            for name in ("source", "title", "content"):
                if not each.block.get(name):
                    raise Rejected(f"{each.path}.search_result.{name}: Field required")
            if not all(str(part.get("text", "")).strip() for part in each.block["content"]):
                raise Rejected(f"{each.path}.content: {_BLANK}")
        for part in objects_in(each.block):
            if part["type"] == "search_result_location":
                index = part["search_result_index"]
                blocks = len(results[index]["content"]) if index in range(len(results)) else 0
                if not 0 <= part["start_block_index"] < part["end_block_index"] <= blocks:
                    raise Rejected(f"{each.path}: Invalid search result index in citation")
    cited = {bool((each.get("citations") or {}).get("enabled")) for each in results}
    if len(cited) > 1 or (False in cited and params.get("tools")):
        raise Rejected("Citations must be enabled on all `search_result` blocks, or on none without search.")
    if True in cited and (params.get("output_config") or {}).get("format"):
        raise Rejected("output_config.format: structured output cannot be used with cited search results")


def _check_documents(history: list[Placed], params: JsonObject) -> None:
    documents = 0
    for each in history:
        for part in objects_in(each.block):
            documents += part["type"] == "document"
            if "document_index" in part and part["document_index"] not in range(documents):
                raise Rejected(f"{each.path}: Invalid document index in document citation")
    cited = {
        bool((each.block.get("citations") or {}).get("enabled"))
        for each in history
        if each.kind == "document"
    }
    if len(cited) > 1:
        raise Rejected("Citations must be either enabled or disabled on all `document` blocks.")
    if True in cited and (params.get("output_config") or {}).get("format"):
        raise Rejected("output_config.format: structured output cannot be used with cited documents")
