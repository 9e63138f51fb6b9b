"""The gate that every download passes, for consent, never-contact sites and private addresses."""

import os
from typing import TYPE_CHECKING

from desktop_app.model.checks import Reason, Unreadable
from desktop_app.model.sites import split_list
from desktop_app.research.connection import DemoService
from desktop_app.research.pages.consent import Consent, Occasion
from desktop_app.research.pages.sources import PageSource
from desktop_app.system.settings import SettingsFile

if TYPE_CHECKING:  # These are slow to import, and most starts download nothing.
    from desktop_app.evidence.download import Download, DownloadPolicy


class DownloadGate:
    """Asks for consent, then hands a source the policy that its requests and redirects must keep to."""

    def __init__(self, settings: SettingsFile, consent: Consent, demo: DemoService | None) -> None:
        self._settings, self._consent, self._demo = settings, consent, demo

    async def get(self, source: PageSource, url: str, occasion: Occasion) -> "Download":
        """Get a page from `source`. Raises `Unreadable` with the reason, a lack of consent included."""
        if not self._consent.allows(occasion):
            raise Unreadable(Reason.NOT_CAPTURED)
        return await source.get(url, self._policy())

    def _policy(self) -> "DownloadPolicy":
        from desktop_app.evidence.download import DownloadPolicy

        settings = self._settings.for_network()
        if self._demo:
            proxy, trusted = self._demo.url, self._demo.hosts
        else:
            from_environment = split_list(os.environ.get("QUOTETRAIL_TRUSTED_HOSTS", ""))
            proxy, trusted = settings.proxy, (*settings.trusted_hosts, *from_environment)
        return DownloadPolicy(settings.contact, proxy, trusted, settings.never_contact)
