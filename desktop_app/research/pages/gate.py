"""The gate that every download passes, for consent, never-contact sites and private addresses."""

import os
from typing import TYPE_CHECKING

from desktop_app.model.checks import Origin, Reason, Unreadable
from desktop_app.model.sites import split_list
from desktop_app.research.connection import DemoService
from desktop_app.research.pages.consent import Consent, Occasion
from desktop_app.research.pages.sources import GotPage, PageSource, Wanted
from desktop_app.system.settings import SettingsFile

if TYPE_CHECKING:  # These are slow to import, and most starts download nothing.
    from desktop_app.evidence.download import DownloadPolicy


class DownloadGate:
    """Asks for consent, then hands a source the policy that its requests and redirects must keep to."""

    def __init__(self, settings: SettingsFile, consent: Consent, demo: DemoService | None) -> None:
        self._settings, self._consent, self._demo = settings, consent, demo

    async def get(self, source: PageSource, wanted: Wanted, occasion: Occasion) -> GotPage:
        """Get a page from `source`. Raises `Unreadable` with the reason, a lack of consent included."""
        return await source.get(wanted, self.admit(source.origin, occasion))

    def admit(self, way: Origin, occasion: Occasion) -> "DownloadPolicy":
        """Return the policy for getting a page in this way. Raises `Unreadable` if it is not allowed."""
        if not self.allows(way, occasion):
            raise Unreadable(Reason.NOT_CAPTURED)
        return self._policy()

    def allows(self, way: Origin, occasion: Occasion) -> bool:
        if self._demo and way is not Origin.DOWNLOADED:
            return False
        return self._consent.allows_way(way, occasion)

    def _policy(self) -> "DownloadPolicy":
        from desktop_app.evidence.download import DownloadPolicy

        settings = self._settings.for_network()
        if self._demo:
            proxy, trusted = self._demo.url, self._demo.hosts
        else:
            from_environment = split_list(os.environ.get("QUOTETRAIL_TRUSTED_HOSTS", ""))
            proxy, trusted = settings.proxy, (*settings.trusted_hosts, *from_environment)
        return DownloadPolicy(settings.contact, proxy, trusted, settings.never_contact)
