"""What differs between an answer and a later one to the same question."""

from msgspec import Struct

from desktop_app.model.answer import Answer
from desktop_app.model.checks import Decision, Reason, Recheck, Review, Verdict
from desktop_app.model.cited_text import CitedText
from desktop_app.model.claims import Citation, Claim
from desktop_app.model.conversation import Conversation
from desktop_app.model.sources import Source
from desktop_app.model.standing import Standing, check_of, finding_standing
from desktop_app.model.turn import Turn
from desktop_app.text.changes.change import Change
from desktop_app.text.changes.figures import figure_changes
from desktop_app.text.changes.redline import RedlineRow, redline
from desktop_app.text.changes.statements import statements_in
from desktop_app.text.changes.words import word_changes
from desktop_app.text.markdown.parse import parse
from desktop_app.text.plain import counted, one_line


class LostQuote(Struct, frozen=True):
    citation: Citation
    recheck: Recheck


class Comparison(Struct, frozen=True, kw_only=True):
    """What an answer that was asked again says differently, and what became of the old one's sources."""

    figures: tuple[Change, ...]
    words: tuple[Change, ...]
    """Directions, names and statuses."""
    redline: tuple[RedlineRow, ...]
    new_sources: tuple[Source, ...]
    gone_sources: tuple[Source, ...]
    lost_quotes: tuple[LostQuote, ...]
    unchecked_quotes: int
    """Old quotes whose pages have not been read since the question was asked again."""
    same_words: bool

    @property
    def has_news(self) -> bool:
        """Say whether anything but the wording and the choice of sources has changed."""
        return bool(self.figures or self.words or self.lost_quotes)

    def summary(self) -> str:
        changed = [str(each) for each in (*self.words, *self.figures) if each.before and each.after]
        counts = (
            (max(0, len(changed) - 3), "more change", "more changes"),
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
    """Find the question that was asked again. Older turns were copied in as context."""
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
    earlier, current = (statements_in(parse(each.body)) for each in (old, new))
    return Comparison(
        figures=tuple(figure_changes(earlier, current, new_turn.question)),
        words=tuple(word_changes(earlier, current, new_turn.question)),
        redline=tuple(redline(earlier, current)),
        new_sources=tuple(source for key, source in new_sources.items() if key not in old_sources),
        gone_sources=tuple(source for key, source in old_sources.items() if key not in new_sources),
        lost_quotes=tuple(lost),
        unchecked_quotes=unchecked,
        same_words=earlier == current,
    )


def carried_reviews(old: CitedText, new: CitedText) -> dict[int, Review]:
    """Return the analyst's reviews of the claims that `new` makes again, in the same words.

    An Accept vouches for the sources too, so its claim must keep a source and have no new doubt.
    """
    reviewed = {_as_written(claim): claim for claim in old.claims.values() if claim.id in old.holder.reviews}
    carried = {}
    for claim in new.claims.values():
        earlier = reviewed.get(_as_written(claim))
        if earlier is None or claim.id in new.holder.reviews:
            continue
        review = old.holder.reviews[earlier.id]
        if review.decision is not Decision.ACCEPTED or _stands_as_well(old, earlier, new, claim):
            carried[claim.id] = review
    return carried


def _as_written(claim: Claim) -> str:
    text = claim.statement.replace(claim.correction, claim.wording) if claim.correction else claim.statement
    return f"{one_line(claim.wording).rstrip('.')}\n{one_line(text).rstrip('.')}".casefold()


def _stands_as_well(old: CitedText, earlier: Claim, new: CitedText, claim: Claim) -> bool:
    def sources(of: Claim) -> set[str]:
        return {each.source.key for each in of.citations}

    def is_doubted(text: CitedText, of: Claim) -> bool:
        return any(
            finding_standing(check_of(text.holder, each).finding) is Standing.DOUBTED for each in of.citations
        )

    shares_source = bool(sources(earlier) & sources(claim)) or sources(earlier) == sources(claim)
    return shares_source and (
        not is_doubted(new, claim) or is_doubted(old, earlier) or bool(earlier.correction)
    )
