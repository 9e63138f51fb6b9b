"""How a source is cited: in full the first time, and briefly after that. Every format words it this way."""

import re
from collections.abc import Iterable

from msgspec import Struct

from desktop_app.formats.evidence import Evidence
from desktop_app.model.check_wording import origin_label
from desktop_app.text.plain import day_label, isolated

_SHORT_TITLE = 48
_SEPARATOR = re.compile(r"( [|:–—-] )")
_LOOSE_END = re.compile(r"( (an?|and|as|at|by|for|from|in|of|on|or|the|to|with)|[ ,;:–—-])+$")


class Footnote(Struct, frozen=True):
    """The words of a reference on each side of its address, which a writer makes into a link."""

    name: str
    link: str | None = None
    access: str = ""


class Footnotes:
    """Words the footnotes of one file. Ask for them in the order in which they are read."""

    def __init__(self) -> None:
        self._access: dict[str, set[str]] = {}
        self._first_named: dict[str, str] = {}

    def next(self, evidence: Evidence) -> Footnote:
        key, access = evidence.source_key, _access(evidence)
        is_first = key not in self._access
        told = self._access.setdefault(key, set())
        is_new_copy = access not in told and evidence.copy is not None
        told.add(access)
        is_ambiguous = self._first_named.setdefault(short_name(evidence), key) != key
        if is_first:
            return Footnote(_sentence(*_full_name(evidence), _page(evidence)), evidence.link, access)
        name = _sentence(short_name(evidence), _page(evidence))
        return Footnote(name, evidence.link if is_ambiguous else None, access if is_new_copy else "")


def listed_source(cited: list[Evidence]) -> Footnote:
    """Word a source for a list that has each once, given its citations. It tells how each copy was got."""
    copied = [each for each in cited if each.copy] or cited[:1]
    access = " ".join(dict.fromkeys(map(_access, copied)))
    return Footnote(_sentence(*_full_name(copied[0])), cited[0].link, access)


def footnoted(cited: Iterable[Evidence]) -> list[Evidence]:
    """Choose those of a claim's citations that get a footnote. Two quotes from one page share theirs."""
    chosen: dict[tuple[str, int | None], Evidence] = {}
    for each in cited:
        chosen.setdefault((each.source_key, each.pdf_page), each)
    return list(chosen.values())


def short_name(evidence: Evidence) -> str:
    """Name a source that has been cited in full, as in `Gridwire, “Norvane wins an order”`."""
    if evidence.link is None:
        return isolated(evidence.title)
    who = isolated(evidence.publication.publisher or evidence.site)
    return (
        who if evidence.title == evidence.site else f"{who}, “{isolated(_short_title(_own_title(evidence)))}”"
    )


def _full_name(evidence: Evidence) -> list[str]:
    if evidence.is_unresolved:
        return [isolated(evidence.title)]
    stated = evidence.publication
    publisher = stated.publisher or (evidence.site if evidence.link else "")
    title = "" if evidence.title == evidence.site else f"“{isolated(_own_title(evidence))}”"
    if stated.byline and stated.byline != publisher:
        return [isolated(stated.byline), title, isolated(publisher), stated.date_label]
    return [isolated(publisher), title, stated.date_label]


def _own_title(evidence: Evidence) -> str:
    """Return the title without the publisher's name at its end, since the reference gives that anyway."""
    *start, last = _SEPARATOR.split(evidence.title)
    is_publisher = last.casefold() in (evidence.publication.publisher.casefold(), evidence.site)
    return "".join(start[:-1]) if start and start[0] and is_publisher else evidence.title


def _short_title(title: str) -> str:
    """Keep the longest part of a long title, and cut that at its subtitle or between two words."""
    if len(title) > _SHORT_TITLE:
        title = max(_SEPARATOR.split(title)[::2], key=len)
    if len(title) <= _SHORT_TITLE:
        return title
    if (colon := title.rfind(": ", _SHORT_TITLE // 3, _SHORT_TITLE)) > 0:
        return title[:colon]
    start = title[:_SHORT_TITLE]
    return _LOOSE_END.sub("", start.rpartition(" ")[0] or start) + "…"


def _access(evidence: Evidence) -> str:
    day = day_label(evidence.accessed)
    if evidence.copy:
        return f"Accessed {day} ({origin_label(evidence.copy, 'the analyst')})."
    return f"Accessed {day} (no copy kept)." if evidence.was_searched else ""


def _page(evidence: Evidence) -> str:
    return "" if evidence.pdf_page is None else f"p. {evidence.pdf_page + 1}"


def _sentence(*parts: str) -> str:
    return ", ".join(filter(None, parts)).removesuffix(".") + "."
