"""Holding claims against their pages: at first, again later, and for a table of quotes."""
