"""Sites and places as people paste them, in the form that the service takes."""

import re
from collections.abc import Iterable
from urllib.parse import quote

from desktop_app.model.errors import InvalidInput
from desktop_app.model.options import Location
from desktop_app.text.plain import one_line, shorten

MOST_SITES = 1000

_SEPARATORS = re.compile(r"[\s,;，、；]+")
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u2060\ufeff]")
_WRAPPING = "\"'“”‘’<>()[]•`"
_ADDRESS = re.compile(r"(?:https?://|site:)?(?:\*?\.)?(?P<host>[^/?#]+)(?P<path>[^?#]*).*", re.IGNORECASE)
_DOMAIN = re.compile(r"(?:[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?\.)+[a-z][a-z0-9-]{0,61}[a-z0-9]")


def split_list(typed: str | Iterable[str]) -> list[str]:
    """The entries of a list that is separated by commas, spaces or lines."""
    text = _INVISIBLE.sub("", typed if isinstance(typed, str) else " ".join(typed))
    entries = (entry.lstrip(_WRAPPING).rstrip(_WRAPPING + ".。") for entry in _SEPARATORS.split(text))
    return [entry for entry in entries if entry not in ("", "-", "*")]


def tidy_sites(typed: str | Iterable[str], *, paths: bool = True) -> tuple[str, ...]:
    """`https://www.SEC.gov/` becomes `sec.gov`, which covers its subdomains. Names whatever is unclear."""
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
    host = parts["host"].lower().rstrip(".")
    if host.count(".") > 1:
        host = host.removeprefix("www.")
    if not host.isascii():
        import idna

        try:
            host = idna.encode(host, uts46=True).decode()
        except UnicodeError:
            return None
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
