"""What can differ about an amount that the page does give: its direction, bound, period or role."""

import re

from desktop_app.evidence.claims.certainty import forecast_told_as_past
from desktop_app.evidence.claims.passage import ClaimOnPage, Clash, span_of
from desktop_app.evidence.claims.reversals import weighed
from desktop_app.evidence.claims.rows import cell_wording
from desktop_app.evidence.claims.statement import Fact, Role
from desktop_app.evidence.claims.terms import Family, Term
from desktop_app.text.directions import TWO_SIDED, Axis, Direction, is_negated
from desktop_app.text.figures import FigureKind, same_figure
from desktop_app.text.figures.comparing import counts_other_things, counts_things
from desktop_app.text.figures.vocabulary import HEDGES, any_of
from desktop_app.text.spans import Span
from desktop_app.text.words import stem

_AS_CLOSE = 0.7
_HEDGE = re.compile(rf"{any_of(HEDGES)} ?\Z", re.IGNORECASE)
_UP_TO_RATE = re.compile(r" (?:[a-z]+ ){0,2}")
_STRETCH_OF_TIME = re.compile(
    r"\b(?:over (?:the \w+ )?\w+ (?:years|months)|(?:from|between) \d{4} (?:to|and) \d{4}|in total)",
    re.IGNORECASE,
)
_ADJOINING = re.compile(r" (?:(?:by|to|of|at|from|um|auf|de|about|nearly|almost|over) ){0,2}")


def objection(passage: ClaimOnPage, ours: Fact, matches: list[Fact]) -> Clash | None:
    """Say how the passage's use of an amount differs from the claim's, unless another use is the claim's."""
    for rule, confirms in (
        (_direction, _shares_direction),
        (_sign, lambda ours, theirs: _polarity(ours) == _polarity(theirs) or not _polarity(theirs)),
        (_bound, lambda ours, theirs: ours.figure.hedge is theirs.figure.hedge),
        (_period, periods_agree),
        (_role, lambda ours, theirs: ours.role is theirs.role),
        (forecast_told_as_past, lambda ours, theirs: True),
        (_rate, lambda ours, theirs: True),
        (_thing_counted, lambda ours, theirs: ours.figure.noun == theirs.figure.noun),
    ):
        clashes = [rule(passage, ours, theirs) for theirs in matches]
        pairs = list(zip(matches, clashes, strict=True))
        raised = [clash for theirs, clash in pairs if clash and _may_object(passage, ours, theirs)]
        others = [theirs for theirs, clash in pairs if not clash and _may_confirm(passage, theirs)]
        if raised and not any(confirms(ours, theirs) for theirs in others):
            return raised[0]
    return None


def _may_object(passage: ClaimOnPage, ours: Fact, theirs: Fact) -> bool:
    """Tell whether the amount is in the quote, or in a close sentence on the same subject."""
    is_close = theirs.statement in passage.leading and bool(ours.subject & theirs.subject)
    return is_close or theirs.statement in passage.quoted


def _may_confirm(passage: ClaimOnPage, theirs: Fact) -> bool:
    """Tell whether a use of the amount is near enough to the claim to be the one that it means."""
    best = max(map(passage.likeness, passage.leading))
    return theirs.statement in passage.leading or passage.likeness(theirs.statement) >= best * _AS_CLOSE


def _shares_direction(ours: Fact, theirs: Fact) -> bool:
    return any(one.agrees_with(other) for one in ours.directions for other in theirs.directions)


def periods_agree(ours: Fact, theirs: Fact) -> bool:
    fit = any(one.fits(other) for one in ours.periods for other in theirs.periods)
    return fit and not periods_clash(ours, theirs)


def periods_clash(ours: Fact, theirs: Fact) -> tuple[Term, Term] | None:
    """Return a period of each amount, where one rules the other out."""
    for one in ours.periods:
        if any(one.fits(other) for other in theirs.periods):
            continue
        for other in theirs.periods:
            is_year_of_column = (
                theirs.is_cell and one.family is Family.YEAR and other.days and other.days[0].year
            )
            if (one.rivals(other) or is_year_of_column) and not any(
                other.fits(each) for each in ours.periods
            ):
                return one, other
    return None


def _direction(passage: ClaimOnPage, ours: Fact, theirs: Fact) -> Clash | None:
    if ours.figure.sign < 0 or theirs.figure.sign < 0:  # A profit of -3 is a loss.
        return None
    for one in ours.directions:
        for other in filter(one.opposes, theirs.directions):
            # Growth that fell to 5% is still a rise of 5%.
            is_level_and_change = (ours.role is Role.PLAIN) != (theirs.role is Role.PLAIN)
            if one.axis is Axis.CHANGE and is_level_and_change and one.sign and other.sign:
                continue
            if one.axis in TWO_SIDED or passage.is_crossed(one, theirs.statement, other):
                continue  # What one side bought, the other sold.
            in_claim, on_page = _phrase(ours, one), _phrase(theirs, other)
            if not (in_claim and on_page):
                in_claim, on_page = span_of(one), span_of(other)
            return weighed(passage, theirs.statement, passage.clash(in_claim, theirs.statement, on_page))
    return None


def _phrase(fact: Fact, direction: Direction) -> Span | None:
    """Return the span of a phrase such as "rose 5%", if the word leads straight to the amount."""
    if _ADJOINING.fullmatch(fact.statement.text, direction.end, fact.figure.start):
        return span_of(direction, fact.figure)
    return None


def _sign(passage: ClaimOnPage, ours: Fact, theirs: Fact) -> Clash | None:
    """Hold a plus or a minus against the other's sign, or against its word of direction."""
    if not (ours.figure.sign or theirs.figure.sign) or _polarity(ours) * _polarity(theirs) >= 0:
        return None
    in_claim = span_of(ours.figure)
    if not ours.figure.sign:
        in_claim = _phrase(ours, ours.directions[-1]) or in_claim
    on_page = span_of(theirs.figure)
    if not theirs.figure.sign:
        on_page = _phrase(theirs, theirs.directions[-1]) or on_page
    wording = cell_wording(ours.figure, theirs) if theirs.is_cell else ""
    return passage.clash(in_claim, theirs.statement, on_page, wording)


def _polarity(fact: Fact) -> int:
    if fact.figure.sign:
        return fact.figure.sign
    is_change = fact.role is Role.PLAIN and fact.figure.kind is FigureKind.PERCENT
    axes = (Axis.RESULT, Axis.CHANGE) if is_change else (Axis.RESULT,)
    signs = {each.sign for each in fact.directions if each.axis in axes and each.text.lower() != "growth"}
    return signs.pop() if len(signs) == 1 and not (is_change and len(fact.directions) > 1) else 0


def _bound(passage: ClaimOnPage, ours: Fact, theirs: Fact) -> Clash | None:
    if (
        not (ours.figure.hedge and theirs.figure.hedge)
        or ours.figure.hedge.side * theirs.figure.hedge.side >= 0
    ):
        return None
    if not same_figure(theirs.figure.unhedged(), ours.figure):  # "Nearly 600" may be "over 580".
        return None
    in_claim, on_page = _with_hedge(ours), _with_hedge(theirs)
    if not (in_claim and on_page):
        return None
    return weighed(passage, theirs.statement, passage.clash(in_claim, theirs.statement, on_page))


def _with_hedge(fact: Fact) -> Span | None:
    text, start = fact.statement.text, fact.figure.start
    hedge = _HEDGE.search(text, max(start - 20, 0), start)
    if not hedge or is_negated(text[max(hedge.start() - 25, 0) : hedge.start()]):
        return None
    return hedge.start(), fact.figure.end


def _period(passage: ClaimOnPage, ours: Fact, theirs: Fact) -> Clash | None:
    clash = periods_clash(ours, theirs)
    if not clash:
        return None
    one, other = clash
    if not theirs.is_cell:
        is_mentioned = any(one.fits(term) for term in theirs.statement.terms)
        if is_mentioned or any(other.fits(term) for term in passage.claim.terms):
            return None
    return passage.clash(span_of(one), theirs.statement, span_of(other), other.text)


def _role(passage: ClaimOnPage, ours: Fact, theirs: Fact) -> Clash | None:
    """Notice a change that is told as a level, or whose two ends have swapped places."""
    words = [fact.statement.text[: fact.figure.start][-4:] for fact in (ours, theirs)]
    if set(words) == {" by ", " to "} and _shares_direction(ours, theirs) and ours.subject <= theirs.subject:
        in_claim, on_page = ((fact.figure.start - 3, fact.figure.end) for fact in (ours, theirs))
        return passage.clash(in_claim, theirs.statement, on_page)
    if (ours.role, theirs.role) != (Role.TO, Role.FROM) or not (ours.directions and theirs.directions):
        return None
    ends = [
        each for each in theirs.statement.facts if each.role is Role.TO and each.subject <= theirs.subject
    ]
    ends = [each for each in ends if each.figure.kind is ours.figure.kind]
    if len(ends) != 1:
        return None
    return passage.clash(span_of(ours.figure), theirs.statement, span_of(ends[0].figure))


def _rate(passage: ClaimOnPage, ours: Fact, theirs: Fact) -> Clash | None:
    """Doubt a total for some years that the claim tells as so much a year."""
    rates = [each for each in ours.statement.terms if each.family is Family.FREQUENCY]
    own = next(
        (each for each in rates if _UP_TO_RATE.fullmatch(ours.statement.text, ours.figure.end, each.start)),
        None,
    )
    stretch = _STRETCH_OF_TIME.search(theirs.statement.text)
    if not (own and stretch) or any(each.family is Family.FREQUENCY for each in theirs.statement.terms):
        return None
    return passage.clash(span_of(own), theirs.statement, stretch.span()).as_doubt()


def _thing_counted(passage: ClaimOnPage, ours: Fact, theirs: Fact) -> Clash | None:
    """Notice a count that is moved to another thing which the same sentence counts."""
    claimed, written = ours.figure, theirs.figure
    if not (counts_things(claimed) and counts_things(written)) or stem(written.noun) in passage.claim.stems:
        return None
    if not counts_other_things(claimed, written) and stem(claimed.noun) not in theirs.statement.stems:
        return None
    for other in theirs.statement.facts:
        if stem(other.figure.noun or " ") == stem(claimed.noun) and other is not theirs:
            return passage.clash(span_of(claimed), theirs.statement, span_of(other.figure))
    return None
