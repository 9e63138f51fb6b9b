"""The sentences of a page, and which of them are most like a claim.

Likeness is the weight of the words that they share, where a word weighs more the fewer sentences have it.
Words are looked up when a claim first uses them, which is far quicker than indexing a long page.
"""

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator

from desktop_app.text.folding import fold
from desktop_app.text.sentences import sentence_spans
from desktop_app.text.spans import Span
from desktop_app.text.words import stem

_LONGEST = 700
_LONGEST_WORD = 30
_USUAL_LENGTH = 200
_SHORTEST_PAGE = 20  # In sentences. On a shorter page, every word would seem common.


class PageSentences:
    """The sentences and table rows of a page, each known by its position among them."""

    def __init__(self, text: str) -> None:
        self.folded = fold(text)
        self.spans = [piece for span in _sentences_and_rows(text) for piece in _pieces(text, span)]
        self._starts = [start for start, _ in self.spans]
        self._having: dict[str, frozenset[int]] = {}

    def at(self, offset: int) -> int:
        return max(bisect_right(self._starts, offset) - 1, 0)

    def covering(self, span: Span) -> range:
        return range(self.at(span[0]), bisect_left(self._starts, span[1]))

    def having(self, word_stem: str) -> frozenset[int]:
        """Return the sentences that have some form of a word."""
        if word_stem not in self._having:
            self._having[word_stem] = frozenset(map(self.at, self._offsets(word_stem)))
        return self._having[word_stem]

    def weight(self, stems: Iterable[str]) -> float:
        return sum(self._rarity(len(self.having(each))) for each in sorted(stems))

    def likeness(self, clues: Iterable[frozenset[int]]) -> dict[int, float]:
        """Score sentences from 0 to 1, given those that have each word or figure of a claim."""
        scores: dict[int, float] = defaultdict(float)
        total = 0.0
        for sentences in clues:
            rarity = self._rarity(len(sentences))
            total += rarity
            for sentence in sentences:
                scores[sentence] += rarity
        return {sentence: score / total * self._brevity(sentence) for sentence, score in scores.items()}

    def _rarity(self, count: int) -> float:
        return math.log(1 + max(len(self.spans), _SHORTEST_PAGE) / max(count, 1))

    def _brevity(self, sentence: int) -> float:
        """Mark a long sentence down a little, since it shares more words by chance."""
        start, end = self.spans[sentence]
        return math.pow(min(_USUAL_LENGTH / (end - start), 1), 0.2)

    def _offsets(self, word_stem: str) -> Iterator[int]:
        text, at = self.folded, -1
        while (at := text.find(word_stem, at + 1)) >= 0:
            if word_stem >= "\u3040" or _is_word(text, at, word_stem):  # Chinese has no word edges.
                yield at


def _is_word(text: str, start: int, word_stem: str) -> bool:
    end = start + len(word_stem)
    if word_stem[0].isdigit():
        before, after = text[max(start - 2, 0) : start], text[end : end + 2]
        return not before.rstrip(".,")[-1:].isdigit() and not after.lstrip(".,")[:1].isdigit()
    if text[start - 1 : start].isalpha():
        return False
    while text[end : end + 1].isalpha() and end - start < _LONGEST_WORD:
        end += 1
    return stem(text[start:end]) == word_stem


def _sentences_and_rows(text: str) -> Iterator[Span]:
    """Split the text into sentences, but keep whole each short row, whose cells may end in a full stop."""
    reached = 0
    for start, end in sentence_spans(text):
        if start < reached:
            continue
        line_end = text.find("\n", start, start + _USUAL_LENGTH)
        if line_end > end and "\t" in text[start:line_end]:
            end = line_end
        reached = end
        yield start, end


def _pieces(text: str, span: Span) -> Iterator[Span]:
    """Cut a stretch without stops, such as a menu, into pieces that can be read and shown."""
    start, end = span
    while end - start > _LONGEST:
        space = text.rfind(" ", start + _LONGEST // 2, start + _LONGEST)
        cut = space if space > 0 else start + _LONGEST
        yield start, cut
        start = cut + (space > 0)
    yield start, end
