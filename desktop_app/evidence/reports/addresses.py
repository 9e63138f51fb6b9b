"""The addresses that a report names: finding them, and making one page one source."""

import re
from collections.abc import Iterator
from urllib.parse import parse_qs, unquote, urlsplit, urlunsplit

from desktop_app.evidence.reports.draft import Words
from desktop_app.model.memos.memo import Reference
from desktop_app.model.quotes import fragment_quote
from desktop_app.model.sources import Source
from desktop_app.text.plain import shorten, site_of, web_link

_BODY = r"""(?:[^\s<>"“”()\[\]{}⁰¹²³⁴-⁹\u3000-\u303f\uff00-\uffff]|\([^\s<>()]{0,200}\))+(?<![.,;:!?'’*])"""
ADDRESS = re.compile(
    rf"https?://{_BODY}|(?<![\w@./-])www\.[\w-]+\.{_BODY}"
    rf"|(?<![\w./])(?:doi:\s?|(?:dx\.)?doi\.org/)?(?P<doi>10\.\d{{4,9}}/{_BODY})",
    re.IGNORECASE,
)
_TRACKING = re.compile(
    r"utm_\w*|[fgd]b?clid|gclsrc|[gw]braid|gad_\w+|msclkid|yclid|twclid|ttclid|srsltid|igshid|mc_[ce]id|_hs\w+"
    r"|mkt_tok|_ga|_gl|ref_src|ocid|cmpid|smid|guccounter|guce_\w+|trk|trackingid",
    re.IGNORECASE,
)
_PDF_PAGE = re.compile(r"page=([1-9]\d{0,4})")
_LONGEST_TITLE = 200


def addresses_in(words: Words) -> Iterator[tuple[int, int, str]]:
    """Yield where each link to the web stands, and then each address that is only written out."""
    for start, end, link in words.links():
        if web_link(link):
            yield start, end, link
    for found in ADDRESS.finditer(words.text):
        run = words.run_at(found.start())
        if found["doi"]:
            address = f"https://doi.org/{found['doi']}"
        else:
            address = found[0] if "://" in found[0][:8] else f"https://{found[0]}"
        if not web_link(run.link) and not run.code and web_link(address):
            yield found.start(), found.end(), address


class Sources:
    """Gives every spelling of a page's address the same source."""

    def __init__(self) -> None:
        self._by_page: dict[tuple[str, ...], Source] = {}

    def reference(self, address: str, title: str = "") -> Reference:
        """Cite an address that `addresses_in` gave. The first title for a page is kept."""
        parts = urlsplit(_unwrapped(web_link(address) or address))
        pairs = (pair for pair in parts.query.split("&") if not _TRACKING.fullmatch(pair.partition("=")[0]))
        query = "&".join(filter(None, pairs))
        place, _, directive = parts.fragment.partition(":~:")
        route = place if place.startswith(("/", "!")) else ""  # Some sites name their pages so.
        host = parts.netloc.lower()
        page = host.removeprefix("www."), unquote(parts.path).rstrip("/"), unquote(query), route
        if page not in self._by_page:
            url = urlunsplit((parts.scheme, host, parts.path, query, route))
            self._by_page[page] = Source(url, shorten(title, _LONGEST_TITLE) or site_of(url), url)
        pdf_page = _PDF_PAGE.match(place)
        return Reference(
            self._by_page[page], fragment_quote(directive), int(pdf_page[1]) - 1 if pdf_page else None
        )


def unresolved(mark: str) -> Reference:
    """Cite a mark that names no address."""
    title = shorten(mark, 2 * _LONGEST_TITLE)
    return Reference(Source(f"unresolved:{title}", title, is_unresolved=True))


def _unwrapped(address: str) -> str:
    """Return the address inside one of Google Docs' or Outlook's, which only pass the reader on."""
    parts = urlsplit(address)
    is_wrapper = (site_of(address), parts.path) == ("google.com", "/url") or site_of(address).endswith(
        ".safelinks.protection.outlook.com"
    )
    query = parse_qs(parts.query) if is_wrapper else {}
    return web_link(next(iter(query.get("q", []) + query.get("url", [])), None)) or address
