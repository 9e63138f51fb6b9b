from datetime import date, datetime

import pytest

from desktop_app.model.page_age import read_page_age

SEARCHED = datetime(2027, 1, 10, 12).astimezone()
A_MONTH_LATER = date(2027, 2, 10)


@pytest.mark.parametrize(
    ("received", "on_screen", "in_files"),
    [
        ("3 days ago", "4 weeks ago", "about 7 Jan 2027"),
        ("an hour ago", "4 weeks ago", "about 10 Jan 2027"),
        ("211 days ago", "Jun 2026", "about 13 Jun 2026"),
        ("March 4, 2021", "Mar 2021 · old", "about 4 Mar 2021"),
        ("2026-11-05T10:00:00", "Nov 2026", "about 5 Nov 2026"),
        *((odd, "age unknown", "unknown") for odd in (None, "n/a", "February 30, 2026", "9999 years ago")),
    ],
)
def test_ages_count_from_the_search_and_unknown_stays_unknown(received, on_screen, in_files):
    age = read_page_age(received, SEARCHED)
    assert (age.label(A_MONTH_LATER), age.fixed_label()) == (on_screen, in_files)
