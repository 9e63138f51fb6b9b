"""What the panel's tabs share: the text being read, the open source and the claims under review."""

from desktop_app.model.cited_text import CitedText, Filed
from desktop_app.model.claims import claim_of
from desktop_app.ui.panel.claim_order import ClaimKey, ListedClaim
from desktop_app.ui.panel.review_scope import ReviewScope
from desktop_app.ui.panel.subject import OpenSource


class InView:
    """Holds the panel's state, and no widget. An open source stays open while its library entry does."""

    def __init__(self) -> None:
        self.text: CitedText | None = None
        self.subject: OpenSource | None = None
        self.scope = ReviewScope()
        self._filed_in: Filed | None = None
        self._busy: dict[str, set[str]] = {}

    @property
    def chosen_key(self) -> ClaimKey | None:
        return self.subject.claim_key if self.subject else None

    @property
    def text_of_subject(self) -> CitedText | None:
        """Return the text that the open source belongs to, which may not be the one being read."""
        return self.subject.text if self.subject else None

    def follow(self, text: CitedText | None) -> bool:
        """Make `text` the one being read, and say whether that has left another entry of the library."""
        filed_in = text.filed_in if text else None
        is_another = filed_in is not self._filed_in
        if is_another:
            self.subject = None
            self.scope.forget_orders()
        self._filed_in, self.text = filed_in, text
        return is_another

    def shows(self, text: CitedText) -> bool:
        return text in self.scope.texts(self.text) or text == self.text_of_subject

    def step_from(self, text: CitedText | None, current: ClaimKey | None, delta: int) -> ListedClaim | None:
        """Find the claim that is so many on in review order, round from the last to the first."""
        if not (claims := self.scope.claims(text)):
            return None
        keys = [listed.key for listed in claims]
        index = keys.index(current) + delta if current in keys else min(delta, 0)
        return claims[index % len(claims)]

    def set_busy(self, text: CitedText, citation_keys: set[str]) -> None:
        self._busy[text.id] = set(citation_keys)
        if not citation_keys:
            del self._busy[text.id]

    def busy_in(self, text: CitedText | None) -> set[str]:
        """Return the keys of the citations whose pages are being downloaded or checked."""
        return self._busy.get(text.id, set()) if text else set()

    def busy_claims(self) -> set[ClaimKey]:
        return {(text_id, claim_of(key)) for text_id, keys in self._busy.items() for key in keys}
