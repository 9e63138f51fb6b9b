"""Holds a claim against a page, with no model and no network.

`sentences.py` ranks the page's sentences by their likeness to the claim. The closest, with those of the
quote, are the passage. `statement.py` reads the claim and each of those sentences alike: every amount with
its subject, period, direction and bound, which `rows.py` takes from the headings of a table. The rules in
the other modules then compare like with like, and `page_claims.py` gathers what they find:

- amounts: `amounts.py`, `rival_amounts.py`, `attributes.py`, `counts.py` and `arithmetic.py`;
- dates and other terms: `periods.py`; the words and trend of a row: `cells.py`;
- names: `names.py`, `rival_names.py` and `actors.py`;
- wording: `opposites.py`, `denials.py`, `reversals.py` and `certainty.py`.

Wrong claims are rare, so a false alarm costs as much as a miss. A rule speaks only where it can point to
the words on the page that stand in the place of the claim's. Where it is less than sure that they do, its
clash is a doubt: the claim is then unbacked, and is not said to differ.
"""
