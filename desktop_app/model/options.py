"""What a question is asked with."""

from enum import StrEnum

from msgspec import Struct, structs

from desktop_app.model.errors import InvalidInput
from desktop_app.text.plain import counted

DEFAULT_MODEL = "claude-sonnet-5-6"
EFFORTS = ("low", "medium", "high", "xhigh", "max")
MOST_SEARCHES = 100


class SearchMode(StrEnum):
    DIRECT = "direct"
    FILTERED = "filtered"  # Dynamic filtering, which usually gives no citations.
    BASIC = "basic"  # The first version of the tool, for gateways that know no other.


class Location(Struct, frozen=True, omit_defaults=True):
    country: str = ""
    region: str = ""
    city: str = ""
    timezone: str = ""


class Options(Struct, frozen=True, kw_only=True):
    """The model, and where and how much it may search."""

    model: str = DEFAULT_MODEL
    effort: str | None = None
    """None leaves it to the model."""
    search: bool = True
    max_searches: int = 8
    allowed_sites: tuple[str, ...] = ()
    blocked_sites: tuple[str, ...] = ()
    location: Location = Location()
    read_pages: bool = False
    search_mode: SearchMode = SearchMode.DIRECT
    instructions: str = ""
    """Standing instructions, sent with the question."""
    profile: str = ""
    """The name of the source profile that set the sites, location, limit and instructions."""
    from_sources: bool = False
    """Whether passages of the project's saved sources go with the question. They do only with search off."""

    @property
    def sends_sources(self) -> bool:
        return self.from_sources and not self.search

    def with_saved_sources(self) -> "Options":
        return structs.replace(self, from_sources=True, search=False)

    def check(self) -> None:
        """Name what the service would refuse, before anything is sent."""
        if not (self.model.strip() and self.model.isprintable()):
            raise InvalidInput("Choose a model.")
        if self.allowed_sites and self.blocked_sites:
            raise InvalidInput("Give either allowed sites or blocked sites, not both.")
        if not 1 <= self.max_searches <= MOST_SEARCHES:
            raise InvalidInput(f"The search limit must be from 1 to {MOST_SEARCHES}.")
        if self.effort not in (None, *EFFORTS):
            raise InvalidInput(f"Effort must be one of {', '.join(EFFORTS)}.")

    def with_files_attached(self) -> "Options":
        """Turn search off, so that no words from the user's files end up in a query."""
        return structs.replace(self, search=False)

    def search_summary(self) -> str:
        """Sum up how it searches, as in `Any site · up to 8 searches`."""
        if not self.search:
            return "Saved sources · search off" if self.from_sources else "Search off"
        if self.profile:
            sites = self.profile
        elif len(self.allowed_sites) == 1:
            sites = f"Only {self.allowed_sites[0]}"
        elif self.allowed_sites:
            sites = f"Only {len(self.allowed_sites)} sites"
        elif self.blocked_sites:
            sites = f"{counted(len(self.blocked_sites), 'site')} blocked"
        else:
            sites = "Any site"
        return f"{sites} · up to {counted(self.max_searches, 'search', 'searches')}"


class Profile(Struct, frozen=True, kw_only=True):
    """A named way of choosing sources."""

    name: str
    allowed_sites: tuple[str, ...] = ()
    blocked_sites: tuple[str, ...] = ()
    location: Location = Location()
    max_searches: int = 8
    instructions: str = ""

    def applied_to(self, options: Options) -> Options:
        choices = structs.asdict(self)
        return structs.replace(options, profile=choices.pop("name"), **choices)
