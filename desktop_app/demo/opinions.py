"""Imitates a model's opinion by comparing words and numbers, and says that it did so."""

import html
import json
import re

_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_WORD = re.compile(r"[^\W\d]{4,}")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n")


def opinion_on(request: str) -> str | None:
    """Returns the JSON reply, if the request asks for an opinion."""
    claims = _tagged("claim", request)
    sentences = [each for text in _tagged("passage", request) for each in _SENTENCE_END.split(text) if each]
    if not claims or not sentences:
        return None
    terms, numbers = _terms(claims[-1]), set(_NUMBER.findall(claims[-1]))
    sentence = max(sentences, key=lambda each: len(terms & _terms(each)))
    stated = set(_NUMBER.findall(sentence))
    shared = len(terms & _terms(sentence)) / max(len(terms), 1)
    if shared < 0.25:
        stance, reason = "unclear", "The passage says little about this claim."
    elif numbers <= stated:
        stance, reason = "supports", "The passage says much the same as the claim."
    elif stated and not numbers & stated:
        stance, reason = "contradicts", "The passage gives a different figure."
    else:
        stance, reason = "partly", f"The sentence does not give {' or '.join(sorted(numbers - stated))}."
    explanation = f"{reason} (The demo compares words and asks no model.)"
    return json.dumps({"stance": stance, "sentence": sentence, "explanation": explanation})


def _tagged(tag: str, text: str) -> list[str]:
    pieces = (piece.partition(f"</{tag}>") for piece in text.split(f"<{tag}>")[1:])
    return [html.unescape(inside).strip() for inside, closing, _ in pieces if closing]


def _terms(text: str) -> set[str]:
    return {*_WORD.findall(text.casefold()), *_NUMBER.findall(text)}
