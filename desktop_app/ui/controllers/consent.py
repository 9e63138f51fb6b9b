"""Asks whether cited pages may be downloaded, and starts the checks once the user has agreed."""

from desktop_app.model.checks import Reason
from desktop_app.model.conversation import Conversation
from desktop_app.model.standing import check_of
from desktop_app.model.turn import Turn
from desktop_app.research.checks.runner import CheckRunner
from desktop_app.research.conversation_store import ConversationStore
from desktop_app.research.events import Events
from desktop_app.research.pages.consent import Consent
from desktop_app.system.settings import Capture, SettingsFile
from desktop_app.system.tasks import Tasks
from desktop_app.ui.controllers.settings import SettingsController
from desktop_app.ui.window.commands import Command, Group
from desktop_app.ui.window.main_window import MainWindow
from desktop_app.ui.window.navigation import Navigator

_INVITATION = (
    "Shall Quotetrail keep a copy of each cited page and look for the quote in it? "
    "The site sees your network address, as when you visit it."
)
_WITH_OPINIONS = " A small model then reads the claims, for about 1 to 2% of the answer's cost."
_WITH_CONTACT = " Some sites, such as sec.gov, want a contact address."


class ConsentController:
    """Shows the invitation to download above the composer, until the user has chosen."""

    def __init__(
        self,
        window: MainWindow,
        navigator: Navigator,
        tasks: Tasks,
        events: Events,
        store: ConversationStore,
        settings: SettingsFile,
        consent: Consent,
        checks: CheckRunner,
        settings_controller: SettingsController,
    ) -> None:
        self._window, self._navigator, self._tasks = window, navigator, tasks
        self._store, self._settings, self._consent, self._checks = store, settings, consent, checks
        self._settings_controller = settings_controller
        self._put_off: set[str] = set()
        # A quick answer has its sources numbered only when it is saved, after its last change.
        for event in (events.turn_changed, events.turn_ended):
            event.subscribe(self._on_turn_changed)
        events.annotated.subscribe(lambda _: self._ask_for_consent())
        navigator.opened.subscribe(lambda _: self._ask_for_consent())
        settings_controller.changed.subscribe(self._ask_for_consent)

    def commands(self) -> list[Command]:
        return [
            Command(
                "pages.capture",
                Group.EVIDENCE,
                "&Download cited pages in this conversation",
                lambda: self.set_capture(not self.is_capturing),
                when=self._window.composer.isVisible,
                checked=lambda: self.is_capturing,
            )
        ]

    @property
    def is_capturing(self) -> bool:
        return bool(self._consent.choice_for(self._navigator.conversation))

    async def set_capture(self, capture: bool) -> None:
        conversation = self._navigator.conversation
        await self._store.set_capture(conversation, capture)
        self._checks.start_branch(conversation)
        self._ask_for_consent()

    def _on_turn_changed(self, conversation: Conversation, turn: Turn) -> None:
        if conversation is self._navigator.conversation:
            self._ask_for_consent()

    def _ask_for_consent(self) -> None:
        conversation, offers = self._navigator.conversation, self._window.offers
        is_open = self._consent.choice_for(conversation) is None and conversation.id not in self._put_off
        if is_open and _lacks_pages(conversation):
            choices = {
                "Always": self._always,
                "This conversation": self._tasks.later(self.set_capture, True),
                "Not now": self._not_now,
            }
            has_contact = bool(self._settings.current.contact)
            if not has_contact:
                choices["Contact address…"] = self._tasks.later(self._settings_controller.ask_for_contact)
            invitation = _INVITATION + _WITH_OPINIONS if self._settings.current.opinions else _INVITATION
            offers.say(
                "capture", invitation if has_contact else invitation + _WITH_CONTACT, choices, closable=False
            )
        else:
            offers.clear("capture")

    def _always(self) -> None:
        self._settings_controller.change(capture=Capture.ALWAYS)
        self._checks.start_branch(self._navigator.conversation)

    def _not_now(self) -> None:
        self._put_off.add(self._navigator.conversation.id)
        self._ask_for_consent()


def _lacks_pages(conversation: Conversation) -> bool:
    """Say whether it cites a web page that we have neither a copy of nor tried to get."""
    for turn in reversed(conversation.branch()):
        for citation in conversation.answer(turn).citations:
            check = check_of(turn, citation)
            if citation.source.is_on_web and not check.copy and check.finding.reason is Reason.NOT_CAPTURED:
                return True
    return False
