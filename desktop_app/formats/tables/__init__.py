"""Tables as people save them, and tables that are safe to open in a spreadsheet."""

MOST_BYTES = 20_000_000
