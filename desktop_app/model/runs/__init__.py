"""Research runs: a brief, its plan of sections, how far each has come, and what Claude is asked."""
