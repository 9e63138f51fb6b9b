"""Says what would have let us read a page that we could not."""

from collections.abc import Iterable, Iterator

from desktop_app.model.checks import Reason
from desktop_app.model.cited_text import CitedText
from desktop_app.model.sites import asks_for_contact, site_name
from desktop_app.model.standing import check_of
from desktop_app.research.pages.consent import Consent
from desktop_app.system.settings import Settings

Outcome = tuple[str, Reason | None]
"""An address, and why its page could not be read."""

TRACES_LEFT = "The library is busy or the disk is full, so traces may stay until the window next opens."


def outcomes_of(text: CitedText) -> list[Outcome]:
    on_web = (each for each in text.citations if each.source.is_on_web)
    return [(each.source.url or "", check_of(text.holder, each).finding.reason) for each in on_web]


def page_hints(outcomes: Iterable[Outcome], settings: Settings, consent: Consent) -> Iterator[str]:
    for url, reason in outcomes:
        if reason is Reason.NEEDS_SCRIPTS and consent.browser_choice is None:
            yield "Some pages need scripts. Add --browser to have your browser load them."
        elif reason is Reason.BLOCKED and not settings.contact and asks_for_contact(url):
            yield f"{site_name(url)} asks programs for a contact address. Give one in Settings, then retry."
