"""Finds a quote in a page. Only an exact match is "found"; likeness only tells changed from absent."""
