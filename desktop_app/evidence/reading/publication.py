"""Reads a page's publisher, authors and date of publication from its metadata.

A page may state each in several ways. They are tried from the most deliberate down: scholarly citation
tags, JSON-LD, Open Graph, Dublin Core, microdata. Dates of modification never count, and neither does
the metadata of other articles that the page lists. A file's properties mostly name the account that
saved it and the day on which that happened, so they count only where the document's opening says the same.
"""

import html
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date
from typing import Any

from selectolax.lexbor import LexborHTMLParser, LexborNode

from desktop_app.evidence.reading.html_asides import lineage
from desktop_app.model.pages.publication import Publication
from desktop_app.text.plain import MONTH_NAMES, month_number, one_line

_Thing = dict[str, Any]

_LONGEST_NAME = 120
_MOST_AUTHORS = 30
_OPENING = 3000

# fmt: off
_PUBLISHER_TAGS = (
    "og:site_name", "dc.publisher", "dcterms.publisher", "publisher", "application-name",
)
_AUTHOR_TAGS = (
    "author", "article:author", "dc.creator", "dcterms.creator", "parsely-author", "sailthru.author", "byl",
)
_DATE_TAGS = (
    "article:published_time", "og:article:published_time", "og:published_time", "article:published",
    "article.published", "dcterms.issued", "dc.date.issued", "prism.publicationdate", "parsely-pub-date",
    "govuk:first-published-at", "datepublished", "pubdate", "publishdate", "publish-date", "publish_date",
    "publication_date", "sailthru.date",
)
# fmt: on
_WORK = re.compile(r"Article|Posting|Report|Dataset|Book|Thesis|Legislation|Recipe")
_RESPONSE = re.compile("Comment|Review")
_PAGE = re.compile(r"Page\b")
_NO_NAME = re.compile(
    r"https?:|www\.|^//|@|\{\{|^\W*$|^\d+$|"
    r"^(?:admin(?:istrator)?|author|user|owner|unknown|anonymous|none|null|undefined|n/a|staff|editor)$",
    re.IGNORECASE,
)
_BY = re.compile(r"^(?:written |posted )?by:? ", re.IGNORECASE)
_YEAR_FIRST = re.compile(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?|(\d\d)(\d\d)(?:\d{4,6})?)?(?![\d/.-])")
_MONTH = rf"({'|'.join(name[:3] for name in MONTH_NAMES)})[a-z]*\.?,?"
_IN_WORDS = re.compile(
    rf"(?:\b(\d\d?)(?:st|nd|rd|th)? )?\b{_MONTH} (?:(\d\d?)(?:st|nd|rd|th)?,? )?(\d{{4}})\b", re.IGNORECASE
)
_PLACEHOLDER_DAYS = ((1970, 1, 1), (1969, 12, 31), (1900, 1, 1))


def publication_in(tree: LexborHTMLParser) -> Publication:
    """Return what an HTML page states about itself."""
    tags: dict[str, list[str]] = defaultdict(list)
    for node in tree.css("meta[content]:is([name], [property]), head > meta[content][itemprop]"):
        keys = (node.attrs.get(attribute) for attribute in ("name", "property", "itemprop"))
        for key in {key.lower() for key in keys if key}:
            tags[key].append(node.attrs.get("content") or "")
    data = _LinkedData(tree)
    publishers = (
        tags["citation_journal_title"],
        tags["citation_publisher"],
        data.names("publisher"),
        *(tags[key] for key in _PUBLISHER_TAGS),
    )
    authors = (
        tags["citation_author"],
        data.names("author"),
        *(tags[key] for key in _AUTHOR_TAGS),
        _microdata(tree, "author"),
    )
    dates = (
        *tags["citation_publication_date"],
        *tags["citation_date"],
        *data.names("datePublished"),
        *(value for key in _DATE_TAGS for value in tags[key]),
        *_microdata(tree, "datePublished"),
        *tags["citation_online_date"],
    )
    return Publication(
        "".join(_first_names(publishers)[:1]),
        _first_names(authors),
        next(filter(None, map(_stated_date, dates)), ()),
    )


def publication_of_file(text: str, *, author: str, company: str = "", created: str = "") -> Publication:
    """Return those of a PDF's or Word file's properties that the opening of its `text` bears out."""
    opening = one_line(text[:_OPENING]).casefold()

    def printed(names: Iterable[str]) -> tuple[str, ...]:
        # One word may be an account's name that happens to be in the text.
        return tuple(name for name in _names(names) if " " in name and name.casefold() in opening)

    authors = printed([author]) or printed(re.split(r";|,| and | & ", author))
    day = _stated_date(created)
    dates = {_date_of(found) for found in _IN_WORDS.finditer(opening)}
    stated = next((each for each in (day, day[:2]) if len(each) > 1 and each in dates), ())
    return Publication("".join(printed([company])), authors, stated)


class _LinkedData:
    """The JSON-LD in which a page describes itself."""

    def __init__(self, tree: LexborHTMLParser) -> None:
        scripts = tree.css('script[type="application/ld+json" i]')
        things = [thing for script in scripts for thing in _things(script.text())]
        self._by_id = {
            each["@id"]: each for each in things if isinstance(each.get("@id"), str) and "name" in each
        }
        works = [each for each in things if _WORK.search(str(each.get("@type")))]
        if len({str(each["headline"]) for each in works if "headline" in each}) > 1:
            titles = (*tree.css("title, h1"), *tree.css('meta[property="og:title"]'))
            title = " ".join(one_line(node.attrs.get("content") or node.text()) for node in titles)
            works = [each for each in works if html.unescape(str(each.get("headline"))) in title]
        self._own = works + [each for each in things if _PAGE.search(str(each.get("@type")))]

    def names(self, field: str) -> list[str]:
        """Return the text of a field, or the names of the things that it points to."""
        for thing in self._own:
            values = (self._name(each) for each in _listed(thing.get(field)))
            if names := [value for value in values if isinstance(value, str) and value]:
                return names
        return []

    def _name(self, value: object) -> object:
        if not isinstance(value, dict):
            return value
        names = _listed(value.get("name") or self._by_id.get(str(value.get("@id")), {}).get("name"))
        return names[0] if names else None


def _things(source: str) -> Iterator[_Thing]:
    try:
        data = json.loads(source.strip().removeprefix("<![CDATA[").removesuffix("]]>"), strict=False)
    except (ValueError, RecursionError):
        return
    for each in _listed(data):
        if isinstance(each, dict):
            inner = (*_listed(each.get("@graph")), each.get("mainEntity"))
            yield from (thing for thing in (each, *inner) if isinstance(thing, dict))


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _microdata(tree: LexborHTMLParser, field: str) -> list[str]:
    """Return a field's value if the page has just one. Several belong to comments or to other articles."""
    nodes = [
        node
        for node in tree.css(f'[itemprop~="{field}"]')[:_MOST_AUTHORS]
        if not any(_RESPONSE.search(each.attrs.get("itemtype") or "") for each in lineage(node))
    ]
    values = {_microdata_value(node.css_first('[itemprop~="name"]') or node) for node in nodes}
    return list(values) if len(values) == 1 else []


def _microdata_value(node: LexborNode) -> str:
    return one_line(node.attrs.get("content") or node.attrs.get("datetime") or node.text())


def _first_names(choices: Iterable[list[str]]) -> tuple[str, ...]:
    return next(filter(None, map(_names, choices)), ())


def _names(stated: Iterable[str]) -> tuple[str, ...]:
    """Keep what can be a name. Sites also put addresses, handles and placeholders in these fields."""
    names = (_BY.sub("", one_line(html.unescape(each))) for each in stated)
    usable = (name for name in names if len(name) <= _LONGEST_NAME and not _NO_NAME.search(name))
    return tuple(dict.fromkeys(usable))[:_MOST_AUTHORS]


def _stated_date(text: str) -> tuple[int, ...]:
    """Read a date in the publisher's own time zone. `03/04/2026` could be two days, so it is none."""
    text = one_line(text[:_LONGEST_NAME])
    if numbers := _YEAR_FIRST.match(text):
        return _possible(tuple(int(part) for part in numbers.groups() if part))
    words = _IN_WORDS.search(text)
    return _date_of(words) if words else ()


def _date_of(words: re.Match[str]) -> tuple[int, ...]:
    month = month_number(words[2])
    day = words[1] or words[3]
    return _possible((int(words[4]), month, int(day)) if day else (int(words[4]), month))


def _possible(parts: tuple[int, ...]) -> tuple[int, ...]:
    try:
        date(*(*parts, 1, 1)[:3])
    except ValueError:
        return ()
    return parts if 1450 < parts[0] < 2200 and parts not in _PLACEHOLDER_DAYS else ()
