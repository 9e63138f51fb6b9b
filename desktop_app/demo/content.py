"""Loads the demo's invented sites and prepared answers from `resources/demo`."""

from functools import cache

import msgspec
from msgspec import Struct

from desktop_app.system.bundled import resource


class _Entry(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class SamplePage(_Entry, frozen=True):
    path: str
    title: str
    age: str | None = None
    author: str = ""
    published: str = ""
    """The page states this day itself, whereas `age` is the search engine's guess."""
    body: str = ""
    """The body is written in Markdown."""
    pdf: str | None = None
    """This file is served in place of a body."""
    status: int = 200
    revision: tuple[str, str] | None = None
    """The site replaces the first words with the second once a question has been asked again."""
    host: str = ""
    site: str = ""

    @property
    def url(self) -> str:
        return f"http://{self.host}{self.path}"


class _Site(_Entry, frozen=True):
    name: str
    pages: dict[str, SamplePage]


class PreparedSearch(_Entry, frozen=True):
    query: str
    found: tuple[str, ...] = ()
    """The search finds the pages that have these keys."""
    error: str | None = None


class PreparedStep(_Entry, frozen=True):
    """A step is a thought and some narration, followed by searches that run in parallel."""

    thinking: str = ""
    narration: str = ""
    searches: tuple[PreparedSearch, ...] = ()


class PreparedExchange(_Entry, frozen=True):
    question: str
    answer: str
    steps: tuple[PreparedStep, ...] = ()
    again: "PreparedExchange | None" = None
    """This is answered from the second time on."""
    earlier: "PreparedExchange | None" = None
    """This was answered some days ago, and is being watched."""
    fix: "PreparedExchange | None" = None
    """This is answered to a request to fix the answer's claims."""


class Topic(_Entry, frozen=True):
    exchanges: tuple[PreparedExchange, ...]
    """The first question is followed by its follow-ups."""
    quotes: dict[str, tuple[str, str]]
    """Each quote is the key of a page, and the words that are cited from it."""
    offered: bool = True


@cache
def pages() -> dict[str, SamplePage]:
    found = {}
    for file in sorted(resource("demo", "sites").glob("*.toml")):
        site = msgspec.toml.decode(file.read_bytes(), type=_Site)
        for key, page in site.pages.items():
            found[key] = msgspec.structs.replace(page, host=file.stem, site=site.name)
    return found


@cache
def topics() -> list[Topic]:
    files = sorted(resource("demo", "topics").glob("*.toml"))
    return [msgspec.toml.decode(file.read_bytes(), type=Topic) for file in files]


def look_up(question: str) -> tuple[Topic, PreparedExchange] | None:
    """Find the prepared question that has these words, whatever their case and punctuation."""
    wanted = _letters(question)
    for topic in topics():
        for exchange in topic.exchanges:
            if _letters(exchange.question) == wanted:
                return topic, exchange
    return None


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
