"""A project's sources: each once, with our copies of it and the places that cite it."""

from collections.abc import Iterable, Iterator
from datetime import datetime

from msgspec import Struct, field, structs

from desktop_app.model.checks import Copy
from desktop_app.model.cited_text import CitedText
from desktop_app.model.ids import new_id, now
from desktop_app.model.pages.publication import NOT_STATED, Publication
from desktop_app.model.sources import Source
from desktop_app.text.plain import site_of
from desktop_app.text.spans import Span


class Mention(Struct, frozen=True):
    """One citation of a source."""

    entry_id: str
    """The conversation or memo."""
    holder_id: str
    """The turn, or the memo again."""
    claim_id: int
    position: int


class ProjectSource(Struct, frozen=True):
    """A source with all that a project has of it."""

    source: Source
    copies: tuple[Copy, ...] = ()
    """The newest first. There are none if the page was never downloaded."""
    mentions: tuple[Mention, ...] = ()
    is_added: bool = False
    """The analyst added it to the project, where it stays whatever cites it."""
    publication: Publication = NOT_STATED

    @property
    def credit(self) -> str:
        """Say who published it and when, as far as the page states that."""
        stated = self.publication
        return " · ".join(filter(None, (stated.publisher or self.source.site, stated.date_label)))

    @property
    def claims(self) -> int:
        """Count the claims that cite it."""
        return len({(each.holder_id, each.claim_id) for each in self.mentions})


class Highlight(Struct, frozen=True, kw_only=True):
    """Words that the analyst marked in a copy. They show wherever that copy does, and are never exported."""

    id: str = field(default_factory=new_id)
    sha256: str
    start: int
    text: str
    at: datetime = field(default_factory=now)

    def span_in(self, page_text: str) -> Span | None:
        """Find the words, which move if the copy is read anew."""
        later = page_text.find(self.text, self.start)
        earlier = page_text.rfind(self.text, 0, self.start + len(self.text))
        found = [start for start in (later, earlier) if start >= 0]
        if not found:
            return None
        start = min(found, key=lambda each: abs(each - self.start))
        return start, start + len(self.text)


def sources_in(text: CitedText) -> Iterator[ProjectSource]:
    """Yield a source for each citation of a text, and for each page that was saved from it uncited."""
    holder = text.holder
    for citation in text.citations:
        source, check = citation.source, holder.checks.get(citation.key)
        copies = [source.attachment.copy if source.attachment else None]
        if source.is_unresolved and not (check and check.copy):
            continue  # It is only a mark in someone's report.
        if check:
            copies += [check.copy, check.recheck.copy if check.recheck else None]
        mention = Mention(text.filed_in.id, holder.id, citation.claim_id, citation.position)
        stated = check.finding.publication if check else NOT_STATED
        bare = structs.replace(source, fetched=None)
        yield ProjectSource(bare, tuple(filter(None, copies)), (mention,), publication=stated)
    for url, copy in holder.saved_pages.items():
        found = text.find_result(url)
        yield ProjectSource(Source(url, found[1].title if found else site_of(url), url), (copy,))


def each_once(sources: Iterable[ProjectSource]) -> list[ProjectSource]:
    """Join the entries that are the same source, in the order in which each first comes."""
    groups: dict[str, list[ProjectSource]] = {}
    for each in sources:
        groups.setdefault(identity_of(each.source), []).append(each)
    return [_joined(group) for group in groups.values()]


def identity_of(source: Source) -> str:
    """Name a source, leaving out what tells two addresses apart but not their pages."""
    if not source.url:
        return source.key
    address, _, fragment = source.url.partition("#")
    place, _, query = address.partition("://")[2].removeprefix("www.").partition("?")
    asked = "&".join(part for part in query.split("&") if not part.startswith("utm_"))
    route = fragment if fragment.startswith(("/", "!")) else ""
    return f"{place.rstrip('/')}?{asked}#{route}"


def _joined(group: list[ProjectSource]) -> ProjectSource:
    oldest_first = sorted((copy for each in group for copy in each.copies), key=lambda copy: copy.taken_at)
    copies = {copy.sha256: copy for copy in oldest_first}
    return ProjectSource(
        group[0].source,
        tuple(sorted(copies.values(), key=lambda copy: copy.taken_at, reverse=True)),
        tuple(mention for each in group for mention in each.mentions),
        any(each.is_added for each in group),
        next((each.publication for each in reversed(group) if each.publication), NOT_STATED),
    )
