"""Tables as people save them, and tables that are safe to open in a spreadsheet."""

MOST_BYTES = 20_000_000
MOST_INFLATED_BYTES = 100_000_000
MOST_ROWS = 100_000
MOST_CELLS = 2_000_000
