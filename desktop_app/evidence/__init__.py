"""Download a page, read its text, find a quote in it and compare figures."""
