"""Sites and places as people paste them, in the form that the service takes."""

import ipaddress
import re
from collections.abc import Iterable
from contextlib import suppress
from urllib.parse import quote, urlsplit

from desktop_app.model.errors import InvalidInput
from desktop_app.model.options import Location
from desktop_app.text.plain import one_line, shorten

MOST_SITES = 1000

_SEPARATORS = re.compile(r"[\s,;，、；]+")
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u2060\ufeff]")
_WRAPPING = "\"'“”‘’<>()[]•`"
_ADDRESS = re.compile(r"(?:https?://|site:)?(?:\*?\.)?(?P<host>[^/?#]+)(?P<path>[^?#]*).*", re.IGNORECASE)
_DOMAIN = re.compile(r"(?:[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?\.)+[a-z][a-z0-9-]{0,61}[a-z0-9]")
_ASKING_FOR_CONTACT = (
    *("sec.gov", "bls.gov", "wikipedia.org", "wikimedia.org", "wikidata.org", "wiktionary.org"),
    *("wikisource.org", "wikinews.org", "wikiquote.org", "wikibooks.org", "wikivoyage.org"),
)


def split_list(typed: str | Iterable[str]) -> list[str]:
    """Split a list whose entries are separated by commas, spaces or lines."""
    text = _INVISIBLE.sub("", typed if isinstance(typed, str) else " ".join(typed))
    entries = (entry.lstrip(_WRAPPING).rstrip(_WRAPPING + ".。") for entry in _SEPARATORS.split(text))
    return [entry for entry in entries if entry not in ("", "-", "*")]


def host_name(typed: str) -> str:
    """Return one spelling for a host, whether it was typed bare, with a wildcard or as a whole address."""
    typed = typed.strip()
    with suppress(ValueError):
        return str(ipaddress.ip_address(typed))
    try:
        host = (urlsplit(typed if "//" in typed else f"//{typed}").hostname or "").strip("*.")
        if host.isascii():
            return host
        import idna

        return idna.encode(host, uts46=True).decode().strip(".")
    except ValueError:
        return typed.lower()


def site_name(typed: str) -> str:
    """Return the host without its `www.`, so that it covers the site's other subdomains too."""
    host = host_name(typed)
    return host.removeprefix("www.") if host.count(".") > 1 else host


def asks_for_contact(url: str) -> bool:
    """Say whether the site is known to refuse programs that give no contact address."""
    return any(f".{host_name(url)}".endswith(f".{site}") for site in _ASKING_FOR_CONTACT)


def tidy_contact(typed: str) -> str:
    if not re.fullmatch(r"[ -~]{0,200}", contact := typed.strip()):
        raise InvalidInput("The contact address can hold only plain ASCII letters, digits and signs.")
    return contact


def tidy_hosts(typed: str) -> tuple[str, ...]:
    """Return the hosts of a typed list. Unlike a site, a host may be a bare name or a number."""
    hosts = map(host_name, split_list(typed))
    return tuple(dict.fromkeys(filter(None, hosts)))


def tidy_sites(typed: str | Iterable[str], *, paths: bool = True) -> tuple[str, ...]:
    """Turn pasted addresses into sites, and refuse by name whatever is unclear.

    `https://www.SEC.gov/` becomes `sec.gov`, which covers its subdomains.
    """
    entries = split_list(typed)
    if len(entries) > MOST_SITES:
        raise InvalidInput(f"That is {len(entries):,} sites, and the limit is {MOST_SITES:,}.")
    sites = {entry: _site(entry, paths) for entry in entries}
    if unclear := [f"“{shorten(entry, 60)}”" for entry, site in sites.items() if site is None]:
        raise InvalidInput(f"Not a site: {', '.join(unclear[:5])}. Write each like sec.gov or sec.gov/news.")
    return tuple(dict.fromkeys(filter(None, sites.values())))


def _site(entry: str, with_path: bool) -> str | None:
    parts = _ADDRESS.fullmatch(entry)
    if parts is None:
        return None
    if re.search(r"[@:*]", parts["host"]):  # A mail address or a port would be dropped without a word.
        return None
    host = site_name(parts["host"])
    path = quote(parts["path"].rstrip("/"), safe="/*%:@+=&~", errors="replace") if with_path else ""
    return host + path if _DOMAIN.fullmatch(host) else None


def tidy_location(country: str = "", region: str = "", city: str = "", timezone: str = "") -> Location:
    code = country.strip().upper()
    if code and not re.fullmatch("[A-Z]{2}", code):
        raise InvalidInput(f"“{shorten(country, 40)}” is not a two-letter country code, such as US or DE.")
    zone = timezone.strip()
    if zone and not re.fullmatch(r"UTC|[A-Za-z]+(/[\w+-]+){1,2}", zone):
        raise InvalidInput(f"“{shorten(zone, 40)}” is not a time zone. Write it like Europe/Berlin.")
    return Location("GB" if code == "UK" else code, one_line(region), one_line(city), zone)
