"""Whether the user has agreed to a download."""

from enum import Enum, auto

from msgspec import Struct

from desktop_app.model.checks import Origin
from desktop_app.model.cited_text import CitedText, Filed
from desktop_app.research.conversation_store import ConversationStore
from desktop_app.system.settings import Capture, SettingsFile

_CHOICES = {Capture.ALWAYS: True, Capture.NEVER: False}


class Why(Enum):
    """What has led to a download."""

    CITED = auto()  # We are checking a text by ourselves.
    JUST_AGREED = auto()  # The user has just chosen whether to download for this text, imported or not.
    CLICKED = auto()  # The user asked for this very page.
    LISTED = auto()  # The user handed us a table of addresses to check.


class Occasion(Struct, frozen=True):
    """Why a page is wanted, and for which text."""

    why: Why
    text: CitedText | None = None
    chosen_way: Origin | None = None
    """The way that the user has clicked on for this page, which then needs no standing consent."""


class Consent:
    """The command line outranks the conversation, which outranks its project, which outranks Settings."""

    def __init__(
        self,
        settings: SettingsFile,
        store: ConversationStore,
        override: bool | None,
        browser_override: bool | None = None,
    ) -> None:
        self._settings, self._store = settings, store
        self._override, self._browser_override = override, browser_override

    @property
    def browser_choice(self) -> bool | None:
        """Say whether a browser may load pages. None means that the user has not been asked yet."""
        if self._browser_override is not None:
            return self._browser_override
        return _CHOICES.get(self._settings.current.browser)

    def allows_way(self, way: Origin, occasion: Occasion) -> bool:
        """Say whether a page may be got in this way. A browser and an archive need more than a download."""
        standing = {Origin.BROWSER: self.browser_choice, Origin.ARCHIVE: self._settings.current.archive}
        return self.allows(occasion) and (occasion.chosen_way is way or bool(standing.get(way, True)))

    def choice_for(self, filed: Filed) -> bool | None:
        """Say whether its cited pages are downloaded. None means that the user has not been asked yet."""
        project = self._store.projects.get(filed.project_id or "")
        return self._first_choice(filed.capture, project.capture if project else None)

    def allows(self, occasion: Occasion) -> bool:
        if occasion.why is Why.CLICKED:
            return True
        if occasion.why is Why.LISTED:
            return self._first_choice() is not False
        text = occasion.text
        if text is None or self._settings.damage:
            return False
        if text.holder.is_imported and occasion.why is Why.CITED:
            return False
        return bool(self.choice_for(text.filed_in))

    def _first_choice(self, *own: bool | None) -> bool | None:
        setting = _CHOICES.get(self._settings.current.capture)
        return next((choice for choice in (self._override, *own, setting) if choice is not None), None)
