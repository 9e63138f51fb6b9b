"""How each answer was researched: queries, filters, failures, and the results that were seen."""

from collections.abc import Iterator

from desktop_app.formats.report import Report, ReportSection
from desktop_app.formats.tables.sheet import Sheet
from desktop_app.model.options import Options, SearchMode
from desktop_app.model.searches import Search
from desktop_app.text.plain import counted, one_line

NO_SEARCH = "No search was run."
_COLUMNS = (
    *("Conversation", "Question", "Model", "Filters", "Query", "Outcome"),
    *("Result", "Address", "Page age", "Cited as"),
)


def filters_label(options: Options) -> str:
    """Return everything that narrowed the searches, with each site named."""
    if not options.search:
        return "Search off"
    place = options.location
    parts = [
        options.profile and f"Profile: {options.profile}",
        f"Only {', '.join(options.allowed_sites)}" if options.allowed_sites else "Any site",
        ", ".join(options.blocked_sites) and f"Blocked: {', '.join(options.blocked_sites)}",
        ", ".join(filter(None, (place.city, place.region, place.country, place.timezone))),
        f"Up to {counted(options.max_searches, 'search', 'searches')}",
        "Dynamic filtering" if options.search_mode is SearchMode.FILTERED else "",
    ]
    return one_line(" · ".join(filter(None, parts)))


def query_label(search: Search) -> str:
    return f"Fetch {search.query}" if search.is_fetch else search.query or "(query not recorded)"


def cited_numbers(sections: tuple[ReportSection, ...]) -> dict[str, int]:
    """Return source numbers by address.

    A result can be cited by a later answer than the one that found it.
    """
    return {each.source_key: each.number for section in sections for each in section.evidence}


def search_log_sheet(report: Report) -> Sheet:
    rows = []
    for chapter in report.chapters:
        numbers = cited_numbers(chapter.sections)
        for section in chapter.sections:
            if section.turn is None:
                continue
            asked = (chapter.title, section.question, section.turn.model, filters_label(section.turn.options))
            rows += [(*asked, *row) for row in _search_rows(section, numbers)]
    return Sheet(_COLUMNS, tuple(rows))


def _search_rows(section: ReportSection, numbers: dict[str, int]) -> Iterator[tuple[str, ...]]:
    no_result = ("", "", "", "")
    if not section.searches:
        yield ("", NO_SEARCH, *no_result)
    for search in section.searches:
        found = [
            (result.title, result.url, result.age.fixed_label(), str(numbers.get(result.url, "not cited")))
            for result in search.results
        ]
        for result in found or [no_result]:
            yield (query_label(search), search.outcome(), *result)
