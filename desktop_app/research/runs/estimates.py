"""Works out what a research run is likely to cost, and a cap under which its sections all run at once."""

import math

from desktop_app.claude.catalog import Catalog
from desktop_app.claude.estimates import estimate_answer, tokens_in
from desktop_app.model.budget import Estimate
from desktop_app.model.options import Options
from desktop_app.model.runs.plan import RunTerms
from desktop_app.research.projects.gathered import room_for

SECTIONS_AT_ONCE = 8
USUAL_SECTIONS = 5
_ANSWERS_PER_SECTION = 2
"""The first, and its fix."""


def estimate_section(catalog: Catalog, terms: RunTerms) -> Estimate:
    return estimate_answer(catalog, terms.options, tokens_in(terms.brief) + terms.attached_tokens)


def estimate_report(catalog: Catalog, options: Options) -> Estimate:
    """Estimate a report that is written from as many passages as a draft may have."""
    passages = tokens_in(bytes(room_for(catalog.info(options.model))))
    return estimate_answer(catalog, options.with_saved_sources(), passages)


def likely_usd(catalog: Catalog, terms: RunTerms, sections: int) -> float:
    """Estimate so many more sections, and the report."""
    each = _ANSWERS_PER_SECTION * estimate_section(catalog, terms).likely_usd
    return sections * each + estimate_report(catalog, terms.options).likely_usd


def fair_cap(catalog: Catalog, terms: RunTerms) -> float:
    """Suggest a cap in whole dollars. A request counts at the most that it could cost while it runs."""
    sections = len(terms.sections) or USUAL_SECTIONS
    side_by_side = min(sections, SECTIONS_AT_ONCE) * estimate_section(catalog, terms).most_usd
    report = estimate_report(catalog, terms.options).most_usd
    return math.ceil(max(side_by_side + report, 2 * likely_usd(catalog, terms, sections)))
