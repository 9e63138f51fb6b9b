"""Imitates a model's opinions by comparing words and numbers, and says that it did so."""

import html
import json
import re

from desktop_app.demo.service.replies import JsonObject

_CLAIM = re.compile(r'<claim id="(\d+)">([^<]*)</claim>')
_PASSAGE = re.compile(r"<passage>([^<]*)</passage>")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_WORD = re.compile(r"[^\W\d]{4,}")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n")


def claims_in(request: str) -> list[tuple[int, str, list[str]]]:
    """Return the id, the words and the passages of each claim that a request wants an opinion on."""
    _, *parts = _CLAIM.split(request)
    return [
        (int(number), html.unescape(claim), [html.unescape(each) for each in _PASSAGE.findall(rest)])
        for number, claim, rest in zip(parts[::3], parts[1::3], parts[2::3], strict=True)
    ]


def opinions_on(request: str) -> str | None:
    """Return the JSON reply, if the request asks for opinions."""
    views = [{"id": number, **_view(claim, passages)} for number, claim, passages in claims_in(request)]
    return json.dumps({"claims": views}) if views else None


def _view(claim: str, passages: list[str]) -> JsonObject:
    sentences = [each for passage in passages for each in _SENTENCE_END.split(passage) if each]
    terms, numbers = _terms(claim), set(_NUMBER.findall(claim))
    sentence = max(sentences, key=lambda each: len(terms & _terms(each)), default="")
    stated = set(_NUMBER.findall(sentence))
    given = {_digits(each) for each in _NUMBER.findall(" ".join(passages))}
    lacking = {each for each in numbers if _digits(each) not in given}
    shared = len(terms & _terms(sentence)) / max(len(terms), 1)
    if shared < 0.25:
        stance, reason = "unclear", "The passage says little about this claim."
    elif not lacking:
        stance, reason = "supports", "The passage says much the same as the claim."
    elif stated and not numbers & stated:
        stance, reason = "contradicts", "The passage gives a different figure."
    else:
        stance, reason = "partly", f"The passage does not give {' or '.join(sorted(lacking))}."
    explanation = f"{reason} (The demo compares words and asks no model.)"
    return {"stance": stance, "sentence": sentence, "explanation": explanation}


def _digits(number: str) -> str:
    """Return the digits that a change of scale leaves alone, so that 1.24 billion is 1,240 million."""
    return re.sub(r"\D", "", number).strip("0")


def _terms(text: str) -> set[str]:
    return {*_WORD.findall(text.casefold()), *_NUMBER.findall(text)}
