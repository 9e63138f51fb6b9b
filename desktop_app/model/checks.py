"""What we found when we held a claim and its quotes against a page, and what the analyst decided."""

from datetime import datetime
from enum import StrEnum

from msgspec import Struct, field

from desktop_app.model.costs import Cost
from desktop_app.model.errors import QuotetrailError
from desktop_app.model.pages.publication import NOT_STATED, Publication
from desktop_app.text.spans import Span

CHECK_VERSION = 1
"""Raise this when the check changes, and saved findings are made again from their stored copies."""


class Support(StrEnum):
    """How far a page backs a claim. Listed from most to least in need of a look."""

    DIFFERS = "differs"  # The page says something else, and we can show both wordings.
    UNBACKED = "unbacked"  # Part of the claim is on none of its pages, or the quote is absent.
    UNCHECKED = "unchecked"
    QUOTED = "quoted"  # The check raises nothing, and nobody has read the claim for its meaning.
    BACKED = "backed"  # The check raises nothing, and the second opinion points to a sentence in support.

    @property
    def is_doubted(self) -> bool:
        return self in (Support.DIFFERS, Support.UNBACKED)


class Verdict(StrEnum):
    """Whether a quote is on its page."""

    FOUND = "found"
    CHANGED = "changed"
    ABSENT = "absent"
    UNCHECKED = "unchecked"


class Reason(StrEnum):
    """Why a quote is unchecked. None of these is evidence against a claim."""

    BLOCKED = "blocked"
    WALL = "paywall or consent wall"
    NEEDS_SCRIPTS = "needs scripts"
    SCANNED = "scanned"
    OFFLINE = "offline"
    TOO_LARGE = "too large"
    EMPTY_QUOTE = "empty quote"
    GONE = "not found"
    SITE_ERROR = "site error"
    CERTIFICATE = "bad certificate"
    TIMED_OUT = "timed out"
    ENCRYPTED = "encrypted"
    UNREADABLE = "unreadable"
    PRIVATE_ADDRESS = "private address"
    NOT_WEB = "not a web address"
    NO_ADDRESS = "no address"
    NEVER_CONTACT = "never contacted"
    NOT_CAPTURED = "not downloaded"

    @property
    def is_our_refusal(self) -> bool:
        """Say whether our own rules kept us from the page, so that no other way to it is tried."""
        return self in (Reason.PRIVATE_ADDRESS, Reason.NOT_WEB, Reason.NEVER_CONTACT, Reason.NOT_CAPTURED)


class Unreadable(QuotetrailError):
    """A page could not be downloaded or read."""

    def __init__(self, reason: Reason, status: int | None = None) -> None:
        super().__init__(reason)
        self.reason = reason
        self.status = status
        """The HTTP status, if that is the reason."""


class Origin(StrEnum):
    """How we got a copy."""

    DOWNLOADED = "downloaded"
    BROWSER = "browser"  # As a browser showed it, after its scripts had run.
    ARCHIVE = "archive"  # From the Wayback Machine.
    LIBRARY = "library"  # An earlier copy of ours, used because the site is gone or refuses us.
    SUPPLIED = "supplied"  # Saved from a browser by the user.
    ATTACHED = "attached"  # The user's own document.
    FETCHED = "fetched"  # As the service read it for Claude.


class Copy(Struct, frozen=True, omit_defaults=True):
    """Our copy of a source at one moment. The library holds the bytes under `sha256`."""

    sha256: str
    content_type: str
    final_url: str | None
    taken_at: datetime
    """When the page looked like this. For an archive's copy or an earlier one, that is before we asked."""
    origin: Origin
    first_origin: Origin | None = None
    """How an earlier copy was got in the first place."""
    signed_in: bool = False
    """Whether it was got with the user's own access to the site."""

    @property
    def is_earlier(self) -> bool:
        """Say whether it stands in for a live page that is gone or has changed."""
        return self.origin in (Origin.ARCHIVE, Origin.LIBRARY)

    @property
    def is_private(self) -> bool:
        """Say whether it may hold what the public cannot read. Its passages leave only on request."""
        return self.signed_in or (self.first_origin or self.origin) in (Origin.SUPPLIED, Origin.ATTACHED)


class Place(StrEnum):
    PASSAGE = "passage"
    ELSEWHERE = "elsewhere"
    MISSING = "missing"


class FigureCheck(Struct, frozen=True):
    figure: str
    """As the claim writes it."""
    place: Place
    """The best place on any page cited for the claim."""
    instead: str | None = None
    """A figure of the same kind that the passage has in its place."""
    span: Span | None = None
    """Where the figure stands on this citation's page, if it does."""
    worked_out_from: tuple[str, str] | None = None
    """Two figures of the passage whose sum, difference or ratio gives a figure that the page lacks."""

    @property
    def is_unbacked(self) -> bool:
        return self.place is Place.MISSING and not self.worked_out_from


class Conflict(Struct, frozen=True):
    """Words of a claim against which the page says something else.

    Putting `page` in place of `claim` gives the claim in the page's wording.
    """

    claim: str
    """As the claim writes it."""
    page: str
    """As the page writes it, with the unit or scale that a table states in its headings."""
    span: Span
    """Where the page says so."""


class Sentence(Struct, frozen=True):
    """A sentence or a table row of a page."""

    text: str
    span: Span


class Difference(Struct, frozen=True):
    """Words that differ in a changed quote. Either side may be empty."""

    quoted: str
    on_page: str


class Finding(Struct, frozen=True, omit_defaults=True):
    """The result of holding a claim and one of its quotes against one page."""

    verdict: Verdict
    reason: Reason | None = None
    spans: tuple[tuple[int, int], ...] = ()
    """What to highlight, as offsets into `Page.text`."""
    passage: str | None = None
    """The page's own text under the highlight."""
    before: str = ""
    after: str = ""
    """A few sentences on each side of the passage."""
    pdf_page: int | None = field(default=None, name="sheet")
    """The PDF page of the passage, counted from 0."""
    differences: tuple[Difference, ...] = ()
    figures: tuple[FigureCheck, ...] = ()
    """The claim's figures. Every citation of one claim carries the same, but for their spans."""
    conflicts: tuple[Conflict, ...] = ()
    closest: tuple[Sentence, ...] = ()
    """Up to three sentences of the page, the closest to the claim first."""
    missing_names: tuple[str, ...] = ()
    """Names in the claim that are on none of its pages, where that is grounds for doubt."""
    missing_words: tuple[str, ...] = ()
    """Words of the claim that the passage seems to gainsay, on evidence too weak for a conflict."""
    resembles_nothing: bool = False
    """Whether the claim has no quote, and no sentence on any of its pages is like it."""
    whole_quote: str | None = None
    """A quote that the service cut short, completed from our copy."""
    publication: Publication = NOT_STATED
    """What the page states about itself. It is kept here so that lists and exports need not load it."""
    version: int = 0
    """The `CHECK_VERSION` that made this finding."""

    @property
    def missing_figures(self) -> list[str]:
        return [check.figure for check in self.figures if check.place is Place.MISSING]


class Recheck(Struct, frozen=True):
    """A later look at the live page. It never replaces the copy that the answer was checked against."""

    at: datetime
    finding: Finding
    copy: Copy | None


class Check(Struct, frozen=True, omit_defaults=True):
    """A citation's finding, with the copy that it was made in."""

    finding: Finding
    copy: Copy | None = None
    recheck: Recheck | None = None
    picture: Copy | None = None
    """How the page looked in a browser when `copy` was taken: a PDF with a text layer and no scripts.

    It is stored, read and drawn like any PDF copy, and every check of the same copy names the same picture.
    Nothing is highlighted in it, and the finding's spans are offsets into `copy`, so look for
    `finding.passage` in the picture's own text. It may not be there, since a long page is cut off. A picture
    arrives after the finding, as a change of annotation, or never. It is as private as `copy`.
    """

    @property
    def wants_better_copy(self) -> bool:
        """Say whether the page was tried, and another way to it might show what this one did not."""
        reason = self.finding.reason
        if reason is Reason.EMPTY_QUOTE or (reason and reason.is_our_refusal):
            return False
        return self.finding.verdict is not Verdict.FOUND


NOT_CHECKED = Check(Finding(Verdict.UNCHECKED, Reason.NOT_CAPTURED))


class Decision(StrEnum):
    ACCEPTED = "accepted"
    REJECTED = "rejected"


class Review(Struct, frozen=True):
    """What the analyst made of a claim. It outranks checks and opinions."""

    decision: Decision | None = None
    note: str = ""
    """Private: left out of exports unless the user includes it."""
    correction: str = ""
    """The analyst's words in place of `Claim.wording`. They are shown, checked and exported as theirs."""


class Stance(StrEnum):
    SUPPORTS = "supports"
    PARTLY = "partly"
    CONTRADICTS = "contradicts"
    UNCLEAR = "unclear"


class Opinion(Struct, frozen=True):
    """A model's view on whether the passage supports the claim."""

    stance: Stance
    explanation: str
    sentence: str
    counts: bool
    """True only if our matcher found `sentence` on a cited page."""
    model: str
    cost: Cost
    """The claim's share of each request that it was in."""
    claim: str = ""
    """The words that were read."""

    @classmethod
    def void(cls, model: str, cost: Cost) -> "Opinion":
        """Return what is kept of a paid request that left no opinion on a claim."""
        return cls(Stance.UNCLEAR, "", "", False, model, cost)

    @property
    def is_void(self) -> bool:
        return not (self.counts or self.sentence or self.explanation)
