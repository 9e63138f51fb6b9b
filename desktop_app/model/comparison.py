"""What differs between an answer and a later one to the same question.

Figures are paired by the words around them, since the same number can mean something else in the new answer.
"""

import re
from collections import Counter
from collections.abc import Iterator

from msgspec import Struct

from desktop_app.model.answer import Answer
from desktop_app.model.check_wording import check_of
from desktop_app.model.checks import Reason, Recheck, Verdict
from desktop_app.model.claims import Citation
from desktop_app.model.conversation import Conversation
from desktop_app.model.sources import Source
from desktop_app.model.turn import Turn
from desktop_app.text.figures import Figure, comparable, notable_figures, same_figure
from desktop_app.text.markdown.parse import parse
from desktop_app.text.markdown.runs import runs_of, words_of
from desktop_app.text.markdown.tree import Table
from desktop_app.text.plain import counted, one_line
from desktop_app.text.sentences import sentence_breaks

_CLAUSE_END = re.compile(r";\s+(?![a-z])")
_WORD = re.compile(r"[^\W\d_]{2,}|\b[A-Z]\b|\b[A-Z]\d\b")
_OPENERS = re.compile(r"(?i)an?|the|its?|their|they|this|that|these|in|on|at|as|by|for|from|with|but|and|now")
_NEAR_CHARACTERS, _NEAR_WORDS = 200, 6
_LEAST_LIKENESS = 0.2
"""Below this, two different figures are listed as one gone and one new."""
_SAME_VALUE_BONUS = 0.35
_COMMON = 100
"""A word that stands beside more figures than this does not say which of them belong together."""


class Stated(Struct, frozen=True):
    """A figure where an answer gives it."""

    figure: Figure
    context: str
    """Its sentence, or its table's row and column."""
    words: frozenset[str]
    names: frozenset[str]
    """Those of the words that seem to say whose figure it is, or for when."""


class FigureChange(Struct, frozen=True):
    before: str | None
    after: str | None
    context: str

    def __str__(self) -> str:
        if self.before and self.after:
            return f"{self.before} → {self.after}"
        return f"{self.after} is new" if self.after else f"{self.before} is gone"


class LostQuote(Struct, frozen=True):
    citation: Citation
    recheck: Recheck


class Comparison(Struct, frozen=True, kw_only=True):
    figures: tuple[FigureChange, ...]
    new_sources: tuple[Source, ...]
    gone_sources: tuple[Source, ...]
    lost_quotes: tuple[LostQuote, ...]
    unchecked_quotes: int
    """Old quotes whose pages have not been read since the question was asked again."""
    same_words: bool

    def summary(self) -> str:
        changed = [str(each) for each in self.figures if each.before and each.after]
        counts = (
            (max(0, len(changed) - 3), "more figure changed", "more figures changed"),
            (sum(not each.before for each in self.figures), "new figure", "new figures"),
            (sum(not each.after for each in self.figures), "figure gone", "figures gone"),
            (len(self.new_sources), "new source", "new sources"),
            (len(self.gone_sources), "source gone", "sources gone"),
            (len(self.lost_quotes), "old quote left its page", "old quotes left their pages"),
        )
        parts = changed[:3] + [counted(*count) for count in counts if count[0]]
        if parts:
            return " · ".join(parts)
        return "Same answer and sources" if self.same_words else "Other words, same figures and sources"


def turn_asked_again(conversation: Conversation) -> Turn | None:
    """Turns that are older than their conversation were copied into it as context."""
    return next((each for each in conversation.branch() if each.asked_at >= conversation.created_at), None)


def compare(old_turn: Turn, old: Answer, new_turn: Turn, new: Answer) -> Comparison:
    old_sources, new_sources = ({c.source.key: c.source for c in each.citations} for each in (old, new))
    lost, unchecked = [], 0
    for citation in {
        (each.source.key, each.quote): each for each in old.citations if each.source.url
    }.values():
        check = check_of(old_turn, citation)
        if check.finding.verdict in (Verdict.CHANGED, Verdict.ABSENT):
            continue  # It never was on its page.
        later = check.recheck if check.recheck and check.recheck.at >= new_turn.asked_at else None
        if later is None or (
            later.finding.verdict is Verdict.UNCHECKED and later.finding.reason is not Reason.GONE
        ):
            unchecked += 1
        elif later.finding.verdict is not Verdict.FOUND:
            lost.append(LostQuote(citation, later))
    return Comparison(
        figures=figure_changes(_stated(old, old_turn.question), _stated(new, new_turn.question)),
        new_sources=tuple(source for key, source in new_sources.items() if key not in old_sources),
        gone_sources=tuple(source for key, source in old_sources.items() if key not in new_sources),
        lost_quotes=tuple(lost),
        unchecked_quotes=unchecked,
        same_words=one_line(old.markdown) == one_line(new.markdown),
    )


def figure_changes(old: list[Stated], new: list[Stated]) -> tuple[FigureChange, ...]:
    """Changed figures first, then new ones, then those that are gone."""
    partners: dict[int, int] = {}
    taken: set[int] = set()
    for _, old_at, new_at in sorted(_candidates(old, new)):
        if new_at not in partners and old_at not in taken:
            partners[new_at] = old_at
            taken.add(old_at)
    changes = [
        FigureChange(old[old_at].figure.text, new[new_at].figure.text, new[new_at].context)
        for new_at, old_at in sorted(partners.items())
        if not _same(old[old_at], new[new_at])
    ]
    changes += [
        FigureChange(None, each.figure.text, each.context)
        for at, each in enumerate(new)
        if at not in partners and not any(_same(each, other) for other in old)
    ]
    changes += [
        FigureChange(each.figure.text, None, each.context)
        for at, each in enumerate(old)
        if at not in taken and not any(_same(each, other) for other in new)
    ]
    return tuple(dict.fromkeys(changes))


def _candidates(old: list[Stated], new: list[Stated]) -> Iterator[tuple[float, int, int]]:
    """Pairs that may be about the same thing, with a score that sorts the likeliest first."""
    uses = Counter(word for each in old for word in each.words)
    uses |= Counter(word for each in new for word in each.words)
    beside: dict[str, list[int]] = {}
    for at, each in enumerate(old):
        for word in each.words or ("",):
            if uses[word] <= _COMMON:
                beside.setdefault(word, []).append(at)
    for new_at, later in enumerate(new):
        for old_at in {at for word in later.words or ("",) for at in beside.get(word, ())}:
            earlier = old[old_at]
            if earlier.words == later.words:
                likeness = 2.0
            else:  # A rare word, such as a company's name, counts for more.
                shared = sum(1 / uses[word] for word in earlier.words & later.words)
                likeness = shared / sum(1 / uses[word] for word in earlier.words | later.words)
            if _same(earlier, later):
                yield -likeness - _SAME_VALUE_BONUS, old_at, new_at
            elif likeness >= _LEAST_LIKENESS and _may_replace(earlier, later):
                yield -likeness, old_at, new_at


def _same(one: Stated, other: Stated) -> bool:
    """Either may round the other."""
    return same_figure(one.figure, other.figure) or same_figure(other.figure, one.figure)


def _may_replace(earlier: Stated, later: Stated) -> bool:
    if earlier.names - later.words and later.names - earlier.words:
        return False  # Alpha's margin has not turned into Beta's.
    one, other = earlier.figure, later.figure
    return comparable(one, other) or (one.kind is other.kind and one.unit == other.unit and not one.days)


def _stated(answer: Answer, question: str) -> list[Stated]:
    stated: list[Stated] = []
    for node in parse(answer.pieces):
        if isinstance(node, Table):
            header, *rows = ([words_of(cell) for cell in row] for row in node.rows)
            for row in rows:
                for at, (heading, cell) in enumerate(zip(header, row, strict=True)):
                    place = f"{row[0]}, {heading}" if at else heading
                    stated += _stated_in(cell, question, place)
        else:
            for run in runs_of((node,)):
                stated += _stated_in(words_of(run), question)
    return stated


def _stated_in(text: str, question: str, place: str = "") -> Iterator[Stated]:
    named = place.replace(",", " ").split()  # Whole, since a year may be all that names a row or column.
    for figure in notable_figures(text, question):
        before, after = _clause_around(text, figure)
        near = (*named, *_WORD.findall(before)[-_NEAR_WORDS:], *_WORD.findall(after)[: _NEAR_WORDS // 2])
        sentence = one_line(f"{before}{figure.text}{after}")
        names = (
            word for word in near if (word[0].isupper() or word[0].isdigit()) and not _OPENERS.fullmatch(word)
        )
        yield Stated(
            figure,
            f"{place}: {sentence}" if place else sentence,
            frozenset(map(str.casefold, near)),
            frozenset(map(str.casefold, names)),
        )


def _clause_around(text: str, figure: Figure) -> tuple[str, str]:
    """Return what stands before and after the figure in its sentence, as far as a semicolon."""
    earliest, latest = max(0, figure.start - _NEAR_CHARACTERS), figure.end + _NEAR_CHARACTERS
    start = max((gap[1] for gap in sentence_breaks(text, earliest, figure.start)), default=earliest)
    end = min((gap[0] for gap in sentence_breaks(text, figure.end, latest)), default=latest)
    before = _CLAUSE_END.split(text[start : figure.start])[-1]
    after = _CLAUSE_END.split(text[figure.end : end])[0]
    is_followed = end < min(latest, len(text))
    return before, after.rstrip(".!?。") if is_followed else after
