"""Our own right and wrong claims, on pages in HTML, PDF and Word. None may do worse than it does today."""

from functools import cache

import pytest

from desktop_app.evidence.indexed_page import IndexedPage
from desktop_app.model.checks import Support, Verdict
from desktop_app.model.standing import support_of
from tests.benchmarks.evidence import examine
from tests.support.labelled_claims import FOLDER, invented_claims

indexed = cache(IndexedPage)
KNOWN_ERRORS = set((FOLDER.parent / "known_errors.txt").read_text(encoding="utf-8").splitlines())
"""The wrong claims that pass, and the right ones that are called unbacked."""


@pytest.mark.parametrize("name", sorted(path.stem for path in FOLDER.glob("*.txt")))
def test_wrong_claims_are_doubted_and_no_right_one_differs(name):
    errors = set()
    for row in invented_claims(name):
        finding = examine(indexed(row.page), row.quote, row.claim)
        support = support_of(finding)
        assert finding.verdict is Verdict.FOUND, row.quote
        assert not (row.is_right and support is Support.DIFFERS), row.claim
        if support.is_doubted == row.is_right:
            errors.add(row.claim)
    assert errors <= KNOWN_ERRORS


@pytest.mark.parametrize(
    ("claim", "words"),
    [
        ("Brannock completed its €185 million acquisition of Tessel Hydraulics.", "completed"),
        ("Revenue rose to NOK 18,204 million in 2025.", "rose"),
        ("Greystone Capital owns 7.2% of Pennant.", "Pennant"),
    ],
)
def test_weak_evidence_leaves_a_claim_unbacked_and_names_the_words(claim, words):
    row = next(each for each in invented_claims() if each.claim == claim)
    finding = examine(indexed(row.page), row.quote, claim)
    assert (support_of(finding), finding.missing_words) == (Support.UNBACKED, (words,))
