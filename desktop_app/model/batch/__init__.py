"""One question for each row of a table, and the cells that are derived from the answers."""
