"""Answers a request that brings its own passages, by citing those of their sentences that fit it best."""

import re

from desktop_app.demo.service.replies import JsonObject
from desktop_app.demo.service.transcript import blocks_in
from desktop_app.model.memos.draft_request import DRAFT_HEADLINE

_SENTENCES_IN_ANSWER, _SENTENCES_IN_DRAFT = 3, 6
_REJECTED = re.compile(r"The analyst rejected.*?\n\n", re.DOTALL)


def passages_in(params: JsonObject) -> list[JsonObject]:
    return [block for block in blocks_in(params) if block["type"] == "search_result"]


def citation_of(passages: list[JsonObject], index: int, start: int, end: int) -> JsonObject:
    passage = passages[index]
    return {
        "type": "search_result_location",
        "source": passage["source"],
        "title": passage["title"],
        "cited_text": "".join(block["text"] for block in passage["content"][start:end]),
        "search_result_index": index,
        "start_block_index": start,
        "end_block_index": end,
    }


def blocks_from_passages(question: str, params: JsonObject) -> list[JsonObject]:
    """Quote the sentences that share most words with the question. The demo cannot write its own."""
    passages, is_draft = passages_in(params), question.startswith(DRAFT_HEADLINE)
    wanted, unwanted = _words(_REJECTED.sub("", question)), _words("".join(_REJECTED.findall(question)))
    places = {
        block["text"]: (index, at)
        for index, passage in enumerate(passages)
        for at, block in enumerate(passage["content"])
        if block["text"].endswith(".")
    }

    def fit(sentence: str) -> int:
        return len(_words(sentence) & wanted) - 2 * len(_words(sentence) & (unwanted - wanted))

    best = sorted(places, key=fit, reverse=True)[: _SENTENCES_IN_DRAFT if is_draft else _SENTENCES_IN_ANSWER]
    lead = "## What the sources say\n" if is_draft else "The saved sources say this:\n"
    blocks: list[JsonObject] = [{"type": "text", "text": lead}]
    for sentence in best:
        index, at = places[sentence]
        cited = [citation_of(passages, index, at, at + 1)]
        blocks += [{"type": "text", "text": "\n- "}, {"type": "text", "text": sentence, "citations": cited}]
    return blocks


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w{4,}|\d[\d.,]*\d", text.casefold()))
