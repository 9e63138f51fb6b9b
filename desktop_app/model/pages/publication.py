"""Who published a page, who wrote it and when, as the page itself states."""

from msgspec import Struct

from desktop_app.text.plain import month_label

_NAMED_AUTHORS = 3


class Publication(Struct, frozen=True, omit_defaults=True):
    """What a page's own metadata says. What it does not state is empty, and nothing is guessed."""

    publisher: str = ""
    authors: tuple[str, ...] = ()
    """As the page writes them. They may be people, desks or organisations."""
    date: tuple[int, ...] = ()
    """The year, the month and the day of publication, as far as they are stated."""

    def __bool__(self) -> bool:
        return bool(self.publisher or self.authors or self.date)

    @property
    def byline(self) -> str:
        """Name the authors, as in `Ada Quill and Ben Roe` or `Ada Quill et al.`"""
        if len(self.authors) > _NAMED_AUTHORS:
            return f"{self.authors[0]} et al."
        if len(self.authors) < 2:
            return "".join(self.authors)
        if any("," in name for name in self.authors):
            return "; ".join(self.authors)
        return f"{', '.join(self.authors[:-1])} and {self.authors[-1]}"

    @property
    def date_label(self) -> str:
        """Write the date like `17 Nov 2026`, `Nov 2026` or `2026`."""
        match self.date:
            case (year, month, day):
                return f"{day} {month_label(year, month)}"
            case (year, month):
                return month_label(year, month)
            case (year,):
                return str(year)
        return ""

    @property
    def iso_date(self) -> str:
        """Write the date like `2026-11-17`, `2026-11` or `2026`."""
        return "-".join(f"{part:02}" for part in self.date)

    @property
    def credit(self) -> str:
        """Say all that is stated, as in `Markets desk, Gridwire, published 17 Nov 2026.`"""
        names = ", ".join(dict.fromkeys(filter(None, (self.byline, self.publisher))))
        if self.date:
            return f"{names}, published {self.date_label}." if names else f"Published {self.date_label}."
        return f"{names.removesuffix('.')}." if names else ""


NOT_STATED = Publication()
