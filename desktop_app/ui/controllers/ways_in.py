"""Offers the other ways to a page when one would help, and asks for the consent that each needs."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from desktop_app.model.check_wording import NO_BROWSER, PICTURES_FULL
from desktop_app.model.checks import Reason
from desktop_app.model.cited_text import CitedAnswer, CitedText
from desktop_app.model.claims import Citation
from desktop_app.model.conversation import Conversation
from desktop_app.model.sites import asks_for_contact
from desktop_app.model.standing import check_of
from desktop_app.research.checks.runner import CheckRunner
from desktop_app.research.events import Events
from desktop_app.research.pages.consent import Consent, Occasion, Why
from desktop_app.system.settings import Capture, SettingsFile
from desktop_app.system.tasks import Tasks
from desktop_app.ui.controllers.settings import SettingsController
from desktop_app.ui.widgets.soon import Soon
from desktop_app.ui.window.main_window import MainWindow
from desktop_app.ui.window.navigation import Navigator

if TYPE_CHECKING:
    from desktop_app.research.checks.recheck import Rechecks
    from desktop_app.research.pages.browser import Browser

_BROWSER_OFFER = (
    "Some quotes may show only in a browser. Shall Quotetrail load cited pages in yours, out of sight, and "
    "keep a picture of each? A browser runs the page's scripts and contacts its advertisers and other third "
    "parties, which see your network address. Your own history and sign-ins are not used."
)
_BROWSER_MAY_HELP = (None, Reason.NEEDS_SCRIPTS, Reason.BLOCKED, Reason.WALL)
_OFFER_MS = 150


class WaysInController:
    """Shows one offer at a time for the text in sight, and tries its pages again when more is allowed."""

    def __init__(
        self,
        window: MainWindow,
        navigator: Navigator,
        tasks: Tasks,
        events: Events,
        settings: SettingsFile,
        consent: Consent,
        checks: CheckRunner,
        settings_controller: SettingsController,
        browser: "Callable[[], Browser]",
        rechecks: "Callable[[], Rechecks]",
    ) -> None:
        self._window, self._navigator, self._tasks = window, navigator, tasks
        self._settings, self._consent, self._checks = settings, consent, checks
        self._settings_controller, self._browser, self._rechecks = settings_controller, browser, rechecks
        self._text: CitedText | None = None
        self._known = settings.current
        self._put_off: set[str] = set()
        self._offer_soon = Soon(window, _OFFER_MS, tasks.later(self._offer))
        navigator.opened.subscribe(self._on_opened)
        navigator.navigated.subscribe(self._on_navigated)
        events.annotated.subscribe(self._on_checked)
        events.checks_running.subscribe(self._on_checked)
        events.browser_unavailable.subscribe(lambda why: self._tell_once("no browser", why))
        events.pictures_full.subscribe(lambda: self._tell_once("pictures", PICTURES_FULL))
        settings_controller.changed.subscribe(self._on_settings_changed)

    def _on_opened(self, conversation: Conversation) -> None:
        self._text = CitedAnswer(conversation, conversation.tip) if conversation.tip else None
        self._offer_soon.request()

    def _on_navigated(self) -> None:
        self._window.banners.clear("way in")
        if self._text and self._text.filed_in.id != self._navigator.open_id:
            self._text = None

    def _on_checked(self, text: CitedText) -> None:
        if text.filed_in.id == self._navigator.open_id:
            self._text = text
            self._offer_soon.request()

    async def _offer(self) -> None:
        text = self._text
        if text and self._checks.is_running(text.holder):
            return
        wanting = self._wanting(text) if text else []
        reasons = {reason for _, reason in wanting}
        refusing = [each.source for each, reason in wanting if reason is Reason.BLOCKED]
        if self._settings.current.contact or "contact" in self._put_off:
            refusing = []
        asking = next((source for source in refusing if asks_for_contact(source.url or "")), None)
        may_ask = self._consent.browser_choice is None and "browser" not in self._put_off
        may_help = not reasons.isdisjoint(_BROWSER_MAY_HELP)
        has_browser = may_ask and may_help and await self._browser().is_installed()
        if text is not self._text:
            return
        if asking:
            self._offer_contact(
                f"{asking.site} refused our download. It asks programs for a contact address."
            )
        elif has_browser and text and self._consent.allows(Occasion(Why.CITED, text)):
            choices = {
                "Use the browser": lambda: self._settings_controller.change(browser=Capture.ALWAYS),
                "Not now": lambda: self._not_now("browser"),
                "Never": lambda: self._settings_controller.change(browser=Capture.NEVER),
            }
            self._window.banners.say("way in", _BROWSER_OFFER, choices, closable=False)
        elif refusing:
            self._offer_contact(
                f"{refusing[0].site} refused our download. Some sites want a contact address."
            )
        else:
            self._window.banners.clear("way in")
        if may_ask and not has_browser and Reason.NEEDS_SCRIPTS in reasons:
            self._tell_once("no browser", NO_BROWSER)

    def _wanting(self, text: CitedText) -> list[tuple[Citation, Reason | None]]:
        """Return the citations of web pages that did not show their quotes, each with the reason if any."""
        holder = text.holder
        if holder.is_imported or not any(check.wants_better_copy for check in holder.checks.values()):
            return []
        checks = ((each, check_of(holder, each)) for each in text.citations if each.source.is_on_web)
        return [(each, check.finding.reason) for each, check in checks if check.wants_better_copy]

    def _offer_contact(self, words: str) -> None:
        choices = {
            "Give a contact address…": self._tasks.later(self._settings_controller.ask_for_contact),
            "Not now": lambda: self._not_now("contact"),
        }
        self._window.banners.say("way in", words, choices, closable=False)

    def _not_now(self, topic: str) -> None:
        self._put_off.add(topic)
        self._window.banners.clear("way in")

    def _tell_once(self, topic: str, words: str) -> None:
        if topic not in self._put_off:
            self._put_off.add(topic)
            self._window.banners.say(topic, words)

    def _on_settings_changed(self) -> None:
        before, now = self._known, self._settings.current
        self._known = now
        has_new_contact = now.contact not in ("", before.contact)
        has_new_browser = now.browser is Capture.ALWAYS and before.browser is not Capture.ALWAYS
        has_new_way = has_new_browser or (now.archive and not before.archive)
        self._window.banners.clear("way in")
        self._offer_soon.request()
        for text in self._texts_in_sight() if has_new_contact or has_new_way else ():
            self._tasks.start(self._try_again(text, has_new_contact, has_new_way))

    def _texts_in_sight(self) -> list[CitedText]:
        conversation = self._navigator.conversation
        if self._navigator.is_reading:
            texts: list[CitedText] = [CitedAnswer(conversation, turn) for turn in conversation.branch()]
        else:
            texts = [self._text] if self._text else []
        return [
            text
            for text in texts
            if not text.holder.is_imported and self._consent.choice_for(text.filed_in) is not False
        ]

    async def _try_again(self, text: CitedText, has_new_contact: bool, has_new_way: bool) -> None:
        if has_new_contact:
            wanting = self._wanting(text)
            refused = {each.source.key: each for each, reason in wanting if reason is Reason.BLOCKED}
            for citation in refused.values():
                await self._rechecks().check_again(text, citation)
        if has_new_way:
            self._checks.look_further(text)
