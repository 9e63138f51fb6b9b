"""Which claims the panel steps through: those of one text, or of the whole conversation."""

from desktop_app.model.cited_text import CitedAnswer, CitedText
from desktop_app.ui.panel.claim_order import ClaimOrder, ListedClaim, Sorting


class ReviewScope:
    """Widens the text being read to all that is under review, and keeps the order of each such list."""

    def __init__(self) -> None:
        self.is_whole = False
        """Whether an answer is reviewed together with the others of its conversation."""
        self.sorting = Sorting.DOUBTFUL
        self._orders: dict[str, ClaimOrder] = {}

    def can_widen(self, text: CitedText | None) -> bool:
        return isinstance(text, CitedAnswer) and len(text.conversation.branch()) > 1

    def texts(self, text: CitedText | None) -> list[CitedText]:
        if self.is_whole and isinstance(text, CitedAnswer):
            return [CitedAnswer(text.conversation, turn) for turn in text.conversation.branch()]
        return [text] if text else []

    def claims(self, text: CitedText | None) -> list[ListedClaim]:
        return self._order(text).claims(self.texts(text)) if text else []

    def undecided(self, text: CitedText | None) -> int:
        count = 0
        for each in self.texts(text):
            claims = each.claims
            decided = (key for key, review in each.holder.reviews.items() if review.decision)
            count += len(claims) - sum(key in claims for key in decided)
        return count

    def hold(self, text: CitedText) -> None:
        self._order(text).hold(self.texts(text))

    def release_if_stale(self, text: CitedText) -> None:
        self._order(text).release_if_stale(self.texts(text))

    def sort(self, sorting: Sorting) -> None:
        self.sorting = sorting
        self.forget_orders()

    def forget_orders(self) -> None:
        self._orders = {}

    def _order(self, text: CitedText) -> ClaimOrder:
        is_widened = self.is_whole and isinstance(text, CitedAnswer)
        return self._orders.setdefault(text.filed_in.id if is_widened else text.id, ClaimOrder(self.sorting))
