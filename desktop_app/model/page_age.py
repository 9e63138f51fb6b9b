"""How old the search engine thought a page was. It is a crawl's guess, never a publication date."""

import re
from datetime import date, datetime, timedelta

from msgspec import Struct

from desktop_app.text.plain import counted, date_label, month_label, month_number

OLD_AFTER = timedelta(days=730)

_UNIT_DAYS = {"second": 0, "minute": 1 / 1440, "hour": 1 / 24, "day": 1, "week": 7, "month": 30, "year": 365}
_RELATIVE = re.compile(rf"(\d{{1,4}}|an?) ({'|'.join(_UNIT_DAYS)})s? ago")
_WRITTEN = re.compile(r"([a-z]{3})[a-z]*\.? (\d{1,2}),? (\d{4})")


class PageAge(Struct, frozen=True):
    day: date | None
    """The day that the age points to, counted from the time of the search. None if unknown."""

    def is_old(self, today: date) -> bool:
        return self.day is not None and today - self.day > OLD_AFTER

    def label(self, today: date) -> str:
        """Word it for the screen: `3 days ago`, `Nov 2026`, `Mar 2021 · old` or `age unknown`."""
        if self.day is None:
            return "age unknown"
        days = (today - self.day).days
        if days < 1:
            return "today"
        if days < 14:
            return f"{counted(days, 'day')} ago"
        if days < 60:
            return f"{counted(days // 7, 'week')} ago"
        month = month_label(self.day.year, self.day.month)
        return f"{month} · old" if self.is_old(today) else month

    def fixed_label(self) -> str:
        """Word it for a file, which is read on another day: `about 4 Mar 2021` or `unknown`."""
        if self.day is None:
            return "unknown"
        return f"about {date_label(self.day)}"


def read_page_age(received: str | None, searched_at: datetime) -> PageAge:
    text = (received or "").strip().lower()
    try:
        if relative := _RELATIVE.fullmatch(text):
            amount = int(relative[1]) if relative[1].isdigit() else 1
            return PageAge((searched_at.astimezone() - timedelta(amount * _UNIT_DAYS[relative[2]])).date())
        if written := _WRITTEN.fullmatch(text):
            return PageAge(date(int(written[3]), month_number(written[1]), int(written[2])))
        return PageAge(date.fromisoformat(text[:10]))
    except (ValueError, OverflowError):
        return PageAge(None)
