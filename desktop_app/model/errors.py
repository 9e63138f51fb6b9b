"""Bad luck and bad input, as opposed to bugs. Each message is a plain sentence fit to show."""

from pathlib import Path

from desktop_app.text.plain import shorten


class QuotetrailError(Exception):
    """Something the user can understand and act on. Anything else that is raised is a bug."""

    may_be_billed = False
    """Whether the service may have done paid work that it never reported."""


class InvalidInput(QuotetrailError):
    """An option or a typed value is wrong. Nothing was sent or changed."""


class AlreadyExists(QuotetrailError):
    """A file is in the way, and the user has not agreed to replace it."""


class NoBudget(QuotetrailError):
    """The spending guard refused a paid request. Nothing was sent."""


class OverLimit(NoBudget):
    """A paid call would pass the monthly limit, and the user has not agreed to that."""


class OverCap(NoBudget):
    """A paid call would pass the cap of the job that it belongs to."""

    def __init__(self) -> None:
        super().__init__("The next request would probably pass the cap.")


class LibraryError(QuotetrailError):
    """The library could not be read or written. It is as it was before."""


class DamagedLibrary(LibraryError):
    def __init__(self, path: Path) -> None:
        super().__init__(f"{path} is damaged, or is not a Quotetrail library. It has been left untouched.")


class NotInLibrary(QuotetrailError):
    """The id is mistyped, or what it named has been deleted."""

    def __init__(self, kind: str, missing_id: str) -> None:
        super().__init__(f"There is no {kind} “{shorten(missing_id, 40)}” in the library.")
        self.kind, self.missing_id = kind, missing_id


class RunningElsewhere(QuotetrailError):
    def __init__(self) -> None:
        super().__init__("Another Quotetrail window or command is running this.")
