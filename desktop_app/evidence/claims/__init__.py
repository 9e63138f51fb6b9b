"""Holds a claim against a page, with no model and no network.

`sentences.py` ranks the page's sentences by their likeness to the claim. The closest, with those of the
quote, are the passage. `statement.py` reads the claim and each of those sentences alike: every amount with
its subject, period, direction and bound, which `rows.py` takes from the headings of a table. The rules in
`amounts.py`, `periods.py`, `names.py` and `wording.py` then compare like with like, and `page_claims.py`
gathers what they find.

Wrong claims are rare, so a false alarm costs as much as a miss. A rule speaks only where it can point to
the words on the page that stand in the place of the claim's.
"""
