"""Quotetrail: a research assistant that keeps every cited page and finds the quote in it."""

__version__ = "0.1.0"
